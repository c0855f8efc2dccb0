package platform

import (
	corev1 "k8s.io/api/core/v1"

	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/platform/config"
)

// podsOf converts pod settings. It keeps an empty list apart from one that is not set.
func podsOf(p config.Pods) *cluster.Pods {
	pods := &cluster.Pods{
		NodeSelector: p.NodeSelector, PriorityClassName: p.PriorityClassName, ImagePullSecrets: p.ImagePullSecrets,
	}
	if p.Tolerations != nil {
		pods.Tolerations = make([]corev1.Toleration, len(p.Tolerations))
	}
	for i, t := range p.Tolerations {
		pods.Tolerations[i] = corev1.Toleration{
			Key: t.Key, Operator: corev1.TolerationOperator(t.Operator), Value: t.Value, Effect: corev1.TaintEffect(t.Effect),
		}
		if t.TolerationSeconds != nil {
			pods.Tolerations[i].TolerationSeconds = new(int64(*t.TolerationSeconds))
		}
	}
	return pods
}
