package compose

import (
	"cmp"
	"maps"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
)

// maxGrants is how many Workloads may use one entry.
const maxGrants = 100

// otherWorkload has the fields that both sides of a grant have.
func otherWorkload(who, access, actions string) props {
	side := props{Type: "object", Required: []string{"workload"}, Properties: fields{
		"workload":  objectName(who),
		"namespace": text("That Workload's namespace. Unset: this one.", `^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`, 63),
	}}
	addAccessFields(&side, access, actions)
	return side
}

// addGrants adds the owner's side of sharing to the schema of an entry.
func (c Catalog) addGrants(entry *props) {
	grant := otherWorkload("The Workload that may use it.", "The most that it may do.",
		"More actions that it may ask for, from the engine's list.")
	grant.Properties["subscribe"] = props{Type: "boolean", Description: "Lets its queues get this topic's messages."}
	require(entry, "!has(self.grants) || self.engine == 'sns' || self.grants.all(grant, !has(grant.subscribe))",
		"only a topic has subscribers; remove subscribe from its grants")
	entry.Properties["grants"] = props{
		Type: "array", Description: "The other Workloads that may name this entry in their uses.",
		MaxItems: new(int64(maxGrants)),
		Items:    &extv1.JSONSchemaPropsOrArray{Schema: &grant},
	}
	for _, e := range c.Engines {
		if e.Secret {
			require(entry, "!has(self.grants) || self.engine != "+literal(e.Name),
				"engine %s hands out a password, which cannot be taken back from another Workload; remove grants", e.Name)
		}
	}
}

// addUses adds the user's side of sharing to the schema of a Workload's spec.
func addUses(spec *props) {
	use := otherWorkload("The Workload that has the resource.",
		"What this Workload's role may do, if the owner grants it.", "More actions, if the owner grants them.")
	use.Properties["subscribers"] = setOf("Queues of this Workload that get each message of that topic.",
		text("", entryName, 63), maxEntries-1)
	use.Properties["resource"] = text("The resource's name in that Workload.", entryName, 63)
	use.Required = append(use.Required, "resource")
	uses := props{
		Type: "object", Description: "Other Workloads' resources, by a name that starts their variables here.",
		MaxProperties: new(int64(maxEntries)), AdditionalProperties: &extv1.JSONSchemaPropsOrBool{Allows: true, Schema: &use},
		// Otherwise server-side apply leaves a null when it removes the last one.
		XMapType: new("atomic"),
	}
	requireEntryNames(&uses)
	spec.Properties["uses"] = uses
	require(spec, "!has(self.uses) || !has(self.resources) || self.uses.all(name, !(name in self.resources))",
		"uses and resources have the same name, and so the same variables; rename the one in uses")
	require(spec, "!has(self.uses) || !has(self.resources) || "+
		"size(self.uses) + size(self.resources) <= "+literal(maxEntries),
		"a role's policy has room for %d resources and uses together; split the Workload", maxEntries)
	require(spec, "!has(self.uses) || self.uses.all(name, !has(self.uses[name].subscribers) || "+
		"self.uses[name].subscribers.all(queue, has(self.resources) && queue in self.resources && "+
		"self.resources[queue].engine == 'sqs' && !(has(self.resources[queue].fifo) && self.resources[queue].fifo)))",
		"the subscribers in uses must be entries of this Workload whose engine is sqs, and no FIFO queues")
}

const (
	// oldUses holds until Crossplane has composed the object without its uses and permission sets.
	oldUses = "(has(oldObject.spec.uses) || oldObject.?status.?uses.hasValue() || " +
		"has(oldObject.spec.permissionSets) || oldObject.?status.?permissionSets.hasValue())"
	keepsAccess = "since it would keep an access that is taken back; remove those first"
)

// NoOrphans refuses the deletion of a Workload with uses that would leave its role behind.
func NoOrphans() admissionv1.Validation {
	return admissionv1.Validation{
		Expression: "!" + oldUses + " || !(dyn(request.options).?propagationPolicy.orValue('') == 'Orphan' || " +
			"dyn(request.options).?orphanDependents.orValue(false))",
		Message: "a Workload with uses or permissionSets cannot leave its parts behind, " + keepsAccess,
	}
}

// Owners lists the Workload that each of a Workload's uses names.
func Owners(workload *unstructured.Unstructured) (all []types.NamespacedName) {
	field, _, _ := unstructured.NestedFieldNoCopy(workload.Object, "spec", "uses")
	uses, _ := field.(map[string]any)
	for _, name := range slices.Sorted(maps.Keys(uses)) {
		use, _ := uses[name].(map[string]any)
		owner, _ := use["workload"].(string)
		namespace, _ := use["namespace"].(string)
		all = append(all, types.NamespacedName{Namespace: cmp.Or(namespace, workload.GetNamespace()), Name: owner})
	}
	return all
}
