// Package engine lists what the catalog can make.
package engine

// Engine is one sort of resource that teams can ask for.
type Engine struct {
	Name    string
	Service string
	// Network is true for an engine that lives in subnets.
	Network bool
}

// All lists the engines by name.
func All() []Engine { return nil }

// Names lists the engines' names.
func Names() []string { return nil }
