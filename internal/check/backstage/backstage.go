// Package backstage describes composed resources for Backstage's software catalog.
package backstage

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/components/catalog/engine"
	"k8s-lab.local/awslab/internal/check/render"
)

// Entity is a Backstage Resource.
type Entity struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Metadata   struct {
		Name        string            `json:"name"`
		Title       string            `json:"title"`
		Description string            `json:"description"`
		Annotations map[string]string `json:"annotations"`
	} `json:"metadata"`
	Spec struct {
		Type         string   `json:"type"`
		Owner        string   `json:"owner"`
		DependencyOf []string `json:"dependencyOf,omitempty"`
	} `json:"spec"`
}

// Entities has one entity for each resource that a catalog object asks for.
func Entities(engines []engine.Engine, trees []render.Tree) (all []Entity) {
	for _, tree := range trees {
		for _, composite := range tree.Composites {
			all = append(all, entitiesOf(engines, composite.Unstructured, composite.Objects)...)
		}
	}
	return all
}

func entitiesOf(engines []engine.Engine, object *unstructured.Unstructured, parts []*unstructured.Unstructured) []Entity {
	workload, _, _ := unstructured.NestedString(object.Object, "spec", "workloadRef", "name")
	if object.GetKind() == "Workload" {
		workload = object.GetName()
	}
	var all []Entity
	for _, part := range parts {
		entry, role := render.EntryOf(part)
		isMain := func(p *unstructured.Unstructured) bool {
			other, role := render.EntryOf(p)
			return other == entry && role == "main"
		}
		// In a lab, a database may be only a server.
		main := role == "main" || (role == "server" && !slices.ContainsFunc(parts, isMain))
		engineName, _, _ := unstructured.NestedString(object.Object, "spec", "resources", entry, "engine")
		for _, e := range engines {
			if !main || e.Name != cmp.Or(engineName, entry) {
				continue
			}
			entity := Entity{APIVersion: "backstage.io/v1alpha1", Kind: "Resource"}
			// Backstage takes 63 characters, and the hash at the end keeps the name unique.
			name := part.GetName()
			entity.Metadata.Name = strings.TrimLeft(name[max(0, len(name)-63):], "-")
			entity.Metadata.Title, entity.Metadata.Description = object.GetName()+" "+entry, e.Summary
			entity.Metadata.Annotations = map[string]string{
				"backstage.io/kubernetes-namespace": object.GetNamespace(), "backstage.io/kubernetes-label-selector": "crossplane.io/composite=" + object.GetName(),
			}
			entity.Spec.Type = e.Name + "-" + e.Kind
			entity.Spec.Owner = teamOf(parts, object.GetNamespace())
			if workload != "" {
				entity.Spec.DependencyOf = []string{"component:" + workload}
			}
			all = append(all, entity)
		}
	}
	return all
}

// teamOf reads the team's name from the parts' tags. Without one, the namespace stands for the team.
func teamOf(parts []*unstructured.Unstructured, namespace string) string {
	for _, part := range parts {
		if team, _, _ := unstructured.NestedString(part.Object, "spec", "forProvider", "tags", "team"); team != "" {
			return team
		}
	}
	return namespace
}
