package compose

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"k8s-lab.local/awslab/components/catalog/engine"
	"k8s-lab.local/awslab/internal/awsapi"
)

// The accesses to an entry.
const (
	Read      = "read"
	Write     = "write"
	ReadWrite = "readwrite"
)

// ActionsOf lists the actions of an access to an entry of an engine. It is empty if the engine has no such access.
func ActionsOf(e engine.Engine, access string) []string {
	switch access {
	case Read:
		return e.Read
	case Write:
		return e.WriteOnly
	}
	return slices.Concat(e.Read, e.Write)
}

const maxActions = 20

var namedAction = regexp.MustCompile(`^[a-z0-9-]+:\w+$`)

// setOf is a list in which nothing repeats.
func setOf(description string, item props, limit int64) props {
	return props{
		Type: "array", Description: description, MaxItems: &limit, XListType: new("set"),
		Items: &extv1.JSONSchemaPropsOrArray{Schema: &item},
	}
}

// addAccessFields adds the fields that an entry, a grant and a use all have.
func addAccessFields(to *props, access, actions string) {
	to.Properties["access"] = defaulted(oneOf(access, Read, Write, ReadWrite), Read)
	to.Properties["actions"] = setOf(actions, text("", namedAction.String(), 100), maxActions)
}

// addAccess adds what a Workload's role may do with an entry to the entry's schema.
func (c Catalog) addAccess(entry *props) {
	addAccessFields(entry, "What the workload's role may do.", "More actions for the role, from the engine's list.")
	for _, e := range c.Engines {
		// refuse holds the entry and each of its grants to a rule about IT.
		refuse := func(rule, message string) {
			require(entry, fmt.Sprintf("self.engine != %q || (%s) && (!has(self.grants) || self.grants.all(grant, %s))",
				e.Name, strings.ReplaceAll(rule, "IT.", "self."), strings.ReplaceAll(rule, "IT.", "grant.")),
				"engine %s %s", e.Name, message)
		}
		if len(e.Read) == 0 {
			require(entry, fmt.Sprintf("self.engine != %q || self.access == 'readwrite'", e.Name),
				"engine %s hands out a password that can write; set access: readwrite", e.Name)
		} else if len(e.WriteOnly) == 0 {
			refuse("IT.access != 'write'", "has no access that only writes; set access to read or readwrite")
		}
		if len(e.Actions) == 0 {
			refuse("!has(IT.actions) || size(IT.actions) == 0", "has no actions to add; remove actions")
			continue
		}
		refuse("!has(IT.actions) || IT.actions.all(action, action in "+literal(e.Actions)+")",
			"takes only these in actions: "+strings.Join(e.Actions, ", "))
	}
}

// checkActions says what is wrong with an engine's lists of actions.
func checkActions(e engine.Engine) error {
	lists := map[string][]string{"read": e.Read, "write": e.Write, "writeOnly": e.WriteOnly, "actions": e.Actions}
	for _, key := range []string{"read", "write", "writeOnly", "actions"} {
		for _, action := range lists[key] {
			if !namedAction.MatchString(action) {
				return fmt.Errorf("%s: %q is not one action; list each by name, such as s3:GetObject", key, action)
			}
		}
	}
	for _, action := range e.WriteOnly {
		if !slices.Contains(ActionsOf(e, ReadWrite), action) {
			return fmt.Errorf("writeOnly: %s is more than a grant of readwrite gives; add it to read or write", action)
		}
	}
	return nil
}

// accessFacts are what the templates know of the stack's rules on access.
type accessFacts struct {
	// Actions has, by engine, those of each access, and under "actions" those that can be added.
	Actions map[string]map[string][]string `json:"actions"`
	// PolicySize and Attached are IAM's limits for a role.
	PolicySize int `json:"policySize"`
	Attached   int `json:"attached"`
	// NoRoom is the message for a role that has that many.
	NoRoom string `json:"noRoom"`
	setFacts
}

func (c Catalog) accessFacts() accessFacts {
	f := accessFacts{
		Actions: map[string]map[string][]string{}, PolicySize: awsapi.InlinePolicyLimit, Attached: MaxAttached,
		NoRoom: NoRoom, setFacts: c.setFacts(),
	}
	for _, e := range c.Engines {
		f.Actions[e.Name] = map[string][]string{"actions": append([]string{}, e.Actions...)}
		for _, access := range []string{Read, Write, ReadWrite} {
			f.Actions[e.Name][access] = append([]string{}, ActionsOf(e, access)...)
		}
	}
	return f
}
