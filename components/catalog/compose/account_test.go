package compose_test

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/internal/awsapi"
)

// account is a stand-in for Crossplane, the provider and AWS, for several Workloads and resources that outlive
// their parts. As the real provider does, it reports a missing resource only for a part that may do nothing but read.
type account struct {
	t         *testing.T
	renderer  *compose.Renderer
	workloads map[string]*unstructured.Unstructured
	parts     map[string]map[string]*unstructured.Unstructured
	results   map[string]compose.Result
	// aws has each resource's fields, by "<Kind> <name>", and calls what was done to them.
	aws   map[string]map[string]any
	calls []string
	made  int
}

func newAccount(t *testing.T, stack string) *account {
	renderer, err := stacks(t)[stack].Compose().Renderer()
	require.NoError(t, err)
	return &account{
		t: t, renderer: renderer, workloads: map[string]*unstructured.Unstructured{}, results: map[string]compose.Result{},
		parts: map[string]map[string]*unstructured.Unstructured{}, aws: map[string]map[string]any{},
	}
}

// has puts a resource into AWS.
func (a *account) has(resource, fields string) {
	all := map[string]any{}
	require.NoError(a.t, yaml.Unmarshal([]byte("{id: x, "+fields+"}"), &all))
	a.aws[resource] = all
}

// edit writes the spec of the Workload "<namespace>/<name>".
func (a *account) edit(workload, spec string) {
	namespace, name, _ := strings.Cut(workload, "/")
	o := parsed(a.t, fmt.Sprintf("{apiVersion: platform.io/v1alpha1, kind: Workload, metadata: {name: %s, namespace: %s}, spec: {%s}}",
		name, namespace, spec)).Documents[0].Unstructured
	o.SetUID(types.UID(workload))
	o.SetGeneration(1)
	if was := a.workloads[workload]; was != nil {
		o.SetGeneration(was.GetGeneration() + 1)
		o.Object["status"] = was.Object["status"]
	}
	a.workloads[workload] = o
}

// apply edits a Workload, and returns its result once nothing changes any more.
func (a *account) apply(workload, spec string) compose.Result {
	a.t.Helper()
	a.edit(workload, spec)
	a.calls = nil
	a.settle()
	return a.results[workload]
}

func (a *account) settle() {
	a.t.Helper()
	for range 25 {
		changed := false
		for _, workload := range slices.Sorted(maps.Keys(a.workloads)) {
			for _, part := range a.parts[workload] {
				a.poll(part)
			}
			changed = a.compose(workload) || changed
		}
		if !changed {
			return
		}
	}
	a.t.Fatal("the parts never settle")
}

func (a *account) answers() map[string]any {
	answers := map[string]any{}
	add := func(key string, o *unstructured.Unstructured) {
		items, _, _ := unstructured.NestedSlice(answers, key, "items")
		answers[key] = map[string]any{"items": append(items, map[string]any{"resource": o.DeepCopy().Object})}
	}
	for workload, o := range a.workloads {
		add("workload/"+workload, o)
		for _, part := range a.parts[workload] {
			if label := part.GetLabels()["platform.io/resource"]; label != "" {
				add("owners/"+label, part)
			}
		}
	}
	return answers
}

