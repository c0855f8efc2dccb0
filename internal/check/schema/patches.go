package schema

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/managed"
	"k8s-lab.local/awslab/internal/suggest"
)

// patchInput is the input of function-patch-and-transform. The function itself checks what is raw here.
type patchInput struct {
	metav1.TypeMeta `json:",inline"`
	Metadata        json.RawMessage `json:"metadata,omitempty"`
	TTL             string          `json:"ttl,omitempty"`
	Secret          json.RawMessage `json:"writeConnectionSecretToRef,omitempty"`
	Environment     struct {
		Patches []patch `json:"patches,omitempty"`
	} `json:"environment,omitempty"`
	PatchSets []struct {
		Name    string  `json:"name"`
		Patches []patch `json:"patches"`
	} `json:"patchSets,omitempty"`
	Resources []struct {
		Name              string          `json:"name"`
		Base              json.RawMessage `json:"base,omitempty"`
		Patches           []patch         `json:"patches,omitempty"`
		ConnectionDetails json.RawMessage `json:"connectionDetails,omitempty"`
		ReadinessChecks   json.RawMessage `json:"readinessChecks,omitempty"`
	} `json:"resources,omitempty"`
}

type patch struct {
	Type          string `json:"type,omitempty"`
	PatchSetName  string `json:"patchSetName,omitempty"`
	FromFieldPath string `json:"fromFieldPath,omitempty"`
	ToFieldPath   string `json:"toFieldPath,omitempty"`
	Combine       struct {
		Variables []struct {
			FromFieldPath string `json:"fromFieldPath"`
		} `json:"variables"`
		Strategy string          `json:"strategy"`
		String   json.RawMessage `json:"string,omitempty"`
	} `json:"combine,omitempty"`
	Transforms json.RawMessage `json:"transforms,omitempty"`
	Policy     struct {
		FromFieldPath string `json:"fromFieldPath,omitempty"`
		ToFieldPath   string `json:"toFieldPath,omitempty"`
	} `json:"policy,omitempty"`
}

var patchTypes = []string{
	"FromCompositeFieldPath", "ToCompositeFieldPath", "CombineFromComposite", "CombineToComposite", "PatchSet",
	"FromEnvironmentFieldPath", "ToEnvironmentFieldPath", "CombineFromEnvironment", "CombineToEnvironment",
}

// end is one side of a patch. Its schema is nil where any field will do.
type end struct {
	name   string
	schema *Kind
}

// patchChecker holds the bases and patches of one Composition against the schemas.
type patchChecker struct {
	*Checker
	object    *input.Object
	composite *Kind
	// bases has the schema of each resource so far, which a later step may patch by its name.
	bases map[string]*Kind
}

func (p patchChecker) check(ctx context.Context, path string, fields map[string]any) error {
	written, ok := decode[patchInput](p.object, path, runtime.DeepCopyJSON(fields))
	if !ok {
		return nil
	}
	composite := end{p.object.Text("spec.compositeTypeRef.kind"), p.composite}
	for i, one := range written.Environment.Patches {
		// Here the environment is the other side, and either word for it may be used.
		one.Type = strings.NewReplacer("FromEnvironment", "ToComposite", "ToEnvironment", "FromComposite").Replace(one.Type)
		p.checkPatch(fmt.Sprintf("%s.environment.patches[%d]", path, i), one, composite, end{})
	}
	sets := map[string]int{}
	for i, set := range written.PatchSets {
		sets[set.Name] = i
	}
	resources, _ := fields["resources"].([]any)
	for i, r := range written.Resources {
		at := fmt.Sprintf("%s.resources[%d]", path, i)
		base, _ := resources[i].(map[string]any)["base"].(map[string]any)
		composed, err := p.checkBase(ctx, at+".base", r.Name, base)
		if err != nil {
			return err
		}
		for j, one := range r.Patches {
			at := fmt.Sprintf("%s.patches[%d]", at, j)
			set, found := sets[one.PatchSetName]
			switch {
			case one.Type != "PatchSet":
				p.checkPatch(at, one, composite, composed)
			case !found:
				p.object.Fail(at+".patchSetName", "there is no patch set %q; %s", one.PatchSetName,
					suggest.Hint(one.PatchSetName, slices.Collect(maps.Keys(sets))))
			default:
				for k, shared := range written.PatchSets[set].Patches {
					p.checkPatch(fmt.Sprintf("%s.patchSets[%d].patches[%d]", path, set, k), shared, composite, composed)
				}
			}
		}
	}
	return nil
}

// checkBase checks the fields that a base has. Patches may add those that it lacks.
func (p patchChecker) checkBase(ctx context.Context, path, name string, fields map[string]any) (end, error) {
	if fields == nil {
		return end{"resource " + name, p.bases[name]}, nil
	}
	base := p.object.Inner(runtime.DeepCopyJSON(fields), path)
	gvk, isManaged := base.GroupVersionKind(), managed.Is(base.Unstructured)
	d := p.definitionOf(gvk, base)
	var s *Kind
	var err error
	switch {
	case isManaged:
		var lacking bool
		s, lacking, err = p.provider.kindOf(ctx, base, true)
		if lacking && p.HasProvider() {
			p.checkFieldsByTable(base)
		}
	case d != nil:
		s = d.versions[gvk.Version]
	default:
		checkStranger(base)
	}
	p.bases[name] = s
	if s != nil {
		if p.composite != nil && p.composite.Namespaced && !s.Namespaced {
			RefuseScope(base)
		}
		maps.DeleteFunc(base.Object, func(field string, _ any) bool { return isHeader(field) || field == "status" })
		w := walker{Object: base, root: s.root, partial: true}
		w.walk("", s.root, base.Object)
	}
	return end{gvk.Kind, s}, err
}

