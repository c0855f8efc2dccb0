package check

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/check/input/baseline"
	"k8s-lab.local/awslab/internal/check/plan"
)

// againstCluster takes the old side from the running stack.
func (p *planner) againstCluster(ctx context.Context) (*plan.Plan, error) {
	client, err := p.stack.Connect(ctx)
	if err != nil {
		return nil, fmt.Errorf("%w. To plan without a cluster, pass --base with a Git revision or a folder", err)
	}
	cluster, err := plan.ReadCluster(ctx, client, p.stack.Config.Lab())
	if err != nil {
		return nil, err
	}
	live, err := ForCluster(ctx, p.stack.Config, client)
	if err != nil {
		return nil, err
	}
	p.checker.Schemas, p.checker.Configs = cmp.Or(p.checker.Schemas, live.Schemas), live.Configs
	p.checker.Live, p.checker.Pinned = cluster.Composite, cluster.Pinned
	trees, err := p.render(ctx, p.checker, p.in)
	if err != nil {
		return nil, err
	}
	head, err := p.head(trees)
	if err != nil {
		return nil, err
	}
	base, others := cluster.Side(head, p.scope(ctx))
	if others > 0 {
		p.Out.Say("objects of the stack that the manifests lack, and that applying them leaves alone: %d; see --prune", others)
	}
	return p.compare(base, head, nil), nil
}

// scope says which of the cluster's objects go when the files lack them.
func (p *planner) scope(ctx context.Context) plan.Scope {
	var places []baseline.Place
	for _, path := range p.Paths {
		places = append(places, baseline.PlaceOf(ctx, path))
	}
	return plan.Scope{Prune: p.Prune, Synced: func(repoURL, folder string) bool {
		return slices.ContainsFunc(places, func(at baseline.Place) bool {
			// A lab serves its --gitops-dir from inside the cluster.
			served := at.Top == p.stack.GitOpsDir && strings.Contains(repoURL, ".svc")
			return at.Holds(folder) && (served || at.IsCloneOf(repoURL))
		})
	}}
}
