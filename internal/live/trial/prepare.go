package trial

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/restmapper"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
	"k8s-lab.local/awslab/internal/ui"
)

// stage says when an object is made. Objects are removed in the opposite order.
type stage int

const (
	namespaces stage = iota
	definitions
	// settings are Compositions, provider configs, Secrets and whatever else resources may need.
	settings
	resources
)

func stageOf(d input.Document) stage {
	gk := d.GroupVersionKind().GroupKind()
	switch {
	case gk == schema.GroupKind{Kind: "Namespace"}:
		return namespaces
	case gk.Kind == "CompositeResourceDefinition" || gk.Kind == "CustomResourceDefinition":
		return definitions
	case gk.Group == "" || gk.Group == kube.XRDs.Group || strings.HasSuffix(gk.Kind, awsapi.ConfigKind):
		return settings
	}
	return resources
}

// toolGroups end the API groups of files that configure a tool beside the manifests.
var toolGroups = []string{
	"argoproj.io", "fluxcd.io", "chainsaw.kyverno.io", "kuttl.dev", "kind.x-k8s.io", "backstage.io", "meta.dev.upbound.io",
}

// notForTrial says why an object is left out, or returns "".
func notForTrial(d input.Document) string {
	gk := d.GroupVersionKind().GroupKind()
	switch {
	case strings.HasSuffix(gk.Group, "pkg.crossplane.io"):
		return "packages come from the stack: see awslab:services and awslab:functions"
	case slices.ContainsFunc(toolGroups, func(group string) bool { return strings.HasSuffix(gk.Group, group) }):
		return "it is for another tool"
	case gk.Kind == "ManagedResourceActivationPolicy":
		return "activation cannot be undone: see awslab:provider.activate"
	case (gk.Group == awsapi.ClusterGroup || gk.Group == awsapi.NamespacedGroup) &&
		strings.HasSuffix(gk.Kind, awsapi.ConfigKind) && !kube.Redirects(d.Unstructured):
		return "it would send the lab's calls to real AWS"
	}
	return ""
}

func text(u *unstructured.Unstructured, path ...string) string {
	value, _, _ := unstructured.NestedString(u.Object, path...)
	return value
}

// definedKinds tells for each kind that the documents define whether it is namespaced.
func definedKinds(documents []input.Document) map[schema.GroupKind]bool {
	kinds := map[schema.GroupKind]bool{}
	for _, d := range documents {
		if stageOf(d) != definitions {
			continue
		}
		group, scope := text(d.Unstructured, "spec", "group"), text(d.Unstructured, "spec", "scope")
		namespaced := scope == "Namespaced" || (scope == "" && d.GetAPIVersion() == kube.XRDs.GroupVersion().String())
		kinds[schema.GroupKind{Group: group, Kind: text(d.Unstructured, "spec", "names", "kind")}] = namespaced
		kinds[schema.GroupKind{Group: group, Kind: text(d.Unstructured, "spec", "claimNames", "kind")}] = true
	}
	return kinds
}

func (t *Trial) mapper() (meta.RESTMapper, error) {
	groups, err := restmapper.GetAPIGroupResources(t.Client.Discovery())
	return restmapper.NewDiscoveryRESTMapper(groups), err
}

// locate gives a subject its client, and its namespace or none.
func (t *Trial) locate(mapper meta.RESTMapper, s *subject) error {
	gvk := s.GroupVersionKind()
	mapping, err := mapper.RESTMapping(gvk.GroupKind(), gvk.Version)
	if err == nil {
		t.place(s, mapping.Scope.Name() == meta.RESTScopeNameNamespace)
		s.api = t.Client.Dynamic.Resource(mapping.Resource).Namespace(s.GetNamespace())
		s.resource = mapping.Resource.Resource
	}
	return err
}

func (t *Trial) place(s *subject, namespaced bool) {
	if namespaced {
		s.SetNamespace(cmp.Or(s.GetNamespace(), t.Namespace))
	} else {
		s.SetNamespace("")
	}
	s.Name = health.View(s.Unstructured).Ref()
}

