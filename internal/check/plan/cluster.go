package plan

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/check/render"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/managed"
)

// Cluster has the managed resources, composites and claims of a running stack.
type Cluster struct {
	objects      map[objectID]*unstructured.Unstructured
	order        []objectID
	parts        map[types.UID][]*unstructured.Unstructured
	applications []application
	// servers has a lab's databases and caches by their composite, and revisions the Compositions' by name.
	servers   map[types.UID][]*unstructured.Unstructured
	revisions map[string]*unstructured.Unstructured
}

// application has what a plan needs of one of Argo CD's.
type application struct {
	Spec struct {
		Source struct {
			RepoURL string `json:"repoURL"`
			Path    string `json:"path"`
		} `json:"source"`
	} `json:"spec"`
	Status struct {
		Resources []struct{ Group, Kind, Namespace, Name string } `json:"resources"`
	} `json:"status"`
}

var (
	statefulSets = serverKind.WithVersion("v1").GroupVersion().WithResource("statefulsets")
	revisions    = schema.GroupVersionResource{Group: "apiextensions.crossplane.io", Version: "v1", Resource: "compositionrevisions"}
)

// ReadCluster lists them. It writes nothing, and reads no Secret.
func ReadCluster(ctx context.Context, client *kube.Client, lab bool) (*Cluster, error) {
	served, err := client.Served()
	if err != nil {
		return nil, err
	}
	lists := make([][]*unstructured.Unstructured, len(served))
	group, listing := errgroup.WithContext(ctx)
	group.SetLimit(8)
	for i, r := range served {
		if r.Managed() || r.Composite() {
			group.Go(func() (err error) {
				lists[i], err = kube.List[*unstructured.Unstructured](listing, client, r.GroupVersionResource, "")
				return err
			})
		}
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	objects := slices.Concat(lists...)
	if lab {
		servers, err := kube.List[map[string]any](ctx, client, statefulSets, "crossplane.io/composite")
		if err != nil {
			return nil, err
		}
		for _, fields := range servers {
			// The items of a built-in kind's list do not repeat the kind.
			server := &unstructured.Unstructured{Object: fields}
			server.SetGroupVersionKind(serverKind.WithVersion("v1"))
			objects = append(objects, server)
		}
	}
	if slices.ContainsFunc(objects, func(u *unstructured.Unstructured) bool { return render.PinOf(u, "").Manual }) {
		all, err := kube.List[*unstructured.Unstructured](ctx, client, revisions, "")
		if err != nil {
			return nil, err
		}
		objects = append(objects, all...)
	}
	c := NewCluster(objects)
	c.applications, err = kube.List[application](ctx, client, kube.Applications, kube.PartLabel)
	return c, err
}

// NewCluster is a cluster that has these objects.
func NewCluster(objects []*unstructured.Unstructured) *Cluster {
	c := &Cluster{
		objects: map[objectID]*unstructured.Unstructured{}, parts: map[types.UID][]*unstructured.Unstructured{},
		servers: map[types.UID][]*unstructured.Unstructured{}, revisions: map[string]*unstructured.Unstructured{},
	}
	for _, u := range objects {
		id, controller := objectID{u.GroupVersionKind().GroupKind(), u.GetNamespace(), u.GetName()}, metav1.GetControllerOf(u)
		switch {
		case u.GetDeletionTimestamp() != nil:
		case id.Group == revisions.Group && id.Kind == "CompositionRevision":
			c.revisions[id.name] = u
		case isServer(u):
			if controller != nil {
				c.servers[controller.UID] = append(c.servers[controller.UID], u)
			}
		default:
			c.objects[id], c.order = u, append(c.order, id)
			if controller != nil {
				c.parts[controller.UID] = append(c.parts[controller.UID], u)
			}
		}
	}
	return c
}

// compositeOf follows a claim to its composite.
func (c *Cluster) compositeOf(u *unstructured.Unstructured) *unstructured.Unstructured {
	ref, isClaim, _ := unstructured.NestedStringMap(u.Object, "spec", "resourceRef")
	kind := schema.FromAPIVersionAndKind(ref["apiVersion"], ref["kind"]).GroupKind()
	if bound := c.objects[objectID{kind, "", ref["name"]}]; isClaim && bound != nil {
		return bound
	}
	return u
}

// walk visits a composite and all that it composes, each with its path.
func (c *Cluster) walk(composite *unstructured.Unstructured, at string, visit func(string, *unstructured.Unstructured)) {
	visit(at, composite)
	for _, part := range c.parts[composite.GetUID()] {
		c.walk(part, render.PartPath(at, part), visit)
	}
}

// Composite is the option Live.
func (c *Cluster) Composite(
	written *unstructured.Unstructured, at string,
) (composite *unstructured.Unstructured, parts []*unstructured.Unstructured) {
	for _, namespace := range []string{managed.NamespaceOf(written), ""} {
		if live := c.objects[objectID{written.GroupVersionKind().GroupKind(), namespace, written.GetName()}]; live != nil {
			c.walk(c.compositeOf(live), "", func(here string, u *unstructured.Unstructured) {
				if here == at {
					composite, parts = u, c.parts[u.GetUID()]
				}
			})
		}
	}
	return composite, parts
}

// Scope says which of a cluster's objects go when the files lack them.
type Scope struct {
	// Synced reports whether the files include a folder of a Git repository. What Argo CD syncs from there goes.
	Synced func(repoURL, folder string) bool
	// Prune adds all that is in a namespace of the files.
	Prune bool
}

// byUser reports whether someone wrote an object, rather than Crossplane or the stack.
func byUser(u *unstructured.Unstructured) bool {
	return metav1.GetControllerOf(u) == nil && lookUp(u.Object, "spec", "claimRef") == nil && u.GetLabels()[kube.PartLabel] == ""
}

// Side is the base for head: its objects as the cluster has them, and those in the scope.
// It also counts the users' objects that it leaves out.
func (c *Cluster) Side(head *Side, scope Scope) (s *Side, others int) {
	wanted, namespaces := map[objectID]bool{}, map[string]bool{}
	for _, o := range head.objects {
		wanted[o.objectID], namespaces[o.namespace] = true, scope.Prune
	}
	for _, a := range c.applications {
		if scope.Synced(a.Spec.Source.RepoURL, a.Spec.Source.Path) {
			for _, r := range a.Status.Resources {
				wanted[objectID{schema.GroupKind{Group: r.Group, Kind: r.Kind}, r.Namespace, r.Name}] = true
			}
		}
	}
	s = &Side{config: head.config, naming: head.naming, live: true}
	for _, id := range c.order {
		switch live := c.objects[id]; {
		case head.hasOther(id):
		case wanted[id] || (byUser(live) && namespaces[id.namespace]):
			s.objects = append(s.objects, c.read(s, live))
		case byUser(live):
			others++
			if _, ofCatalog := compose.FindKind(id.GroupKind); ofCatalog {
				s.staying = append(s.staying, c.read(s, live))
			}
		}
	}
	return s, others
}

func (c *Cluster) read(s *Side, live *unstructured.Unstructured) *object {
	o := s.newObject(input.Document{Unstructured: live}, live.GetNamespace() == "")
	c.walk(c.compositeOf(live), "", func(at string, u *unstructured.Unstructured) {
		if _, ofCatalog := compose.FindKind(u.GroupVersionKind().GroupKind()); ofCatalog {
			for _, server := range c.servers[u.GetUID()] {
				o.addServer(server, render.PartPath(at, server), "")
			}
		}
		if at == "" {
			u = live
		}
		if managed.Is(u) {
			o.addResource(u, at, "")
		} else {
			o.composites = append(o.composites, render.Composite{Document: input.Document{Unstructured: u}, Path: at})
		}
	})
	o.readEntries()
	return o
}
