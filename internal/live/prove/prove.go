// Package prove is `awslab test`: it checks manifests against a running lab, works out what their composites would
// make there, and hands them to a trial.
package prove

import (
	"context"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/check"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/check/render/pipeline"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/internal/live"
	"k8s-lab.local/awslab/internal/live/trial"
	"k8s-lab.local/awslab/internal/ui"
)

// OnlyInALab ends the error for a stack on real AWS.
const OnlyInALab = "test makes and deletes resources; name a lab with --stack"

// Run completes a trial for a lab, and runs it on the job's manifests. With allowUnrendered, it also applies the
// composites whose parts cannot be worked out first.
func Run(ctx context.Context, s *live.Stack, job check.Job, t *trial.Trial, allowUnrendered bool) ([]trial.Case, error) {
	in, err := job.Read(ctx)
	if err != nil {
		return nil, err
	}
	if err := refuseRealAWS(ctx, s); err != nil {
		return nil, err
	}
	checker, err := check.ForCluster(ctx, s.Config, s.Client)
	if err != nil {
		return nil, err
	}
	if err := validate(ctx, checker, in.Copy(t.Namespace), s.Out); err != nil {
		return nil, fmt.Errorf("nothing was applied:\n%w", err)
	}
	t.Client, t.Step, t.Waiting = s.Client, s.Out.Step, s.Out.Waiting
	t.Stack, err = s.Expected(ctx)
	if err != nil {
		return nil, err
	}
	t.AWS, err = s.AWS(ctx)
	if err != nil {
		return nil, err
	}
	platform, err := readPlatform(ctx, s.Client)
	if err != nil {
		return nil, err
	}
	checker.Runner = &pipeline.Runner{Programs: job.Programs}
	defer checker.Runner.Close()
	r := renderer{checker: checker, platform: slices.Concat(in.Copy(t.Namespace).Documents, platform)}
	t.Render = func(ctx context.Context, d input.Document) ([]*unstructured.Unstructured, error) {
		parts, err := r.partsOf(ctx, d)
		switch {
		case err == nil || ctx.Err() != nil:
			return parts, err
		case allowUnrendered:
			s.Out.Warn(fmt.Sprintf("the parts of %s %s are not checked:\n%s", d.GetKind(), d.GetName(), err))
			return parts, nil
		}
		return nil, fmt.Errorf("%w\nso the test cannot tell whether %s %s would change what the lab has; correct that, "+
			"or pass --allow-unrendered on a lab that has nothing to lose", err, d.GetKind(), d.GetName())
	}
	s.SayStandIns()
	if !t.Keep && !t.DryRun {
		stop := context.AfterFunc(ctx, func() { s.Out.Say("removing what the test made; a second Ctrl-C leaves it") })
		defer stop()
	}
	return t.Run(ctx, in.Documents)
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

func validate(ctx context.Context, checker check.Checker, in *input.Input, out *ui.Printer) error {
	result, err := checker.Check(ctx, in)
	if err != nil {
		return err
	}
	return result.Refuse(out)
}
