// Package retained finds what the catalog has made or adopted, and no object owns any more.
package retained

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/components/catalog/engine"
	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
	"k8s-lab.local/awslab/internal/live/adopt"
)

// Resource is one that was left behind. Adopt and Delete say how to do that.
type Resource struct {
	Engine string `json:"engine"`
	// Kind is one such as sqs/Queue, or "volume" for the data of a lab's database or cache.
	Kind   string `json:"kind"`
	Name   string `json:"name"`
	Region string `json:"region,omitempty"`
	Adopt  string `json:"adopt"`
	Delete string `json:"delete"`
}

// Result is what Find has found.
type Result struct {
	Retained []Resource
	// Unproven describes each resource that has a name of the catalog's and no object, but may be another stack's.
	Unproven []string
	// Unread describes each resource of another name whose tags cannot be read. It may have been an entry's existing.
	Unread []string
	// Tag marks a resource as this stack's, and is written key=value.
	Tag string
}

// candidate is a resource that no object of this cluster has, and that may be this stack's.
type candidate struct {
	Resource
	// id is the external name.
	id string
	// readable is what is left of the object's and the entry's names in its own, and hash is how that ends.
	// Both are "" for a name that the catalog did not give.
	readable, hash string
	// isMain is true if it is of the kind that an entry's existing names.
	isMain bool
	// namespace is the one in its tags.
	namespace string
	// topic is the name of the topic that a key is in use for.
	topic string
}

func (c candidate) hasOwnName() bool { return c.hash != "" }

func (c candidate) service() string { return path.Dir(c.Kind) }

func (c candidate) record() awsapi.Kind {
	kind, _ := awsapi.FindKind(c.service(), path.Base(c.Kind))
	return kind
}

type finder struct {
	client  *kube.Client
	aws     aws.Config
	catalog compose.Catalog
	// namespaces and regions are where an entry may have been.
	namespaces, regions []string
	// earlierStacks made what a snapshot has brought into a lab.
	earlierStacks []string

	// lock guards the rest.
	lock   sync.Mutex
	result Result
	// tagged has, by region, what the index of all tags has.
	tagged map[string][]any
}

// Find lists what this stack's catalog has made or adopted, less what an object manages or observes.
func Find(ctx context.Context, client *kube.Client, cfg aws.Config, catalog compose.Catalog) (Result, error) {
	f, err := newFinder(ctx, client, cfg, catalog)
	if err != nil {
		return Result{}, err
	}
	for _, e := range catalog.Engines {
		for _, kind := range awsapi.Sorted(awsapi.KindsOf(e.Service)) {
			if !slices.Contains(e.Resources, kind.Plural()) || !catalog.Installed(e.Service) {
				continue
			}
			if err := f.addKind(ctx, e, kind); err != nil {
				return Result{}, fmt.Errorf("cannot list %s: %w", kind, err)
			}
		}
	}
	if catalog.Installed("sns") && catalog.Installed("kms") {
		if err := f.addKeys(ctx); err != nil {
			return Result{}, fmt.Errorf("cannot list kms/Key: %w", err)
		}
	}
	volumes, err := f.volumes(ctx)
	f.result.Retained = append(f.result.Retained, volumes...)
	slices.SortFunc(f.result.Retained, func(a, b Resource) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Region, b.Region))
	})
	slices.Sort(f.result.Unproven)
	slices.Sort(f.result.Unread)
	return f.result, err
}

func newFinder(ctx context.Context, client *kube.Client, cfg aws.Config, catalog compose.Catalog) (*finder, error) {
	f := &finder{client: client, aws: cfg, catalog: catalog, regions: catalog.AllowedRegions, tagged: map[string][]any{}}
	if len(f.regions) == 0 {
		f.regions = slices.DeleteFunc(awsapi.Regions(), func(region string) bool {
			return awsapi.Partition(region) != awsapi.Partition(catalog.Region)
		})
	}
	namespaces, err := client.CoreV1().Namespaces().List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	for _, namespace := range namespaces.Items {
		f.namespaces = append(f.namespaces, namespace.Name)
	}
	for _, team := range catalog.Teams {
		f.namespaces = append(f.namespaces, team.Namespaces...)
	}
	if f.lab() {
		f.earlierStacks, err = kube.EarlierStacks(ctx, client)
		if err != nil {
			return nil, err
		}
	}
	f.catalog.StackID, err = stackID(ctx, client)
	f.result.Tag = kube.StackTag + "=" + f.catalog.StackID
	return f, err
}

func (f *finder) addKind(ctx context.Context, e engine.Engine, kind awsapi.Kind) error {
	// An entry with existing has a resource of its engine's first kind, under any name.
	isMain := kind.Plural() == e.Resources[0]
	var candidates []candidate
	for _, region := range f.regions {
		listed, listable, err := adopt.List(ctx, f.in(region), kind)
		if err != nil || !listable {
			return err
		}
		for _, one := range listed {
			c := candidate{id: one.ExternalName, isMain: isMain}
			c.Resource = Resource{Engine: e.Name, Kind: kind.String(), Name: one.Name, Region: region}
			c.readable, c.hash, _ = f.catalog.SplitName(one.Name)
			if isMain || c.hasOwnName() {
				candidates = append(candidates, c)
			}
		}
		if kind.Name == "Bucket" {
			// Every region lists all buckets.
			break
		}
	}
	// Objects are read second, so that a resource which has just been made has its object among them.
	objects, err := f.objects(ctx, kind)
	if err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(4)
	for _, c := range candidates {
		if !slices.ContainsFunc(objects, c.isResourceOf) {
			group.Go(func() error { return f.addIfOurs(ctx, c) })
		}
	}
	return group.Wait()
}

// isResourceOf reports whether an object of the candidate's kind manages or observes it.
func (c candidate) isResourceOf(o health.Object) bool {
	if c.Kind != "s3/Bucket" && cmp.Or(o.Argument("region"), c.Region) != c.Region {
		return false
	}
	name := cmp.Or(o.Argument("name"), o.Argument("identifier"), o.Annotations[awsapi.ExternalName], o.Name)
	switch c.service() {
	case "sqs":
		// It may be a URL.
		return path.Base(name) == c.Name
	case "rds", "elasticache":
		return strings.EqualFold(name, c.Name)
	}
	// SSM ignores a slash at the start.
	return name == c.id || strings.TrimPrefix(name, "/") == strings.TrimPrefix(c.Name, "/")
}

// objects returns the cluster's objects of a kind, in both scopes.
func (f *finder) objects(ctx context.Context, kind awsapi.Kind) (all []health.Object, _ error) {
	for _, namespaced := range []bool{true, false} {
		objects, err := kube.List[health.Object](ctx, f.client, kind.GVR(namespaced), "")
		if err != nil {
			return nil, err
		}
		all = append(all, objects...)
	}
	return all, nil
}
