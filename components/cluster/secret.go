package cluster

import (
	"crypto/rand"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/internal/kube"
)

// RandomSecret is a Secret whose key is random at first, and then keeps the
// value that the cluster has.
func (b *Builder) RandomSecret(namespace, name, key string) *corev1.Secret {
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}, Data: map[string][]byte{key: []byte(rand.Text() + rand.Text())}}
	if b.cluster.client != nil {
		live, err := b.cluster.client.CoreV1().Secrets(namespace).Get(b.cluster.waits, name, metav1.GetOptions{})
		if b.Fail(kube.IgnoreNotFound(err)); err == nil && len(live.Data[key]) > 0 {
			secret.Data[key] = live.Data[key]
		}
	}
	return secret
}
