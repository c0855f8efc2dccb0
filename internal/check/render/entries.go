package render

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/internal/managed"
)

// EntryAnnotation names the entry of a part whose key may start with another name.
const EntryAnnotation = "platform.io/entry"

// Address says which entry of which Workload is meant. Its JSON is that of movedFrom.
type Address struct {
	Resource  string `json:"resource"`
	Workload  string `json:"workload"`
	Namespace string `json:"namespace"`
}

func (a Address) String() string {
	return "entry " + a.Resource + " of Workload " + path.Join(a.Namespace, a.Workload)
}

// Entry is one resource that a catalog object asks for. A single-purpose object is one, named after its engine.
type Entry struct {
	Address
	// Kind is that of the object. Region is the stack's unless the entry has its own.
	Kind, Engine, Region string
	Existing             string
	// MovedFrom has its defaults filled in. It is the zero value if the entry has none.
	MovedFrom Address
	// Options has all that was written.
	Options map[string]any
}

// EntriesOf lists the entries of a catalog object by name, and none for any other object.
func EntriesOf(object *unstructured.Unstructured, stackRegion string) (entries []Entry) {
	kind, ofCatalog := compose.FindKind(object.GroupVersionKind().GroupKind())
	if !ofCatalog {
		return nil
	}
	spec, _ := object.Object["spec"].(map[string]any)
	written, _ := spec["resources"].(map[string]any)
	if kind.Engine != "" {
		written = map[string]any{kind.Engine: spec}
	}
	for _, name := range slices.Sorted(maps.Keys(written)) {
		options, _ := written[name].(map[string]any)
		e := Entry{
			Address: Address{Resource: name, Workload: object.GetName(), Namespace: managed.NamespaceOf(object)},
			Kind:    kind.Name, Engine: cmp.Or(kind.Engine, textIn(options, "engine")),
			Region: cmp.Or(textIn(options, "region"), stackRegion), Existing: textIn(options, "existing"),
			Options: options,
		}
		if from, moved := options["movedFrom"].(map[string]any); moved {
			e.MovedFrom = Address{
				Resource:  textIn(from, "resource"),
				Workload:  cmp.Or(textIn(from, "workload"), e.Workload),
				Namespace: cmp.Or(textIn(from, "namespace"), e.Namespace),
			}
		}
		entries = append(entries, e)
	}
	return entries
}

func textIn(fields map[string]any, key string) string {
	text, _ := fields[key].(string)
	return text
}

// InWorkload is false for a single-purpose object.
func (e Entry) InWorkload() bool { return e.Kind == workloadKind.Kind }

// Path is the field that holds the entry.
func (e Entry) Path() string {
	if !e.InWorkload() {
		return "spec"
	}
	return "spec.resources." + e.Resource
}

// Label names the entry for people.
func (e Entry) Label() string {
	if !e.InWorkload() {
		return e.Kind + " " + path.Join(e.Namespace, e.Workload)
	}
	return e.String()
}

// IsMoved reports whether the entry has movedFrom.
func (e Entry) IsMoved() bool { return e.MovedFrom != Address{} }

// TakesOver reports whether the resource was named by something other than this entry.
func (e Entry) TakesOver() bool { return e.Existing != "" || e.IsMoved() }

// Claim is equal for two entries that name one resource in the same way. An entry may also spell out, as existing,
// a name that the catalog has made. Only the parts show that.
type Claim struct {
	engine, region, existing, kind string
	namedBy                        Address
}

// Claim returns the entry's.
func (e Entry) Claim() Claim {
	claim := Claim{engine: e.Engine, region: e.Region, existing: e.Existing}
	switch {
	case e.Existing == "":
		claim.kind, claim.namedBy = e.Kind, cmp.Or(e.MovedFrom, e.Address)
	case e.Engine == "s3":
		// A bucket's name is unique across regions.
		claim.region = ""
	case e.Options["fifo"] == true:
		claim.existing = strings.TrimSuffix(e.Existing, ".fifo") + ".fifo"
	}
	return claim
}

// EntryOf returns the name of the entry that a catalog object's part is for, and what the part is to it, such as
// main or versioning. Both are "" for a part of the object itself, such as its role.
func EntryOf(part *unstructured.Unstructured) (entry, role string) {
	annotations := part.GetAnnotations()
	stem, role, ofEntry := strings.Cut(annotations[compose.PartAnnotation], ".")
	if !ofEntry {
		return "", ""
	}
	return cmp.Or(annotations[EntryAnnotation], stem), role
}

// IsPeek reports whether a part only looks at a resource or a setting that is not its own.
func IsPeek(part *unstructured.Unstructured) bool {
	return part.GetAnnotations()["platform.io/peek"] != ""
}
