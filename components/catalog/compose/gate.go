package compose

import (
	"errors"
	"fmt"
	"slices"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/ext"
	admissionv1 "k8s.io/api/admissionregistration/v1"

	"k8s-lab.local/awslab/internal/awsapi"
)

// Gate says who may ask for what. The API server and `awslab validate` both
// run these expressions, so they cannot disagree.
func (c Catalog) Gate() ([]admissionv1.Variable, []admissionv1.Validation) {
	owners, allowed, views := c.owners(), map[string][]string{}, map[string]string{}
	for name, team := range c.Teams {
		allowed[name] = append([]string{}, team.AllowedEngines...)
	}
	for _, kind := range Kinds() {
		views[kind.Name] = kind.Engine
	}
	_, taken := owners["default"]
	open := c.Endpoint != "" && !taken
	regions, advice := c.AllowedRegions, "' + "+literal(c.AllowedRegions)+".join(', ')"
	if len(regions) == 0 {
		regions, advice = awsapi.Regions(), "AWS\\'s regions, such as us-east-1'"
	}
	unavailable := map[string]string{"": ""}
	for name, reason := range c.Unavailable {
		unavailable[name] = reason
	}

	// Only what is new is judged, so that an object can still be changed and
	// removed after its team has lost an engine.
	isOpen := fmt.Sprintf("%t && request.namespace == 'default'", open)
	if c.AnyNamespace {
		isOpen = "true"
	}
	variables := []admissionv1.Variable{
		{Name: "view", Expression: literal(views) + "[string(object.kind)]"},
		{Name: "entries", Expression: "variables.view != '' ? (oldObject == null ? [dyn(object.spec)] : []) : " +
			"!has(object.spec.resources) ? [] : " +
			"object.spec.resources.filter(n, oldObject == null || !has(oldObject.spec.resources) || " +
			"!(n in oldObject.spec.resources)).map(n, dyn(object.spec.resources[n]))"},
		{Name: "engines", Expression: "variables.entries.map(e, variables.view != '' ? variables.view : string(e.engine))"},
		{Name: "team", Expression: "dyn(" + literal(owners) + ")[?request.namespace].orValue('')"},
		{Name: "open", Expression: isOpen},
		{Name: "lacking", Expression: "variables.engines.filter(e, e in " + literal(unavailable) + ")"},
		{Name: "denied", Expression: "variables.open ? [] : variables.engines.filter(e, !(e in dyn(" + literal(allowed) +
			")[?variables.team].orValue([])))"},
		{Name: "uses", Expression: "has(object.spec.uses) || has(object.spec.permissionSets) || " +
			"(oldObject != null && " + oldUses + ")"},
		{Name: "regions", Expression: "variables.entries.filter(e, has(e.region) && !(e.region in " + literal(regions) +
			")).map(e, string(e.region))"},
	}
	validations := []admissionv1.Validation{
		{
			Expression: "oldObject != null || variables.open || variables.team != ''",
			MessageExpression: "'namespace ' + string(request.namespace) + ' belongs to no team; " +
				"add it to awslab:teams.<team>.namespaces'",
		},
		{
			Expression: "size(variables.lacking) == 0",
			MessageExpression: "'engine ' + string(variables.lacking[0]) + ' is not available, because ' + " +
				literal(unavailable) + "[string(variables.lacking[0])]",
		},
		{
			Expression: "size(variables.denied) == 0",
			MessageExpression: "'team ' + string(variables.team) + ' may not use engine ' + string(variables.denied[0]) + '; " +
				"add it to awslab:teams.' + string(variables.team) + '.allowedEngines'",
		},
		{
			Expression:        "size(variables.regions) == 0",
			MessageExpression: "'region ' + string(variables.regions[0]) + ' is not allowed; use one of " + advice,
		},
		{
			Expression: "object.spec.?crossplane.?compositionUpdatePolicy.orValue('Automatic') == 'Automatic' && " +
				"!object.spec.?crossplane.?compositionRevisionSelector.hasValue()",
			Message: "a catalog object follows the current composition; remove spec.crossplane",
		},
		// Crossplane takes access back only while it composes the object.
		{
			Expression: "!variables.uses || object.metadata.?annotations[?'crossplane.io/paused'].orValue('') != 'true'",
			Message:    "a Workload with uses or permissionSets cannot be paused, " + keepsAccess,
		},
		{
			Expression: "!variables.uses || object.metadata.?finalizers.orValue([]).all(f, " +
				"f in ['composite.apiextensions.crossplane.io', 'foregroundDeletion'])",
			Message: "a Workload with uses or permissionSets cannot have a finalizer of yours, " + keepsAccess,
		},
	}
	accessVariables, accessValidations := c.accessGate()
	adoptionVariables, adoptionValidations := c.adoptionGate()
	return slices.Concat(variables, accessVariables, adoptionVariables),
		slices.Concat(validations, accessValidations, adoptionValidations)
}

