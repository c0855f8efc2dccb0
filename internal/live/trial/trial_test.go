package trial

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const configMap = "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}"

func TestObjectsAreMadeInOrderAndRemovedInTheOpposite(t *testing.T) {
	inLab(t, func(t *testing.T, l *lab) {
		const realAWS = "{apiVersion: aws.upbound.io/v1beta1, kind: ProviderConfig, metadata: {name: real}}"
		start := time.Now()
		cases, err := l.run(t.Context(), bucket("files", ""), store("app"), configMap, realAWS)
		require.NoError(t, err)
		assert.Less(t, time.Since(start), 30*time.Second, "it does not wait out the provider's grace period")
		assert.Equal(t, []string{
			"create Namespace shop", "create ConfigMap settings", "create Bucket files", "create Store app",
			"patch Bucket app-part", "patch Bucket files",
			"delete Bucket files", "delete Store app", "delete ConfigMap settings", "delete Namespace shop",
		}, l.ownWrites())
		got := map[string]string{}
		for name, c := range cases {
			got[name] = string(c.Outcome) + ": " + c.Detail
		}
		assert.Equal(t, map[string]string{
			"shop": "passed: applied", "settings": "passed: applied",
			"files": "passed: Ready and at rest", "app": "passed: Ready and at rest",
			"real": "skipped: it would send the lab's calls to real AWS",
		}, got)
		assert.Empty(t, l.left())
		assert.Empty(t, l.aws)
	})
}

func TestNothingIsAppliedThatCouldTouchWhatTheLabHas(t *testing.T) {
	for name, c := range map[string]struct {
		prepare        func(*lab)
		manifest, want string
	}{
		"the object exists": {
			func(l *lab) { l.Add(bucket("files", "")) }, bucket("files", ""),
			"a.yaml:3: bucket.s3.aws.m.upbound.io/files -n shop exists",
		},
		"the resource exists": {
			func(l *lab) { l.aws["files"] = true }, bucket("files", ""), "AWS already has the Bucket files",
		},
		"the resource exists, and the provider's first look fails": {
			func(l *lab) { l.aws["racing"] = true }, bucket("racing", ""), "AWS already has the Bucket racing",
		},
		"the provider cannot compare a part with its resource": {
			func(l *lab) { l.aws["uneven-part"] = true }, store("uneven"), "cannot tell whether AWS has the Bucket uneven-part",
		},
		"a part exists": {
			func(l *lab) { l.Add(bucket("app-part", "")) }, store("app"),
			"composes Bucket app-part: bucket.s3.aws.m.upbound.io/app-part -n shop exists",
		},
		"a part's resource exists": {
			func(l *lab) { l.aws["app-part"] = true }, store("app"), "AWS already has the Bucket app-part",
		},
		"the kind is not served": {
			func(*lab) {}, "{apiVersion: sqs.aws.m.upbound.io/v1beta1, kind: Queue, metadata: {name: q}}",
			"add sqs to awslab:services",
		},
		"the provider is missing": {
			func(l *lab) { l.trial.Stack.Services = []string{"s3"} }, bucket("files", ""),
			"provider-aws-s3: the package object does not exist",
		},
	} {
		t.Run(name, func(t *testing.T) {
			inLab(t, func(t *testing.T, l *lab) {
				c.prepare(l)
				before := l.left()
				cases, err := l.run(t.Context(), configMap, c.manifest)
				require.ErrorContains(t, err, c.want)
				assert.Empty(t, cases)
				assert.Empty(t, l.ownWrites())
				assert.Equal(t, before, l.left(), "no observer stays")
			})
		})
	}
}

func TestAFaultFailsItsObjectAndAllIsRemoved(t *testing.T) {
	for _, c := range []struct {
		name, manifest, want string
		// other is the outcome of a sound bucket beside it, and inAWS what stays there.
		other Outcome
		inAWS map[string]bool
	}{
		{"refused", bucket("refused", ""), "[create-failed] create failed: TooManyBuckets", Unproved, map[string]bool{}},
		{"refused", store("refused"), "/refused-part -n shop: [create-failed]", Unproved, map[string]bool{}},
		{"loops", bucket("loops", ""), "[update-loop]", Unproved, map[string]bool{}},
		{"leaks", bucket("leaks", ""), "is gone, but AWS still has leaks", Passed, map[string]bool{"leaks": true}},
		{"raced", bucket("raced", ""), "which the test did not make", Unproved, map[string]bool{"raced": true}},
	} {
		t.Run(c.name, func(t *testing.T) {
			inLab(t, func(t *testing.T, l *lab) {
				cases, err := l.run(t.Context(), c.manifest, bucket("sound", ""))
				require.ErrorIs(t, err, errFailed, "it ends on evidence, and not at the timeout")
				assert.Equal(t, Failed, cases[c.name].Outcome)
				assert.Contains(t, cases[c.name].Detail, c.want)
				assert.Equal(t, c.other, cases["sound"].Outcome)
				assert.Empty(t, l.left())
				assert.Equal(t, c.inAWS, l.aws)
			})
		})
	}
}

