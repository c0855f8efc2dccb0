package rules

import (
	"net/netip"
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/awsapi/fields"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/managed"
	"k8s-lab.local/awslab/internal/suggest"
)

// checkArguments applies the rules that the table of fields has from Terraform's own validation.
func checkArguments(r resource) {
	if r.Fields == nil || r.Policies().OnlyObserves() {
		return
	}
	if r.Policies().May(managed.Create) && !isAdopted(r) {
		for _, group := range r.Fields.Groups {
			checkGroup(r, group)
		}
	}
	arguments, _ := r.Get("spec.forProvider").(map[string]any)
	for _, field := range input.Fields("spec.forProvider", arguments) {
		known := r.Fields
		for _, key := range field.Keys {
			known = known.Child(key)
		}
		if text, _ := field.Value.(string); text != "" && known != nil {
			checkText(r, field, text, known)
		}
	}
}

// mayExist is true for a resource with an external name, which is how a manifest adopts one.
func mayExist(r resource) bool { return r.GetAnnotations()[awsapi.ExternalName] != "" }

// isAdopted is true for a resource that names the ID which AWS gave it, and so exists.
func isAdopted(r resource) bool { return mayExist(r) && !r.NamedByUser() }

func checkGroup(r resource, group fields.Group) {
	given := slices.DeleteFunc(slices.Clone(group.Names), func(name string) bool {
		return !r.Gives(name) || r.Argument(name) == ""
	})
	switch {
	case len(given) == 0 && mayExist(r):
		// `awslab import` writes such a function, which keeps the code that it has.
		r.Warn("metadata.annotations."+awsapi.ExternalName, "must name a resource that exists; to create one, add one of %s",
			strings.Join(group.Names, ", "))
	case len(given) == 0:
		r.FailAnyway("spec.forProvider", "needs one of %s; add it", strings.Join(group.Names, ", "))
	case len(given) > 1 && group.Exclusive:
		r.FailAnyway(forProvider+given[1], "cannot be set beside %s; keep one of the two", given[0])
	}
}

func checkText(r resource, field input.Field, text string, known *fields.Field) {
	if _, err := netip.ParsePrefix(text); known.CIDR && err != nil {
		r.Fail(field.Path, "%q is not a range of addresses; %s", text, hintForRange(r, text))
	}
	_, hasOwnRule := awsapi.ValueRulesOf(r.Service, r.GetKind()).Choices[known.Path]
	isChoice := slices.ContainsFunc(known.Choices, func(choice string) bool { return strings.EqualFold(choice, text) })
	switch {
	case known.Choices == nil || isChoice || hasOwnRule:
	case strings.ContainsAny(text, "0123456789"):
		// AWS adds such values, as for a runtime, faster than the provider lists them.
		r.Warn(field.Path, "%q is not a value that the provider knows; %s", text, suggest.Hint(text, known.Choices))
	default:
		r.Fail(field.Path, "%q is refused by AWS; %s", text, suggest.Hint(text, known.Choices))
	}
}

func hintForRange(r resource, text string) string {
	belongsIn := map[string][]string{
		"sg": {"referencedSecurityGroupId", "sourceSecurityGroupId"},
		"pl": {"prefixListId", "prefixListIds", "destinationPrefixListId"},
	}
	prefix, _, _ := strings.Cut(text, "-")
	for _, name := range belongsIn[prefix] {
		if r.Fields.Child(name) != nil {
			return "that ID belongs in " + name
		}
	}
	return "write one such as 10.0.0.0/16"
}

// checkIDs examines the kinds whose ID is chosen by AWS, and the fields that hold such an ID.
func checkIDs(r resource) {
	rules := awsapi.ValueRulesOf(r.Service, r.GetKind())
	name := r.GetAnnotations()[awsapi.ExternalName]
	if name != "" && !strings.HasPrefix(name, rules.IDPrefix) {
		r.Fail("metadata.annotations."+awsapi.ExternalName, "%q is not an ID that AWS chose, which starts with %s; remove "+
			"the annotation, or give it the ID of the %s to adopt", name, rules.IDPrefix, r.GetKind())
	}
	policies := r.Policies()
	if (rules.RandomID || rules.IDPrefix != "") && name == "" && policies.May(managed.Create) && !policies.May(managed.LateInitialize) {
		r.Fail("spec.managementPolicies", "lacks LateInitialize, so the ID that AWS chooses is not saved, and after a restart "+
			"the provider makes another %s; add LateInitialize", r.GetKind())
	}
	arguments, _ := r.Get("spec.forProvider").(map[string]any)
	for _, field := range input.Fields("spec.forProvider", arguments) {
		text, _ := field.Value.(string)
		prefix := prefixOfIDsIn(r.Fields.Child(field.Keys[0]))
		if text != "" && !strings.Contains(text, prefix) {
			r.Fail(field.Path, "%q is not an ID, which starts with %s; write the ID, or name the object in %s",
				text, prefix, r.Fields.Child(field.Keys[0]).Ref.Field)
		}
	}
}

// prefixOfIDsIn returns what starts the IDs that a field takes, or "". A route's gateway may be of several kinds.
func prefixOfIDsIn(f *fields.Field) string {
	if f == nil || f.Ref == nil || f.Path == "gatewayId" || !strings.HasSuffix(strings.TrimSuffix(f.Path, "s"), "Id") {
		return ""
	}
	service, kind, _ := strings.Cut(f.Ref.Kind, "/")
	return awsapi.ValueRulesOf(service, kind).IDPrefix
}
