package pipeline

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/managed"
)

// rounds is how long a chain of resources that wait for each other Settle follows.
const rounds = 8

// Settle reconciles until nothing changes, with each composed resource observed as Ready.
// So it also shows the resources that a Composition makes only once others exist.
func (r *Runner) Settle(ctx context.Context, in Input) (Output, error) {
	existing := map[string]*unstructured.Unstructured{}
	for _, object := range in.Existing {
		existing[partOf(object)] = object.DeepCopy()
		in.Observed = append(in.Observed, existing[partOf(object)])
	}
	tidy(in.Observed)
	text, err := in.Composition.MarshalJSON()
	if err != nil {
		return Output{}, err
	}
	read := fieldsRead(string(text))
	// A resource that a function looks up is taken to be Ready too.
	in.Others = slices.Clone(in.Others)
	for i, other := range in.Others {
		if managed.Is(other) {
			in.Others[i] = asReady(other, read)
		}
	}
	out, err := r.Run(ctx, in)
	if err != nil {
		return out, err
	}
	unread := unreadParts(in)
	for range rounds {
		in.Composite, in.Observed = in.Composite.DeepCopy(), nil
		in.Composite.Object["status"] = out.Composite.Object["status"]
		for _, composed := range out.Composed {
			in.Observed = append(in.Observed, cmp.Or(existing[partOf(composed)], asReady(composed, read)))
		}
		next, err := r.Run(ctx, in)
		if failure, ok := errors.AsType[Failure](err); ok {
			// A placeholder may have the wrong form for what the Composition does with the real value.
			out.Unsettled = failure
			break
		} else if err != nil {
			return out, err
		}
		tidy(next.Composed)
		tidy(out.Composed)
		same := sameButFor(unread, out.Composed, next.Composed) && !mayRead(string(text), OwnStatus(out), OwnStatus(next))
		out = next
		if same {
			break
		}
	}
	tidy(out.Composed)
	return out, nil
}

// mayRead reports whether a Composition with this text may read a field in which two of its statuses differ. One that
// the text names just once is only written.
func mayRead(text string, old, status map[string]any) bool {
	for _, name := range slices.AppendSeq(slices.Collect(maps.Keys(old)), maps.Keys(status)) {
		if !reflect.DeepEqual(old[name], status[name]) && strings.Count(text, name) != 1 {
			return true
		}
	}
	return false
}

// OwnStatus is the part of a composite's status that its Composition writes, and may read again.
func OwnStatus(out Output) map[string]any {
	status, _, _ := unstructured.NestedMap(out.Composite.Object, "status")
	delete(status, "conditions")
	return status
}

// tidy orders resources, and removes what only links them to a composite in a cluster.
func tidy(composed []*unstructured.Unstructured) {
	for _, object := range composed {
		for _, field := range []string{"ownerReferences", "generateName", "uid", "resourceVersion", "managedFields"} {
			unstructured.RemoveNestedField(object.Object, "metadata", field)
		}
	}
	slices.SortFunc(composed, func(a, b *unstructured.Unstructured) int { return strings.Compare(partOf(a), partOf(b)) })
}

func partOf(composed *unstructured.Unstructured) string {
	return composed.GetAnnotations()[compose.PartAnnotation]
}

var statusPath = regexp.MustCompile(`\b(?:status|atProvider)(?:\.\w+|\[\d+\])+`)

// quotedKeys matches "status" "atProvider" "arn" as it is inside JSON.
var quotedKeys = regexp.MustCompile(`\\"(?:status|atProvider)\\"(?: +\\"\w+\\")+`)

// fieldsRead lists the paths below status that a Composition's text names, each before those that hold it.
func fieldsRead(text string) []string {
	paths := []string{"status.atProvider.id", "status.atProvider.arn"}
	// A template may write the same path as the arguments of index or dig.
	text = quotedKeys.ReplaceAllStringFunc(text, func(keys string) string {
		return strings.Join(strings.FieldsFunc(keys, func(r rune) bool { return strings.ContainsRune(`\" `, r) }), ".")
	})
	for _, path := range statusPath.FindAllString(text, -1) {
		path = "status." + strings.TrimPrefix(path, "status.")
		if !strings.HasPrefix(path, "status.conditions") {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	slices.Reverse(paths)
	return slices.Compact(paths)
}

func asReady(composed *unstructured.Unstructured, read []string) *unstructured.Unstructured {
	object := composed.DeepCopy()
	var conditions []any
	for _, condition := range []string{"Ready", "Synced"} {
		conditions = append(conditions, map[string]any{
			"type": condition, "status": "True", "reason": "Available", "lastTransitionTime": "2000-01-01T00:00:00Z",
		})
	}
	status := map[string]any{"conditions": conditions}
	object.Object["status"] = status
	seen, isManaged, _ := unstructured.NestedMap(object.Object, "spec", "forProvider")
	if isManaged {
		status["atProvider"] = seen
	}
	paved := fieldpath.Pave(object.Object)
	for _, path := range read {
		if value, _ := paved.GetValue(path); value == nil && isManaged == strings.HasPrefix(path, "status.atProvider") {
			// A path that is meant for another kind may not fit this one.
			_ = paved.SetValue(path, managed.Unknown)
		}
	}
	if isManaged && object.GetAnnotations()[awsapi.ExternalName] == "" {
		name := managed.Unknown
		if managed.Of(object).NamedByUser() {
			name = object.GetName()
		}
		_ = unstructured.SetNestedField(object.Object, name, "metadata", "annotations", awsapi.ExternalName)
	}
	return object
}
