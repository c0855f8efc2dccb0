package trial

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
)

// foreseen is an object that the trial would make: a subject, or a part that one would compose.
type foreseen struct {
	member
	part bool
}

func (t *Trial) foreseen(u *unstructured.Unstructured, s *subject) foreseen {
	return foreseen{member: t.member(health.View(u), s), part: u != s.Unstructured}
}

// problem is about a field of the object, and points to the subject's spec for a part.
func (p foreseen) problem(path, format string, args ...any) error {
	if p.part {
		return p.subject.problem("spec", "%s composes %s %s: "+format,
			append([]any{p.subject.Name, p.Kind, p.Name}, args...)...)
	}
	return p.subject.problem(path, format, args...)
}

// foresee lists all that the trial would make, and refuses a part whose name the cluster has given to another object.
// Crossplane would take that object over, and delete it with the composite.
func (t *Trial) foresee(ctx context.Context, mapper meta.RESTMapper) (all []foreseen, _ error) {
	composites, err := t.compositeKinds()
	if err != nil {
		return nil, err
	}
	var problems []error
	for _, s := range t.subjects {
		if s.Outcome == Skipped {
			continue
		}
		p := t.foreseen(s.Unstructured, s)
		p.Resource = s.resource
		all = append(all, p)
		if !composites[s.GroupVersionKind().GroupKind()] {
			continue
		}
		parts, err := t.Render(ctx, s.Document)
		problems = append(problems, err)
		for _, u := range parts {
			p := t.foreseen(u, s)
			problems = append(problems, t.locatePart(ctx, mapper, &p))
			all = append(all, p)
		}
	}
	return all, errors.Join(problems...)
}

// compositeKinds has the kinds of composites and claims, in the lab and among the subjects.
func (t *Trial) compositeKinds() (map[schema.GroupKind]bool, error) {
	served, err := t.Client.Served()
	kinds := map[schema.GroupKind]bool{}
	for _, r := range served {
		kinds[schema.GroupKind{Group: r.Group, Kind: r.Kind}] = r.Composite()
	}
	for _, s := range t.subjects {
		if s.GetKind() == "CompositeResourceDefinition" {
			group := text(s.Unstructured, "spec", "group")
			kinds[schema.GroupKind{Group: group, Kind: text(s.Unstructured, "spec", "names", "kind")}] = true
			kinds[schema.GroupKind{Group: group, Kind: text(s.Unstructured, "spec", "claimNames", "kind")}] = true
		}
	}
	return kinds, err
}

// locatePart gives a part its plural and its namespace or none, and fails if the cluster has such an object.
func (t *Trial) locatePart(ctx context.Context, mapper meta.RESTMapper, p *foreseen) error {
	mapping, err := mapper.RESTMapping(p.GroupVersionKind().GroupKind(), p.GroupVersionKind().Version)
	if meta.IsNoMatchError(err) {
		return nil
	} else if err != nil {
		return err
	}
	p.Resource, p.Namespace = mapping.Resource.Resource, cmp.Or(p.Namespace, p.subject.GetNamespace(), t.Namespace)
	if mapping.Scope.Name() != meta.RESTScopeNameNamespace {
		p.Namespace = ""
	}
	if p.Name == "" {
		return nil
	}
	if _, err := t.api(p.member).Get(ctx, p.Name, metav1.GetOptions{}); err != nil {
		return kube.IgnoreNotFound(err)
	}
	return p.problem("", "%s exists, %s; use another name or namespace", p.Ref(), neverTouched)
}

// awaitLab returns when the components of the lab that some objects need are healthy, and fails if one will not be.
func (t *Trial) awaitLab(ctx context.Context, all []foreseen) (snapshot *health.Snapshot, _ error) {
	var needed []string
	for _, p := range all {
		if p.managed() {
			needed = append(needed, health.LocalStack.Component, kube.ProviderName(p.service()))
		}
	}
	faults := podFaults{}
	err := t.watch(ctx, func(ctx context.Context) (err error) {
		snapshot, err = health.Collect(ctx, t.Client, t.Stack)
		if err != nil {
			return err
		}
		items := slices.DeleteFunc(health.Diagnose(snapshot, t.Stack).Platform, func(item health.Item) bool {
			return !slices.Contains(needed, item.Name) || item.Code.Rule().KeepsServing
		})
		fault := faults.lasting(items, time.Now())
		if fault != nil {
			return kube.Final(fault.Err())
		}
		for kind, problem := range snapshot.Unreadable {
			// A reference may lead to any kind of an object's group.
			_, group, _ := strings.Cut(kind, ".")
			if slices.ContainsFunc(all, func(p foreseen) bool { return p.GroupVersionKind().Group == group }) {
				items = append(items, health.Waiting(kind, "cannot be listed: %s", problem))
			}
		}
		return health.Worst(items...).Err()
	})
	return snapshot, err
}