func TestWhatIsNotReadyInTimeFails(t *testing.T) {
	inLab(t, func(t *testing.T, l *lab) {
		cases, err := l.run(t.Context(), bucket("slow", ""))
		require.EqualError(t, err, "not every object passed within 2m0s")
		assert.Equal(t, Failed, cases["slow"].Outcome)
		assert.Equal(t, "not Ready in time: being created", cases["slow"].Detail)
		assert.Empty(t, l.left())
	})
}

func TestAnInterruptedTrialProvesNothingAndStillRemovesItsObjects(t *testing.T) {
	inLab(t, func(t *testing.T, l *lab) {
		ctx, interrupt := context.WithCancel(t.Context())
		time.AfterFunc(10*time.Second, interrupt)
		cases, err := l.run(ctx, bucket("slow", ""), bucket("sound", ""))
		require.Error(t, err)
		assert.Equal(t, Unproved, cases["slow"].Outcome)
		assert.Equal(t, Unproved, cases["sound"].Outcome)
		assert.Empty(t, l.left())
		assert.Empty(t, l.aws)
	})
}

func TestAResourceThatDoesNotGoKeepsWhatItNeeds(t *testing.T) {
	inLab(t, func(t *testing.T, l *lab) {
		cases, err := l.run(t.Context(), bucket("full", ""), configMap)
		require.ErrorIs(t, err, ErrLeft)
		assert.Equal(t, Failed, cases["full"].Outcome)
		assert.Contains(t, cases["full"].Detail, "cannot be deleted: [delete-failed]")
		assert.Equal(t, []string{"Namespace shop", "ConfigMap settings", "Bucket full"}, l.left())
	})
}

func TestWhatAPolicyRetainsIsRemovedButNotWhatWasOnlyObserved(t *testing.T) {
	inLab(t, func(t *testing.T, l *lab) {
		l.aws["theirs"] = true
		l.Add("{apiVersion: v1, kind: Namespace, metadata: {name: shop}}")
		cases, err := l.run(t.Context(),
			bucket("kept", "managementPolicies: [Observe, Create]"), bucket("theirs", "managementPolicies: [Observe]"))
		require.NoError(t, err)
		assert.Contains(t, cases["kept"].Detail, "its policy retained Bucket kept, which the test then removed")
		assert.Equal(t, map[string]bool{"theirs": true}, l.aws)
		assert.Equal(t, []string{"Namespace shop"}, l.left(), "the namespace was there before")
	})
}

func TestKeepRemovesNothingAndADryRunMakesNothing(t *testing.T) {
	inLab(t, func(t *testing.T, l *lab) {
		l.trial.Keep = true
		_, err := l.run(t.Context(), bucket("files", ""))
		require.NoError(t, err)
		assert.Equal(t, []string{"create Namespace shop", "create Bucket files"}, l.ownWrites())
	})
	inLab(t, func(t *testing.T, l *lab) {
		l.trial.DryRun = true
		_, err := l.run(t.Context(), bucket("files", ""))
		require.NoError(t, err)
		assert.Empty(t, l.ownWrites())
	})
}

func TestAnObjectThatNothingReportsOnMayBeAtWork(t *testing.T) {
	const deployment = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: uploader}}"
	const composer = "{apiVersion: example.org/v1, kind: Store, metadata: {name: app}, " +
		"spec: {resourceRefs: [{apiVersion: batch/v1, kind: Job, name: upload}]}}"
	for manifest, want := range map[string]bool{configMap: false, store("app"): false, deployment: true, composer: true} {
		inLab(t, func(t *testing.T, l *lab) {
			l.trial.Keep = true
			_, err := l.run(t.Context(), bucket("files", ""), manifest)
			require.NoError(t, err)
			assert.Equal(t, want, l.trial.hasUnseenWork(), manifest)
		})
	}
}
