// Package packages has what Crossplane's providers and functions share: a
// runtime config, pull secrets and the wait for their pods.
package packages

import (
	"maps"
	"slices"

	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/apiextensions"
	corev1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1"
	metav1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/meta/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/components/internal/pods"
	"k8s-lab.local/awslab/internal/kube"
)

// runtimeAnnotation ties a Deployment to the config that it came from.
const runtimeAnnotation = "k8s-lab.local/runtime-config"

// Runtime describes the pods of one or more packages.
type Runtime struct {
	Name        string
	Replicas    int
	Labels      pulumi.StringMap
	Annotations pulumi.StringMap
	Container   corev1.ContainerArgs
	Pod         corev1.PodSpecArgs
	Pods        cluster.Pods
	// PullSecrets are for the package, besides those of Pods.
	PullSecrets []string
	// Account, if set, names the service account that Crossplane makes for the package.
	Account string
}

// Config describes the runtime's DeploymentRuntimeConfig.
func (r Runtime) Config(self *cluster.Part) *apiextensions.CustomResourceArgs {
	r.Container.Name = pulumi.String("package-runtime")
	r.Container.SecurityContext = pods.Restricted(2000)
	r.Container.TerminationMessagePolicy = pods.LogsOnError
	r.Pod.Containers = corev1.ContainerArray{r.Container}
	annotations := pulumi.ToStringMap(map[string]string{
		runtimeAnnotation: r.Name, "prometheus.io/scrape": "true", "prometheus.io/port": "8080",
	})
	maps.Copy(annotations, r.Annotations)
	template := corev1.PodTemplateSpecArgs{
		Metadata: metav1.ObjectMetaArgs{Labels: r.Labels, Annotations: annotations},
		Spec:     pods.Place(&r.Pod, r.Pods),
	}
	spec := map[string]any{"selector": map[string]any{}, "template": template}
	if r.Replicas > 1 {
		spec["replicas"] = r.Replicas
	}
	config := map[string]any{"deploymentTemplate": map[string]any{"spec": spec}}
	if r.Account != "" {
		config["serviceAccountTemplate"] = map[string]any{"metadata": map[string]any{"name": r.Account}}
	}
	return self.CustomArgs(kube.RuntimeConfigs.GroupVersion().String(), "DeploymentRuntimeConfig", "", r.Name, config)
}

// Spec is that of a Provider or Function that runs with this runtime.
func (r Runtime) Spec(image string) map[string]any {
	spec := map[string]any{"package": image, "runtimeConfigRef": map[string]any{"name": r.Name}}
	// Crossplane replaces the pod's imagePullSecrets with the package's, so the package lists both.
	names := slices.Concat(r.PullSecrets, r.Pods.ImagePullSecrets)
	slices.Sort(names)
	if len(names) > 0 {
		spec["packagePullSecrets"] = pods.SecretRefs(slices.Compact(names))
	}
	return spec
}
