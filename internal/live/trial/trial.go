// Package trial proves manifests on a lab: it makes their objects, waits until they are
// Ready and at rest, deletes them, and checks that AWS has nothing left.
package trial

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"

	"k8s-lab.local/awslab/internal/check/expect"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
	"k8s-lab.local/awslab/internal/live/audit"
)

// Trial is one run.
type Trial struct {
	Client *kube.Client
	// AWS leads to the lab's emulator.
	AWS aws.Config
	// Stack is what the lab should have.
	Stack health.Expected
	// Namespace is that of the objects that need one and name none.
	Namespace string
	// Timeout bounds all but the removal, which then has as long again, and minRemoval at least.
	Timeout time.Duration
	// Keep leaves the objects in the lab.
	Keep bool
	// DryRun ends the trial before anything is applied.
	DryRun bool
	Render Renderer
	// Change, if set, is applied once the first documents are at rest.
	Change *Change
	// Expectations must hold when all is at rest in the end.
	Expectations []expect.Expectation
	// Provisioner, if set, has the provider's calls judged.
	Provisioner *Provisioner
	// Step runs each stage, to show progress. Waiting, if set, hears what a stage waits for.
	Step    func(name string, work func() error) error
	Waiting func(step, why string)

	// id tells the objects of this run from others.
	id       string
	stepName string
	outage   outage
	subjects []*subject
	// seen has the last view of each resource and composite that belongs to a subject.
	seen map[types.UID]member
	// made has the resources that the provider has created for those.
	made map[awsResource]bool
	// queues has those that SQS had before the trial.
	queues map[queue]bool
	// volumes are those of the lab's databases and caches before the trial.
	volumes []kube.Volume
	// recorder and inLab, the last view of every resource in the lab, are for the Provisioner.
	recorder *audit.Recorder
	inLab    map[types.UID]health.Object
}

// Renderer returns all that a composite or claim would compose. Values that only AWS knows are managed.Unknown.
type Renderer func(context.Context, input.Document) ([]*unstructured.Unstructured, error)

const minRemoval = 3 * time.Minute

// Outcome is how an object has fared.
type Outcome string

// The outcomes.
const (
	Passed Outcome = "passed"
	Failed Outcome = "failed"
	// Skipped objects are not for a trial, and Unproved ones were still on their way when another ended it.
	Skipped  Outcome = "skipped"
	Unproved Outcome = "unproved"
)

// Case is the result for one object.
type Case struct {
	// Name is the object as kubectl's arguments name it, and File where it is written.
	Name, File string
	Outcome    Outcome
	// Detail is the root cause of a failure, or else what there is to know.
	Detail string
	// Took is the time until it was Ready.
	Took time.Duration
}

// subject is an object of the manifests.
type subject struct {
	input.Document
	Case
	stage stage
	// api and resource, its kind's plural, are set once the cluster serves its kind, and uid once the trial has made it.
	api      dynamic.ResourceInterface
	resource string
	uid      types.UID
	// written is the object as it was sent, and removed is true once a change has deleted it.
	written *unstructured.Unstructured
	removed bool
}

// member is a subject itself, or something that it has composed.
type member struct {
	health.Object
	subject *subject
	// found is true if AWS is known to have had its resource before the trial.
	found bool
	// inherited is true if an earlier member has made its resource.
	inherited bool
}

func (s *subject) fail(format string, args ...any) {
	detail := fmt.Sprintf(format, args...)
	if s.Outcome == Failed {
		detail = s.Detail + "\n" + detail
	}
	s.Outcome, s.Detail = Failed, detail
}

var (
	// errFailed ends a stage whose subjects have the causes.
	errFailed = errors.New("not every object passed")
	// ErrLeft says that some of what the trial made is still in the lab.
	ErrLeft = errors.New("some objects are left in the lab")
)

// Run returns a case for each object. The error is nil only if all held. With no cases, nothing was changed.
func (t *Trial) Run(ctx context.Context, documents []input.Document) ([]Case, error) {
	t.seen, t.queues = map[types.UID]member{}, map[queue]bool{}
	t.inLab = map[types.UID]health.Object{}
	t.made = map[awsResource]bool{}
	t.id = rand.Text()
	bounded, cancel := context.WithTimeout(ctx, t.Timeout)
	defer cancel()
	err := t.step("check that the lab has none of it yet", func() error { return t.prepareAll(bounded, documents) })
	if err == nil {
		err = t.startRecording(bounded)
	}
	if err != nil {
		return nil, fmt.Errorf("nothing was applied:\n%w", err)
	}
	defer t.stopRecording(ctx)
	if t.DryRun {
		return nil, nil
	}
	err = t.prove(bounded)
	if bounded.Err() != nil && ctx.Err() == nil && err != nil {
		err = fmt.Errorf("not every object passed within %s", t.Timeout)
	}
	if !t.Keep {
		err = t.removeAfter(ctx, err)
	} else if ctx.Err() != nil {
		err = fmt.Errorf("interrupted; with --keep, %w", ErrLeft)
	}
	cases := t.cases(ctx, err == nil)
	if err != nil {
		return cases, err
	}
	if slices.ContainsFunc(cases, func(c Case) bool { return c.Outcome == Failed || c.Outcome == Unproved }) {
		return cases, errFailed
	}
	return cases, ctx.Err()
}

// cases has one for each subject, and then that of the provisioner's policy, if the trial judges that.
func (t *Trial) cases(ctx context.Context, whole bool) (all []Case) {
	var policy []Case
	if t.recorder != nil {
		policy = []Case{t.judgeCalls(ctx, whole)}
	}
	for _, s := range t.subjects {
		all = append(all, s.Case)
	}
	return append(all, policy...)
}

// removeAfter removes what the trial made, also after Ctrl-C, and returns the error of the proof and the removal.
func (t *Trial) removeAfter(ctx context.Context, proof error) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), max(t.Timeout, minRemoval))
	defer cancel()
	err := t.remove(ctx)
	if proof == nil {
		return err
	}
	if errors.Is(err, ErrLeft) {
		return errors.Join(proof, err)
	}
	return proof
}

func (t *Trial) prove(ctx context.Context) error {
	start := time.Now()
	if err := t.step("apply", func() error { return t.apply(ctx) }); err != nil {
		return err
	}
	if err := t.settle(ctx, start); err != nil {
		return err
	}
	if t.Change != nil {
		if err := t.proveChange(ctx, start); err != nil {
			return err
		}
	}
	if len(t.Expectations) == 0 {
		return nil
	}
	return t.step("check what is expected", func() error { return t.checkExpectations(ctx) })
}

// settle waits until everything is Ready and at rest.
func (t *Trial) settle(ctx context.Context, start time.Time) error {
	for {
		if err := t.step("wait until Ready and Synced", func() error { return t.wait(ctx, start) }); err != nil {
			return err
		}
		var healthy bool
		err := t.step("wait until at rest", func() (err error) {
			healthy, err = t.rest(ctx)
			return err
		})
		// An update may have failed in the meantime, and may heal.
		if err != nil || healthy {
			return err
		}
	}
}
