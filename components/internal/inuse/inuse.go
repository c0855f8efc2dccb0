// Package inuse finds the users' objects that would be lost with a component.
package inuse

import (
	"context"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
)

// ExtraLabel marks the packages besides the AWS provider and the catalog's function.
const ExtraLabel = "k8s-lab.local/extra-package"

// NoCatalogObjects fails while an object of one of the catalog's kinds exists.
func NoCatalogObjects(ctx context.Context, client *kube.Client) error {
	return none(ctx, client, func(group string) bool { return slices.Contains(kube.CatalogGroups, group) })
}

// NoResources fails while a managed resource of the AWS provider exists.
func NoResources(ctx context.Context, client *kube.Client) error {
	return none(ctx, client, func(group string) bool {
		_, ours := awsapi.ServiceOf(group)
		return ours
	})
}

// NoResourcesOrComposites fails while such a resource or any composite exists.
func NoResourcesOrComposites(ctx context.Context, client *kube.Client) error {
	return none(ctx, client, func(string) bool { return true })
}

// none fails if a managed resource or composite exists in an API group that counts.
func none(ctx context.Context, client *kube.Client, counts func(group string) bool) error {
	var s health.Snapshot
	if err := s.ReadResources(ctx, client); err != nil {
		return err
	}
	for name, problem := range s.Unreadable {
		_, group, _ := strings.Cut(name, ".")
		if counts(group) {
			return fmt.Errorf("cannot tell whether there are %s: %s", name, problem)
		}
	}
	var alive []string
	for _, o := range slices.Concat(s.Composites, s.Resources) {
		// The stack's own objects go with their component.
		if counts(o.GroupVersionKind().Group) && o.Labels[kube.PartLabel] == "" {
			alive = append(alive, o.Ref())
		}
	}
	if len(alive) == 0 {
		return nil
	}
	return fmt.Errorf("%d objects are in use: %s; delete them first, or undo the change",
		len(alive), strings.Join(alive[:min(len(alive), 10)], ", "))
}

// NoObjectsOfProvidersBut is a check that no further provider, apart from those named, has objects of its kinds.
func NoObjectsOfProvidersBut(keep []string) func(context.Context, *kube.Client) error {
	return func(ctx context.Context, client *kube.Client) error {
		dropped, err := kube.List[metav1.PartialObjectMetadata](ctx, client, kube.Providers, ExtraLabel)
		dropped = slices.DeleteFunc(dropped, func(o metav1.PartialObjectMetadata) bool {
			return slices.Contains(keep, o.Name)
		})
		if err != nil || len(dropped) == 0 {
			return err
		}
		definitions, err := Definitions(ctx, client)
		if err != nil {
			return err
		}
		served, err := client.Served()
		if err != nil {
			return err
		}
		for _, provider := range dropped {
			for _, r := range served {
				if !slices.Contains(definitions[provider.Name], r.GroupResource().String()) {
					continue
				}
				objects, err := client.Metadata.Resource(r.GroupVersionResource).List(ctx, metav1.ListOptions{Limit: 1})
				if err != nil {
					return err
				}
				if len(objects.Items) > 0 {
					return fmt.Errorf("cannot remove provider %s while %s/%s exists; delete its objects first, "+
						"or keep it loaded", provider.Name, r.GroupResource(), objects.Items[0].Name)
				}
			}
		}
		return nil
	}
}
