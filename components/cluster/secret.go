package cluster

import (
	"context"
	"crypto/rand"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/internal/kube"
)

// RandomValue is the value for one key of a Secret: the one that the cluster
// has, or else a new random one.
func (p *Part) RandomValue(namespace, name, key string) pulumi.StringOutput {
	return pulumi.ToSecret(Read(p, func(ctx context.Context, client *Client) (string, error) {
		return keptOrRandom(ctx, client, namespace, name, key)
	})).(pulumi.StringOutput)
}

func keptOrRandom(ctx context.Context, client *Client, namespace, name, key string) (string, error) {
	random := rand.Text() + rand.Text()
	if client == nil {
		return random, nil
	}
	live, err := client.CoreV1().Secrets(namespace).Get(ctx, name, metav1.GetOptions{})
	if err != nil || len(live.Data[key]) == 0 {
		return random, kube.IgnoreNotFound(err)
	}
	return string(live.Data[key]), nil
}
