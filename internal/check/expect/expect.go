// Package expect holds objects and their parts against what a file beside the manifests says of them.
package expect

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/finding"
	"k8s-lab.local/awslab/internal/suggest"
)

// Expectation is one document of such a file.
type Expectation struct {
	source input.Document
	// Object names the object, by its kind and name. Any other field of it makes a variant of the one in the files.
	Object *unstructured.Unstructured
	// Refused, if set, is some of the message with which the object must be refused.
	Refused string
	// parts must each match a part, and absent none. status is some of the object's own.
	parts, absent []map[string]any
	status        map[string]any
}

var keys = []string{"object", "parts", "absent", "status", "refused"}

// Parse reads the documents of files of expectations.
func Parse(documents []input.Document) (all []Expectation, faults []finding.Finding) {
	for _, d := range documents {
		e := Expectation{source: d}
		if fault := e.read(); fault != nil {
			faults = append(faults, *fault)
		} else {
			all = append(all, e)
		}
	}
	return all, faults
}

func (e *Expectation) read() *finding.Finding {
	fields := e.source.Object
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if !slices.Contains(keys, key) {
			return new(e.fault(key, "unknown field; %s", suggest.Hint(key, keys)))
		}
	}
	object, _ := fields["object"].(map[string]any)
	e.Object = &unstructured.Unstructured{Object: object}
	e.Refused, _ = fields["refused"].(string)
	e.status, _ = fields["status"].(map[string]any)
	var partsOK, absentOK bool
	e.parts, partsOK = mappings(fields["parts"])
	e.absent, absentOK = mappings(fields["absent"])
	const wantsList = "must be a list of objects, each with some fields such as kind"
	switch {
	case e.Object.GetKind() == "" || e.Object.GetName() == "":
		return new(e.fault("object", "needs kind and metadata.name, to say which object this is about"))
	case !partsOK:
		return new(e.fault("parts", wantsList))
	case !absentOK:
		return new(e.fault("absent", wantsList))
	case fields["status"] != nil && len(e.status) == 0:
		return new(e.fault("status", "must be a mapping with some fields of the status"))
	case fields["refused"] != nil && e.Refused == "":
		return new(e.fault("refused", "must be some words of the message that refuses the object"))
	case e.Refused != "" && len(e.parts)+len(e.absent)+len(e.status) > 0:
		return new(e.fault("refused", "an object that is refused has no parts or status; write those in another document"))
	case e.Refused == "" && len(e.parts)+len(e.absent)+len(e.status) == 0:
		return new(e.fault("object", "nothing is expected of it; add parts, absent, status or refused"))
	}
	return nil
}

// mappings is false for a value that is set, and is not a list of mappings with fields.
func mappings(value any) (all []map[string]any, ok bool) {
	items, isList := value.([]any)
	for _, item := range items {
		fields, _ := item.(map[string]any)
		if len(fields) == 0 {
			return nil, false
		}
		all = append(all, fields)
	}
	return all, isList || value == nil
}

func (e Expectation) fault(path, format string, args ...any) finding.Finding {
	return finding.Finding{File: e.source.File, Line: e.source.Line(path), Path: path, Message: fmt.Sprintf(format, args...)}
}

// Place is where it is written.
func (e Expectation) Place() string {
	return fmt.Sprintf("%s:%d", e.source.File, e.source.Line("object"))
}

// IsVariant reports whether the expectation does more than name its object.
func (e Expectation) IsVariant() bool {
	bare := e.Object.DeepCopy()
	for _, path := range [][]string{{"apiVersion"}, {"kind"}, {"metadata", "name"}, {"metadata", "namespace"}} {
		unstructured.RemoveNestedField(bare.Object, path...)
	}
	metadata, _ := bare.Object["metadata"].(map[string]any)
	return len(bare.Object) > 1 || len(metadata) > 0
}

// IsForALab is true unless it is about a variant or a refusal, which are never applied.
func (e Expectation) IsForALab() bool { return !e.IsVariant() && e.Refused == "" }

// Names reports whether the expectation is about an object. It need not give the namespace or the API group.
func (e Expectation) Names(u *unstructured.Unstructured) bool {
	group := e.Object.GroupVersionKind().Group
	return u.GetKind() == e.Object.GetKind() && u.GetName() == e.Object.GetName() &&
		(group == "" || group == u.GroupVersionKind().Group) &&
		(e.Object.GetNamespace() == "" || e.Object.GetNamespace() == cmp.Or(u.GetNamespace(), "default"))
}

// Seen is what an object has become.
type Seen struct {
	Status map[string]any
	Parts  []*unstructured.Unstructured
	// Live is true if this is from a cluster. Otherwise what only AWS or the provider fills in passes for any value.
	Live bool
}

// Unmet returns a finding for each thing that is expected and not seen.
func (e Expectation) Unmet(seen Seen) (faults []finding.Finding) {
	m := matcher{lenient: !seen.Live}
	for i, want := range e.parts {
		if why := m.whyNone(want, seen.Parts); why != "" {
			faults = append(faults, e.fault(fmt.Sprintf("parts[%d]", i), "%s", why))
		}
	}
	for i, unwanted := range e.absent {
		for _, part := range seen.Parts {
			if rulesOut(unwanted, part) {
				faults = append(faults, e.fault(fmt.Sprintf("absent[%d]", i), "must be absent, and %s matches it", describe(part)))
				break
			}
		}
	}
	want := maps.Clone(e.status)
	if !seen.Live {
		delete(want, "conditions")
	}
	if len(want) > 0 {
		for _, d := range m.differences("status", want, seen.Status) {
			faults = append(faults, e.fault(d.path, "%s", d.text))
		}
	}
	return faults
}

// WithoutRefused returns the documents of an input, but for those that its expectations say are refused.
func WithoutRefused(in *input.Input) []input.Document {
	all, _ := Parse(in.Expectations)
	all = slices.DeleteFunc(all, func(e Expectation) bool { return e.Refused == "" || e.IsVariant() })
	if len(all) == 0 {
		return in.Documents
	}
	return slices.DeleteFunc(slices.Clone(in.Documents), func(d input.Document) bool {
		return slices.ContainsFunc(all, func(e Expectation) bool { return e.Names(d.Unstructured) })
	})
}
