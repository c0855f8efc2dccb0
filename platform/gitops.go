package platform

import (
	"maps"
	"slices"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"k8s-lab.local/awslab/components/argocd"
	"k8s-lab.local/awslab/components/ingress"
)

func (s *stack) addGitOps() error {
	g := s.cfg.GitOps
	if g == nil {
		return nil
	}
	args := argocd.Args{
		Cluster: s.cluster, Namespace: g.Namespace, Existing: !*g.Install, Manifests: g.Manifests,
		Resources: g.Resources.Kubernetes(), Pods: podsOf(g.Pods),
		Host: g.Host, IngressOutput: ingress.Class{Name: g.ClassName}.ToOutput(),
		NodePath: g.NodePath, Prune: *g.Prune, AllowEmpty: s.cfg.Lab(), Before: s.ready,
		Source: argocd.Source{
			RepoURLInput: pulumi.String(g.RepoURL), Path: g.Path, Revision: g.Revision,
			TokenInput: pulumi.String(g.Token), SSHKeyInput: pulumi.String(g.SSHKey),
		},
	}
	if s.cfg.Lab() {
		args.Poll = 3 * time.Second
		if g.ClassName == "" {
			args.IngressOutput = s.ingress.ClassOutput()
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.cfg.Teams)) {
		t := s.cfg.Teams[name]
		if t.RepoURL != "" {
			source := argocd.Source{
				RepoURLInput: pulumi.String(t.RepoURL), Path: t.Path, Revision: t.Revision,
				TokenInput: pulumi.String(t.Token), SSHKeyInput: pulumi.String(t.SSHKey),
			}
			args.Teams = append(args.Teams, argocd.Team{Name: name, Namespaces: t.Namespaces, Source: source})
		}
	}
	installed, err := argocd.New(s.ctx, "argocd", args)
	if err != nil {
		return err
	}
	s.ready = append(s.ready, installed.Ready)
	return nil
}
