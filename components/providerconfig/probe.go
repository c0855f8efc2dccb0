package providerconfig

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"k8s-lab.local/awslab/components/cluster"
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
	// passed judges the resource once the provider has been at it.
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

func roleProbe(aws *AWS) *probe {
	arn := aws.RoleARN
	if len(aws.Chain) > 0 {
		arn = aws.Chain[len(aws.Chain)-1].RoleARN
	}
	kind, _ := awsapi.FindKind("iam", "Role")
	return &probe{
		kind: kind, externalName: arn[strings.LastIndex(arn, "/")+1:], forProvider: map[string]any{}, policies: []string{"Observe"},
		next: "check that " + aws.RoleARN + " trusts service account crossplane-system/provider-aws and has the policy that `awslab iam policy` prints",
		passed: func(o *health.Object) (bool, error) {
			found := o.Status.AtProvider.ARN
			if found != "" && !strings.Contains(found, "::"+aws.AccountID+":") {
				return false, fmt.Errorf("it found %s, which is not in account %s", found, aws.AccountID)
			}
			return found != "" && o.Is("Synced"), nil
		},
	}
}

func (p *probe) check(ctx context.Context, client *kube.Client) error {
	setup, proved, err := fingerprint(ctx, client)
	if err != nil || (p.once && setup == proved) {
		return err
	}
	if p.kind.Name == "" {
		return p.fault(errors.New("no installed service has a kind to test it with; add s3 to awslab:services"), time.Second)
	}
	resources := client.Dynamic.Resource(p.kind.GVR(false))
	live, err := resources.Get(ctx, kube.Probe, metav1.GetOptions{})
	switch {
	case apierrors.IsNotFound(err) && p.done:
		return kube.Annotate(ctx, client.Dynamic.Resource(kube.ProviderConfigs), "default", provedAnnotation, &setup)
	case apierrors.IsNotFound(err) && p.failures >= attempts:
		return p.fault(p.failure, time.Millisecond)
	case apierrors.IsNotFound(err) && time.Now().Before(p.retryAt):
		return p.failure
	case apierrors.IsNotFound(err):
		object := cluster.Custom(p.kind.GVK(false).GroupVersion().String(), p.kind.Name, kube.Probe, map[string]any{"forProvider": p.forProvider, "managementPolicies": p.policies})
		object.SetAnnotations(map[string]string{"crossplane.io/external-name": p.externalName})
		_, err := resources.Create(ctx, object, metav1.CreateOptions{})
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
		return cmp.Or(resources.Delete(ctx, kube.Probe, metav1.DeleteOptions{}), errors.New("removing the probe"))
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

func (p *probe) fault(cause error, hopeless time.Duration) error {
	return health.Item{Name: "credentials check", State: health.Failed, Cause: "the provider's call failed: " + cause.Error(), Next: p.next, Hopeless: hopeless}.Err()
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
	config, err := client.Dynamic.Resource(kube.ProviderConfigs).Get(ctx, "default", metav1.GetOptions{})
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
		if d.Namespace == kube.LocalStackNamespace || d.Spec.Template.Labels["pkg.crossplane.io/provider"] != "" {
			fmt.Fprintln(sum, d.UID, d.Generation)
		}
	}
	return fmt.Sprintf("%.8x", sum.Sum(nil)), config.GetAnnotations()[provedAnnotation], nil
}

// RefuseSwitch fails if a lab would become real AWS, or the other way round:
// every resource alive would be made again in the other place.
func RefuseSwitch(ctx context.Context, c *cluster.Cluster, lab bool) error {
	if c.Client() == nil {
		return nil
	}
	config, err := c.Client().Dynamic.Resource(kube.ProviderConfigs).Get(ctx, "default", metav1.GetOptions{})
	if err != nil {
		return kube.IgnoreNotFound(err)
	}
	if kube.LeadsToEmulator(config) != lab {
		return errors.New("awslab:aws: this cluster has an installation that cannot switch between LocalStack and real AWS; use another stack and cluster, or run `awslab down` first")
	}
	return nil
}
