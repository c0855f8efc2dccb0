// Package admit runs an admission policy for tests, with the API server's own code and limits.
package admit

import (
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/admission/plugin/cel"
	"k8s.io/apiserver/pkg/admission/plugin/policy/validating"
	"k8s.io/apiserver/pkg/admission/plugin/webhook/matchconditions"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/apiserver/pkg/cel/environment"

	"k8s-lab.local/awslab/internal/awsapi/fields"
)

// Judge returns the message with which an update is refused, or "". A policy that cannot be evaluated fails the test.
type Judge func(t testing.TB, username string, before, after *unstructured.Unstructured) string

// New compiles a policy.
func New(t testing.TB, policy fields.Policy) Judge {
	compiler, err := cel.NewCompositedCompiler(environment.MustBaseEnvSet(environment.DefaultCompatibilityVersion()))
	require.NoError(t, err)
	var none cel.OptionalVariableDeclarations
	for _, v := range policy.Variables {
		variable := &validating.Variable{Name: v.Name, Expression: v.Expression}
		compiled := compiler.CompileAndStoreVariable(variable, none, environment.NewExpressions)
		require.Nil(t, compiled.Error, v.Name)
	}
	compile := func(expressions []cel.ExpressionAccessor) cel.ConditionEvaluator {
		compiled := compiler.CompileCondition(expressions, none, environment.NewExpressions)
		require.Empty(t, compiled.CompilationErrors())
		return compiled
	}
	var conditions, validations []cel.ExpressionAccessor
	for _, c := range policy.Conditions {
		conditions = append(conditions, (*matchconditions.MatchCondition)(&c))
	}
	messages := make([]cel.ExpressionAccessor, len(policy.Validations))
	for i, v := range policy.Validations {
		validations = append(validations, &validating.ValidationCondition{Expression: v.Expression, Message: v.Message})
		if v.MessageExpression != "" {
			messages[i] = &validating.MessageExpressionCondition{MessageExpression: v.MessageExpression}
		}
	}
	matcher := matchconditions.NewMatcher(compile(conditions), nil, "policy", "validate", "test")
	validator := validating.NewValidator(compile(validations), matcher, compile(nil), compile(messages), nil)
	return func(t testing.TB, username string, before, after *unstructured.Unstructured) string {
		t.Helper()
		kind := after.GroupVersionKind()
		resource := kind.GroupVersion().WithResource("any")
		request := admission.NewAttributesRecord(after, before, kind, after.GetNamespace(), after.GetName(), resource, "",
			admission.Update, nil, false, &user.DefaultInfo{Name: username})
		versioned := &admission.VersionedAttributes{
			Attributes: request, VersionedKind: kind, VersionedObject: after, VersionedOldObject: before,
		}
		refusal := ""
		result := validator.Validate(t.Context(), resource, versioned, nil, nil, celconfig.RuntimeCELCostBudget, nil)
		for _, d := range result.Decisions {
			require.NotEqual(t, validating.EvalError, d.Evaluation, d.Message)
			if d.Action == validating.ActionDeny && refusal == "" {
				refusal = d.Message
			}
		}
		return refusal
	}
}
