package trial

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/gateway/trace"
	"k8s-lab.local/awslab/internal/kube/health"
	"k8s-lab.local/awslab/internal/managed"
	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/internal/testutil/fakecluster"
)

// gateway records a call whenever the lab's provider looks at a bucket.
type gateway struct {
	mu     sync.Mutex
	memory *trace.Memory
	// deaf has the buckets whose calls do not pass it, and deletion is the action that deletes one.
	deaf     []string
	deletion string
	// before, if set, is called for each fetch and may fail it.
	before func() error
}

func withGateway(l *lab) *gateway {
	g := &gateway{memory: trace.NewMemory(), deletion: "s3:DeleteBucket"}
	l.trial.Provisioner = &Provisioner{Config: testutil.Config(l.t, "lab"), Fetch: g.fetch}
	l.Control = func(o *fakecluster.Object) {
		l.control(o)
		if o.GetKind() != "Bucket" || slices.Contains(g.deaf, o.GetName()) {
			return
		}
		check := trace.Check{Action: "s3:ListBucket", Resource: "arn:aws:s3:::" + meta.GetExternalName(o)}
		if meta.WasDeleted(o) && health.View(o).Policies().May(managed.Delete) {
			check.Action = g.deletion
		}
		g.mu.Lock()
		defer g.mu.Unlock()
		g.memory.Add(trace.Call{Caller: trace.Provider, Service: "s3", Checks: []trace.Check{check}})
		check.Action = "s3:PutBucketWebsite"
		g.memory.Add(trace.Call{Caller: trace.Administrator, Service: "s3", Checks: []trace.Check{check}})
	}
	return g
}

func (g *gateway) fetch(_ context.Context, after uint64) (trace.Page, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.before != nil {
		if err := g.before(); err != nil {
			return trace.Page{}, err
		}
	}
	return g.memory.After(after), nil
}

// policyCase is the key under which lab.run has the case of the policy, whose name has no slash.
const policyCase = ""

func TestTheProvisionerIsProvedDespiteOthersPollsAndAFailedFetch(t *testing.T) {
	inLab(t, func(t *testing.T, l *lab) {
		g, fetches := withGateway(l), 0
		g.before = func() error {
			fetches++
			if fetches == 2 {
				return errors.New("connection refused")
			}
			return nil
		}
		l.Add(bucket("theirs", ""))
		cases, err := l.run(t.Context(), bucket("lab-files", ""), store("lab-app"))
		require.NoError(t, err, cases)
		assert.Equal(t, "✔ the provisioner's policy  allows all of the provider's 4 different calls", cases[policyCase].String())
	})
}

func TestADeniedCallFailsItsObjectAndTheReportHasTheStatement(t *testing.T) {
	inLab(t, func(t *testing.T, l *lab) {
		withGateway(l)
		cases, err := l.run(t.Context(), bucket("lab-files", ""), store("app"))
		require.Error(t, err)
		assert.Equal(t, Passed, cases["lab-files"].Outcome)
		assert.Regexp(t, `^✗ store.example.org/app -n shop  bucket.*/app-part.*denied s3:DeleteBucket.*\n.*starts with "lab-"`, cases["app"].String())
		report, err := JUnit([]Case{cases[policyCase]}, err)
		require.NoError(t, err)
		assert.Regexp(t, `<failure message="denies 2 of .*arn:\{partition\}:s3:::app-part`, string(report))
		assert.Empty(t, l.left())
	})
}

func TestTheTrialsOwnRemovalOfWhatIsRetainedIsNotJudged(t *testing.T) {
	for policies, want := range map[string]Outcome{"['*']": Failed, "[Observe, Create, Update, LateInitialize]": Passed} {
		inLab(t, func(t *testing.T, l *lab) {
			withGateway(l).deletion = "s3:BypassGovernanceRetention"
			cases, _ := l.run(t.Context(), bucket("lab-files", "managementPolicies: "+policies))
			assert.Equal(t, want, cases[policyCase].Outcome, policies)
			assert.Empty(t, l.aws)
		})
	}
}

func TestNothingIsAppliedWithoutAGateway(t *testing.T) {
	inLab(t, func(t *testing.T, l *lab) {
		withGateway(l).before = func() error { return trace.ErrNoGateway }
		_, err := l.run(t.Context(), bucket("lab-files", ""))
		require.ErrorIs(t, err, trace.ErrNoGateway)
		assert.Empty(t, l.ownWrites())
	})
}

func TestTheProvisionerIsNotProvedByCallsThatWereNotSeen(t *testing.T) {
	// afterStart is called for each fetch but the first.
	afterStart := func(g *gateway, then func() error) {
		g.before = func() error {
			g.before = then
			return nil
		}
	}
	for want, spoil := range map[string]func(*gateway){
		"no call for the objects":                      func(g *gateway) { g.deaf = []string{"lab-a", "lab-b"} },
		"no call for bucket.s3.aws.m.upbound.io/lab-b": func(g *gateway) { g.deaf = []string{"lab-b"} },
		"cannot read the provider's calls": func(g *gateway) {
			afterStart(g, func() error { return errors.New("connection refused") })
		},
		"has lost some of the calls": func(g *gateway) {
			afterStart(g, func() error {
				g.memory, g.before = trace.NewMemory(), nil
				return nil
			})
		},
	} {
		inLab(t, func(t *testing.T, l *lab) {
			spoil(withGateway(l))
			cases, err := l.run(t.Context(), bucket("lab-a", ""), bucket("lab-b", ""))
			require.Error(t, err, want)
			assert.NotEqual(t, Passed, cases[policyCase].Outcome)
			assert.Contains(t, cases[policyCase].Detail+cases["lab-b"].Detail, want)
		})
	}
}