// PolicyInForce refuses a deletion just after a deletion policy has changed, when the parts still have the old one.
func PolicyInForce() admissionv1.Validation {
	return admissionv1.Validation{
		Expression: "has(oldObject.metadata.deletionTimestamp) || !oldObject.?status.?deletionPolicy.hasValue() || " +
			"(oldObject.status.deletionPolicy == oldObject.spec.deletionPolicy && " +
			"oldObject.spec.?resources.orValue({}).all(n, oldObject.spec.resources[n].?deletionPolicy.orValue('') == " +
			"oldObject.status.?entryPolicies[?n].orValue('')))",
		Message: "its deletionPolicy is not in force yet, since that or another edit is still being written; " +
			"delete it once status.deletionPolicy says the same, and undo an edit that AWS refuses",
	}
}

func newEnv() (*cel.Env, error) {
	options := []cel.EnvOption{cel.OptionalTypes(), ext.Strings()}
	for _, name := range []string{"object", "oldObject", "request", "variables"} {
		options = append(options, cel.Variable(name, cel.DynType))
	}
	return cel.NewEnv(options...)
}

func compile(env *cel.Env, source string) (cel.Program, error) {
	ast, issues := env.Compile(source)
	if issues.Err() != nil {
		return nil, issues.Err()
	}
	return env.Program(ast)
}

// Judge runs the gate on a new object that its schema has accepted and defaulted.
type Judge func(object map[string]any, namespace string) error

// Judge compiles the gate.
func (c Catalog) Judge() (Judge, error) {
	env, err := newEnv()
	if err != nil {
		return nil, err
	}
	variables, validations := c.Gate()
	var sources []string
	for _, v := range variables {
		sources = append(sources, v.Expression)
	}
	for _, v := range validations {
		sources = append(sources, v.Expression, v.MessageExpression)
	}
	programs := map[string]cel.Program{}
	for _, source := range slices.DeleteFunc(sources, func(s string) bool { return s == "" }) {
		programs[source], err = compile(env, source)
		if err != nil {
			return nil, err
		}
	}
	return func(object map[string]any, namespace string) error {
		values := map[string]any{}
		input := map[string]any{
			"object": object, "oldObject": nil, "request": map[string]any{"namespace": namespace}, "variables": values,
		}
		for _, v := range variables {
			value, _, err := programs[v.Expression].Eval(input)
			if err != nil {
				return fmt.Errorf("cannot work out %s: %w", v.Name, err)
			}
			values[v.Name] = value
		}
		for _, v := range validations {
			holds, _, err := programs[v.Expression].Eval(input)
			if err != nil {
				return err
			}
			if holds.Value() == true {
				continue
			}
			if v.Message != "" {
				return errors.New(v.Message)
			}
			message, _, err := programs[v.MessageExpression].Eval(input)
			return errors.Join(err, fmt.Errorf("%v", message))
		}
		return nil
	}, nil
}
