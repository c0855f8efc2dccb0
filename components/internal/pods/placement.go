package pods

import (
	corev1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"k8s-lab.local/awslab/components/cluster"
)

// Place adds to a pod's spec the settings that are not empty.
func Place(pod *corev1.PodSpecArgs, settings cluster.Pods) *corev1.PodSpecArgs {
	pod.PriorityClassName = Optional(settings.PriorityClassName)
	if len(settings.NodeSelector) > 0 {
		pod.NodeSelector = pulumi.ToStringMap(settings.NodeSelector)
	}
	var tolerations corev1.TolerationArray
	for _, t := range settings.Tolerations {
		toleration := corev1.TolerationArgs{
			Key:      Optional(t.Key),
			Operator: Optional(string(t.Operator)),
			Value:    Optional(t.Value),
			Effect:   Optional(string(t.Effect)),
		}
		if t.TolerationSeconds != nil {
			toleration.TolerationSeconds = pulumi.Int(*t.TolerationSeconds)
		}
		tolerations = append(tolerations, toleration)
	}
	if len(tolerations) > 0 {
		pod.Tolerations = tolerations
	}
	if len(settings.ImagePullSecrets) > 0 {
		pod.ImagePullSecrets = SecretRefs(settings.ImagePullSecrets)
	}
	return pod
}

// SecretRefs refer to Secrets by name.
func SecretRefs(names []string) corev1.LocalObjectReferenceArray {
	var refs corev1.LocalObjectReferenceArray
	for _, name := range names {
		refs = append(refs, corev1.LocalObjectReferenceArgs{Name: pulumi.String(name)})
	}
	return refs
}
