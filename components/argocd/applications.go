package argocd

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/components/internal/pods"
)

const inCluster = "https://kubernetes.default.svc"

type project struct {
	name       string
	source     Source
	namespaces []string
	// scope is the project's lists of kinds.
	scope map[string]any
}

func applications(b *cluster.Builder, args Args) {
	var projects []project
	if args.Source.RepoURL != "" {
		projects = append(projects, project{"awslab", args.Source, []string{"default", "*"}, map[string]any{
			"clusterResourceWhitelist": []any{map[string]any{"group": "*", "kind": "*"}},
		}})
	}
	for _, team := range args.Teams {
		var kinds []any
		for _, kind := range compose.Kinds() {
			kinds = append(kinds, map[string]any{"group": kind.Group, "kind": kind.Name})
		}
		projects = append(projects, project{"team-" + team.Name, team.Source, team.Namespaces, map[string]any{"namespaceResourceWhitelist": kinds}})
	}
	add := func(kind, name string, spec map[string]any) {
		object := cluster.Custom("argoproj.io/v1alpha1", kind, name, spec)
		object.SetNamespace(args.Namespace)
		b.Object(object)
	}
	b.Then()
	for _, p := range projects {
		var destinations []any
		for _, namespace := range p.namespaces {
			destinations = append(destinations, map[string]any{"server": inCluster, "namespace": namespace})
		}
		p.scope["sourceRepos"], p.scope["destinations"] = []any{p.source.RepoURL}, destinations
		add("AppProject", p.name, p.scope)
		if p.source.Token != "" || p.source.SSHKey != "" {
			b.Object(credentials(args.Namespace, p))
		}
	}
	b.Then()
	for _, p := range projects {
		// With no finalizer, deleting an Application deletes none of its resources.
		add("Application", p.name, map[string]any{
			"project":     p.name,
			"source":      map[string]any{"repoURL": p.source.RepoURL, "path": cmp.Or(p.source.Path, "."), "targetRevision": cmp.Or(p.source.Revision, "HEAD")},
			"destination": map[string]any{"server": inCluster, "namespace": p.namespaces[0]},
			"syncPolicy": map[string]any{
				"automated": map[string]any{"prune": args.Prune, "selfHeal": true, "allowEmpty": args.AllowEmpty},
				// Client-side apply is kept: its diff ignores what a provider adds to a spec.
				"syncOptions": []any{"FailOnSharedResource=true"},
				// With refresh, a commit that fixes a failing sync is not kept waiting.
				"retry": map[string]any{"limit": 10, "refresh": true, "backoff": map[string]any{"duration": "3s", "factor": 2, "maxDuration": "10s"}},
			},
		})
	}
}

func credentials(namespace string, p project) *corev1.Secret {
	secret := &corev1.Secret{ObjectMeta: pods.Meta(namespace, p.name+"-repository"), Data: map[string][]byte{
		"type": []byte("git"), "url": []byte(p.source.RepoURL), "project": []byte(p.name),
	}}
	secret.Labels = map[string]string{"argocd.argoproj.io/secret-type": "repository"}
	if p.source.Token != "" {
		secret.Data["username"], secret.Data["password"] = []byte("x-access-token"), []byte(p.source.Token)
	} else {
		secret.Data["sshPrivateKey"] = []byte(p.source.SSHKey + "\n")
	}
	return secret
}
