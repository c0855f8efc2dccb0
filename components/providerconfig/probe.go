package providerconfig

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"k8s-lab.local/awslab/components/internal/inputs"
	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
)

// provedAnnotation records the setup that a probe has passed with.
const provedAnnotation = "k8s-lab.local/proved"

// attempts leaves a new IAM role or Service some time to take effect.
const attempts = 5

// probe makes the provider call its backend through a short-lived resource,
// since a config by itself is never tested.
type probe struct {
	kind         awsapi.Kind
	externalName string
	forProvider  map[string]any
	policies     []string
	// passed reports whether the resource shows a call that succeeded.
	passed func(*health.Object) (bool, error)
	next   string
	// once skips the probe while nothing that it tested has changed.
	once bool

	started, done bool
	// failure is that of the last attempt.
	failure  error
	failures int
	retryAt  time.Time
}

func emulatorProbe(args Args) *probe {
	p := &probe{
		externalName: kube.Probe, forProvider: map[string]any{"region": args.Region}, once: true,
		next: "awslab logs localstack",
	}
	if slices.Contains(args.Services, "s3") {
		// A real bucket also tests S3 Control, the likeliest thing to be wrong.
		p.kind, _ = awsapi.FindKind("s3", "Bucket")
		p.policies = []string{"*"}
		p.passed = func(o *health.Object) (bool, error) { return o.Is("Ready", "Synced"), nil }
		return p
	}
	// An answer of "no such resource" is a call that succeeded.
	p.policies = []string{"Observe"}
	p.passed = func(o *health.Object) (bool, error) {
		return strings.Contains(o.Condition("Synced").Message, "external resource does not exist"), nil
	}
	for _, kind := range awsapi.ProbeKinds() {
		if slices.Contains(args.Services, kind.Service) {
			p.kind = kind
			break
		}
	}
	switch p.kind.Service {
	case "iam":
		p.forProvider = map[string]any{}
	case "sqs":
		p.externalName = args.Emulator.URL + "/" + awsapi.LabAccountID + "/" + kube.Probe
	}
	return p
}

// roleProbe reads the provider's own role. It can run once roleKnown has resolved.
func roleProbe(aws *AWS) (p *probe, roleKnown pulumi.ResourceArrayOutput) {
	kind, _ := awsapi.FindKind("iam", "Role")
	role := cmp.Or(inputs.Plain(aws.RoleARNInput), "the provider's role")
	p = &probe{
		kind: kind, forProvider: map[string]any{}, policies: []string{"Observe"},
		next: "check that " + role + " trusts service account " + namespace + "/" + kube.ProviderAccount +
			" and has the policy that `awslab iam policy` prints",
		passed: func(o *health.Object) (bool, error) {
			found := o.Status.AtProvider.ARN
			if found != "" && !strings.Contains(found, "::"+aws.AccountID+":") {
				return false, fmt.Errorf("it found %s, which is not in account %s", found, aws.AccountID)
			}
			return found != "" && o.Is("Synced"), nil
		},
	}
	return p, aws.lastRole().ToStringOutput().ApplyT(func(arn string) []pulumi.Resource {
		p.externalName = path.Base(arn)
		return nil
	}).(pulumi.ResourceArrayOutput)
}

