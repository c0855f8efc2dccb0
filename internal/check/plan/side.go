package plan

import (
	"encoding/base64"
	"fmt"
	"path"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/check/render"
	"k8s-lab.local/awslab/internal/managed"
	"k8s-lab.local/awslab/platform/config"
)

// Side is the resources before or after a change.
type Side struct {
	config  *config.Config
	objects []*object
	// staying has the catalog objects of a cluster that the change leaves alone.
	staying []*object
	// secrets has the values of the Secrets in the files, by <namespace>/<name>/<key>. They are only compared.
	secrets map[string]string
	// others has the spec of each custom resource that was not rendered.
	others map[objectID]string
	// naming is what the stack puts into the catalog's AWS names.
	naming string
	// live is true for the side of a cluster.
	live bool
	// index finds the resource that a reference leads to.
	index *managed.Index[*resource]
	// named finds a resource by its name in AWS, and byID the objects of one name.
	named map[awsName]*resource
	byID  map[objectID][]*object
}

// objectID is what a cluster tells objects apart by.
type objectID struct {
	schema.GroupKind
	namespace, name string
}

// idOf takes an object of an unknown kind to be namespaced.
func idOf(u *unstructured.Unstructured) objectID {
	return objectID{u.GroupVersionKind().GroupKind(), managed.NamespaceOf(u), u.GetName()}
}

func (id objectID) String() string { return id.GroupKind.String() + " " + id.namespace + "/" + id.name }

// object is a managed resource, catalog object, composite or claim that someone wrote.
type object struct {
	objectID
	side *Side
	// label names it for people, and set is the kustomization that built it.
	label, file, set string
	// filler is that of input.Document.
	filler  string
	written *unstructured.Unstructured
	// invalid is true for an object with faults, and opaque if they keep its resources from being known.
	invalid, opaque bool
	// composites has the object itself, if it is one, and those that it composes.
	composites []render.Composite
	resources  []*resource
	// servers are the databases and caches that a lab runs for it.
	servers []*resource
	// entries are those of the catalog objects among its composites.
	entries []*entry
	// after is, for an object of the base, what it is after the change. It is nil if the files lack it.
	after *object
}

// NewSide is the side of what some documents have become.
func NewSide(cfg *config.Config, trees []render.Tree) *Side {
	s := &Side{config: cfg, secrets: map[string]string{}, others: map[objectID]string{}}
	if offer := cfg.Compose(); offer != nil {
		s.naming = offer.Naming()
	}
	for _, tree := range trees {
		s.noteSecret(tree.Source)
		switch {
		case tree.IsRendered() || (tree.Failed() && tree.GetName() != ""):
			s.addTree(tree)
		case tree.GetName() != "":
			s.noteOther(tree.Source)
		}
	}
	return s
}

func (s *Side) addTree(tree render.Tree) {
	clusterScoped := tree.Composites != nil && tree.Schema != nil && !tree.Schema.Namespaced
	o := s.newObject(tree.Source, clusterScoped)
	s.objects = append(s.objects, o)
	o.invalid, o.opaque, o.composites = tree.Failed(), tree.Opaque, tree.Composites
	if managed.Is(tree.Unstructured) {
		o.addResource(tree.Unstructured, "", source(tree.Source, ""))
	}
	for _, composite := range tree.Composites {
		_, ofCatalog := compose.FindKind(composite.GroupVersionKind().GroupKind())
		for _, part := range composite.Objects {
			partPath, field := render.PartPath(composite.Path, part), ""
			if entry, _ := render.EntryOf(part); o.ofCatalog() && o.writtenEntries()[entry] != nil {
				field = "spec.resources." + entry
			}
			if managed.Is(part) {
				o.addResource(part, partPath, source(tree.Source, field))
			} else if ofCatalog && isServer(part) {
				o.addServer(part, partPath, source(tree.Source, field))
			}
		}
	}
	o.readEntries()
}

func (s *Side) resources() (all []*resource) {
	for _, o := range s.objects {
		all = append(all, o.resources...)
	}
	return all
}

// Empty reports whether the side has no object that could stand for a resource.
func (s *Side) Empty() bool { return len(s.objects) == 0 }

func source(d input.Document, field string) string {
	return fmt.Sprintf("%s:%d", d.File, d.Line(field))
}

func (s *Side) newObject(d input.Document, clusterScoped bool) *object {
	id := idOf(d.Unstructured)
	if clusterScoped {
		id.namespace = ""
	}
	o := &object{objectID: id, side: s, label: id.Kind + " " + path.Join(id.namespace, id.name), file: d.File, set: d.Set}
	o.written, o.filler = d.Unstructured, d.Filler
	return o
}

func (o *object) ofCatalog() bool {
	_, found := compose.FindKind(o.GroupKind)
	return found
}

func (s *Side) noteSecret(d input.Document) {
	if d.GetAPIVersion() != "v1" || d.GetKind() != "Secret" {
		return
	}
	prefix := managed.NamespaceOf(d.Unstructured) + "/" + d.GetName() + "/"
	data, _, _ := unstructured.NestedStringMap(d.Object, "data")
	for key, value := range data {
		s.secrets[prefix+key] = value
	}
	data, _, _ = unstructured.NestedStringMap(d.Object, "stringData")
	for key, value := range data {
		s.secrets[prefix+key] = base64.StdEncoding.EncodeToString([]byte(value))
	}
}

// lookUp returns the value under some keys, or nil.
func lookUp(value any, keys ...string) any {
	for _, key := range keys {
		holder, _ := value.(map[string]any)
		value = holder[key]
	}
	return value
}
