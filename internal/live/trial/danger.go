package trial

import (
	"cmp"
	"maps"
	"path"
	"strings"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/awsapi/fields"
	"k8s-lab.local/awslab/internal/kube/health"
	"k8s-lab.local/awslab/internal/managed"
)

// danger is a resource that an object would change, and that the trial does not make. Without a name there is none.
type danger struct {
	kind, name string
	// field leads to the resource from the object's spec.forProvider. It is "" for the object's own resource.
	field string
	// lookFor is set if the danger is real only when AWS has this object's resource.
	lookFor *health.Object
}

// kin is all that a reference or a name may lead to.
type kin struct {
	foreseen []foreseen
	// live are the lab's managed resources.
	live []health.Object
}

// dangerOf says what an object would touch that may not be the trial's own.
func (k kin) dangerOf(p foreseen) danger {
	if !p.managed() || !p.Policies().Manages() {
		return danger{}
	}
	p.Spec.ForProvider = p.arguments()
	parent, isChild := awsapi.ParentOf(p.service(), p.Kind)
	overwrite, overwrites := awsapi.OverwriteOf(p.service(), p.Kind)
	if overwrites {
		parent, isChild = overwrite.Parent, true
	}
	if !isChild {
		return itself(p)
	}
	others, ours := k.resolve(p, parent)
	// AWS does not tell whether there is such a resource already, so any in another's parent may replace one.
	blind := parent.Single || (overwrites && overwrite.FoundBy == nil)
	given := p.Argument(parent.Field)
	switch {
	case len(others) > 0:
		name := others[0].Annotations[awsapi.ExternalName]
		if blind || len(others) > 1 || name == "" {
			return danger{kind: parent.Kind, name: awsName(others[0]), field: parent.Field}
		}
		p.Spec.ForProvider[parent.Field] = name
	case ours || (given == "" && (blind || overwrites || p.refers(parent.Field))):
		return danger{}
	case blind:
		return danger{kind: parent.Kind, name: shortName(given), field: parent.Field, lookFor: parentNamed(p, parent)}
	}
	for _, field := range overwrite.FoundBy {
		ref := fields.Of(p.service(), p.Kind).Child(field)
		if p.Argument(field) != "" || ref == nil || ref.Ref == nil {
			continue
		}
		targets, _ := k.resolve(p, awsapi.Parent{Field: field, Kind: path.Base(ref.Ref.Kind)})
		if targets == nil {
			return danger{}
		}
		return danger{kind: parent.Kind, name: p.Argument(parent.Field), field: parent.Field}
	}
	return itself(p)
}

// itself is the danger that AWS has an object's own resource, which the provider would take over.
func itself(p foreseen) danger {
	root := fields.Of(p.service(), p.Kind)
	_, overwrites := awsapi.OverwriteOf(p.service(), p.Kind)
	name := p.Annotations[awsapi.ExternalName]
	switch {
	case p.service() == "sqs" && p.Kind == "Queue":
		name = cmp.Or(name, p.Argument("name"))
	case overwrites || (root != nil && root.Named):
		name = cmp.Or(name, p.Name)
	}
	o := p.Object
	o.Annotations = map[string]string{awsapi.ExternalName: name}
	return danger{kind: p.Kind, name: shortName(name), lookFor: &o}
}

// parentNamed is an object for the parent that a child names in plain text.
func parentNamed(child foreseen, parent awsapi.Parent) *health.Object {
	name := child.Argument(parent.Field)
	// A secret's external name is its ARN.
	if parent.Kind != "Secret" {
		name = shortName(name)
	}
	kind, _ := awsapi.FindKind(child.service(), parent.Kind)
	o := &health.Object{Resource: kind.Plural()}
	o.SetGroupVersionKind(kind.GVK(child.Namespace != ""))
	o.Namespace, o.Annotations = child.Namespace, map[string]string{awsapi.ExternalName: name}
	o.Spec.ProviderConfigRef, o.Spec.ForProvider = child.Spec.ProviderConfigRef, map[string]any{}
	for _, field := range []string{"region", "eventBusName"} {
		value := child.Argument(field)
		if value != "" {
			o.Spec.ForProvider[field] = value
		}
	}
	return o
}

// resolve finds the objects that a field leads to. It returns those whose resources the trial does not make,
// and whether there is one that it does make.
func (k kin) resolve(p foreseen, target awsapi.Parent) (others []*health.Object, ours bool) {
	for _, candidate := range k.foreseen {
		switch {
		case !k.leads(p, target, &candidate.Object, candidate.subject):
		case candidate.may(managed.Create):
			ours = true
		default:
			others = append(others, &candidate.Object)
		}
	}
	// AWS itself is asked about a name in plain text.
	for i := 0; i < len(k.live) && p.Argument(target.Field) == ""; i++ {
		o := &k.live[i]
		if !o.Observer() && k.leads(p, target, o, nil) {
			others = append(others, o)
		}
	}
	return others, ours
}

// leads reports whether a field's value, reference or selector may mean an object, which a subject would make or none.
func (k kin) leads(p foreseen, target awsapi.Parent, o *health.Object, maker *subject) bool {
	if o.Kind != target.Kind || (member{Object: *o}).service() != p.service() {
		return false
	}
	sibling := p.part && maker == p.subject
	value := p.Argument(target.Field)
	if strings.Contains(value, managed.Unknown) {
		return sibling
	}
	if value != "" {
		return shortName(value) == awsName(o) && p.Argument("region") == o.Argument("region")
	}
	if o.GroupVersionKind().Group != p.GroupVersionKind().Group {
		return false
	}
	ref, given := managed.ReferenceFor(p.Spec.ForProvider, target.Field)
	return given && ref.Matches(o) && cmp.Or(ref.Namespace, p.Namespace) == o.Namespace && (sibling || !ref.SameComposite)
}

func (m member) refers(field string) bool {
	_, given := managed.ReferenceFor(m.Spec.ForProvider, field)
	return given
}

// arguments is a copy of spec.forProvider, with what spec.initProvider adds to it.
func (m member) arguments() map[string]any {
	all := map[string]any{}
	maps.Copy(all, m.Spec.InitProvider)
	maps.Copy(all, m.Spec.ForProvider)
	return all
}

// awsName is the name that an object gives its resource.
func awsName(o *health.Object) string {
	rule, _ := awsapi.NameRuleOf(member{Object: *o}.service(), o.Kind)
	return shortName(cmp.Or(o.Annotations[awsapi.ExternalName], o.Argument(rule.Field), o.Name))
}

// shortName is the name at the end of an ARN or a URL. Any other text is a name already.
func shortName(text string) string {
	if !strings.Contains(text, ":") {
		return text
	}
	return text[strings.LastIndexAny(text, ":/")+1:]
}
