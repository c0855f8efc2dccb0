// Package prove is `awslab test`: it checks manifests against a running lab, works out what their composites would
// make there, and hands them to a trial.
package prove

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/check"
	"k8s-lab.local/awslab/internal/check/expect"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/finding"
	"k8s-lab.local/awslab/internal/gateway/trace"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/internal/live"
	"k8s-lab.local/awslab/internal/live/trial"
)

// OnlyInALab ends the error for a stack on real AWS.
const OnlyInALab = "test makes and deletes resources; name a lab with --stack"

// Options are the choices of a test that come before its trial.
type Options struct {
	// AllowUnrendered also applies the composites whose parts cannot be worked out first.
	AllowUnrendered bool
	// Base, if set, is a Git revision or a folder whose manifests are applied first.
	Base string
	// Provisioner also judges the provider's calls by the policy that it would have on real AWS.
	Provisioner bool
}

// Reach connects to the lab. It gets the services that the test needs, or nil if that needs the whole lab.
type Reach func(services []string) (*live.Stack, error)

// Run completes a trial for a lab, and runs it on the job's manifests. It reaches the lab once it has read those.
func Run(ctx context.Context, job check.Job, t *trial.Trial, options Options, reach Reach) ([]trial.Case, error) {
	in, err := job.Read(ctx)
	if err != nil {
		return nil, err
	}
	if err := finding.Faults(in.Faults); err != nil {
		return nil, fmt.Errorf("nothing was applied:\n%w", err)
	}
	var services []string
	if options.Base == "" {
		services = servicesOf(in)
	}
	s, err := reach(services)
	if err != nil {
		return nil, err
	}
	if !s.Lab.Serves(services) {
		return nil, fmt.Errorf("these manifests need more of the lab; run `%s` first", lab.Command(s.Name, "up"))
	}
	p := prover{Stack: s, Options: options, namespace: t.Namespace}
	if err := p.open(ctx, job, t); err != nil {
		return nil, err
	}
	defer p.checker.Runner.Close()
	documents, err := p.admit(ctx, in, t)
	if err == nil && options.Base != "" {
		documents, err = p.admitBase(ctx, job, t, documents)
	}
	if err != nil {
		return nil, fmt.Errorf("nothing was applied:\n%w", err)
	}
	s.SayStandIns()
	if !t.Keep && !t.DryRun {
		stop := context.AfterFunc(ctx, func() { s.Out.Say("removing what the test made; a second Ctrl-C leaves it") })
		defer stop()
	}
	return t.Run(ctx, documents)
}

// prover is one run on a lab.
type prover struct {
	*live.Stack
	Options
	namespace string
	checker   check.Checker
	// platform has the lab's own XRDs, Compositions and EnvironmentConfigs.
	platform []input.Document
}

// open reads what the lab has, and gives the trial its way there.
func (p *prover) open(ctx context.Context, job check.Job, t *trial.Trial) error {
	err := refuseRealAWS(ctx, p.Stack)
	if err != nil {
		return err
	}
	// The verdict must not depend on how much of the lab is installed.
	whole, err := job.Open("")
	if err != nil {
		return err
	}
	p.checker, err = check.ForCluster(ctx, whole.Config, p.Client)
	if err != nil {
		return err
	}
	t.Client, t.Step, t.Waiting = p.Client, p.Out.Step, p.Out.Waiting
	t.Stack, err = p.Expected(ctx)
	if err != nil {
		return err
	}
	t.AWS, err = p.AWS(ctx)
	if err != nil {
		return err
	}
	if p.Provisioner {
		endpoint := aws.ToString(t.AWS.BaseEndpoint)
		t.Provisioner = &trial.Provisioner{
			Config: whole.Config,
			Fetch:  func(ctx context.Context, after uint64) (trace.Page, error) { return trace.Fetch(ctx, endpoint, after) },
		}
	}
	p.platform, err = readPlatform(ctx, p.Client)
	if err != nil {
		return err
	}
	return job.Equip(&p.checker, "")
}

