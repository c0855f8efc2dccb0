//go:build disruptive

package disruptive

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/tests/internal/kit"
)

// Helm and Crossplane make some of the pods, so only a cluster shows what they get.
func TestEveryPodGetsTheStacksPlacementAndPullSecrets(t *testing.T) {
	l := ownLab(t, small)
	emptyCluster(t, l)
	kubectl := func(args ...string) { kit.Must(l.shell(append([]string{"kubectl"}, args...)...))(t) }
	kubectl("label", "nodes", "--all", "pool=platform")
	kubectl("create", "priorityclass", "high", "--value=1000")
	kubectl("create", "namespace", "crossplane-system")
	for _, name := range []string{"images", "packages"} {
		kubectl("create", "secret", "docker-registry", name, "--namespace=crossplane-system",
			"--docker-server=registry.example.com", "--docker-username=test", "--docker-password=test")
	}
	l.up(t, config{
		"nodeSelector": "{pool: platform}", "tolerations": "[{key: dedicated, value: platform, effect: NoSchedule}]",
		"priorityClassName": "high", "imagePullSecrets": "[images]", "packagePullSecrets": "[packages]",
	})
	l.Wait(t, l.apply(t, "default", kit.Workload("placed", "Delete", "files: {engine: s3}"))...)

	toleration := corev1.Toleration{Key: "dedicated", Value: "platform", Effect: corev1.TaintEffectNoSchedule}
	packages := 0
	for _, namespace := range []string{l.Namespaces.Crossplane, l.Namespaces.LocalStack, l.Namespaces.Ingress} {
		pods := kit.Must(l.Kube.CoreV1().Pods(namespace).List(t.Context(), metav1.ListOptions{}))(t).Items
		require.NotEmpty(t, pods, namespace)
		for _, pod := range pods {
			assert.Equal(t, "platform", pod.Spec.NodeSelector["pool"], pod.Name)
			assert.Contains(t, pod.Spec.Tolerations, toleration, pod.Name)
			assert.Equal(t, "high", pod.Spec.PriorityClassName, pod.Name)
			assert.Contains(t, pod.Spec.ImagePullSecrets, corev1.LocalObjectReference{Name: "images"}, pod.Name)
			if pod.Labels["pkg.crossplane.io/revision"] != "" {
				assert.Contains(t, pod.Spec.ImagePullSecrets, corev1.LocalObjectReference{Name: "packages"}, pod.Name)
				packages++
			}
		}
	}
	assert.Equal(t, 4, packages, "the family, two services and the function")
}
