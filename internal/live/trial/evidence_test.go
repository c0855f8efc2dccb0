package trial

import (
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/internal/kube/health"
)

const never = 24 * time.Hour

var noon = time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)

// actor is a resource with a provider that behaves as the real one: it creates in the background, waits out
// the grace period, and backs off from a second to a minute unless it is woken.
type actor struct {
	name string
	// needs must be Ready when an attempt begins, or else that fails with the message.
	needs, message string
	// inCreate is true if it is the create that fails, and false if the reconcile fails before that.
	inCreate bool
	// takes is how long a create that succeeds takes. deaf is how long the provider does nothing.
	takes, deaf time.Duration

	health.Object
	next, ends time.Time
	backoff    time.Duration
	dooms      bool
	failure    string
}

func (a *actor) set(kind string, ok bool, message string) {
	a.unset(kind)
	status := map[bool]metav1.ConditionStatus{true: metav1.ConditionTrue, false: metav1.ConditionFalse}[ok]
	a.Status.Conditions = append(a.Status.Conditions, metav1.Condition{Type: kind, Status: status, Message: message})
}

func (a *actor) unset(kind string) {
	var rest []metav1.Condition
	for _, c := range a.Status.Conditions {
		if c.Type != kind {
			rest = append(rest, c)
		}
	}
	a.Status.Conditions = rest
}

func (a *actor) act(now time.Time, ready map[string]bool) {
	running := !a.ends.IsZero()
	if running && !now.Before(a.ends) {
		running, a.ends = false, time.Time{}
		if a.dooms {
			a.failure = "async create failed: " + a.message
		} else {
			a.failure, a.Status.AtProvider.ID = "", a.name
			a.set("Ready", true, "")
		}
		a.set("LastAsyncOperation", !a.dooms, a.failure)
		if a.dooms {
			a.Status.Conditions[len(a.Status.Conditions)-1].Reason = "AsyncCreateFailure"
		}
		a.set("Synced", !a.dooms, a.failure)
	}
	if now.Before(a.next) || now.Before(noon.Add(a.deaf)) {
		return
	}
	a.backoff = min(max(2*a.backoff, time.Second), time.Minute)
	a.next = now.Add(a.backoff)
	lacks := a.message != "" && !ready[a.needs]
	switch {
	case running || a.Is("Ready"):
		a.set("Synced", true, "")
	case lacks && !a.inCreate:
		a.set("Synced", false, a.message)
	case meta.GetExternalCreateSucceeded(a).Add(30 * time.Second).After(now):
	default:
		meta.SetExternalCreatePending(a, now)
		if a.failure == "" {
			meta.SetExternalCreateSucceeded(a, now)
		} else {
			meta.SetExternalCreateFailed(a, now)
		}
		a.set("Synced", a.failure == "", a.failure)
		a.dooms, a.ends = lacks, now.Add(time.Second)
		if !lacks {
			a.ends = a.ends.Add(a.takes)
		}
	}
}

// play runs a wait over some actors, looking at them at an interval. It returns how and when that ends.
func play(interval time.Duration, unseenWork bool, cast []actor) (string, time.Duration) {
	actors, known := map[string]*actor{}, newEvidence()
	for _, a := range cast {
		a.Name = a.name
		actors[a.Ref()] = &a
	}
	for passed := time.Duration(0); passed < 10*time.Minute; passed += time.Second {
		seen, ready := sight{now: noon.Add(passed), objects: map[string]*health.Object{}}, map[string]bool{}
		seen.unseenWork = unseenWork
		for _, a := range actors {
			ready[a.name] = a.Is("Ready")
		}
		for ref, a := range actors {
			a.act(seen.now, ready)
			seen.objects[ref], seen.items = &a.Object, append(seen.items, health.Resource(&a.Object))
		}
		if passed%interval != 0 {
			continue
		}
		if health.Worst(seen.items...).State == health.Healthy {
			return "passes", passed
		}
		lost, ask := known.weigh(seen)
		if lost {
			return "fails", passed
		}
		for _, r := range ask {
			actors[r.Ref()].next = seen.now
			if r.CreateRefused() && r.GraceIsNeedless(seen.now, nil) {
				meta.RemoveAnnotations(r, meta.AnnotationKeyExternalCreateSucceeded)
				meta.SetExternalCreateFailed(r, meta.GetExternalCreatePending(r))
			}
			if r.forget {
				actors[r.Ref()].unset("Synced")
			}
		}
	}
	return "times out", never
}

