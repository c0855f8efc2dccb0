package schema

import (
	"maps"
	"slices"
	"strings"

	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/suggest"
)

const secretNamespace = "spec.writeConnectionSecretToRef.namespace"

// renamed has the right form of mistakes that older samples are full of.
var renamed = map[string]string{
	"spec.forProvider.dbInstanceClass": "write instanceClass",
	"spec.forProvider.corsRules":       "write corsRule, which is a list",
	"spec.forProvider.filename":        "code comes from S3, so set s3Bucket and s3Key",
	"spec.forProvider.stageName":       "make a Stage that refers to this object",
	"spec.forProvider.password":        "put it in a Secret, and name that in passwordSecretRef",
	"spec.forProvider.region":          "this kind is global, so remove it",
	secretNamespace:                    "a namespaced resource's Secret is in its own namespace, so remove this line",
	"spec.deletionPolicy": "a namespaced resource has none; to keep it in AWS, leave Delete out of " +
		"spec.managementPolicies",
	"spec.compositionSelector": "Crossplane 2 has no claims, and keeps this under spec.crossplane.compositionSelector",
	"spec.compositionRef":      "Crossplane 2 has no claims, and keeps this under spec.crossplane.compositionRef",
}

func isManaged(root *structural.Structural) bool {
	_, ok := root.Properties["spec"].Properties["forProvider"]
	return ok
}

// hint says how to correct an unknown field in the mapping at a path.
func (w *walker) hint(path, name string, s *structural.Structural) string {
	if hint := renamed[path+"."+name]; hint != "" && (strings.HasPrefix(name, "composition") || isManaged(w.root)) {
		return hint
	}
	service, _ := awsapi.ServiceOf(w.GroupVersionKind().Group)
	kind := strings.ToLower(w.GetKind())
	triesToName := path == "spec.forProvider" && (name == "name" || name == kind || name == kind+"Name")
	if rule, ok := awsapi.NameRuleOf(service, w.GetKind()); ok && triesToName {
		if rule.Field != "" {
			return "name it with spec.forProvider." + rule.Field
		}
		return "name it with metadata.name, or the annotation crossplane.io/external-name"
	}
	spec, siblings := w.root.Properties["spec"], slices.Collect(maps.Keys(s.Properties))
	if place := locate("spec", &spec, name); place != "" {
		return "it belongs at " + place
	}
	_, observed := w.root.Properties["status"].Properties["atProvider"].Properties[name]
	if observed && path == "spec.forProvider" {
		return "it appears only in the status; another kind may set it, as BucketVersioning does for a Bucket"
	}
	if name == "namespace" && strings.HasSuffix(path, "Ref") && isManaged(w.root) {
		return "what it names must be in this resource's own namespace, so remove this line"
	}
	// A name or namespace that moved would make it another object, so only one that has slipped to the top does.
	if w.root.Properties != nil && slices.Contains(metadataFields[:5], name) &&
		(name == "labels" || name == "annotations" || (path == "" && w.Get("metadata."+name) == nil)) {
		return "it belongs at metadata." + name
	}
	if len(siblings) > 12 && suggest.Nearest(name, siblings) == "" {
		return "`kubectl explain` lists the fields of " + path
	}
	return suggest.Hint(name, siblings)
}

// locate returns the shallowest path at which a schema has a field.
func locate(path string, s *structural.Structural, name string) (found string) {
	if s.Items != nil {
		return locate(path+"[]", s.Items, name)
	}
	if _, ok := s.Properties[name]; ok && (name != "name" && name != "namespace" || path == "spec.forProvider") {
		return path + "." + name
	}
	if s.AdditionalProperties != nil && s.AdditionalProperties.Structural != nil {
		return locate(path+".<name>", s.AdditionalProperties.Structural, name)
	}
	for _, key := range slices.Sorted(maps.Keys(s.Properties)) {
		if key == "initProvider" || strings.Contains(key, "Ref") || strings.HasSuffix(key, "Selector") {
			continue
		}
		place := locate(path+"."+key, new(s.Properties[key]), name)
		if place != "" && (found == "" || strings.Count(place, ".") < strings.Count(found, ".")) {
			found = place
		}
	}
	return found
}
