package cluster

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
)

// Pods says where a component's pods run, and how they pull their images.
type Pods struct {
	NodeSelector      map[string]string
	Tolerations       []corev1.Toleration
	PriorityClassName string
	// ImagePullSecrets name Secrets that exist in the pods' namespace.
	ImagePullSecrets []string
}

// PodsOf returns the cluster's Pods with the fields that own sets. An empty map
// or list that is not nil counts as set.
func (c *Cluster) PodsOf(own *Pods) Pods {
	var pods Pods
	for _, layer := range []*Pods{c.Pods, own} {
		if layer == nil {
			continue
		}
		if layer.NodeSelector != nil {
			pods.NodeSelector = layer.NodeSelector
		}
		if layer.Tolerations != nil {
			pods.Tolerations = layer.Tolerations
		}
		if layer.ImagePullSecrets != nil {
			pods.ImagePullSecrets = layer.ImagePullSecrets
		}
		pods.PriorityClassName = cmp.Or(layer.PriorityClassName, pods.PriorityClassName)
	}
	return pods
}