// run is a cluster.Action. Each call takes the probe one state further.
func (p *probe) run(ctx context.Context, client *kube.Client) error {
	setup, proved, err := fingerprint(ctx, client)
	if err != nil || (p.once && setup == proved) {
		return err
	}
	if p.kind.Name == "" {
		cause := errors.New("no installed service has a kind to test it with; add s3 to Args.Services")
		return p.fault(cause, time.Second)
	}
	resources := client.Dynamic.Resource(p.kind.GVR(false))
	live, err := resources.Get(ctx, kube.Probe, metav1.GetOptions{})
	switch {
	case apierrors.IsNotFound(err) && p.done:
		configs := client.Dynamic.Resource(kube.ProviderConfigs)
		return kube.Annotate(ctx, configs, awsapi.DefaultConfig, provedAnnotation, &setup)
	case apierrors.IsNotFound(err) && p.failures >= attempts:
		return p.fault(p.failure, time.Millisecond)
	case apierrors.IsNotFound(err) && time.Now().Before(p.retryAt):
		return p.failure
	case apierrors.IsNotFound(err):
		_, err := resources.Create(ctx, p.object(), metav1.CreateOptions{})
		if apierrors.IsNotFound(err) {
			cause := fmt.Errorf("it does not serve %s; add %s to its services",
				p.kind.GVR(false).GroupResource(), p.kind.Service)
			return p.fault(cause, 30*time.Second)
		}
		p.started = p.started || err == nil
		return cmp.Or(err, p.failure, errors.New("making a first call"))
	case err != nil:
		return err
	case !p.started:
		// An interrupted update left this one, and its status may be old.
		return cmp.Or(discard(ctx, client, p.kind, live), errors.New("removing an earlier probe"))
	case p.done:
		return errors.New("removing the probe")
	}

	var o health.Object
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(live.Object, &o); err != nil {
		return err
	}
	// The probe must never count as a resource that keeps the stack in use.
	_ = client.Dynamic.Resource(kube.ConfigUsages).Delete(ctx, string(o.UID), metav1.DeleteOptions{})
	p.done, err = p.passed(&o)
	if p.done {
		// With these, the provider would wait 30 seconds after the create before it believed the resource gone.
		forget := kube.AnnotateAll(ctx, resources, kube.Probe, map[string]*string{
			"crossplane.io/external-create-pending": nil, "crossplane.io/external-create-succeeded": nil,
		})
		return cmp.Or(resources.Delete(ctx, kube.Probe, metav1.DeleteOptions{}), forget, errors.New("removing the probe"))
	}
	if item := health.Resource(&o); err == nil && item.State == health.Failed {
		err = errors.New(item.Cause)
	}
	if err == nil {
		return cmp.Or(p.failure, errors.New("making a first call"))
	}
	// Each attempt starts afresh, so that none is left behind when the wait gives up.
	p.failure, p.failures, p.retryAt = err, p.failures+1, time.Now().Add(5*time.Second)
	return cmp.Or(discard(ctx, client, p.kind, live), p.failure)
}

func (p *probe) object() *unstructured.Unstructured {
	spec := map[string]any{"forProvider": p.forProvider, "managementPolicies": p.policies}
	object := &unstructured.Unstructured{Object: map[string]any{"spec": spec}}
	object.SetGroupVersionKind(p.kind.GVK(false))
	object.SetName(kube.Probe)
	object.SetAnnotations(map[string]string{awsapi.ExternalName: p.externalName})
	return object
}

func (p *probe) fault(cause error, hopeless time.Duration) error {
	return health.Item{
		Name: "credentials check", State: health.Failed, Cause: "the provider's call failed: " + cause.Error(),
		Next: p.next, Hopeless: hopeless,
	}.Err()
}

// discard removes our own probe without waiting for a provider that may not work.
func discard(ctx context.Context, client *kube.Client, kind awsapi.Kind, live *unstructured.Unstructured) error {
	resources := client.Dynamic.Resource(kind.GVR(false))
	if err := resources.Delete(ctx, live.GetName(), metav1.DeleteOptions{}); err != nil {
		return kube.IgnoreNotFound(err)
	}
	return kube.StripFinalizers(ctx, resources, live.GetName())
}

// fingerprint sums up what a probe tests, and returns the sum that last passed.
func fingerprint(ctx context.Context, client *kube.Client) (now, proved string, err error) {
	config, err := client.Dynamic.Resource(kube.ProviderConfigs).Get(ctx, awsapi.DefaultConfig, metav1.GetOptions{})
	if err != nil {
		return "", "", err
	}
	sum := sha256.New()
	fmt.Fprintln(sum, config.GetUID(), config.GetGeneration())
	deployments, err := client.AppsV1().Deployments("").List(ctx, metav1.ListOptions{})
	if err != nil {
		return "", "", err
	}
	for _, d := range deployments.Items {
		if d.Namespace == kube.LocalStackNamespace || d.Spec.Template.Labels[kube.ProviderLabel] != "" {
			fmt.Fprintln(sum, d.UID, d.Generation)
		}
	}
	return fmt.Sprintf("%.8x", sum.Sum(nil)), config.GetAnnotations()[provedAnnotation], nil
}
