// Package admission builds ValidatingAdmissionPolicies.
package admission

import (
	v1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Rule matches operations on resources of some groups, in any version.
func Rule(groups, resources []string, operations ...v1.OperationType) v1.NamedRuleWithOperations {
	return v1.NamedRuleWithOperations{RuleWithOperations: v1.RuleWithOperations{
		Operations: operations,
		Rule:       v1.Rule{APIGroups: groups, APIVersions: []string{"*"}, Resources: resources},
	}}
}

// Deny returns a policy and the binding that enforces it. A policy with
// parameters is checked against every object of their kind.
func Deny(name string, rule v1.NamedRuleWithOperations, spec v1.ValidatingAdmissionPolicySpec) (*v1.ValidatingAdmissionPolicy, *v1.ValidatingAdmissionPolicyBinding) {
	spec.MatchConstraints = &v1.MatchResources{ResourceRules: []v1.NamedRuleWithOperations{rule}}
	binding := v1.ValidatingAdmissionPolicyBindingSpec{PolicyName: name, ValidationActions: []v1.ValidationAction{v1.Deny}}
	if spec.ParamKind != nil {
		binding.ParamRef = &v1.ParamRef{Selector: &metav1.LabelSelector{}, ParameterNotFoundAction: new(v1.AllowAction)}
	}
	meta := metav1.ObjectMeta{Name: name}
	return &v1.ValidatingAdmissionPolicy{ObjectMeta: meta, Spec: spec}, &v1.ValidatingAdmissionPolicyBinding{ObjectMeta: meta, Spec: binding}
}
