// Package retained finds what the catalog has made and no object owns any more.
package retained

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/components/catalog/engine"
	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/cli/adopt"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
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

type finder struct {
	client  *kube.Client
	aws     aws.Config
	catalog compose.Catalog
	// namespaces and regions are where an entry may have been.
	namespaces, regions []string
}

// Find lists the resources whose names are the catalog's, less those that an object manages or observes.
func Find(ctx context.Context, client *kube.Client, cfg aws.Config, catalog compose.Catalog) (all []Resource, _ error) {
	f := finder{client: client, aws: cfg, catalog: catalog, regions: catalog.AllowedRegions}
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
	for _, e := range catalog.Engines {
		for _, kind := range awsapi.Kinds() {
			if kind.Service != e.Service || !slices.Contains(e.Resources, kind.Plural()) || !catalog.Installed(e.Service) {
				continue
			}
			some, err := f.ofKind(ctx, e, kind)
			if err != nil {
				return nil, fmt.Errorf("cannot list %s/%s: %w", kind.Service, kind.Name, err)
			}
			all = append(all, some...)
		}
	}
	volumes, err := f.volumes(ctx)
	all = append(all, volumes...)
	slices.SortFunc(all, func(a, b Resource) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Kind, b.Kind)) })
	return all, err
}

func (f *finder) ofKind(ctx context.Context, e engine.Engine, kind awsapi.Kind) (all []Resource, _ error) {
	// The name's groups are what is left of the object's and the entry's names, and the hash.
	form := regexp.MustCompile(`^` + regexp.QuoteMeta(f.catalog.NamePrefix) + `-(.+)-([0-9a-f]{16})(\.fifo)?$`)
	byRegion := map[string][]adopt.Listed{}
	for _, region := range f.regions {
		cfg := f.aws.Copy()
		cfg.Region = region
		listed, listable, err := adopt.List(ctx, cfg, kind.Service+"/"+kind.Name)
		if err != nil || !listable {
			return nil, err
		}
		byRegion[region] = listed
		if kind.Name == "Bucket" {
			// Every region lists all buckets.
			break
		}
	}
	// Objects are read second, so that a resource which has just been made has its object among them.
	owned := map[string]bool{}
	for _, namespaced := range []bool{true, false} {
		objects, err := kube.List[health.Object](ctx, f.client, kind.GVR(namespaced), "")
		if err != nil {
			return nil, err
		}
		for _, o := range objects {
			name := cmp.Or(o.Argument("name"), o.Argument("identifier"), o.Annotations[awsapi.ExternalName], o.Name)
			owned[path.Base(name)] = true
		}
	}
	for _, region := range f.regions {
		for _, one := range byRegion[region] {
			if m := form.FindStringSubmatch(path.Base(one.Name)); m != nil && !owned[m[0]] {
				r := Resource{Engine: e.Name, Kind: kind.Service + "/" + kind.Name, Name: one.Name, Region: region}
				all = append(all, f.advise(r, one.ExternalName, m[1], m[2]))
			}
		}
	}
	return all, nil
}

// volumes lists the claims of a lab's databases and caches that have no server.
func (f *finder) volumes(ctx context.Context) (all []Resource, _ error) {
	volumes, err := f.client.Volumes(ctx)
	if err != nil {
		return nil, err
	}
	for _, v := range volumes {
		_, err := f.client.AppsV1().StatefulSets(v.Namespace).Get(ctx, v.Server, metav1.GetOptions{})
		if kube.IgnoreNotFound(err) != nil {
			return nil, err
		}
		if err == nil || v.Deleting {
			continue
		}
		entry := compose.Entry{Kind: v.Kind, Namespace: v.Namespace, Name: v.Name, Entry: v.Entry}
		all = append(all, Resource{
			Engine: v.Engine, Kind: "volume", Name: v.Claim, Adopt: howToAdopt(entry, v.Engine, nil),
			Delete: "kubectl delete pvc " + v.Claim + " -n " + v.Namespace,
		})
	}
	return all, nil
}