func TestAWaitFailsOnlyWhatCannotHealAndThatEarly(t *testing.T) {
	const empty, absent = "cannot resolve references: referenced field was empty", "cannot resolve references: not found"
	function := actor{name: "function", needs: "code", message: "NoSuchKey", inCreate: true}
	slowFunction := function
	slowFunction.takes = 3 * time.Minute
	code := actor{name: "code", needs: "bucket", message: empty}
	slow := actor{name: "bucket", takes: 4 * time.Minute}
	for name, c := range map[string]struct {
		cast   []actor
		want   string
		within time.Duration
	}{
		"code that comes within the grace period": {[]actor{function, code, {name: "bucket"}}, "passes", 70 * time.Second},
		"code that comes minutes later":           {[]actor{function, code, slow}, "passes", 5 * time.Minute},
		"a retry that takes minutes": {
			[]actor{slowFunction, code, {name: "bucket"}}, "passes", 5 * time.Minute,
		},
		"a provider that is busy for minutes": {
			[]actor{function, {name: "code", deaf: 3 * time.Minute}}, "passes", 4 * time.Minute,
		},
		"a policy that is malformed until its principal exists": {
			[]actor{{name: "policy", needs: "bucket", message: "MalformedPolicyDocument", inCreate: true}, slow},
			"passes", 5 * time.Minute,
		},
		"an emulator that does not answer": {
			[]actor{{name: "a", message: "observe failed: connection refused"}}, "times out", never,
		},
		"a reference whose target is not the test's": {[]actor{code}, "times out", never},
		"code that never comes":                      {[]actor{function, {name: "bucket"}}, "fails", 90 * time.Second},
		"a reference to nothing":                     {[]actor{{name: "a", message: absent}}, "fails", 90 * time.Second},
		"a fault that others wait for": {
			[]actor{function, code, {name: "bucket", message: absent}}, "fails", 90 * time.Second,
		},
		"a bad name beside a slow resource": {
			[]actor{{name: "a", message: "InvalidBucketName", inCreate: true}, slow}, "fails", 90 * time.Second,
		},
	} {
		for _, interval := range []time.Duration{time.Second, 4 * time.Second, 15 * time.Second} {
			for _, unseenWork := range []bool{false, true} {
				got, at := play(interval, unseenWork, c.cast)
				assert.Equal(t, c.want, got, "%s, seen every %s", name, interval)
				assert.LessOrEqual(t, at, c.within, "%s, seen every %s", name, interval)
			}
		}
	}
}

func TestOnlyUnseenWorkGetsTheGracePeriodOfARefusedCreate(t *testing.T) {
	const grace = 30 * time.Second
	function := actor{name: "function", needs: "code", message: "NoSuchKey", inCreate: true}
	for want, cast := range map[string][]actor{"passes": {function, {name: "code"}}, "fails": {function}} {
		got, at := play(time.Second, false, cast)
		assert.Equal(t, want, got)
		assert.Less(t, at, grace, want)
		got, at = play(time.Second, true, cast)
		assert.Equal(t, want, got)
		assert.Greater(t, at, grace, want)
	}
}

func TestARetryThatWasNotAnsweredIsNoEvidence(t *testing.T) {
	const failure = "async update failed: no"
	for name, c := range map[string]struct {
		answer func(*actor)
		lost   bool
	}{
		"silence":                        {func(*actor) {}, false},
		"success while an update runs":   {func(a *actor) { a.set("Synced", true, "") }, false},
		"the old error while one runs":   {func(a *actor) { a.set("Synced", false, "observe failed: "+failure) }, false},
		"an update that has failed anew": {func(a *actor) { a.set("Synced", false, "update failed: "+failure) }, true},
	} {
		a, known, lost := &actor{}, newEvidence(), false
		a.set("LastAsyncOperation", false, failure)
		for second := 0; second < 600 && !lost; second++ {
			var ask []retry
			lost, ask = known.weigh(sight{
				now:   noon.Add(time.Duration(second) * time.Second),
				items: []health.Item{health.Resource(&a.Object)}, objects: map[string]*health.Object{a.Ref(): &a.Object},
			})
			if len(ask) > 0 {
				a.unset("Synced")
				c.answer(a)
			}
		}
		assert.Equal(t, c.lost, lost, name)
	}
}

func TestAPodEndsAWaitOnlyIfItsFaultCannotHeal(t *testing.T) {
	for _, c := range []struct {
		pod  health.Item
		lost bool
	}{
		{health.Item{State: health.Progressing}, false},
		{health.Item{State: health.Failed, Code: health.CodeCrash}, false},
		{health.Item{State: health.Failed, Code: health.CodeCrash, Hopeless: 15 * time.Second}, true},
		{health.Item{State: health.Failed, Code: health.CodeScaledToZero}, true},
	} {
		known := newEvidence()
		lost, _ := known.weigh(sight{now: noon, items: []health.Item{c.pod}})
		assert.False(t, lost, "at first sight of %+v", c.pod)
		lost, _ = known.weigh(sight{now: noon.Add(5 * time.Minute), items: []health.Item{c.pod}})
		assert.Equal(t, c.lost, lost, "%+v", c.pod)
	}
}
