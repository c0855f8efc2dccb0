//go:build oracle

// Package oracle_test holds iam.Decide against @cloud-copilot/iam-simulate. `make test-oracle` installs that
// outside the checkout, since its licence is the AGPL.
package oracle_test

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

// shape is a kind of example on which the two are known to differ. Neither was compared with AWS itself.
type shape struct {
	name string
	// form matches the JSON of an example that has been shrunk.
	form  string
	count int
}

const variable = `[^"]*\$\{aws:(username|PrincipalTag/team)\}`

// The counts make a new fault show even if it has a known shape.
var shapes = []shape{
	// We take it as text, as IAM's manual says, and the simulator as a variable.
	{"a variable in a policy of the first version", `"Version":"2008-10-17".*\$\{`, 2},
	// We read it as that time, and the simulator does not.
	{"a date in seconds", `Date\w+":\{"aws:TokenIssueTime":\["\d+"\]`, 29},
	// We fill it in, as for a bucket. The simulator never matches it.
	{"a variable in a queue's name", `Resource":\["arn:aws:sqs:` + variable, 13},
	// We except nothing, as the manual says. The simulator drops the statement.
	{"a variable with no value in NotResource", `"NotResource":\["` + variable, 11},
	// The condition holds for us, as the manual says, and fails for the simulator.
	{"a variable with no value under a negated operator", `(String|Arn)Not\w+":\{"[^"]+":\["` + variable, 12},
	// We spare a caller only if its account, any role and itself are all named. The simulator needs fewer of them,
	// and the manual does not settle it.
	{"a denial with NotPrincipal", `"Effect":"Deny","NotPrincipal"`, 13},
	// On an absent key it holds for us, as any IfExists does, and fails for the simulator. The manual does not say.
	{"ForAnyValue with IfExists", `ForAnyValue:\w+IfExists`, 12},
	// The condition holds for us, and fails for the simulator.
	{"IPv6 against one IPv4 address", `"2001:db8::1".*NotIpAddress\w*":\{"aws:SourceIp":\["192.0.2.7"\]`, 3},
}

func TestTheSimulatorDiffersOnlyInKnownShapes(t *testing.T) {
	theirs := startSimulator(t)
	differs := func(c example) bool { return ours(c) != theirs(c) }
	d := dice{rand.New(rand.NewPCG(26, 1))}
	verdicts, found := map[verdict]int{}, map[string]int{}
	for range 10_000 {
		c := d.example()
		verdicts[ours(c)]++
		if !differs(c) {
			continue
		}
		c = shrink(c, differs)
		i := slices.IndexFunc(shapes, func(s shape) bool { return regexp.MustCompile(s.form).MatchString(c.String()) })
		if i < 0 {
			t.Errorf("we say %s and the simulator %s: %s", ours(c), theirs(c), c)
			continue
		}
		found[shapes[i].name]++
	}
	t.Log(verdicts, found)
	for _, s := range shapes {
		assert.Equal(t, s.count, found[s.name], s.name)
	}
	for _, v := range []verdict{allowed, denied, notAllowed} {
		assert.Greater(t, verdicts[v], 1500, "too few examples are %s", v)
	}
}