// prepare orders the objects, and refuses whatever would touch something that the trial did not make.
func (t *Trial) prepare(ctx context.Context, documents []input.Document) error {
	mapper, err := t.mapper()
	if err != nil {
		return err
	}
	defined, byName := definedKinds(documents), map[string]*subject{}
	var problems []error
	for _, d := range documents {
		if d.GetKind() == "" || d.GetAPIVersion() == "" {
			continue
		}
		d.Unstructured = d.DeepCopy()
		input.DropNulls(d.Object)
		s := &subject{Document: d, stage: stageOf(d), Case: Case{File: d.File, Outcome: Unproved, Detail: "not applied"}}
		gk := d.GroupVersionKind().GroupKind()
		namespaced, isDefined := defined[gk]
		why := notForTrial(d)
		if why != "" {
			t.place(s, gk.Kind == awsapi.ConfigKind && gk.Group == awsapi.NamespacedGroup)
			s.Outcome, s.Detail = Skipped, why
		} else if isDefined {
			t.place(s, namespaced)
		} else if err := t.locate(mapper, s); err != nil {
			how := cmp.Or(awsapi.HowToServe(gk), "correct it, or add its XRD to the paths")
			problems = append(problems,
				s.problem("kind", "the lab does not serve %s in %s; %s", gk.Kind, d.GetAPIVersion(), how))
			continue
		}
		first := byName[s.Name]
		if first == nil || s.GetName() == "" {
			byName[s.Name] = s
			t.subjects = append(t.subjects, s)
		} else if s.Outcome != Skipped && !reflect.DeepEqual(first.Object, s.Object) {
			problems = append(problems, s.problem("metadata.name",
				"%s is also in %s, with other content; name the folder of one environment", s.Name, first.Case.File))
		}
	}
	if !slices.ContainsFunc(t.subjects, func(s *subject) bool { return s.Outcome != Skipped }) && problems == nil && t.Change == nil {
		return errors.New("there is no object to test")
	}
	t.addNamespaces(mapper, byName)
	slices.SortStableFunc(t.subjects, func(a, b *subject) int { return cmp.Compare(a.stage, b.stage) })
	if err := errors.Join(append(problems, t.refuseExisting(ctx), t.refuseMissingFunctions(ctx))...); err != nil {
		return err
	}
	all, err := t.foresee(ctx, mapper)
	if err != nil {
		return err
	}
	return t.refuseExistingInAWS(ctx, all)
}

func (s *subject) problem(path, format string, args ...any) error {
	return errors.New(ui.Line(fmt.Sprintf("%s:%d: %s", s.Case.File, s.Line(path), fmt.Sprintf(format, args...))))
}

// addNamespaces adds the namespaces that the objects are in, and that the manifests lack.
func (t *Trial) addNamespaces(mapper meta.RESTMapper, byName map[string]*subject) {
	for _, s := range t.subjects {
		namespace := &subject{Document: s.Document, Case: Case{File: s.Case.File, Outcome: Unproved, Detail: "not applied"}}
		namespace.Unstructured = &unstructured.Unstructured{}
		namespace.SetGroupVersionKind(schema.GroupVersionKind{Version: "v1", Kind: "Namespace"})
		namespace.SetName(s.GetNamespace())
		if s.GetNamespace() != "" && t.locate(mapper, namespace) == nil && byName[namespace.Name] == nil {
			byName[namespace.Name] = namespace
			t.subjects = append(t.subjects, namespace)
		}
	}
}

func (t *Trial) refuseExisting(ctx context.Context) error {
	var problems []error
	t.subjects = slices.DeleteFunc(t.subjects, func(s *subject) bool {
		if s.api == nil || s.GetName() == "" {
			return false
		}
		live, err := s.api.Get(ctx, s.GetName(), metav1.GetOptions{})
		switch {
		case apierrors.IsNotFound(err):
		case err != nil:
			problems = append(problems, err)
		case s.stage == namespaces && live.GetDeletionTimestamp() == nil:
			// A namespace that exists is used as it is.
			return true
		default:
			problems = append(problems, s.problem("metadata.name", "%s exists, and a test never changes or deletes what it "+
				"did not make; leave it out, or remove it with `kubectl delete %[1]s`", s.Name))
		}
		return false
	})
	return errors.Join(problems...)
}

func (t *Trial) refuseMissingFunctions(ctx context.Context) error {
	installed, err := kube.List[metav1.PartialObjectMetadata](ctx, t.Client, kube.Functions, "")
	problems := []error{err}
	for _, s := range t.subjects {
		steps, _, _ := unstructured.NestedSlice(s.Object, "spec", "pipeline")
		for i := 0; i < len(steps) && s.GetKind() == "Composition" && err == nil; i++ {
			step, _ := steps[i].(map[string]any)
			name, _, _ := unstructured.NestedString(step, "functionRef", "name")
			if !slices.ContainsFunc(installed, func(f metav1.PartialObjectMetadata) bool { return f.Name == name }) {
				problems = append(problems, s.problem(fmt.Sprintf("spec.pipeline[%d].functionRef.name", i),
					"the lab has no function %q; add it to awslab:functions, and run `awslab up`", name))
			}
		}
	}
	return errors.Join(problems...)
}
