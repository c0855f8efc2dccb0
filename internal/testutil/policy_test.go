package testutil

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

func conditional(condition string) string {
	return `{"Statement": [{"Effect": "Allow", "Action": "a:B", "Resource": "*", "Condition": {` + condition + `}}]}`
}

func TestEachOperatorJudgesAMatchAMismatchAndAMissingKey(t *testing.T) {
	const arn = "arn:aws:lambda:eu-west-1:1:function:prod-a"
	for condition, want := range map[string]string{
		`"StringEquals": {"k": "` + arn + `"}`:                      "true false false",
		`"StringEqualsIfExists": {"k": "` + arn + `"}`:              "true false true",
		`"StringNotEquals": {"k": ["x", "` + arn + `"]}`:            "false true true",
		`"ArnLike": {"k": "arn:aws:lambda:*:1:function:prod-?"}`:    "true false false",
		`"ArnLike": {"k": "arn:aws:lambda:*:function:prod-a:more"}`: "false false false",
		`"ForAnyValue:StringEquals": {"k": "` + arn + `"}`:          "true false false",
		`"Null": {"k": "false"}`:                                    "true true false",
		`"Null": {"k": "true"}`:                                     "false false true",
	} {
		policy := ParsePolicy(t, conditional(condition))
		allows := func(context map[string]string) bool { return policy.Allows("a:B", "r", context) }
		got := fmt.Sprint(allows(map[string]string{"k": arn}), allows(map[string]string{"k": "other"}), allows(nil))
		assert.Equal(t, want, got, condition)
	}
}

type recorder struct {
	testing.TB
	failed bool
}

func (r *recorder) Fatalf(string, ...any) { r.failed = true }

func TestAnUnknownOperatorOrElementFailsTheTest(t *testing.T) {
	for _, document := range []string{conditional(`"DateLessThan": {"k": "v"}`), `{"Statement": [{"NotPrincipal": "a"}]}`} {
		r := &recorder{TB: t}
		ParsePolicy(r, document)
		assert.True(t, r.failed, document)
	}
}
