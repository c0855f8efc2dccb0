package validate

import (
	"fmt"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/check/render/pipeline"
	"k8s-lab.local/awslab/internal/ui"
)

// Finding is one fault.
type Finding struct {
	File string
	Line int
	// Path is the field's, such as spec.forProvider.region.
	Path, Message string
	// Warning is true for what does not fail the check.
	Warning bool
}

// String is one line, whatever the file's name and its keys hold.
func (f Finding) String() string {
	text := f.File + ": "
	if f.Line > 0 {
		text = fmt.Sprintf("%s:%d: ", f.File, f.Line)
	}
	if f.Warning {
		text += "warning: "
	}
	return ui.Line(text + f.Text())
}

// Text is the finding without its place.
func (f Finding) Text() string { return strings.TrimPrefix(f.Path+": ", ": ") + f.Message }

// MaxFindings bounds what is reported of one document.
const MaxFindings = 100

// verdict is what has been found in one document, and in all that it renders to.
type verdict struct {
	findings []Finding
	errors   int
	// skipped is true if the document could not be checked in full.
	skipped bool
}

func (v *verdict) failed() bool { return v.errors > 0 }

// full reports whether no more findings are kept, so that none need be worked out.
func (v *verdict) full() bool { return len(v.findings) > MaxFindings && v.failed() }

// object is one object under examination.
type object struct {
	*unstructured.Unstructured
	source input.Document
	// part describes an object that the document renders to, and prefix is the path of one that it holds.
	part, prefix string
	// path is that of Rendered.
	path string
	// owner is the composite of the user's that composes it.
	owner *unstructured.Unstructured
	// ofCatalog is true for a part of a catalog object.
	ofCatalog bool
	*verdict
}

func newObject(d input.Document) object {
	return object{Unstructured: d.Unstructured, source: d, verdict: &verdict{}}
}

// add records a finding about a field's value, unless that value is a placeholder for what only AWS knows.
func (o object) add(warning bool, path, format string, args ...any) {
	if o.part == "" || (!o.unknownAt(path) && !strings.Contains(fmt.Sprint(args...), pipeline.Unknown)) {
		o.record(warning, path, format, args...)
	}
}

func (o object) unknownAt(path string) bool {
	value, _ := fieldpath.Pave(o.Object).GetValue(path)
	return path != "" && strings.Contains(fmt.Sprint(value), pipeline.Unknown)
}

// record is add for a finding that holds whatever the field's value is.
func (o object) record(warning bool, path, format string, args ...any) {
	if o.full() || (warning && len(o.findings) >= MaxFindings) {
		return
	}
	path = strings.TrimSuffix(o.prefix+path, ".")
	f := Finding{File: o.source.File, Path: path, Message: fmt.Sprintf(format, args...), Warning: warning}
	if o.part != "" {
		f.Path, f.Message = "spec", fmt.Sprintf("renders to %s, whose %s", o.part, f.Text())
	}
	if len(o.findings) == MaxFindings {
		f.Path, f.Message = "", fmt.Sprintf("has more than %d findings; the rest are not shown", MaxFindings)
	}
	if f.Line = o.source.Line(f.Path); !warning {
		o.errors++
	}
	o.findings = append(o.findings, f)
}

func (o object) fail(path, format string, args ...any) { o.add(false, path, format, args...) }
func (o object) warn(path, format string, args ...any) { o.add(true, path, format, args...) }

// skip says why the document does not count as checked.
func (o object) skip(path, format string, args ...any) {
	o.skipped = true
	o.record(true, path, format, args...)
}

func (o object) get(path string) any {
	value, _, _ := unstructured.NestedFieldNoCopy(o.Object, strings.Split(path, ".")...)
	return value
}

func (o object) text(path string) string {
	text, _ := o.get(path).(string)
	return text
}

// place names the object and where it is written, for a finding about another.
func (o object) place() string {
	name := strings.TrimPrefix(o.source.GetNamespace()+"/", "/") + o.source.GetName()
	return fmt.Sprintf("%s %s (%s:%d)", o.source.GetKind(), name, o.source.File, o.source.Line("metadata.name"))
}
