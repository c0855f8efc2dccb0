package health

import (
	"context"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/kube"
)

// Parents maps the UID of each of some objects to that of its composite, or to that of a composite's claim.
// It leaves out a parent that is not among them.
func Parents(objects []Object) map[types.UID]types.UID {
	type name struct{ kind, namespace, name string }
	present, byName := map[types.UID]bool{}, map[name]types.UID{}
	for i := range objects {
		o := &objects[i]
		present[o.UID] = true
		byName[name{o.Kind + "." + o.GroupVersionKind().Group, o.Namespace, o.Name}] = o.UID
	}
	parents := map[types.UID]types.UID{}
	for i := range objects {
		o, claim := &objects[i], objects[i].Spec.ClaimRef
		owner := metav1.GetControllerOf(o)
		claimUID := byName[name{claim.Kind + "." + claim.GroupVersionKind().Group, claim.Namespace, claim.Name}]
		if owner != nil && present[owner.UID] {
			parents[o.UID] = owner.UID
		} else if claimUID != "" {
			parents[o.UID] = claimUID
		}
	}
	return parents
}

// Parts lists what a composite has composed, in either of Crossplane's layouts.
func (o *Object) Parts() []corev1.ObjectReference {
	return slices.Concat(o.Spec.ResourceRefs, o.Spec.Crossplane.ResourceRefs)
}

// resources nests each managed resource under its composite, and each composite under its own or under its claim.
func (s *Snapshot) resources(configs []string, explain func(*Object, Item) Item) []Item {
	all := slices.Concat(s.Resources, s.Composites)
	parents, children, among := Parents(all), map[types.UID][]int{}, s.neighbours(configs)
	for i := range all {
		children[parents[all[i].UID]] = append(children[parents[all[i].UID]], i)
	}
	var diagnose func(i int) Item
	diagnose = func(i int) Item {
		if i < len(s.Resources) {
			return explain(&s.Resources[i], among.diagnose(&s.Resources[i]))
		}
		var parts []Item
		var objects []*Object
		for j := 0; all[i].UID != "" && j < len(children[all[i].UID]); j++ {
			child := children[all[i].UID][j]
			parts, objects = append(parts, diagnose(child)), append(objects, &all[child])
		}
		item := s.composite(&all[i])
		blockPartsOfAbsent(item, objects, parts)
		parts = append(parts, s.servers(&all[i])...)
		parts = append(parts, s.jobs(&all[i])...)
		return withParts(&all[i], explain(&all[i], item), parts)
	}
	composites, resources := []Item{}, []Item{}
	for _, i := range children[""] {
		if i < len(s.Resources) {
			resources = append(resources, diagnose(i))
		} else {
			composites = append(composites, diagnose(i))
		}
	}
	return append(composites, resources...)
}

func withParts(o *Object, item Item, parts []Item) Item {
	own := item.Code.Rule().FoundByCatalog
	part := Worst(parts...)
	switch {
	case part.State != Healthy && !own && (item.State != Failed || o.Is("Synced")):
		item.State = Progressing
		item = item.blockedBy(part)
	case item.State == Progressing && !o.Catalog() && len(parts) > 0 && len(parts) == len(o.Parts()) && o.Is("Synced"):
		item.Cause += "; its parts are Ready, so if this lasts, end its Composition with a step of function-auto-ready"
	}
	item.Children = parts
	return item
}

var unservedKind = regexp.MustCompile(`no matches for kind "(\w+)" in (?:version|group) "([^"/]+)`)

// composite diagnoses a composite or claim by its own status and Crossplane's warnings.
func (s *Snapshot) composite(o *Object) Item {
	item := Resource(o)
	// Crossplane cannot write a condition into a status that is refused. A later edit may have mended the fault.
	refusal, refused := s.StatusRefusals[o.UID]
	if refused && item.State != Healthy && o.DeletionTimestamp == nil && !refusal.LastTimestamp.Before(&o.Changed) {
		return failed(item.Name, CodeCompositionFailed, refusal.Message,
			"add the field to the status in its XRD, or correct its Composition; `awslab validate` on both names the line")
	}
	if item.Code != CodeSyncFailed || o.Catalog() {
		return item
	}
	// The condition only names a part that the API server refused. The event has the reason.
	if containsAny(item.Cause, "invalid resources", "unsynced resources") {
		item.Cause = strings.TrimSuffix(item.Cause+": "+s.ComposeWarnings[o.UID], ": ")
	}
	ref, cause := item.Name, item.Cause
	m := unservedKind.FindStringSubmatch(cause)
	switch {
	case m != nil:
		how := awsapi.HowToServe(schema.GroupKind{Group: m[2], Kind: m[1]})
		if how == "" {
			return failed(ref, CodeNotServed, cause, "correct that kind in its Composition, or install what defines it")
		}
		return failed(ref, CodeNotServed, cause, "check that kind's version in its Composition, or "+how)
	case containsAny(cause, "functionrevision", "function pipeline status"):
		return failed(ref, CodeNoFunction, cause,
			"add the functions that its Composition calls to awslab:functions, under those names, and run `awslab up`")
	case containsAny(cause, "cannot select composition", "cannot fetch composition"):
		return failed(ref, CodeNoComposition, cause,
			"apply a Composition for "+o.Kind+", or correct its compositionRef: kubectl get compositions")
	case containsAny(cause, "cannot compose resources", "invalid resources", "unsynced resources"):
		return failed(ref, CodeCompositionFailed, cause,
			"correct its Composition; `awslab validate` on the XRD, the Composition and this object names the line")
	}
	return item
}

func (s *Snapshot) readComposeWarnings(ctx context.Context, c *kube.Client) error {
	// The API server reads every event for this.
	if len(s.Composites) == 0 {
		return nil
	}
	warnings := metav1.ListOptions{FieldSelector: "reason=ComposeResources,type=Warning"}
	events, err := c.CoreV1().Events("").List(ctx, warnings)
	if err != nil {
		return err
	}
	slices.SortFunc(events.Items, func(a, b corev1.Event) int { return a.LastTimestamp.Compare(b.LastTimestamp.Time) })
	s.ComposeWarnings, s.StatusRefusals = map[types.UID]string{}, map[types.UID]corev1.Event{}
	for _, e := range events.Items {
		s.ComposeWarnings[e.InvolvedObject.UID] = e.Message
		if e.Count > 1 && strings.Contains(e.Message, "composite resource status") && !strings.Contains(e.Message, "has been modified") {
			s.StatusRefusals[e.InvolvedObject.UID] = e
		}
	}
	return nil
}
