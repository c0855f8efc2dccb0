// Package plan works out what a change to manifests does to the resources in AWS.
package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/check/render"
)

// Action is what happens to one resource.
type Action string

// The actions.
const (
	Refused Action = "refused"
	Delete  Action = "delete"
	Retain  Action = "retain"
	Gone    Action = "gone"
	Move    Action = "move"
	Adopt   Action = "adopt"
	Update  Action = "update"
	Create  Action = "create"
)

// Actions lists them in the order that people should read them.
var Actions = []Action{Refused, Delete, Retain, Gone, Move, Adopt, Update, Create}

// Plan is the difference between two sides. Its JSON is a contract.
type Plan struct {
	// Changes are sorted by apiVersion, kind, namespace and name.
	Changes []*Change `json:"changes"`
	// Warnings are about edits that change nothing in AWS, and about what could not be compared.
	Warnings []string `json:"-"`
	// Unknown has the reasons why the old side cannot be known. With any, the changes may lack a deletion.
	Unknown []string `json:"-"`
}

// Change is what happens to one AWS resource. If the cluster refuses a composite and none of its resources
// shows why, it is about that composite.
type Change struct {
	Action       Action `json:"action"`
	APIVersion   string `json:"apiVersion"`
	Kind         string `json:"kind"`
	Namespace    string `json:"namespace"`
	Name         string `json:"name"`
	ExternalName string `json:"externalName"`
	// Source is "<file>:<line>". It is empty for an object that only the cluster has.
	Source string   `json:"source"`
	Fields []Field  `json:"fields"`
	Notes  []string `json:"notes,omitempty"`
	// Destructive is true for an update or a creation that deletes data, as a shorter retention does.
	Destructive bool `json:"destructive,omitempty"`
	// MovedFrom is, for a move, the entry that has had the resource until now.
	MovedFrom render.Address `json:"movedFrom,omitzero"`
	// Replaces has, for an adoption, what AWS has for each word of the entry's replace. Only a cluster knows it.
	Replaces map[string]string `json:"replaces,omitempty"`

	resource *resource
	// losesData is true for those, and for a deletion that takes data with it.
	losesData bool
}

// Field is one value before and after. A value that is not set is nil.
type Field struct {
	Path string `json:"path"`
	Old  any    `json:"old"`
	New  any    `json:"new"`
	// Replaces is true if only a new resource could have the new value.
	Replaces bool `json:"replaces"`

	// access is set for a part of an IAM policy. Old and New are then its actions.
	access *access
}

func newChange(action Action, r *resource) *Change {
	return &Change{
		Action: action, APIVersion: r.GetAPIVersion(), Kind: r.GetKind(), Namespace: r.Namespace, Name: r.GetName(),
		ExternalName: r.externalName(), Source: r.source, Fields: []Field{}, resource: r,
	}
}

func (c *Change) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(c.Notes, note) {
		c.Notes = append(c.Notes, note)
	}
}

func (p *Plan) warn(format string, args ...any) {
	p.Warnings = append(p.Warnings, fmt.Sprintf(format, args...))
}

func (p *Plan) sort() {
	slices.SortStableFunc(p.Changes, func(a, b *Change) int {
		return cmp.Or(cmp.Compare(a.APIVersion, b.APIVersion), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Namespace, b.Namespace),
			cmp.Compare(a.Name, b.Name), cmp.Compare(a.Action, b.Action), cmp.Compare(a.Source, b.Source))
	})
}

// Count is the number of changes with an action.
func (p *Plan) Count(action Action) (n int) {
	for _, c := range p.Changes {
		if c.Action == action {
			n++
		}
	}
	return n
}

// DestructiveEdits is the number of changes that delete data, but not their resource.
func (p *Plan) DestructiveEdits() (n int) {
	for _, c := range p.Changes {
		if c.Destructive {
			n++
		}
	}
	return n
}

// Verdict is an error if the plan has a refusal, or a change with one of some other actions. Delete stands for the
// edits that delete data too.
func (p *Plan) Verdict(failOn []Action) error {
	if n := p.Count(Refused); n > 0 {
		return fmt.Errorf("the change cannot be applied: %d refused", n)
	}
	for _, action := range failOn {
		if n := p.Count(action); n > 0 {
			return fmt.Errorf("--fail-on: the plan has %d to %s", n, action)
		}
		if n := p.DestructiveEdits(); n > 0 && action == Delete {
			return fmt.Errorf("--fail-on: the plan has edits that delete data: %d", n)
		}
	}
	return nil
}

// Summary is the line of counts.
func (p *Plan) Summary() string {
	counts := fmt.Sprintf("%d to create, %d to update, %d to delete, %d to retain, %d refused",
		p.Count(Create), p.Count(Update), p.Count(Delete), p.Count(Retain), p.Count(Refused))
	for _, rare := range []struct {
		action Action
		words  string
	}{{Move, "to move"}, {Adopt, "to adopt"}, {Gone, "gone"}} {
		if n := p.Count(rare.action); n > 0 {
			counts += fmt.Sprintf(", %d %s", n, rare.words)
		}
	}
	if n := p.DestructiveEdits(); n > 0 {
		counts += fmt.Sprintf("; edits that delete data: %d", n)
	}
	return counts
}

// byUrgency has refusals first, then what loses data, and each object's resources together.
func (p *Plan) byUrgency() []*Change {
	rank := func(c *Change) int {
		if c.losesData && c.Action != Refused {
			return 1
		}
		return 2 * slices.Index(Actions, c.Action)
	}
	return slices.SortedStableFunc(slices.Values(p.Changes), func(a, b *Change) int {
		return cmp.Or(rank(a)-rank(b), strings.Compare(a.resource.owner.label, b.resource.owner.label))
	})
}
