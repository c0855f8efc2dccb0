package schema

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/suggest"
)

// isHeader reports whether a top-level field is one that every object has, and that no schema describes.
func isHeader(name string) bool { return name == "apiVersion" || name == "kind" || name == "metadata" }

var metadataFields = strings.Fields(`name generateName namespace labels annotations finalizers ownerReferences
	uid resourceVersion generation creationTimestamp deletionTimestamp deletionGracePeriodSeconds managedFields selfLink`)

func checkMetadata(o *input.Object) {
	fields, _ := o.Object["metadata"].(map[string]any)
	text := &structural.Structural{Generic: structural.Generic{Type: "string"}}
	w := walker{Object: o, root: text}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		switch value := fields[name]; {
		case o.Full():
			return
		case value == nil:
			delete(fields, name)
		case name == "name" || name == "namespace":
			w.walk("metadata."+name, text, value)
		case name == "labels" || name == "annotations":
			w.walk("metadata."+name, new(shapeOf(reflect.TypeFor[map[string]string]())), value)
		case !slices.Contains(metadataFields, name):
			o.Fail("metadata."+name, "unknown field; %s", suggest.Hint(name, metadataFields[:6]))
		}
	}
	if w.broken {
		return
	}
	var meta metav1.ObjectMeta
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(fields, &meta); err != nil {
		o.Fail("metadata", "%s", err)
		return
	}
	if meta.Name == "" && meta.GenerateName != "" {
		meta.Name = meta.GenerateName + "x"
	}
	// kubectl drops the namespace of a cluster-scoped object.
	namespaced := meta.Namespace != ""
	errs := apivalidation.ValidateObjectMeta(&meta, namespaced, apivalidation.NameIsDNSSubdomain, field.NewPath("metadata"))
	for _, err := range errs {
		err.Detail, _, _ = strings.Cut(err.Detail, " (e.g.")
		report(o, err)
	}
}
