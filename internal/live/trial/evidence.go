package trial

import (
	"slices"
	"strings"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/internal/kube/health"
)

// A fault may heal once another object is there, as a function's does when its code arrives. So a fault ends the trial
// only on evidence: nothing is under way, and all that is not ready was tried again since the last progress, in vain.
const (
	// retryPause is the time between two retries of one object, in which the cluster's caches catch up.
	retryPause = 5 * time.Second
	// failedRetries is how many must fail. The first may only report how an earlier attempt in the background ended.
	failedRetries = 3
	// failedCreates is how many creates must begin. The provider begins the second only if the first has failed.
	failedCreates = 2
	// absence is how long a component may be missing, as it is while `awslab up` replaces it.
	absence = time.Minute
)

// sight is the trial's objects at one moment.
type sight struct {
	now time.Time
	// items has the diagnosis of each subject, with those of its parts.
	items []health.Item
	// objects has the object of each item, by the item's name. A database's pod has none.
	objects map[string]*health.Object
	// configs are the stack's own provider configs.
	configs []string
	// unseenWork is true if an object may be doing something that its state does not show, as a Job does.
	unseenWork bool
}

// mustWait reports whether an object's create cannot be tried again yet. The trial ends the provider's grace period,
// unless unseen work may use that time to bring what the create lacks.
func (s sight) mustWait(o *health.Object) bool {
	if o.Status.AtProvider.ID != "" || !o.InGrace(s.now) {
		return false
	}
	return s.unseenWork || !o.GraceIsNeedless(s.now, s.configs)
}

// evidence is what a trial has learnt from its sights.
type evidence struct {
	// reached has each step forward that an object has made.
	reached map[milestone]bool
	// retries are those since the last such step, by the item's name.
	retries map[string]*retries
	// pods has the time since which each pod has had a fault that cannot heal.
	pods podFaults
}

type milestone struct{ name, state string }

// retries is the record of one object.
type retries struct {
	// creating is true if it is its create that fails.
	creating bool
	failed   int
	// asked is when the last was asked for, and create the start of the last create before that.
	asked  time.Time
	create string
}

// retry asks an object's controller to try again now.
type retry struct {
	*health.Object
	// forget removes the condition Synced first, so that its return shows a new attempt.
	forget bool
}

func newEvidence() *evidence {
	return &evidence{reached: map[milestone]bool{}, retries: map[string]*retries{}, pods: podFaults{}}
}

func flatten(items []health.Item) (all []health.Item) {
	for _, item := range items {
		all = append(append(all, item), flatten(item.Children)...)
	}
	return all
}

// weigh reports whether the trial cannot pass any more, and else what should be tried again to find that out.
func (e *evidence) weigh(s sight) (lost bool, ask []retry) {
	all := flatten(s.items)
	progressed := e.noteProgress(all, s.objects)
	// stuck are those that will stay as they are unless a retry goes better.
	var stuck, pods []health.Item
	underWay := false
	for _, item := range all {
		root := item.RootCause()
		o := s.objects[item.Name]
		switch {
		case item.State == health.Healthy:
		case o == nil || s.objects[root.Name] == nil:
			// What failed while a pod was down says nothing about the manifests.
			e.forget(item.Name)
			pods, underWay = append(pods, root), true
		case item.Code == health.CodeOtherOwner:
			// The entry that it has moved from is yet to go.
			underWay = true
		case item.State == health.Progressing && synced(o).Status != metav1.ConditionFalse:
			underWay = true
		default:
			stuck = append(stuck, item)
		}
	}
	if e.pods.lasting(pods, s.now) != nil {
		return true, nil
	}
	if progressed {
		// A sight takes time, so an attempt that this one lacks may be older than the progress. Counting starts at the next.
		clear(e.retries)
		return false, wake(stuck, s)
	}
	settled := !underWay && slices.ContainsFunc(stuck, func(item health.Item) bool { return item.State == health.Failed })
	lost = settled
	for _, item := range stuck {
		if !settled && !item.NeedsEdit() {
			continue
		}
		spent, next := e.try(item, s)
		if spent && item.NeedsEdit() {
			return true, nil
		}
		lost, ask = lost && spent, append(ask, next...)
	}
	return lost, ask
}

