//go:build oracle

package oracle_test

import (
	"bufio"
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/iam"
)

// verdict is a decision as the simulator names it.
type verdict string

const (
	allowed    verdict = "Allowed"
	denied     verdict = "ExplicitlyDenied"
	notAllowed verdict = "ImplicitlyDenied"
)

func ours(c example) verdict {
	switch iam.Decide(c.Request, c.Policies) {
	case iam.Allowed:
		return allowed
	case iam.IdentityDenies, iam.BoundaryDenies, iam.ResourceDenies:
		return denied
	}
	return notAllowed
}

// startSimulator runs the simulator as a program of its own, until the test ends.
func startSimulator(t *testing.T) (theirs func(example) verdict) {
	node := exec.Command("node", "testdata/judge.cjs")
	node.Stderr = os.Stderr
	in, err := node.StdinPipe()
	require.NoError(t, err)
	out, err := node.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, node.Start())
	t.Cleanup(func() {
		require.NoError(t, in.Close())
		require.NoError(t, node.Wait())
	})
	questions, answers := json.NewEncoder(in), bufio.NewScanner(out)
	return func(c example) verdict {
		require.NoError(t, questions.Encode(simulation(c)))
		require.True(t, answers.Scan(), "the simulator has ended; run this test with `make test-oracle`")
		answer := verdict(answers.Text())
		require.Contains(t, []verdict{allowed, denied, notAllowed}, answer, c)
		return answer
	}
}

type object = map[string]any

func simulation(c example) object {
	// The simulator derives no key from the principal.
	context := maps.Clone(keysOf[c.Request.Principal])
	for key, values := range c.Request.Context {
		context[key] = values[0]
		if key == listKey {
			context[key] = values
		}
	}
	var principal any = c.Request.Principal.Caller()
	if c.Request.Principal == anonymous {
		principal = object{"type": "Anonymous"}
	}
	identity := c.Policies.Identity
	if c.Request.Principal == root {
		// It takes the account's root for a user with no policy.
		identity = []iam.Policy{{Statement: []iam.Statement{{Effect: "Allow", Action: everything, Resource: everything}}}}
	}
	s := object{
		"request": object{
			"principal": principal, "action": c.Request.Action, "contextVariables": context,
			"resource": object{"resource": c.Request.Resource, "accountId": home},
		},
		"identityPolicies": named(identity...), "resourcePolicy": c.Policies.Resource,
		"serviceControlPolicies": named(), "resourceControlPolicies": named(),
	}
	if c.Policies.Boundary != nil {
		s["permissionBoundaryPolicies"] = named(*c.Policies.Boundary)
	}
	return s
}

func named(policies ...iam.Policy) []object {
	all := []object{}
	for _, policy := range policies {
		all = append(all, object{"name": "policy", "policy": policy})
	}
	return all
}
