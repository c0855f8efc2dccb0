package compose

import (
	"fmt"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// addAdoption adds the fields by which an entry takes over a resource to the entry's schema.
func (c Catalog) addAdoption(entry *props) {
	entry.Properties["existing"] = text("The name in AWS of a resource to take over, which the stack must list "+
		"under the team's adoptable.", awsName, 255)
	entry.Properties["movedFrom"] = props{
		Type: "object", Description: "The entry that first made the resource, and so gave it its name.",
		Required: []string{"resource"}, Properties: fields{
			"resource":  text("That entry's name.", entryName, 63),
			"workload":  objectName("Its Workload. Unset: this one."),
			"namespace": text("That Workload's namespace. Unset: this one.", namespaceName, 63),
		},
	}
	word := text("", `^[a-zA-Z][a-zA-Z0-9]*$`, 63)
	entry.Properties["replace"] = props{
		Type: "array", Description: "What the catalog may replace on an existing resource, as `awslab status` lists it.",
		MaxItems: new(int64(50)), XListType: new("set"), Items: &extv1.JSONSchemaPropsOrArray{Schema: &word},
	}
	freeze(entry, "existing")
	require(entry, "has(self.existing) || (has(self.movedFrom) == has(oldSelf.movedFrom) && "+
		"(!has(self.movedFrom) || self.movedFrom == oldSelf.movedFrom))",
		"movedFrom cannot be changed or removed, since the resource's name follows from it; put it back")
	require(entry, "!has(self.replace) || has(self.existing)", "replace is for an entry with existing; remove it")
	for _, e := range c.Engines {
		if e.ExistingName != "" {
			rule := fmt.Sprintf("self.engine != %q || !has(self.existing) || self.existing.matches(%q)", e.Name, e.ExistingName)
			require(entry, rule, "existing is not the name of a %s; write its name alone, as AWS shows it", e.Kind)
		}
	}
}

// adoptionGate is the part of the gate that says which resources an entry may take over.
func (c Catalog) adoptionGate() ([]admissionv1.Variable, []admissionv1.Validation) {
	// The pattern ^$ matches no name, and stands for a team with no list.
	expand := strings.NewReplacer(
		"EXACT", "dyn("+literal(c.adoptable(false))+")[?variables.team].orValue('^$')",
		"ALL", "dyn("+literal(c.adoptable(true))+")",
		"OWNERS", "dyn("+literal(c.owners())+")",
		"OURS", literal(catalogName), "CHECKED", fmt.Sprint(!c.AnyNamespace),
		"FROMSPACE", "string(e.movedFrom.?namespace.orValue(request.namespace))",
		"FROMWORKLOAD", "string(e.movedFrom.?workload.orValue(object.metadata.name))",
	).Replace
	variables := []admissionv1.Variable{
		{Name: "lists", Expression: expand("ALL")},
		{Name: "listed", Expression: "variables.lists[?variables.team].orValue('^$')"},
		{Name: "unlisted", Expression: expand("variables.entries.filter(e, CHECKED && has(e.existing))" +
			".map(e, string(e.engine) + ':' + string(e.existing)).filter(name, " +
			"name.matches(OURS) ? !name.matches(EXACT) : " +
			"variables.open ? variables.lists.exists(team, name.matches(variables.lists[team])) : " +
			"!name.matches(variables.listed))")},
		{Name: "moved", Expression: "variables.entries.filter(e, has(e.movedFrom) && !has(e.existing))"},
		{Name: "foreign", Expression: expand("variables.moved.filter(e, CHECKED && FROMSPACE != request.namespace && " +
			"(variables.team == '' || OWNERS[?FROMSPACE].orValue('') != variables.team))" +
			".map(e, 'workload:' + FROMSPACE + '/' + FROMWORKLOAD + '/' + string(e.movedFrom.resource))" +
			".filter(name, !name.matches(variables.listed))")},
		{Name: "resources", Expression: "object.spec.?resources.orValue({})"},
		// Each entry's resource, in words that are the same for two entries that name the same one.
		{Name: "named", Expression: expand("variables.resources.map(n, [dyn(variables.resources[n])].map(e, " +
			"has(e.existing) ? string(e.engine) + ' ' + string(e.existing) + ' in ' + " +
			"string(e.?region.orValue(" + literal(c.Region) + ")) : " +
			"has(e.movedFrom) ? 'that of ' + FROMSPACE + '/' + FROMWORKLOAD + '/' + string(e.movedFrom.resource) : " +
			"'that of ' + string(request.namespace) + '/' + string(object.metadata.name) + '/' + string(n))[0])")},
		{Name: "twice", Expression: "variables.named.filter(a, !variables.named.exists_one(b, a == b))"},
		{Name: "renamed", Expression: expand("oldObject == null ? [] : variables.moved.filter(e, " +
			"FROMSPACE == request.namespace && FROMWORKLOAD == object.metadata.name && " +
			"e.movedFrom.resource in oldObject.spec.?resources.orValue({}))" +
			".map(e, [dyn(e), dyn(oldObject.spec.resources[e.movedFrom.resource])])")},
		// Each new entry that has taken the place of one with the same origin, and that one.
		{Name: "handed", Expression: "oldObject == null ? [] : variables.entries.map(e, " +
			"oldObject.spec.?resources.orValue({}).filter(n, !(n in variables.resources))" +
			".map(n, [dyn(e), dyn(oldObject.spec.resources[n])]).filter(pair, has(e.existing) ? " +
			"pair[1].?existing.orValue('') == e.existing && pair[1].engine == e.engine : " +
			"has(e.movedFrom) && has(pair[1].movedFrom) && pair[1].movedFrom == e.movedFrom))" +
			".filter(pairs, size(pairs) > 0).map(pairs, pairs[0])"},
		{Name: "again", Expression: "variables.renamed.map(pair, pair[1]).filter(e, has(e.existing) || has(e.movedFrom))"},
	}
	listIt := "add it to awslab:teams.' + (variables.team == '' ? '<team>' : string(variables.team)) + '.adoptable'"
	return variables, []admissionv1.Validation{{
		Expression:        "size(variables.unlisted) == 0",
		MessageExpression: "'it may not adopt ' + string(variables.unlisted[0]) + '; " + listIt,
	}, {
		Expression: "size(variables.foreign) == 0",
		MessageExpression: "'it may not move ' + string(variables.foreign[0]) + ', which is not in a namespace of its team; " +
			listIt,
	}, {
		Expression:        "size(variables.twice) == 0",
		MessageExpression: "'two entries name one resource, ' + string(variables.twice[0]) + '; remove the old entry'",
	}, {
		Expression: "size(variables.again) == 0",
		MessageExpression: "'movedFrom names an entry that did not give the resource its name; in its place, write ' + " +
			"(has(variables.again[0].existing) ? 'existing: ' + string(variables.again[0].existing) : " +
			"'the movedFrom which that entry has')",
	}, {
		Expression: expand("(variables.renamed + variables.handed).all(pair, pair[0].engine == pair[1].engine && " +
			"pair[0].?region.orValue(" + literal(c.Region) + ") == pair[1].?region.orValue(" + literal(c.Region) + "))"),
		Message: "the old entry has another engine or region; give the new one the same",
	}, {
		Expression: "(variables.renamed + variables.handed).all(pair, " +
			"pair[0].?passwordGeneration.orValue(0) >= pair[1].?passwordGeneration.orValue(0))",
		Message: "the old entry has a passwordGeneration; give the new one the same, or an old password comes back",
	}}
}