// RefuseScope fails a cluster-scoped part of a namespaced composite.
func RefuseScope(part *input.Object) {
	part.Fail("apiVersion", "is cluster-scoped, and a namespaced composite cannot compose that; use the namespaced "+
		"kind, which for AWS is in <service>.%s/v1beta1", awsapi.NamespacedGroup)
}

func (p patchChecker) checkPatch(path string, one patch, composite, composed end) {
	kind := cmp.Or(one.Type, patchTypes[0])
	if !slices.Contains(patchTypes, kind) {
		p.object.Fail(path+".type", "%q is not a type of patch; %s", kind, suggest.Hint(kind, patchTypes))
		return
	}
	from, to := composite, composed
	if strings.Contains(kind, "Environment") {
		from = end{}
	}
	if strings.Contains(kind, "To") {
		from, to = to, from
	}
	if strings.HasPrefix(kind, "Combine") {
		for i, variable := range one.Combine.Variables {
			p.checkPath(fmt.Sprintf("%s.combine.variables[%d].fromFieldPath", path, i), variable.FromFieldPath, from)
		}
		p.checkPath(path+".toFieldPath", one.ToFieldPath, to)
		return
	}
	if p.neverApplies(path, one, from) {
		return
	}
	p.checkPath(path+".fromFieldPath", one.FromFieldPath, from)
	if one.ToFieldPath != "" {
		p.checkPath(path+".toFieldPath", one.ToFieldPath, to)
	} else if one.FromFieldPath != "" {
		// The patch writes the field that it reads.
		p.checkPath(path+".fromFieldPath", one.FromFieldPath, to)
	}
}

// neverApplies warns of a patch whose source has no such field, and nothing like it. The function skips such a patch,
// as Compositions that share their patches rely on. A name that is almost right is a fault, as is a required one.
func (p patchChecker) neverApplies(path string, one patch, from end) bool {
	segments, err := fieldpath.Parse(one.FromFieldPath)
	if err != nil || from.schema == nil || one.Policy.FromFieldPath == "Required" {
		return false
	}
	problem, unrelated := follow(from.schema.root, segments)
	if unrelated {
		p.object.Warn(path+".fromFieldPath", "%s has no field %s, so this patch never applies; %s", from.name, one.FromFieldPath, problem)
	}
	return unrelated
}

var metadataShape = shapeOf(reflect.TypeFor[metav1.ObjectMeta]())

// checkPath refuses a field path that leads to no field of one side.
func (p patchChecker) checkPath(path, fieldPath string, side end) {
	segments, err := fieldpath.Parse(fieldPath)
	switch {
	case fieldPath == "":
		p.object.Fail(path, "is missing; add it")
	case err != nil:
		p.object.Fail(path, "%q is not a field path: %s", fieldPath, err)
	case side.schema != nil && !p.object.Full():
		if problem, _ := follow(side.schema.root, segments); problem != "" {
			p.object.Fail(path, "%s has no field %s; %s", side.name, fieldPath, problem)
		}
	}
}

// follow says how to correct a path that a schema lacks, or returns "". Unrelated is true if nothing there is like it.
func follow(root *structural.Structural, segments fieldpath.Segments) (problem string, unrelated bool) {
	s := root
	for i, segment := range segments {
		child, known := s.Properties[segment.Field]
		switch before := segments[:i].String(); {
		case i == 0 && segment.Field == "metadata":
			s = &metadataShape
		case s.Items != nil && (segment.Type == fieldpath.SegmentIndex || segment.Field == "*"):
			s = s.Items
		case s.Items != nil:
			return fmt.Sprintf("%s is a list, so write %[1]s[0]", before), false
		case known:
			s = &child
		case s.AdditionalProperties != nil && s.AdditionalProperties.Structural != nil:
			s = s.AdditionalProperties.Structural
		case s.XPreserveUnknownFields || s.AdditionalProperties != nil || segment.Field == "*":
			return "", false
		case s.Type != "object":
			return fmt.Sprintf("%s is %s, with no fields; put a key that has dots in brackets", before, typeNames[s.Type]), false
		case segment.Type == fieldpath.SegmentIndex:
			return fmt.Sprintf("%s is a single mapping in this version, so drop the index", before), false
		default:
			names := slices.Collect(maps.Keys(s.Properties))
			// A field that the schema has elsewhere is a slip too.
			elsewhere := locate("", root, segments[len(segments)-1].Field) != ""
			return suggest.Hint(segment.Field, names), suggest.Nearest(segment.Field, names) == "" && !elsewhere
		}
	}
	return "", false
}