// wake ends the backoff of those that have failed, in case what they needed has just come.
func wake(stuck []health.Item, s sight) (ask []retry) {
	for _, item := range stuck {
		o := s.objects[item.Name]
		if item.State != health.Blocked && !s.mustWait(o) {
			ask = append(ask, retry{Object: o})
		}
	}
	return ask
}

// forget drops what is known of one item's retries.
func (e *evidence) forget(name string) { delete(e.retries, name) }

func (e *evidence) noteProgress(items []health.Item, objects map[string]*health.Object) bool {
	before := len(e.reached)
	for _, item := range items {
		e.reached[milestone{item.Name, "composed"}] = true
		o := objects[item.Name]
		if o != nil && o.Is("Ready") {
			e.reached[milestone{item.Name, "exists"}] = true
		}
		if item.State == health.Healthy {
			e.reached[milestone{item.Name, "healthy"}] = true
		}
	}
	return len(e.reached) > before
}

// try counts the retry that was last asked for if it has failed. It asks for the next until enough have.
func (e *evidence) try(item health.Item, s sight) (spent bool, ask []retry) {
	o := s.objects[item.Name]
	create := o.Annotations[meta.AnnotationKeyExternalCreatePending]
	creating := create != "" && o.Status.AtProvider.ID == "" && item.CreateFailed()
	enough := failedRetries
	if creating {
		enough = failedCreates
	}
	r := e.retries[item.Name]
	switch {
	case r == nil || r.creating != creating:
		r = &retries{creating: creating}
		e.retries[item.Name] = r
	case r.failed >= enough:
		return true, nil
	case s.now.Sub(r.asked) < retryPause:
		return false, nil
	case item.Transient():
		r.failed = 0
	case creating && create != r.create, !creating && answered(item, o):
		r.failed++
	}
	if r.failed >= enough {
		return true, nil
	}
	r.create = create
	if creating && s.mustWait(o) {
		return false, nil
	}
	r.asked = s.now
	return false, []retry{{Object: o, forget: !creating}}
}

// synced is the condition as it is written, whichever spec it describes.
func synced(o *health.Object) metav1.Condition {
	for _, c := range o.Status.Conditions {
		if c.Type == "Synced" {
			return c
		}
	}
	return metav1.Condition{}
}

// answered reports whether the controller has made an attempt since Synced was removed.
func answered(item health.Item, o *health.Object) bool {
	answer := synced(o)
	switch {
	case item.Code.Rule().Silent:
		// The diagnosis has looked for the cause itself.
		return true
	case o.Condition("LastAsyncOperation").Status == metav1.ConditionFalse:
		// While an operation runs in the background, a reconcile reports success, or repeats the last failure.
		return answer.Status == metav1.ConditionFalse && !strings.HasPrefix(answer.Message, "observe failed: async")
	}
	return answer.Status != ""
}

// podFaults has the time since which each of some workloads has had a fault that does not heal by itself.
type podFaults map[string]time.Time

// lasting notes the workloads' state, and returns one whose fault has outlasted its limit, or nil.
func (p podFaults) lasting(items []health.Item, now time.Time) (fault *health.Item) {
	current := map[string]bool{}
	for _, item := range items {
		limit := item.Hopeless
		if item.Code.Rule().DuringUp {
			limit = absence
		}
		if limit == 0 {
			continue
		}
		current[item.Name] = true
		if since, known := p[item.Name]; !known {
			p[item.Name] = now
		} else if now.Sub(since) >= limit {
			fault = &item
		}
	}
	for name := range p {
		if !current[name] {
			delete(p, name)
		}
	}
	return fault
}
