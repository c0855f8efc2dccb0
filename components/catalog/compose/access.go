package compose

import (
	"fmt"

	admissionv1 "k8s.io/api/admissionregistration/v1"
)

// addAccess adds what a Workload's role may do with an entry to the entry's schema.
func (c Catalog) addAccess(entry *props) {
	entry.Properties["access"] = defaulted(oneOf("What the workload's role may do.", "read", "readwrite"), "read")
	for _, e := range c.Engines {
		if len(e.Read) == 0 {
			require(entry, fmt.Sprintf("self.engine != %q || self.access == 'readwrite'", e.Name),
				"engine %s hands out a password that can write; set access: readwrite", e.Name)
		}
	}
}

// addWorkloadAccess adds what a Workload's role may do beside its entries to the schema of its spec and status.
func (c Catalog) addWorkloadAccess(spec *props, status fields) {}

// accessGate is the part of the gate that is about a role's access. It may use the gate's variables.
func (c Catalog) accessGate() ([]admissionv1.Variable, []admissionv1.Validation) { return nil, nil }

// accessFacts are what access.tmpl knows of the stack.
type accessFacts struct{}

func (c Catalog) accessFacts() accessFacts { return accessFacts{} }
