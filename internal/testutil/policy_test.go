package testutil

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

type recorder struct {
	testing.TB
	failed bool
}

func (r *recorder) Fatalf(string, ...any) { r.failed = true }

func TestAnUnknownOperatorOrElementFailsTheTest(t *testing.T) {
	for _, document := range []string{
		`{"Statement": {"Effect": "Allow", "Action": "a:B", "Resource": "*", "Condition": {"DateIs": {"k": "v"}}}}`,
		`{"Statement": [{"NotPrincipal": "a"}]}`,
	} {
		r := &recorder{TB: t}
		ParsePolicy(r, document)
		assert.True(t, r.failed, document)
	}
}
