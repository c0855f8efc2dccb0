package localstack

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/internal/kube"
)

// scaleUp starts a LocalStack that was left with no pod. Pulumi would notice that only in a refresh.
func scaleUp(ctx context.Context, client *cluster.Client) error {
	deployments := client.AppsV1().Deployments(Namespace)
	scale, err := deployments.GetScale(ctx, app, metav1.GetOptions{})
	if err != nil || scale.Spec.Replicas > 0 {
		// The wait that follows names a Deployment that is missing.
		return kube.IgnoreNotFound(err)
	}
	scale.Spec.Replicas = 1
	_, err = deployments.UpdateScale(ctx, app, scale, metav1.UpdateOptions{FieldManager: kube.FieldManager})
	return err
}
