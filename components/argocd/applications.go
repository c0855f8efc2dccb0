package argocd

import (
	"cmp"

	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/apiextensions"
	corev1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/components/internal/inputs"
	"k8s-lab.local/awslab/internal/defaults"
)

const (
	apiVersion = "argoproj.io/v1alpha1"
	inCluster  = "https://kubernetes.default.svc"
)

// project is one repository, which gets an AppProject and an Application of this name.
type project struct {
	name       string
	source     Source
	namespaces []string
	// team limits the project to the catalog's kinds.
	team bool
}

func newApplications(
	ctx *pulumi.Context, self *cluster.Part, args Args, after pulumi.ResourceArrayInput,
) (pulumi.ResourceArrayInput, error) {
	var projects []project
	if inputs.IsSet(args.Source.RepoURLInput) {
		projects = append(projects, project{"awslab", args.Source, []string{"default", "*"}, false})
	}
	for _, team := range args.Teams {
		projects = append(projects, project{"team-" + team.Name, team.Source, team.Namespaces, true})
	}
	if len(projects) == 0 {
		return after, nil
	}

	var setup, applications []pulumi.Resource
	for _, j := range projects {
		appProject, err := apiextensions.NewCustomResource(ctx, self.Name(args.Namespace, j.name),
			self.CustomArgs(apiVersion, "AppProject", args.Namespace, j.name, j.projectSpec()), self.Child(after))
		if err != nil {
			return nil, err
		}
		setup = append(setup, appProject)
		data := j.credentials()
		if data != nil {
			repository := cluster.Extra{Labels: pulumi.StringMap{"argocd.argoproj.io/secret-type": pulumi.String("repository")}}
			secret, err := corev1.NewSecret(ctx, self.Name(args.Namespace, j.name+"-repository"), &corev1.SecretArgs{
				Metadata: self.Meta(args.Namespace, j.name+"-repository", repository),
				Data:     data,
			}, self.Child(after))
			if err != nil {
				return nil, err
			}
			setup = append(setup, secret)
		}
	}
	for _, j := range projects {
		opts := []pulumi.ResourceOption{self.Child(cluster.Created(setup...))}
		if inputs.Plain(j.source.RepoURLInput) == "" {
			// The URL may be secret, and Argo CD copies it into these fields.
			opts = append(opts, pulumi.AdditionalSecretOutputs([]string{"operation", "status"}))
		}
		// With no finalizer, deleting an Application deletes none of its resources.
		application, err := apiextensions.NewCustomResource(ctx, self.Name(args.Namespace, j.name),
			self.CustomArgs(apiVersion, "Application", args.Namespace, j.name, j.applicationSpec(args)), opts...)
		if err != nil {
			return nil, err
		}
		applications = append(applications, application)
	}
	return cluster.Created(applications...), nil
}

func (j project) projectSpec() map[string]any {
	var destinations, kinds []any
	for _, namespace := range j.namespaces {
		destinations = append(destinations, map[string]any{"server": inCluster, "namespace": namespace})
	}
	spec := map[string]any{"sourceRepos": []any{j.source.RepoURLInput}, "destinations": destinations}
	if !j.team {
		spec["clusterResourceWhitelist"] = []any{map[string]any{"group": "*", "kind": "*"}}
		return spec
	}
	for _, kind := range compose.Kinds() {
		kinds = append(kinds, map[string]any{"group": kind.Group, "kind": kind.Name})
	}
	spec["namespaceResourceWhitelist"] = kinds
	return spec
}

func (j project) applicationSpec(args Args) map[string]any {
	return map[string]any{
		"project": j.name,
		"source": map[string]any{
			"repoURL":        j.source.RepoURLInput,
			"path":           cmp.Or(j.source.Path, defaults.GitPath),
			"targetRevision": cmp.Or(j.source.Revision, defaults.GitRevision),
		},
		"destination": map[string]any{"server": inCluster, "namespace": j.namespaces[0]},
		"syncPolicy": map[string]any{
			"automated": map[string]any{"prune": args.Prune, "selfHeal": true, "allowEmpty": args.AllowEmpty},
			// This keeps client-side apply, whose diff ignores what a provider adds to a spec.
			"syncOptions": []any{"FailOnSharedResource=true"},
			// With refresh, a retry picks up a commit that fixes the failing sync.
			"retry": map[string]any{
				"limit": 10, "refresh": true,
				"backoff": map[string]any{"duration": "3s", "factor": 2, "maxDuration": "10s"},
			},
		},
	}
}

// credentials is the data of the repository's Secret, or nil for a public repository.
func (j project) credentials() pulumi.StringMap {
	data := pulumi.StringMap{}
	switch {
	case inputs.IsSet(j.source.TokenInput):
		data["username"] = inputs.Base64(pulumi.String("x-access-token"))
		data["password"] = inputs.Base64(j.source.TokenInput)
	case inputs.IsSet(j.source.SSHKeyInput):
		data["sshPrivateKey"] = inputs.Base64(pulumi.Sprintf("%s\n", j.source.SSHKeyInput))
	default:
		return nil
	}
	data["type"], data["project"] = inputs.Base64(pulumi.String("git")), inputs.Base64(pulumi.String(j.name))
	data["url"] = inputs.Base64(j.source.RepoURLInput)
	return data
}