func (a *account) compose(workload string) (changed bool) {
	old := a.parts[workload]
	var observed []*unstructured.Unstructured
	for _, o := range old {
		observed = append(observed, o.DeepCopy())
	}
	result, err := a.renderer.Answering(a.answers()).Step(a.workloads[workload], observed)
	require.NoError(a.t, err)
	a.results[workload], a.workloads[workload].Object["status"] = result, result.Status
	a.parts[workload] = map[string]*unstructured.Unstructured{}
	for _, o := range result.Objects {
		key := o.GetAnnotations()[compose.PartAnnotation]
		was := old[key]
		a.parts[workload][key] = o
		delete(old, key)
		set(a.t, o, "metadata.ownerReferences", "[{kind: Workload, name: "+a.workloads[workload].GetName()+"}]")
		if was == nil {
			a.made++
			o.SetUID(types.UID(fmt.Sprintf("%05d", a.made)))
			o.SetGeneration(1)
			changed = true
			continue
		}
		require.Equal(a.t, was.GetName(), o.GetName(), "Crossplane cannot rename part %s", key)
		o.SetUID(was.GetUID())
		o.SetGeneration(was.GetGeneration())
		if status, ok := was.Object["status"]; ok {
			o.Object["status"] = status
		}
		if !reflect.DeepEqual(o.Object["spec"], was.Object["spec"]) {
			o.SetGeneration(was.GetGeneration() + 1)
		}
		changed = changed || !reflect.DeepEqual(o.Object, was.Object)
	}
	for _, o := range old {
		changed = true
		if may(o, "Delete") {
			a.calls = append(a.calls, "delete "+resourceOf(o))
			delete(a.aws, resourceOf(o))
		}
	}
	return changed
}

func resourceOf(o *unstructured.Unstructured) string {
	external := o.GetAnnotations()["crossplane.io/external-name"]
	return o.GetKind() + " " + cmp.Or(field(o, "spec.forProvider.role"), external, field(o, "spec.forProvider.bucket"), o.GetName())
}

func (a *account) poll(o *unstructured.Unstructured) {
	if _, managed := awsapi.ServiceOf(o.GroupVersionKind().Group); !managed {
		return
	}
	require.False(a.t, may(o, "Update") && may(o, "Delete") && !may(o, "Create"), "the provider refuses these policies")
	resource := resourceOf(o)
	wanted, _, _ := unstructured.NestedMap(o.Object, "spec", "forProvider")
	synced := "status: 'True'"
	switch missing := a.aws[resource] == nil; {
	case missing && may(o, "Create"):
		a.calls = append(a.calls, "create "+resource)
		a.aws[resource] = map[string]any{"id": "x"}
		maps.Copy(a.aws[resource], wanted)
	case missing && may(o, "Update"):
		synced = "status: 'False'}, {type: LastAsyncOperation, status: 'False', message: requires replacing it"
	case missing && !may(o, "Delete"):
		synced = "status: 'False', message: 'observe failed: external resource does not exist'"
	case !missing && may(o, "Update"):
		before := maps.Clone(a.aws[resource])
		maps.Copy(a.aws[resource], wanted)
		if !reflect.DeepEqual(before, a.aws[resource]) {
			a.calls = append(a.calls, "update "+resource)
		}
	}
	// What was once seen stays in the status, and so does Ready.
	if a.aws[resource] != nil {
		require.NoError(a.t, unstructured.SetNestedMap(o.Object, a.aws[resource], "status", "atProvider"))
	}
	ready := map[bool]string{true: "True", false: "False"}[field(o, "status.atProvider.id") != ""]
	set(a.t, o, "status.conditions", fmt.Sprintf("[{type: Ready, status: '%s'}, {type: Synced, observedGeneration: %d, %s}]",
		ready, o.GetGeneration(), synced))
}

// startWriting changes a tag, and runs until a part may be updated.
func (a *account) startWriting(workload, key string) {
	a.workloads[workload].SetLabels(map[string]string{"cost-center": "1"})
	for range 5 {
		a.poll(a.parts[workload][key])
		a.compose(workload)
		if may(a.parts[workload][key], "Update") {
			return
		}
	}
	a.t.Fatal("the part is never written")
}

// done lists the calls whose text has a word.
func (a *account) done(word string) []string {
	return slices.DeleteFunc(slices.Clone(a.calls), func(call string) bool { return !strings.Contains(call, word) })
}

// variable is the value that a Workload's pods get.
func (a *account) variable(workload, name string) string {
	if a.parts[workload]["variables"] == nil {
		return ""
	}
	return field(a.parts[workload]["variables"], "data."+name)
}
