package snapshot

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"k8s-lab.local/awslab/internal/awsapi"
)

// key names an object in any lab, unlike its UID.
type key struct {
	kind            schema.GroupKind
	namespace, name string
}

func keyOf(o *unstructured.Unstructured) key {
	return key{o.GroupVersionKind().GroupKind(), o.GetNamespace(), o.GetName()}
}

// String names the object as kubectl's arguments do.
func (k key) String() string {
	name := strings.ToLower(k.kind.String()) + "/" + k.name
	if k.namespace == "" {
		return name
	}
	return name + " -n " + k.namespace
}

func text(o *unstructured.Unstructured, path ...string) string {
	value, _, _ := unstructured.NestedString(o.Object, path...)
	return value
}

// referenceAt reads a field that has an apiVersion, a kind, a namespace and a name.
func referenceAt(o *unstructured.Unstructured, path ...string) key {
	field := func(name string) string { return text(o, slices.Concat(path, []string{name})...) }
	kind := schema.FromAPIVersionAndKind(field("apiVersion"), field("kind")).GroupKind()
	return key{kind, field("namespace"), field("name")}
}

type set map[key]*unstructured.Unstructured

func (s set) keys() []key {
	return slices.SortedFunc(maps.Keys(s), func(a, b key) int { return cmp.Compare(a.String(), b.String()) })
}

func (s set) sorted() []*unstructured.Unstructured {
	all := []*unstructured.Unstructured{}
	for _, k := range s.keys() {
		all = append(all, s[k])
	}
	return all
}

// place is where an object stands in its family: an object with no parent, its parts, their parts, and so on.
type place struct {
	parent, root key
	depth        int
}

// arrange finds the place of each object. A composite's parent is its claim, and any other object's is its owner.
func (s set) arrange() (map[key]place, error) {
	byUID := map[types.UID]key{}
	for k, o := range s {
		byUID[o.GetUID()] = k
	}
	parents := map[key]key{}
	for k, o := range s {
		if claim := referenceAt(o, "spec", "claimRef"); s[claim] != nil {
			parents[k] = claim
		} else if owner := ownerOf(o); owner != nil && s[byUID[owner.UID]] != nil {
			parents[k] = byUID[owner.UID]
		}
	}
	const deepest = 32
	places := map[key]place{}
	for k := range s {
		p := place{parent: parents[k], root: k}
		for s[parents[p.root]] != nil {
			p.root = parents[p.root]
			p.depth++
			if p.depth > deepest {
				return nil, fmt.Errorf("the owners of %s go round in a circle", k)
			}
		}
		places[k] = p
	}
	return places, nil
}

// ownerOf is an object's controller, or else its first owner, or nil.
func ownerOf(o *unstructured.Unstructured) *metav1.OwnerReference {
	owners := o.GetOwnerReferences()
	if controller := metav1.GetControllerOf(o); controller != nil || len(owners) == 0 {
		return controller
	}
	return &owners[0]
}

// digest stands for what a family's objects ask for. Their status does not count.
type digest [sha256.Size]byte

// digests has that of each family, by its root.
func (s set) digests(places map[key]place, withUIDs bool) (map[key]digest, error) {
	all := map[key]digest{}
	for _, k := range s.keys() {
		o, p := s[k], places[k]
		content := maps.Clone(o.Object)
		delete(content, "status")
		content["metadata"] = []any{
			k.String(), p.parent.String(), o.GetLabels(), comparedAnnotations(o), o.GetDeletionTimestamp() != nil,
		}
		if withUIDs {
			content["uid"] = o.GetUID()
		}
		data, err := json.Marshal(content)
		if err != nil {
			return nil, err
		}
		earlier := all[p.root]
		all[p.root] = sha256.Sum256(append(earlier[:], data...))
	}
	return all, nil
}

// comparedAnnotations leaves out the times of a bucket's last create. The provider takes any failure to reach a bucket
// for its absence, so it begins a create whenever it polls while the emulator is stopped. That makes no second bucket.
func comparedAnnotations(o *unstructured.Unstructured) map[string]string {
	annotations, kind := o.GetAnnotations(), keyOf(o).kind
	service, _ := awsapi.ServiceOf(kind.Group)
	if service == "s3" && kind.Kind == "Bucket" {
		delete(annotations, meta.AnnotationKeyExternalCreatePending)
		delete(annotations, meta.AnnotationKeyExternalCreateSucceeded)
		delete(annotations, meta.AnnotationKeyExternalCreateFailed)
	}
	return annotations
}

// differences returns the objects of each set whose family the other set lacks, or has in another form.
// A family is replaced as a whole, since a composite that stayed would make a missing part again, with no ID.
func differences(a, b set, withUIDs bool) (onlyA, onlyB set, _ error) {
	placesA, digestsA, err := a.families(withUIDs)
	if err != nil {
		return nil, nil, err
	}
	placesB, digestsB, err := b.families(withUIDs)
	if err != nil {
		return nil, nil, err
	}
	same := func(root key) bool { return digestsA[root] == digestsB[root] }
	onlyA, onlyB = maps.Clone(a), maps.Clone(b)
	maps.DeleteFunc(onlyA, func(k key, _ *unstructured.Unstructured) bool { return same(placesA[k].root) })
	maps.DeleteFunc(onlyB, func(k key, _ *unstructured.Unstructured) bool { return same(placesB[k].root) })
	return onlyA, onlyB, nil
}

func (s set) families(withUIDs bool) (map[key]place, map[key]digest, error) {
	places, err := s.arrange()
	if err != nil {
		return nil, nil, err
	}
	digests, err := s.digests(places, withUIDs)
	return places, digests, err
}

// namespacesOf lists, in order, the namespaces that some objects and volumes are in.
func namespacesOf(objects set, volumes []volume) []string {
	names := map[string]bool{}
	for k := range objects {
		names[k.namespace] = true
	}
	for _, v := range volumes {
		names[v.Namespace] = true
	}
	delete(names, "")
	return slices.Sorted(maps.Keys(names))
}
