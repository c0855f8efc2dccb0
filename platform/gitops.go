package platform

import (
	"maps"
	"slices"
	"time"

	"k8s-lab.local/awslab/components/argocd"
	"k8s-lab.local/awslab/components/ingress"
)

func (s *stack) addGitOps() (err error) {
	g := s.cfg.GitOps
	if g == nil {
		return nil
	}
	args := argocd.Args{
		Cluster: s.cluster, Namespace: g.Namespace, Existing: !*g.Install, Manifests: g.Manifests,
		Resources: g.Resources.Kubernetes(), Pods: podsOf(g.Pods),
		Host: g.Host, Ingress: ingress.Class{Name: g.ClassName},
		NodePath: g.NodePath, Prune: *g.Prune, AllowEmpty: s.cfg.Lab(), Before: s.ready,
		Source: argocd.Source{
			RepoURL: g.RepoURL, Path: g.Path, Revision: g.Revision, Token: string(g.Token), SSHKey: string(g.SSHKey),
		},
	}
	if s.cfg.Lab() {
		args.Poll = 3 * time.Second
		if g.ClassName == "" {
			args.Ingress = s.ingress.Class
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.cfg.Teams)) {
		if t := s.cfg.Teams[name]; t.RepoURL != "" {
			source := argocd.Source{
				RepoURL: t.RepoURL, Path: t.Path, Revision: t.Revision, Token: string(t.Token), SSHKey: string(t.SSHKey),
			}
			args.Teams = append(args.Teams, argocd.Team{Name: name, Namespaces: t.Namespaces, Source: source})
		}
	}
	if s.argocd, err = argocd.New(s.ctx, "argocd", args); err != nil {
		return err
	}
	s.ready = append(s.ready, s.argocd.Ready)
	return nil
}
