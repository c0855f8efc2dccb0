// Package packages has what providers and functions share: a runtime config,
// and the wait for their pods.
package packages

import (
	"context"
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/intstr"

	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/components/internal/pods"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
)

// runtimeAnnotation ties a Deployment to the config that it came from.
const runtimeAnnotation = "k8s-lab.local/runtime-config"

// Runtime describes a package's pods.
type Runtime struct {
	Name      string
	Replicas  int
	Labels    map[string]string
	Container corev1.Container
	Pod       corev1.PodSpec
	// HostAlias, if set, resolves to HostAliasIP in the pods.
	HostAlias   string
	HostAliasIP pulumi.StringInput
}

// Listening is a readiness probe. Without one, a pod counts as ready before it
// serves, and even between two crashes.
func Listening(port int32) *corev1.Probe {
	return &corev1.Probe{
		ProbeHandler:  corev1.ProbeHandler{TCPSocket: &corev1.TCPSocketAction{Port: intstr.FromInt32(port)}},
		PeriodSeconds: 1, TimeoutSeconds: 5, FailureThreshold: 5,
	}
}

// Config is the runtime as a DeploymentRuntimeConfig.
func (r Runtime) Config(b *cluster.Builder) *unstructured.Unstructured {
	r.Container.Name = "package-runtime"
	r.Container.SecurityContext = pods.Restricted(2000)
	r.Container.TerminationMessagePolicy = corev1.TerminationMessageFallbackToLogsOnError
	r.Pod.Containers = []corev1.Container{r.Container}
	pod := b.Plain(&r.Pod)
	if r.HostAlias != "" {
		pod["hostAliases"] = []any{map[string]any{"ip": r.HostAliasIP, "hostnames": []any{r.HostAlias}}}
	}
	metadata := metav1.ObjectMeta{Labels: r.Labels, Annotations: map[string]string{
		runtimeAnnotation: r.Name, "prometheus.io/scrape": "true", "prometheus.io/port": "8080",
	}}
	spec := map[string]any{"selector": map[string]any{}, "template": map[string]any{"metadata": b.Plain(&metadata), "spec": pod}}
	if r.Replicas > 1 {
		spec["replicas"] = r.Replicas
	}
	return cluster.Custom("pkg.crossplane.io/v1beta1", "DeploymentRuntimeConfig", r.Name, map[string]any{
		"deploymentTemplate": map[string]any{"spec": spec},
	})
}

type runtimeConfig struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		DeploymentTemplate struct {
			Spec struct {
				Template corev1.PodTemplateSpec `json:"template"`
			} `json:"spec"`
		} `json:"deploymentTemplate"`
	} `json:"spec"`
}

// Running is a Check that packages run at their version, with their current
// runtime config.
func Running(names ...string) cluster.Check {
	return func(ctx context.Context, client *kube.Client) error {
		var s health.Snapshot
		if err := s.ReadPackages(ctx, client); err != nil {
			return err
		}
		if err := s.ReadWorkloads(ctx, client, kube.CrossplaneNamespace); err != nil {
			return err
		}
		var items []health.Item
		for _, name := range names {
			items = append(items, s.Package(name))
		}
		if err := health.Worst(items...).Err(); err != nil {
			return err
		}
		configs, err := kube.List[runtimeConfig](ctx, client, kube.RuntimeConfigs, kube.PartLabel)
		for _, config := range configs {
			for _, d := range s.Deployments {
				want, got := config.Spec.DeploymentTemplate.Spec.Template.Spec, d.Spec.Template.Spec
				if d.Spec.Template.Annotations[runtimeAnnotation] == config.Name && !applied(want, got) {
					return fmt.Errorf("deployment %s does not have its new settings yet", d.Name)
				}
			}
		}
		return err
	}
}

func applied(want, got corev1.PodSpec) bool {
	same := equality.Semantic.DeepEqual
	return same(want.HostAliases, got.HostAliases) && same(want.Containers[0].Args, got.Containers[0].Args) &&
		same(want.Containers[0].Resources, got.Containers[0].Resources)
}
