package labtest

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strconv"
	"sync"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/check/expect"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/finding"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
	"k8s-lab.local/awslab/internal/live/trial"
	"k8s-lab.local/awslab/internal/run"
	"k8s-lab.local/awslab/internal/ui"
)

// ProveOptions are those of `awslab test`. The Lab's Timeout is its --timeout.
type ProveOptions struct {
	// Namespace is that of the objects that need one and name none. Unset: default.
	Namespace string
	// Keep leaves the objects in the lab.
	Keep bool
	// AllowUnrendered applies composites whose parts cannot be worked out first, and so may change what the lab has.
	AllowUnrendered bool
}

// Prove does what `awslab test` does with files and folders: it applies their objects, waits until they are
// Ready and at rest, deletes them, and checks that AWS has nothing left. It logs a line for each object,
// and fails the test unless all held. It refuses a stack on real AWS. Composites and catalog objects need
// awslab on the PATH, which works out their parts.
func (l *Lab) Prove(t testing.TB, options ProveOptions, paths ...string) {
	t.Helper()
	if !l.Lab {
		t.Fatal("this stack uses real AWS, and Prove is for labs")
	}
	in, err := input.Read(paths, input.Options{})
	if err != nil {
		t.Fatal(ui.Text(err.Error()))
	}
	expectations, faults := expect.Parse(in.Expectations)
	if err := finding.Faults(append(in.Faults, faults...)); err != nil {
		t.Fatal(ui.Text(err.Error()))
	}
	options.Namespace = cmp.Or(options.Namespace, "default")
	checkParts := sync.OnceValue(func() error { return l.checkParts(options, paths) })
	proof := &trial.Trial{
		Client: l.client, AWS: l.AWS,
		Namespace: options.Namespace, Keep: options.Keep, Timeout: l.Timeout,
		Stack: health.Expected{
			Services: l.Services, Catalog: l.Versions.Function != "", Configs: l.ProviderConfigs,
			LocalStackNamespace: l.Namespaces.LocalStack, MissingKinds: l.Capabilities.MissingKinds,
		},
		Expectations: slices.DeleteFunc(expectations, func(e expect.Expectation) bool { return !e.IsForALab() }),
		Step:         func(_ string, work func() error) error { return work() },
		Render: func(context.Context, input.Document) ([]*unstructured.Unstructured, error) {
			return nil, checkParts()
		},
	}
	cases, err := proof.Run(context.Background(), expect.WithoutRefused(in))
	for _, c := range cases {
		t.Log(c)
	}
	if err != nil {
		t.Fatal(ui.Text(err.Error()))
	}
}

// checkParts has the command refuse parts that would touch what the lab has. Only it can run Compositions.
func (l *Lab) checkParts(options ProveOptions, paths []string) error {
	ctx := context.Background()
	config, err := l.Dynamic.Resource(kube.ProviderConfigs).Get(ctx, awsapi.DefaultConfig, metav1.GetOptions{})
	if err != nil {
		return err
	}
	args := []string{
		"test", "--dry-run", "--stack", path.Base(config.GetAnnotations()[kube.StackAnnotation]),
		"--namespace", options.Namespace, "--timeout", l.Timeout.String(),
		"--allow-unrendered=" + strconv.FormatBool(options.AllowUnrendered), "--",
	}
	return run.Do(ctx, "awslab", append(args, paths...)...)
}
