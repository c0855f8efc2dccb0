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

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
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

var errRemoving = errors.New("removing the probe")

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
		return health.Resource(o).NotInAWS(), nil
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
		cause := errors.New("no installed service has a kind to test it with; add s3 to the provider's services")
		return p.fault(cause, time.Second)
	}
	live, err := client.Dynamic.Resource(p.kind.GVR(false)).Get(ctx, kube.Probe, metav1.GetOptions{})
	switch {
	case apierrors.IsNotFound(err) && p.done:
		configs := client.Dynamic.Resource(kube.ProviderConfigs)
		return kube.Annotate(ctx, configs, awsapi.DefaultConfig, provedAnnotation, &setup)
	case apierrors.IsNotFound(err):
		return p.start(ctx, client)
	case err != nil:
		return err
	case !p.started:
		// An interrupted update left this one, and its status may be old.
		if err := discard(ctx, client, p.kind); err != nil {
			return err
		}
		return errors.New("removing an earlier probe")
	case p.done:
		return errRemoving
	}
	return p.judge(ctx, client, live)
}

// start makes the probe's resource, unless it is too early or too late for another attempt.
func (p *probe) start(ctx context.Context, client *kube.Client) error {
	if p.failures >= attempts {
		return p.fault(p.failure, time.Millisecond)
	}
	if time.Now().Before(p.retryAt) {
		return p.failure
	}
	_, err := client.Dynamic.Resource(p.kind.GVR(false)).Create(ctx, p.object(), metav1.CreateOptions{})
	if apierrors.IsNotFound(err) {
		cause := fmt.Errorf("it does not serve %s; add %s to its services",
			p.kind.GVR(false).GroupResource(), p.kind.Service)
		return p.fault(cause, 30*time.Second)
	}
	if err != nil {
		return err
	}
	p.started = true
	return p.pending()
}

// judge reads the result of the provider's call, and removes the resource once there is one.
func (p *probe) judge(ctx context.Context, client *kube.Client, live *unstructured.Unstructured) error {
	var o health.Object
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(live.Object, &o); err != nil {
		return err
	}
	// The probe must never count as a resource that keeps the stack in use.
	_ = client.Dynamic.Resource(kube.ConfigUsages).Delete(ctx, string(o.UID), metav1.DeleteOptions{})
	passed, failure := p.passed(&o)
	if passed {
		p.done = true
		return p.remove(ctx, client)
	}
	item := health.Resource(&o)
	if failure == nil && item.State == health.Failed {
		failure = errors.New(item.Cause)
	}
	if failure == nil {
		return p.pending()
	}
	// Each attempt starts afresh, so that none is left behind when the wait gives up.
	p.failure, p.retryAt = failure, time.Now().Add(5*time.Second)
	p.failures++
	if err := discard(ctx, client, p.kind); err != nil {
		return err
	}
	return failure
}

// remove deletes the resource of a probe that has passed.
func (p *probe) remove(ctx context.Context, client *kube.Client) error {
	resources := client.Dynamic.Resource(p.kind.GVR(false))
	// With these, the provider would wait 30 seconds after the create before it believed the resource gone.
	// It is deleted even if they stay, since that is tried only once.
	forgetErr := kube.AnnotateAll(ctx, resources, kube.Probe, map[string]*string{
		meta.AnnotationKeyExternalCreatePending: nil, meta.AnnotationKeyExternalCreateSucceeded: nil,
	})
	if err := resources.Delete(ctx, kube.Probe, metav1.DeleteOptions{}); err != nil {
		return err
	}
	if forgetErr != nil {
		return forgetErr
	}
	return errRemoving
}

// pending is the reason to go on waiting while the provider has not answered.
func (p *probe) pending() error {
	if p.failure != nil {
		return p.failure
	}
	return errors.New("making a first call")
}

func (p *probe) object() *unstructured.Unstructured {
	spec := map[string]any{"forProvider": p.forProvider, "managementPolicies": p.policies}
	object := &unstructured.Unstructured{Object: map[string]any{"spec": spec}}
	object.SetGroupVersionKind(p.kind.GVK(false))
	object.SetName(kube.Probe)
	object.SetAnnotations(map[string]string{awsapi.ExternalName: p.externalName})
	return object
}

// noOIDCProvider is what STS answers to a pod's token if the role's account does not know the cluster's issuer.
const noOIDCProvider = "No OpenIDConnect provider found"

func (p *probe) fault(cause error, hopeless time.Duration) error {
	next := p.next
	if strings.Contains(cause.Error(), noOIDCProvider) {
		next = "make the cluster's OIDC provider in IAM; `awslab iam trust` prints the command"
	}
	return health.Item{
		Name: "credentials check", State: health.Failed, Cause: "the provider's call failed: " + cause.Error(),
		Next: next, Hopeless: hopeless,
	}.Err()
}

// discard removes our own probe without waiting for a provider that may not work.
func discard(ctx context.Context, client *kube.Client, kind awsapi.Kind) error {
	resources := client.Dynamic.Resource(kind.GVR(false))
	if err := resources.Delete(ctx, kube.Probe, metav1.DeleteOptions{}); err != nil {
		return kube.IgnoreNotFound(err)
	}
	return kube.StripFinalizers(ctx, resources, kube.Probe)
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
