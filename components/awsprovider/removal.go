package awsprovider

import (
	"context"
	"slices"
	"strings"

	"k8s-lab.local/awslab/components/arg"
	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
)

// RefuseRemoval fails if keeping only services would drop a package that still
// has resources: they would vanish from Kubernetes, or hang on their finalizers.
// New checks this too. Call it first, to refuse before any component changes anything.
func RefuseRemoval(ctx context.Context, c *cluster.Cluster, services []string) error {
	return c.Guard(ctx, refuseRemoval(services))
}

func refuseRemoval(services []string) cluster.Check {
	return func(ctx context.Context, client *cluster.Client) error {
		installed, err := kube.List[health.Object](ctx, client, kube.Providers, kube.PartLabel)
		if err != nil {
			return err
		}
		var dropped []string
		for _, p := range installed {
			service := health.ComponentOf(p.Name)
			if p.Name != kube.FamilyProvider && !slices.Contains(services, service) {
				dropped = append(dropped, service)
			}
		}
		if len(dropped) == 0 {
			return nil
		}
		var s health.Snapshot
		if err := s.ReadResources(ctx, client); err != nil {
			return err
		}
		for name, problem := range s.Unreadable {
			_, group, _ := strings.Cut(name, ".")
			service, _ := awsapi.ServiceOf(group)
			if slices.Contains(dropped, service) {
				return arg.Errorf("%s: cannot tell whether %s still has resources: %s", arg.Services, service, problem)
			}
		}
		var alive []string
		for _, o := range s.Resources {
			service, _ := awsapi.ServiceOf(o.GroupVersionKind().Group)
			if slices.Contains(dropped, service) {
				alive = append(alive, o.Ref())
			}
		}
		if len(alive) > 0 {
			return arg.Errorf("%s: cannot remove %s while %d resources are in use: %s; "+
				"delete them first, or put the service back",
				arg.Services, strings.Join(dropped, ", "), len(alive), strings.Join(alive[:min(len(alive), 10)], ", "))
		}
		return nil
	}
}
