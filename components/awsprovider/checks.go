package awsprovider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
)

type revision struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		DesiredState string `json:"desiredState"`
	} `json:"spec"`
	Status struct {
		ObjectRefs []struct {
			Kind string `json:"kind"`
			Name string `json:"name"`
		} `json:"objectRefs"`
	} `json:"status"`
}

// definitions lists the kinds that each active package has unpacked.
func definitions(ctx context.Context, client *kube.Client) (map[string][]string, error) {
	revisions, err := kube.List[revision](ctx, client, kube.ProviderRevisions, "")
	byPackage := map[string][]string{}
	for _, r := range revisions {
		name := r.Labels["pkg.crossplane.io/package"]
		for _, ref := range r.Status.ObjectRefs {
			if r.Spec.DesiredState == "Active" && strings.HasSuffix(ref.Kind, "ResourceDefinition") {
				byPackage[name] = append(byPackage[name], ref.Name)
			}
		}
	}
	return byPackage, err
}

func matching(names, patterns []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return !slices.ContainsFunc(patterns, func(pattern string) bool {
			ok, _ := path.Match(pattern, name)
			return ok
		})
	})
}

// activated fails early on what Crossplane calls healthy: a pattern that
// matches nothing, and a package with no active kind, which gets no pod.
func activated(packages, patterns []string) cluster.Check {
	fault := func(name, cause string) error {
		return health.Item{Name: name, State: health.Failed, Cause: cause, Hopeless: 2 * time.Second,
			Next: "correct awslab:provider.activate; `kubectl get managedresourcedefinitions` lists the names"}.Err()
	}
	return func(ctx context.Context, client *kube.Client) error {
		byPackage, err := definitions(ctx, client)
		if err != nil {
			return err
		}
		var all []string
		for _, name := range packages {
			if len(byPackage[name]) == 0 {
				// Not unpacked yet. The next check says why.
				return nil
			}
			if name != kube.FamilyProvider && len(matching(byPackage[name], patterns)) == 0 {
				return fault(name, "none of its kinds is activated")
			}
			all = append(all, byPackage[name]...)
		}
		for _, pattern := range patterns {
			if len(matching(all, []string{pattern})) == 0 {
				return fault("activation", fmt.Sprintf("%q matches no kind of the installed packages", pattern))
			}
		}
		return nil
	}
}

// recorded waits until each running package's revision lists its kinds, from
// which Crossplane derives the pod's rights. On a busy API server that write
// can lose a race and back off for a minute, which touching the revision ends.
func recorded(packages []string) cluster.Check {
	touched := map[string]bool{}
	return func(ctx context.Context, client *kube.Client) error {
		revisions, err := kube.List[revision](ctx, client, kube.ProviderRevisions, "")
		for _, r := range revisions {
			if r.Spec.DesiredState != "Active" || len(r.Status.ObjectRefs) > 0 || !slices.Contains(packages, r.Labels["pkg.crossplane.io/package"]) {
				continue
			}
			if !touched[r.Name] {
				touched[r.Name] = true
				err = errors.Join(err, kube.Annotate(ctx, client.Dynamic.Resource(kube.ProviderRevisions), r.Name, kube.RetryAnnotation, new(time.Now().String())))
			}
			err = cmp.Or(err, fmt.Errorf("%s has not listed its kinds yet", r.Name))
		}
		return err
	}
}

func authorized(ctx context.Context, client *kube.Client, name string) error {
	resource, group, _ := strings.Cut(name, ".")
	review, err := client.AuthorizationV1().SubjectAccessReviews().Create(ctx, &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
		User:               "system:serviceaccount:" + kube.CrossplaneNamespace + ":" + ServiceAccount,
		ResourceAttributes: &authorizationv1.ResourceAttributes{Verb: "watch", Group: group, Resource: resource},
	}}, metav1.CreateOptions{})
	if err == nil && !review.Status.Allowed {
		return fmt.Errorf("the provider may not watch %s yet; see `awslab logs rbac-manager`", name)
	}
	return err
}

func served(patterns []string) cluster.Check {
	return func(ctx context.Context, client *kube.Client) error {
		byPackage, err := definitions(ctx, client)
		if err != nil {
			return err
		}
		names := []string{kube.ProviderConfigs.GroupResource().String(), kube.ClusterProviderConfigs.GroupResource().String()}
		for _, kinds := range byPackage {
			if err := authorized(ctx, client, kinds[0]); err != nil {
				return err
			}
			names = append(names, matching(kinds, patterns)...)
		}
		return cluster.Serving(names...)(ctx, client)
	}
}

// RefuseRemoval fails if keeping only services would drop a package that still
// has resources: they would vanish from Kubernetes, or hang on their finalizers.
func RefuseRemoval(ctx context.Context, c *cluster.Cluster, services []string) error {
	if c.Client() == nil {
		return nil
	}
	installed, err := kube.List[health.Object](ctx, c.Client(), kube.Providers, kube.PartLabel)
	if err != nil {
		return err
	}
	var dropped []string
	for _, p := range installed {
		if service := health.PartOfPackage(p.Name); p.Name != kube.FamilyProvider && !slices.Contains(services, service) {
			dropped = append(dropped, service)
		}
	}
	if len(dropped) == 0 {
		return nil
	}
	var s health.Snapshot
	if err := s.ReadResources(ctx, c.Client()); err != nil {
		return err
	}
	for name, problem := range s.Unreadable {
		_, group, _ := strings.Cut(name, ".")
		if service, _ := awsapi.ServiceOf(group); slices.Contains(dropped, service) {
			return fmt.Errorf("awslab:services: cannot tell whether %s still has resources: %s", service, problem)
		}
	}
	var alive []string
	for _, o := range s.Resources {
		if service, _ := awsapi.ServiceOf(o.GroupVersionKind().Group); slices.Contains(dropped, service) {
			alive = append(alive, o.Ref())
		}
	}
	if len(alive) > 0 {
		return fmt.Errorf("awslab:services: cannot remove %s while %d resources are in use: %s; delete them first, or put the service back",
			strings.Join(dropped, ", "), len(alive), strings.Join(alive[:min(len(alive), 10)], ", "))
	}
	return nil
}
