package input

import (
	"fmt"
	"path"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/internal/finding"
	"k8s-lab.local/awslab/internal/managed"
)

// MaxFindings bounds what is reported of one document.
const MaxFindings = 100

// Object is what a check looks at: a document, or a part that the document renders to. What is found in a part
// is reported at its document.
type Object struct {
	*unstructured.Unstructured
	Source Document
	// Composite is the object that composes it, and nil for the document itself.
	Composite *Object
	*Verdict

	// description names a part for people. prefix is the path of an object that is written inside another.
	description, prefix string
}

// Verdict is what has been found in one document, and in all its parts.
type Verdict struct {
	Findings []finding.Finding
	// Faults counts the findings that are no warnings.
	Faults int
	// Skipped is true for a document that is none of awslab's business, such as a Deployment.
	Skipped bool
	// Unchecked is true for one that is, and that could not be checked in full.
	Unchecked bool
	// Unfilled is a ${variable} with no value that kept a field from being checked, or "".
	Unfilled string
}

// Failed reports whether there is a fault.
func (v *Verdict) Failed() bool { return v.Faults > 0 }

// Full reports whether no more findings are kept, so that none need be worked out.
func (v *Verdict) Full() bool { return len(v.Findings) > MaxFindings && v.Failed() }

// NewObject starts the check of a document.
func NewObject(d Document) *Object {
	return &Object{Unstructured: d.Unstructured, Source: d, Verdict: &Verdict{}}
}

// Part starts the check of an object that this one composes.
func (o *Object) Part(part *unstructured.Unstructured, description string) *Object {
	if o.Composite != nil {
		description = o.description + ", then " + description
	}
	return &Object{Unstructured: part, Source: o.Source, Composite: o, Verdict: o.Verdict, description: description}
}

// Inner starts the check of an object that is written at a path of this one, as a base is in a Composition.
func (o *Object) Inner(fields map[string]any, path string) *Object {
	inner := *o
	inner.Unstructured, inner.prefix = &unstructured.Unstructured{Object: fields}, path+"."
	return &inner
}

// Get returns the value at a path such as spec.forProvider.region, or nil.
func (o *Object) Get(path string) any {
	value, _, _ := unstructured.NestedFieldNoCopy(o.Object, strings.Split(path, ".")...)
	return value
}

// Text is Get for text. It is "" for any other value.
func (o *Object) Text(path string) string {
	text, _ := o.Get(path).(string)
	return text
}

// Place names the document and where it is written, for a finding about another.
func (o *Object) Place() string {
	d := o.Source
	name := path.Join(d.GetNamespace(), d.GetName())
	return fmt.Sprintf("%s %s (%s:%d)", d.GetKind(), name, d.File, d.Line("metadata.name"))
}

// Fail records a fault in a field's value, unless that value is a placeholder for what only AWS knows, or has a
// variable with no value.
func (o *Object) Fail(path, format string, args ...any) {
	if variable := o.variableAt(path); variable != "" {
		o.Unfilled = variable
		o.record(finding.Finding{Path: path, Message: "is not checked, because " + LacksValue(variable), Warning: true})
	} else if !o.aboutUnknown(path, args) {
		o.FailAnyway(path, format, args...)
	}
}

// FailAnyway records a fault that holds whatever the field's value is.
func (o *Object) FailAnyway(path, format string, args ...any) {
	o.record(finding.Finding{Path: path, Message: fmt.Sprintf(format, args...)})
}

// Warn is Fail for what does not fail the check.
func (o *Object) Warn(path, format string, args ...any) {
	if !o.aboutUnknown(path, args) && o.variableAt(path) == "" {
		o.record(finding.Finding{Path: path, Message: fmt.Sprintf(format, args...), Warning: true})
	}
}

// Skip says why the document could not be checked in full.
func (o *Object) Skip(path, format string, args ...any) {
	o.Unchecked = true
	o.record(finding.Finding{Path: path, Message: fmt.Sprintf(format, args...), Warning: true})
}

// UnknownAt reports whether a part has a placeholder at or below a path.
func (o *Object) UnknownAt(path string) bool {
	value, _ := fieldpath.Pave(o.Object).GetValue(path)
	return path != "" && strings.Contains(fmt.Sprint(value), managed.Unknown)
}

// variableAt returns the first variable in the text at a path, or "".
func (o *Object) variableAt(path string) string {
	text, _ := fieldpath.Pave(o.Object).GetString(path)
	for _, holder := range []string{"metadata.annotations", "metadata.labels", "spec.forProvider.tags"} {
		// These keys may have dots in them.
		if key, below := strings.CutPrefix(path, holder+"."); below {
			entries, _ := o.Get(holder).(map[string]any)
			text, _ = entries[key].(string)
		}
	}
	return VariableIn(text)
}

func (o *Object) aboutUnknown(path string, values []any) bool {
	return o.Composite != nil && (o.UnknownAt(path) || strings.Contains(fmt.Sprint(values...), managed.Unknown))
}

func (o *Object) record(f finding.Finding) {
	if o.Full() || (f.Warning && len(o.Findings) >= MaxFindings) {
		return
	}
	f.File, f.Path = o.Source.File, strings.TrimSuffix(o.prefix+f.Path, ".")
	if o.Composite != nil {
		f.Gist = f.Message
		f.Path, f.Message = "spec", fmt.Sprintf("renders to %s, whose %s", o.description, f.Text())
	}
	if len(o.Findings) == MaxFindings {
		f.Path, f.Message = "", fmt.Sprintf("has more than %d findings; the rest are not shown", MaxFindings)
	}
	f.Line = o.Source.Line(f.Path)
	if !f.Warning {
		o.Faults++
	}
	o.Findings = append(o.Findings, f)
}
