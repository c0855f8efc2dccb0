// Package admission adds ValidatingAdmissionPolicies.
package admission

import (
	v1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/admissionregistration/v1"
	metav1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/meta/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	k8sv1 "k8s.io/api/admissionregistration/v1"

	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/components/internal/pods"
)

// Policy refuses some operations, on any version of some resources, unless its validations hold.
type Policy struct {
	Name                          string
	Operations, Groups, Resources []string
	// ObjectName, if set, limits the policy to objects of that name.
	ObjectName string
	// Params, if set, makes the validations run against every object of that kind.
	Params *k8sv1.ParamKind
	// Conditions must all hold for the policy to apply.
	Conditions  []k8sv1.MatchCondition
	Variables   []k8sv1.Variable
	Validations []k8sv1.Validation
	// FailOpen admits a request if the policy cannot be evaluated.
	FailOpen bool
	// Warn admits a request that fails, with the message as a warning. The binding then has another name.
	Warn bool
}

// NewPolicy adds a policy and the binding that enforces it.
func NewPolicy(
	ctx *pulumi.Context, self *cluster.Part, policy Policy, child pulumi.ResourceOption,
) (pulumi.ResourceArrayInput, error) {
	created, err := v1.NewValidatingAdmissionPolicy(ctx, self.Name("", policy.Name), &v1.ValidatingAdmissionPolicyArgs{
		Metadata: self.Meta("", policy.Name),
		Spec:     policy.spec(),
	}, child)
	if err != nil {
		return nil, err
	}
	spec := v1.ValidatingAdmissionPolicyBindingSpecArgs{
		PolicyName:        pulumi.String(policy.Name),
		ValidationActions: pods.Strings("Deny"),
	}
	if policy.Params != nil {
		spec.ParamRef = v1.ParamRefArgs{Selector: metav1.LabelSelectorArgs{}, ParameterNotFoundAction: pulumi.String("Allow")}
	}
	name := policy.Name
	if policy.Warn {
		name, spec.ValidationActions = name+"-warn", pods.Strings("Warn")
	}
	binding, err := v1.NewValidatingAdmissionPolicyBinding(ctx, self.Name("", name),
		&v1.ValidatingAdmissionPolicyBindingArgs{Metadata: self.Meta("", name), Spec: spec}, child)
	if err != nil {
		return nil, err
	}
	return cluster.Created(created, binding), nil
}

func (p Policy) spec() v1.ValidatingAdmissionPolicySpecArgs {
	rule := v1.NamedRuleWithOperationsArgs{
		Operations:  pods.Strings(p.Operations...),
		ApiGroups:   pods.Strings(p.Groups...),
		ApiVersions: pods.Strings("*"),
		Resources:   pods.Strings(p.Resources...),
	}
	if p.ObjectName != "" {
		rule.ResourceNames = pods.Strings(p.ObjectName)
	}
	var validations v1.ValidationArray
	for _, v := range p.Validations {
		validations = append(validations, v1.ValidationArgs{
			Expression:        pulumi.String(v.Expression),
			Message:           pods.Optional(v.Message),
			MessageExpression: pods.Optional(v.MessageExpression),
		})
	}
	spec := v1.ValidatingAdmissionPolicySpecArgs{
		MatchConstraints: v1.MatchResourcesArgs{ResourceRules: v1.NamedRuleWithOperationsArray{rule}},
		Validations:      validations,
	}
	var variables v1.VariableArray
	for _, v := range p.Variables {
		variables = append(variables, v1.VariableArgs{Name: pulumi.String(v.Name), Expression: pulumi.String(v.Expression)})
	}
	if variables != nil {
		spec.Variables = variables
	}
	var conditions v1.MatchConditionArray
	for _, c := range p.Conditions {
		conditions = append(conditions,
			v1.MatchConditionArgs{Name: pulumi.String(c.Name), Expression: pulumi.String(c.Expression)})
	}
	if conditions != nil {
		spec.MatchConditions = conditions
	}
	if p.Params != nil {
		spec.ParamKind = v1.ParamKindArgs{ApiVersion: pulumi.String(p.Params.APIVersion), Kind: pulumi.String(p.Params.Kind)}
	}
	if p.FailOpen {
		spec.FailurePolicy = pulumi.String("Ignore")
	}
	return spec
}