// admit checks the manifests, and tells the trial how to render them and what is expected of them. It returns the
// documents to apply.
func (p *prover) admit(ctx context.Context, in *input.Input, t *trial.Trial) ([]input.Document, error) {
	expectations, faults := expect.Parse(in.Expectations)
	if err := finding.Faults(faults); err != nil {
		return nil, err
	}
	// A variant or a refusal is checked here, with the lab's schemas, and is never applied.
	offline, checker := in.Copy(p.namespace), p.checker
	offline.Expectations, t.Expectations = nil, nil
	documents := slices.Clone(expect.WithoutRefused(in))
	for i, e := range expectations {
		if e.IsForALab() {
			t.Expectations = append(t.Expectations, e)
			continue
		}
		offline.Expectations = append(offline.Expectations, in.Expectations[i])
	}
	if offline.Expectations == nil {
		// The trial renders each composite itself, with what the lab has.
		checker.Runner = nil
	}
	result, err := checker.Check(ctx, offline)
	if err != nil {
		return nil, err
	}
	if err := refuseUnfilled(result); err != nil {
		return nil, err
	}
	if err := result.Refuse(p.Out); err != nil {
		return nil, err
	}
	documents = p.withoutReplacedConfigs(documents)
	t.Render = p.renderFor(in)
	configs, err := p.namespacedConfigs(ctx, documents, t.Render)
	return append(documents, configs...), err
}

// refuseUnfilled keeps a variable with no value from reaching the lab as text.
func refuseUnfilled(result check.Result) error {
	if result.Unfilled == "" {
		return nil
	}
	return errors.New(input.LacksValue(result.Unfilled))
}

// admitBase makes the documents the trial's change, and returns those of the base, which it then starts with.
func (p *prover) admitBase(ctx context.Context, job check.Job, t *trial.Trial, documents []input.Document) ([]input.Document, error) {
	found, _, err := job.Plan(ctx, check.Change{Base: p.Base, Namespace: p.namespace, OnlyListed: true})
	if err != nil {
		return nil, err
	}
	if err := found.Verdict(nil); err != nil {
		return nil, fmt.Errorf("%s%w", found.Text(), err)
	}
	p.Out.Say("Plan: %s.", found.Summary())
	before, err := job.ReadBase(ctx, p.Base)
	if err != nil {
		return nil, err
	}
	change, expectations := &trial.Change{Documents: documents, Render: t.Render, Plan: found}, t.Expectations
	old, err := p.admit(ctx, before, t)
	if err != nil {
		return nil, fmt.Errorf("the base cannot be applied:\n%w", err)
	}
	t.Change, t.Expectations = change, expectations
	return old, nil
}

// renderFor returns a function that works out the parts of the composites in some input.
func (p *prover) renderFor(in *input.Input) trial.Renderer {
	r := renderer{checker: p.checker, platform: slices.Concat(in.Copy(p.namespace).Documents, p.platform)}
	return func(ctx context.Context, d input.Document) ([]*unstructured.Unstructured, error) {
		parts, err := r.partsOf(ctx, d)
		switch {
		case err == nil || ctx.Err() != nil:
			return parts, err
		case p.AllowUnrendered:
			p.Out.SayOnce(fmt.Sprintf("! the parts of %s %s are not checked:\n%s", d.GetKind(), d.GetName(), err))
			return parts, nil
		}
		return nil, fmt.Errorf("%w\nso the test cannot tell whether %s %s would change what the lab has; correct that, "+
			"or pass --allow-unrendered on a lab that has nothing to lose", err, d.GetKind(), d.GetName())
	}
}

// refuseRealAWS asks the cluster, since a stack file may say lab while its context leads to another stack's cluster.
func refuseRealAWS(ctx context.Context, s *live.Stack) error {
	used, err := s.Client.Dynamic.Resource(kube.ProviderConfigs).Get(ctx, awsapi.DefaultConfig, metav1.GetOptions{})
	if err != nil {
		return fmt.Errorf("the lab is not installed: %w; run `%s`", err, lab.Command(s.Name, "up"))
	}
	if !kube.LeadsToEmulator(used) {
		return fmt.Errorf("stack %s uses real AWS, and %s", s.Name, OnlyInALab)
	}
	return nil
}
