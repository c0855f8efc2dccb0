package awsprovider

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/components/internal/inputs"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
)

// identityAnnotations change with the role, which restarts the pods. EKS gives a pod
// its identity only when the pod is made.
func identityAnnotations(args Args) pulumi.StringMap {
	if !inputs.IsSet(args.RoleARNInput) {
		return nil
	}
	// The role may be a secret, and eight bytes of its hash do not reveal it.
	hash := args.RoleARNInput.ToStringOutput().ApplyT(func(arn string) string {
		return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, args.PodIdentity, arn)))
	})
	return pulumi.StringMap{"k8s-lab.local/identity": pulumi.Unsecret(hash).(pulumi.StringOutput)}
}

// hasPodIdentity reports whether EKS has injected the address of its credentials agent.
func hasPodIdentity(pod *corev1.Pod) bool {
	return slices.ContainsFunc(pod.Spec.Containers[0].Env, func(e corev1.EnvVar) bool {
		return e.Name == "AWS_CONTAINER_CREDENTIALS_FULL_URI"
	})
}

// associated is the step that waits until a new pod of the provider would get Pod Identity.
// It then deletes the pods that were made before that, since they never will.
func associated(ctx context.Context, client *cluster.Client) error {
	api := client.CoreV1().Pods(namespace)
	// A dry run stores nothing, but passes through EKS's webhook.
	trial, err := api.Create(ctx, trialPod(), metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
	if err != nil {
		return err
	}
	if !hasPodIdentity(trial) {
		return health.Item{
			Name: "Pod Identity", State: health.Failed, Hopeless: time.Minute,
			Cause: "service account " + namespace + "/" + serviceAccount + " has no association, so its pods get no credentials",
			Next: "aws eks create-pod-identity-association --cluster-name CLUSTER --namespace " + namespace +
				" --service-account " + serviceAccount + " --role-arn ROLE",
		}.Err()
	}
	pods, err := api.List(ctx, metav1.ListOptions{LabelSelector: providerLabel + "=aws"})
	if err != nil {
		return err
	}
	for _, pod := range pods.Items {
		if hasPodIdentity(&pod) {
			continue
		}
		err := api.Delete(ctx, pod.Name, metav1.DeleteOptions{})
		if kube.IgnoreNotFound(err) != nil {
			return err
		}
	}
	return nil
}

// trialPod meets the restricted Pod Security level, which the namespace may enforce.
func trialPod() *corev1.Pod {
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{GenerateName: kube.Probe + "-"},
		Spec: corev1.PodSpec{ServiceAccountName: serviceAccount, Containers: []corev1.Container{{
			Name: "trial", Image: "registry.k8s.io/pause:3.10",
			SecurityContext: &corev1.SecurityContext{
				RunAsNonRoot: new(true), AllowPrivilegeEscalation: new(false),
				Capabilities:   &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
				SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
			},
		}}},
	}
}
