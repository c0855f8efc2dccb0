package schema

import (
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/xcrd"
	xpv1 "github.com/crossplane/crossplane/apis/v2/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	crdvalidation "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/suggest"
)

// Definition is a user's XRD, as one of the kinds that it defines sees it.
type Definition struct {
	*input.Object
	// Spec is nil if the XRD has faults.
	Spec *xpv1.CompositeResourceDefinitionSpec
	// Claim is true for the claim's kind.
	Claim bool
	// versions has the schema of each served version.
	versions map[string]*Kind
}

// Referenceable is the version that Crossplane reconciles.
func (d *Definition) Referenceable() string {
	i := slices.IndexFunc(d.Spec.Versions, func(v xpv1.CompositeResourceDefinitionVersion) bool { return v.Referenceable })
	return d.Spec.Versions[i].Name
}

// definitionOf returns the XRD of a kind that is nearest to an object, or nil. If the XRDs of several other folders
// are as near, and none of them serves the version, those are for other objects.
func (c *Checker) definitionOf(gvk schema.GroupVersionKind, o *input.Object) *Definition {
	found := input.Nearby(c.definitions[gvk.GroupKind()], o)
	if len(found) == 0 {
		return nil
	}
	closeness := found[0].Source.Closeness(o.Source)
	found = slices.DeleteFunc(found, func(d *Definition) bool { return d.Source.Closeness(o.Source) != closeness })
	if i := slices.IndexFunc(found, func(d *Definition) bool { return d.versions[gvk.Version] != nil }); i >= 0 {
		return found[i]
	}
	if filepath.Dir(found[0].Source.File) != filepath.Dir(found[len(found)-1].Source.File) {
		return nil
	}
	return found[0]
}

// checkDefinition checks an XRD as Crossplane and then the API server would, and learns its kinds.
func (c *Checker) checkDefinition(o *input.Object) {
	group := o.Text("spec.group")
	composite, claim := &Definition{Object: o}, &Definition{Object: o, Claim: true}
	for path, d := range map[string]*Definition{"spec.names.kind": composite, "spec.claimNames.kind": claim} {
		gk := schema.GroupKind{Group: group, Kind: o.Text(path)}
		if all := c.definitions[gk]; len(all) > 0 && all[len(all)-1].Source.Set == o.Source.Set {
			o.Warn(path, "%s defines %s too, and a cluster holds only one; each object is checked against the closest",
				all[len(all)-1].Place(), gk.Kind)
		}
		if gk.Kind != "" {
			c.definitions[gk] = append(c.definitions[gk], d)
		}
		if _, ours := compose.FindKind(gk); ours && c.catalog.kinds != nil {
			o.Warn(path, "the catalog has this kind too; rename it, or set awslab:catalog.enabled to false")
		}
	}
	if !checkHeader(o, "v1", "v2") {
		return
	}
	spec, ok := decode[xpv1.CompositeResourceDefinitionSpec](o, "spec", o.Get("spec"))
	if !ok || !checkDefinitionRules(o, spec) {
		return
	}
	whole := &xpv1.CompositeResourceDefinition{Spec: *spec}
	// The CRD names its XRD as its owner.
	whole.Name, whole.UID = o.GetName(), "unknown"
	composite.compile(xcrd.ForCompositeResource(whole))
	if spec.ClaimNames != nil && !o.Failed() {
		claim.compile(xcrd.ForCompositeResourceClaim(whole))
	}
	if composite.versions != nil && (spec.ClaimNames == nil || claim.versions != nil) {
		composite.Spec, claim.Spec = spec, spec
	}
}

// checkHeader checks all of an XRD or Composition but its spec, and reports whether that can be read.
func checkHeader(o *input.Object, versions ...string) bool {
	if gvk := o.GroupVersionKind(); !slices.Contains(versions, gvk.Version) {
		o.Fail("apiVersion", "%s has no version %s; write %s/%s", gvk.Kind, gvk.Version, gvk.Group, versions[len(versions)-1])
		return false
	}
	checkMetadata(o)
	known := []string{"apiVersion", "kind", "metadata", "spec", "status"}
	for name := range o.Object {
		if !slices.Contains(known, name) {
			o.Fail(name, "unknown field; indent it under spec, or %s", suggest.Hint(name, known))
		}
	}
	if o.Get("spec") == nil {
		o.Fail("spec", "is missing; add it")
	}
	return o.Get("spec") != nil
}

// checkDefinitionRules holds an XRD to Crossplane's own rules, and gives it its scope.
func checkDefinitionRules(o *input.Object, spec *xpv1.CompositeResourceDefinitionSpec) bool {
	before, scopes := o.Faults, []string{"LegacyCluster", "Namespaced", "Cluster"}
	if o.GroupVersionKind().Version == "v2" {
		scopes = scopes[1:]
	}
	if spec.Scope == nil {
		spec.Scope = new(xpv1.CompositeResourceScope(scopes[0]))
	}
	if scope := string(*spec.Scope); !slices.Contains(scopes, scope) {
		o.Fail("spec.scope", "%q is not a scope; %s", scope, suggest.Hint(scope, scopes))
	}
	for _, path := range []string{"spec.claimNames", "spec.connectionSecretKeys"} {
		if o.Get(path) != nil && *spec.Scope != xpv1.CompositeResourceScopeLegacyCluster {
			o.Fail(path, "needs apiextensions.crossplane.io/v1 and scope LegacyCluster; remove it, or change those")
		}
	}
	if want := spec.Names.Plural + "." + spec.Group; o.GetName() != want {
		o.Fail("metadata.name", "must be spec.names.plural, a dot and spec.group; write %s", want)
	}
	referenceable := 0
	for _, version := range spec.Versions {
		if version.Referenceable {
			referenceable++
		}
	}
	if referenceable != 1 {
		o.Fail("spec.versions", "has %d versions with referenceable: true; mark exactly one", referenceable)
	}
	return o.Faults == before
}

// internalSchemaPath is how the API server names a schema that all versions share.
var internalSchemaPath = regexp.MustCompile(`^spec\.validation\.`)

// compile checks the CRD that Crossplane would make, with the API server's own code.
func (d *Definition) compile(crd *extv1.CustomResourceDefinition, err error) {
	var internal apiextensions.CustomResourceDefinition
	if err == nil {
		extv1.SetObjectDefaults_CustomResourceDefinition(crd)
		err = extv1.Convert_v1_CustomResourceDefinition_To_apiextensions_CustomResourceDefinition(crd, &internal, nil)
	}
	if err != nil {
		d.Fail("spec.versions", "%s; give each version a schema.openAPIV3Schema of the right form", err)
		return
	}
	problems := crdvalidation.ValidateCustomResourceDefinition(context.Background(), &internal)
	for _, problem := range problems {
		problem.Field = internalSchemaPath.ReplaceAllString(problem.Field, "spec.versions[0].schema.")
		if d.Claim {
			problem.Field = strings.Replace(problem.Field, "spec.names", "spec.claimNames", 1)
		}
		report(d.Object, problem)
	}
	if len(problems) > 0 {
		return
	}
	schemas := map[string]*Kind{}
	for _, version := range crd.Spec.Versions {
		s, err := Compile(version.Schema.OpenAPIV3Schema)
		if err != nil {
			d.Fail("spec.versions", "%s", err)
			return
		}
		s.Namespaced = crd.Spec.Scope == extv1.NamespaceScoped
		if version.Served {
			schemas[version.Name] = s
		}
	}
	d.versions = schemas
}
