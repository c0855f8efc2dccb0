package health

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"k8s-lab.local/awslab/internal/kube"
)

// ReadWorkloads adds a namespace's workloads, pods, claims and warnings.
func (s *Snapshot) ReadWorkloads(ctx context.Context, c *kube.Client, namespace string) error {
	s.Time = time.Now()
	all := metav1.ListOptions{}
	deployments, err := c.AppsV1().Deployments(namespace).List(ctx, all)
	if err != nil {
		return err
	}
	sets, err := c.AppsV1().StatefulSets(namespace).List(ctx, all)
	if err != nil {
		return err
	}
	pods, err := c.CoreV1().Pods(namespace).List(ctx, all)
	if err != nil {
		return err
	}
	claims, err := c.CoreV1().PersistentVolumeClaims(namespace).List(ctx, all)
	if err != nil {
		return err
	}
	s.Deployments, s.StatefulSets = append(s.Deployments, deployments.Items...), append(s.StatefulSets, sets.Items...)
	s.Pods, s.Claims = append(s.Pods, pods.Items...), append(s.Claims, claims.Items...)
	if len(claims.Items) == 0 {
		return nil
	}
	events, err := c.CoreV1().Events(namespace).List(ctx,
		metav1.ListOptions{FieldSelector: "involvedObject.kind=PersistentVolumeClaim"})
	if err != nil {
		return err
	}
	s.Events = append(s.Events, events.Items...)
	return nil
}

func read(ctx context.Context, c *kube.Client, into *[]Object, gvrs ...schema.GroupVersionResource) error {
	for _, gvr := range gvrs {
		objects, err := kube.List[Object](ctx, c, gvr, "")
		if ignoreOwnFields(err) != nil {
			return err
		}
		for _, o := range objects {
			for _, entry := range o.ManagedFields {
				if entry.Subresource == "" && entry.Time != nil && entry.Time.After(o.Changed.Time) {
					o.Changed = *entry.Time
				}
			}
			o.Resource, o.ManagedFields = gvr.Resource, nil
			*into = append(*into, o)
		}
	}
	return nil
}

// ReadPackages adds providers and functions, with their revisions.
func (s *Snapshot) ReadPackages(ctx context.Context, c *kube.Client) error {
	if err := read(ctx, c, &s.Packages, kube.Providers, kube.Functions); err != nil {
		return err
	}
	return read(ctx, c, &s.Revisions, kube.ProviderRevisions, kube.FunctionRevisions)
}

// ReadConfigs adds the cluster-wide provider configs.
func (s *Snapshot) ReadConfigs(ctx context.Context, c *kube.Client) error {
	return read(ctx, c, &s.Configs, kube.ProviderConfigs, kube.ClusterProviderConfigs)
}

// ReadResources adds AWS managed resources, composites and claims. A kind that cannot
// be listed, as when its conversion webhook is down, goes into Unreadable.
func (s *Snapshot) ReadResources(ctx context.Context, c *kube.Client) error {
	served, err := c.Served()
	if err != nil {
		return err
	}
	var mu sync.Mutex
	var group errgroup.Group
	group.SetLimit(8)
	for _, r := range served {
		// The keeper belongs to the catalog, and is none of the user's resources.
		if (!r.Managed() && !r.Composite()) || r.GroupResource() == kube.Keepers.GroupResource() {
			continue
		}
		group.Go(func() error {
			var objects []Object
			err := read(ctx, c, &objects, r.GroupVersionResource)
			mu.Lock()
			defer mu.Unlock()
			switch {
			case err != nil:
				if s.Unreadable == nil {
					s.Unreadable = map[string]string{}
				}
				s.Unreadable[r.GroupResource().String()] = err.Error()
			case r.Managed():
				s.Resources = append(s.Resources, objects...)
			default:
				s.Composites = append(s.Composites, objects...)
			}
			return ctx.Err()
		})
	}
	err = group.Wait()
	byRef := func(a, b Object) int { return strings.Compare(a.Ref(), b.Ref()) }
	slices.SortFunc(s.Resources, byRef)
	slices.SortFunc(s.Composites, byRef)
	return err
}

func (s *Snapshot) readUsersConfigs(ctx context.Context, c *kube.Client) error {
	return read(ctx, c, &s.NamespacedConfigs, kube.NamespacedConfigs)
}

func (s *Snapshot) readUpdates(ctx context.Context, c *kube.Client) (err error) {
	s.Updates, err = listUpdates(ctx, c)
	return err
}

// Collect reads all that Diagnose looks at.
func Collect(ctx context.Context, c *kube.Client, want Expected) (*Snapshot, error) {
	s := &Snapshot{}
	// A busy API server is slow to answer each call. The steps fill different fields, and so may run at once.
	var group errgroup.Group
	group.Go(func() error { return s.readPlatform(ctx, c, want) })
	for _, step := range []func(context.Context, *kube.Client) error{
		s.ReadResources, s.ReadPackages, s.ReadConfigs, s.readUsersConfigs, s.readUpdates, s.readApplications,
	} {
		group.Go(func() error { return step(ctx, c) })
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	// These go by the resources.
	for _, step := range []func(context.Context, *kube.Client) error{s.readSecrets, s.readComposeWarnings, s.readServers} {
		if err := step(ctx, c); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// readPlatform adds the workloads of the stack's own namespaces, and LocalStack's answer.
func (s *Snapshot) readPlatform(ctx context.Context, c *kube.Client, want Expected) error {
	namespaces := []string{kube.CrossplaneNamespace, want.LocalStackNamespace, want.IngressNamespace, want.ArgoCDNamespace}
	for _, namespace := range namespaces {
		if namespace == "" {
			continue
		}
		if err := s.ReadWorkloads(ctx, c, namespace); err != nil {
			return fmt.Errorf("cannot read namespace %s: %w", namespace, err)
		}
	}
	if want.URL != "" {
		s.Endpoint = Call(ctx, want.URL)
	}
	return nil
}

func (s *Snapshot) readApplications(ctx context.Context, c *kube.Client) (err error) {
	s.Applications, err = kube.List[Application](ctx, c, kube.Applications, kube.PartLabel)
	return err
}

// Call asks LocalStack for its health from outside the cluster.
func Call(ctx context.Context, url string) *Endpoint {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url+kube.LocalStackHealth, nil)
	if err != nil {
		return &Endpoint{url, err.Error()}
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return &Endpoint{url, err.Error()}
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return &Endpoint{url, "it answers " + response.Status}
	}
	return &Endpoint{URL: url}
}
