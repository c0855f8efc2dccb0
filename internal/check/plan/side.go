package plan

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"path"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/check/validate"
	"k8s-lab.local/awslab/platform/config"
)

// Side is the resources before or after a change.
type Side struct {
	config  *config.Config
	objects []*object
	// secrets has the values of the Secrets in the files, by <namespace>/<name>/<key>. They are only compared.
	secrets map[string]string
	// others has the spec of each custom resource that was not rendered.
	others map[objectID]string
	// naming is what the stack puts into the catalog's AWS names.
	naming string
	// live is true for the side of a cluster.
	live bool
	// targets finds the resource that a reference leads to.
	targets map[targetKey][]*resource
	// named finds a resource by its name in AWS, and byID the objects of one name.
	named map[targetKey]*resource
	byID  map[objectID][]*object
}

// objectID is what a cluster tells objects apart by.
type objectID struct {
	schema.GroupKind
	namespace, name string
}

func (id objectID) String() string { return id.GroupKind.String() + " " + id.namespace + "/" + id.name }

// object is a managed resource, catalog object, composite or claim that someone wrote.
type object struct {
	objectID
	side *Side
	// label names it for people, and set is the kustomization that built it.
	label, file, set string
	written          *unstructured.Unstructured
	// invalid is true for an object with faults, and opaque if they keep its resources from being known.
	invalid, opaque bool
	// composites has the object itself, if it is one, and those that it composes.
	composites []validate.Rendered
	resources  []*resource
	// servers are the databases and caches that a lab runs for it.
	servers []*resource
}

// maxRendered keeps two sides within 2 GB of memory. A few lines of a Workload become hundreds of values.
const maxRendered = 3_000_000

// Read renders the documents. A side with faults is only good as a base.
func Read(ctx context.Context, checker *validate.Checker, in *input.Input) (*Side, validate.Result, error) {
	checker.InPlace, checker.MaxRendered = true, cmp.Or(checker.MaxRendered, maxRendered)
	rendered, result, err := checker.Render(ctx, in)
	return newSide(checker.Config, in.Documents, rendered, result), result, err
}

// NewSide is the side of objects that are known to be valid.
func NewSide(cfg *config.Config, rendered []validate.Rendered) *Side {
	return newSide(cfg, nil, rendered, validate.Result{})
}

func newSide(cfg *config.Config, documents []input.Document, rendered []validate.Rendered, result validate.Result) *Side {
	s := &Side{config: cfg, secrets: secretsOf(documents), others: map[objectID]string{}}
	if offer := cfg.Compose(); offer != nil {
		s.naming = offer.Naming()
	}
	objects := map[*unstructured.Unstructured]*object{}
	for _, r := range rendered {
		if objects[r.Written] == nil {
			objects[r.Written] = s.add(r.Document, r.ClusterScoped())
		}
		o := objects[r.Written]
		o.invalid, o.opaque = result.Invalid[r.Written], result.Opaque[r.Written]
		if isManaged(r.Unstructured) {
			o.addResource(r.Unstructured, "", source(r.Document, ""))
			continue
		}
		o.composites = append(o.composites, r)
		for _, part := range r.Objects {
			partPath, field := validate.PartPath(r.Path, part), ""
			entry, _, _ := strings.Cut(partPath, ".")
			if o.ofCatalog() && o.entries()[entry] != nil {
				field = "spec.resources." + entry
			}
			_, ofCatalog := compose.FindKind(r.GroupVersionKind().GroupKind())
			if isManaged(part) {
				o.addResource(part, partPath, source(r.Document, field))
			} else if ofCatalog && isServer(part) {
				o.addServer(part, partPath, source(r.Document, field))
			}
		}
	}
	for _, d := range documents {
		switch {
		case objects[d.Unstructured] != nil || d.GetName() == "":
		case result.Invalid[d.Unstructured]:
			o := s.add(d, false)
			o.invalid, o.opaque = true, result.Opaque[d.Unstructured]
		default:
			s.noteOther(d)
		}
	}
	return s
}

// Empty reports whether the side has no object that could stand for a resource.
func (s *Side) Empty() bool { return len(s.objects) == 0 }

func source(d input.Document, field string) string {
	return fmt.Sprintf("%s:%d", d.File, d.Line(field))
}

func isManaged(u *unstructured.Unstructured) bool {
	_, managed := awsapi.ServiceOf(u.GroupVersionKind().Group)
	return managed
}

// namespaceOf is the namespace that a cluster gives an object.
func namespaceOf(u *unstructured.Unstructured, clusterScoped bool) string {
	if clusterScoped || strings.HasSuffix(u.GroupVersionKind().Group, "."+awsapi.ClusterGroup) {
		return ""
	}
	return cmp.Or(u.GetNamespace(), "default")
}

func (s *Side) add(d input.Document, clusterScoped bool) *object {
	id := objectID{d.GroupVersionKind().GroupKind(), namespaceOf(d.Unstructured, clusterScoped), d.GetName()}
	o := &object{objectID: id, side: s, label: id.Kind + " " + path.Join(id.namespace, id.name), file: d.File, set: d.Set}
	o.written = d.Unstructured
	s.objects = append(s.objects, o)
	return o
}

func (o *object) ofCatalog() bool {
	_, found := compose.FindKind(o.GroupKind)
	return found
}

func secretsOf(documents []input.Document) map[string]string {
	all := map[string]string{}
	for _, d := range documents {
		if d.GetAPIVersion() != "v1" || d.GetKind() != "Secret" {
			continue
		}
		prefix := namespaceOf(d.Unstructured, false) + "/" + d.GetName() + "/"
		data, _, _ := unstructured.NestedStringMap(d.Object, "data")
		for key, value := range data {
			all[prefix+key] = value
		}
		data, _, _ = unstructured.NestedStringMap(d.Object, "stringData")
		for key, value := range data {
			all[prefix+key] = base64.StdEncoding.EncodeToString([]byte(value))
		}
	}
	return all
}

// lookUp returns the value under some keys, or nil.
func lookUp(value any, keys ...string) any {
	for _, key := range keys {
		holder, _ := value.(map[string]any)
		value = holder[key]
	}
	return value
}
