package managed

import "slices"

// The actions that management policies may list.
const (
	Observe        = "Observe"
	Create         = "Create"
	Update         = "Update"
	Delete         = "Delete"
	LateInitialize = "LateInitialize"
	// All stands for the five.
	All = "*"
)

// Actions lists the five.
var Actions = []string{Observe, Create, Update, Delete, LateInitialize}

// Policies say what the provider may do to a resource.
type Policies struct {
	// Management is nil if the object sets none, which allows everything.
	Management []string
	// Deletion is Delete, Orphan or "". Only cluster-scoped kinds have it.
	Deletion string
}

// May reports whether the provider may take an action.
func (p Policies) May(action string) bool {
	listed := slices.Contains(p.Management, action)
	if action == Delete && p.Deletion == "Orphan" {
		// Crossplane lets only a Delete that is spelled out overrule Orphan.
		return listed
	}
	return listed || p.Management == nil || slices.Contains(p.Management, All)
}

// Manages reports whether the provider may do more than observe.
func (p Policies) Manages() bool { return p.May(Create) || p.May(Update) || p.May(Delete) }

// OnlyObserves reports whether Observe is the one action.
func (p Policies) OnlyObserves() bool { return slices.Equal(p.Management, []string{Observe}) }

// Paused reports whether the list is empty, which stops the provider.
func (p Policies) Paused() bool { return p.Management != nil && len(p.Management) == 0 }
