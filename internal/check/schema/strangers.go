package schema

import (
	"maps"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/suggest"
)

// checkUndefinedKind looks at an object in the group of a user's XRD, whose kind none of them defines.
func (c *Checker) checkUndefinedKind(o *input.Object) {
	gvk := o.GroupVersionKind()
	var kinds []string
	for _, gk := range c.ownKinds() {
		if o.GetAPIVersion() == "" && gk.Kind == gvk.Kind && o.GetName() != "" && !o.Failed() {
			o.Fail("apiVersion", "is missing; add it, with the group %s", gk.Group)
		}
	}
	for gk := range c.definitions {
		if gk.Group == gvk.Group && gk.Group != "" {
			kinds = append(kinds, gk.Kind)
		}
	}
	switch {
	case kinds == nil || o.Failed():
	case gvk.Kind == "":
		o.Fail("kind", "is missing; %s", suggest.Hint("", kinds))
	default:
		// The cluster may have more kinds of the group than the files.
		o.Warn("kind", "no XRD in these files defines %s; %s", gvk.GroupKind(), suggest.Hint(gvk.Kind, kinds))
	}
}

// ownKinds lists the kinds of the users' XRDs, and then those of the catalog.
func (c *Checker) ownKinds() []schema.GroupKind {
	kinds := slices.Collect(maps.Keys(c.definitions))
	for _, kind := range compose.Kinds() {
		kinds = append(kinds, schema.GroupKind{Group: kind.Group, Kind: kind.Name})
	}
	return kinds
}

// checkMiscased refuses an object of ours whose apiVersion or kind has a key in the wrong case.
func checkMiscased(o *input.Object) bool {
	ours, wrong := false, map[string]string{}
	for key, value := range o.Object {
		for _, right := range []string{"apiVersion", "kind"} {
			if text, _ := value.(string); strings.EqualFold(key, right) {
				group, _, _ := strings.Cut(text, "/")
				ours = ours || slices.Contains(kube.CatalogGroups, group) || strings.HasSuffix(group, ".upbound.io") ||
					strings.HasSuffix(group, ".crossplane.io")
				if key != right {
					wrong[key] = right
				}
			}
		}
	}
	for key, right := range wrong {
		if ours {
			o.Fail(key, "unknown field; write %s, since the case of a key matters", right)
		}
	}
	return ours && len(wrong) > 0
}

// checkStranger looks at an object of no group of ours, in case it was meant as one.
func checkStranger(o *input.Object) {
	if checkMiscased(o) {
		return
	}
	gvk := o.GroupVersionKind()
	service, rest, _ := strings.Cut(gvk.Group, ".")
	var catalogKinds []string
	for _, kind := range compose.Kinds() {
		if kind.Group == gvk.Group {
			catalogKinds = append(catalogKinds, kind.Name)
		}
		if kind.Name == gvk.Kind && (kind.Engine != "" && kind.Name != "PostgresInstance" ||
			suggest.Nearest(gvk.Group, []string{kind.Group}) != "" || strings.HasSuffix(gvk.Group, "platform.io")) {
			o.Fail("apiVersion", "%q has no %s; write %s", o.GetAPIVersion(), kind.Name, kind.GVR().GroupVersion())
			return
		}
	}
	switch {
	case catalogKinds != nil && gvk.Kind == "":
		o.Fail("kind", "is missing; %s", suggest.Hint("", catalogKinds))
	case gvk.Kind == "" && strings.HasSuffix(gvk.Group, ".crossplane.io"):
		o.Fail("kind", "is missing; add it")
	case catalogKinds != nil:
		o.Fail("kind", "%q is not a kind of %s in the catalog or in an XRD among these files; %s", gvk.Kind, gvk.Group,
			suggest.Hint(gvk.Kind, catalogKinds))
	case gvk.Group == input.XRDKind.Group && suggest.Nearest(gvk.Kind, []string{input.XRDKind.Kind, input.CompositionKind.Kind}) != "" &&
		!slices.Contains([]string{input.XRDKind.Kind, input.CompositionKind.Kind, "CompositionRevision", "ManagedResourceDefinition"}, gvk.Kind):
		o.Fail("kind", "%q is not a kind of %s; %s", gvk.Kind, gvk.Group,
			suggest.Hint(gvk.Kind, []string{input.XRDKind.Kind, input.CompositionKind.Kind}))
	case o.Get("spec.forProvider") != nil && awsapi.IsService(service) && strings.HasSuffix(rest, "aws.crossplane.io"):
		o.Fail("apiVersion", "%q is a group of the older community provider, which awslab does not install; rewrite the "+
			"object for %s.%s/v1beta1, whose fields differ", gvk.Group, service, awsapi.NamespacedGroup)
	case o.Get("spec.forProvider") != nil && (gvk.Group == "" || gvk.Kind == ""):
		o.Fail("apiVersion", "a managed resource needs apiVersion and kind, such as s3.aws.m.upbound.io/v1beta1 and Bucket")
	case o.Get("spec.forProvider") != nil && awsapi.IsService(service) &&
		(strings.Contains(rest, "aws") || strings.HasPrefix(rest, "upbound")):
		o.Fail("apiVersion", "%q is not a group of the AWS provider; write %s.%s/v1beta1",
			gvk.Group, service, awsapi.NamespacedGroup)
	case o.Is(input.EnvironmentKind) && gvk.Version != "v1beta1":
		o.Fail("apiVersion", "Crossplane 2 serves no version %s of an EnvironmentConfig; write %s/v1beta1", gvk.Version, gvk.Group)
	case gvk.Group != "pkg.crossplane.io":
	case gvk.Kind == "ControllerConfig":
		o.Fail("kind", "Crossplane 2 has no ControllerConfig; write a DeploymentRuntimeConfig in pkg.crossplane.io/v1beta1")
	default:
		if o.Get("spec.controllerConfigRef") != nil {
			o.Fail("spec.controllerConfigRef",
				"Crossplane 2 has no such field; write runtimeConfigRef, which names a DeploymentRuntimeConfig")
		}
		if name, _, _ := strings.Cut(path.Base(o.Text("spec.package")), ":"); name == "provider-aws" {
			o.Fail("spec.package", "the monolithic provider is gone; use the family's packages, such as provider-aws-s3, "+
				"which awslab:services installs")
		}
	}
}
