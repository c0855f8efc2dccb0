package localstack

import (
	"fmt"
	"strings"

	corev1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"k8s-lab.local/awslab/components/internal/pods"
	"k8s-lab.local/awslab/internal/kube"
)

// gatewayContainer takes the Service's calls, and passes on those that AWS would allow.
func gatewayContainer(args Args) corev1.ContainerArgs {
	return corev1.ContainerArgs{
		Name:  pulumi.String(kube.GatewayContainer),
		Image: pulumi.String(args.Cluster.Image(args.GatewayImage)),
		Args: pods.Strings(
			fmt.Sprint("--listen=:", kube.GatewayPort), fmt.Sprint("--emulator=http://127.0.0.1:", port), "--iam="+args.IAM),
		Ports:                    servicePort(kube.GatewayPort),
		Resources:                pods.Fixed("10m", "64Mi", "1", "1Gi"),
		SecurityContext:          pods.Restricted(65532),
		ReadinessProbe:           pods.Listening(kube.GatewayPort),
		TerminationMessagePolicy: pods.LogsOnError,
	}
}

// functionFlags is the variable with LocalStack's flags for a function's container.
const functionFlags = "LAMBDA_DOCKER_FLAGS"

// functionsThroughGateway changes the endpoint that LocalStack gives a function, which would be its own port.
func functionsThroughGateway(args Args) corev1.EnvVarArgs {
	host := "127.0.0.1"
	if args.DockerSidecar {
		// Kubernetes fills in the pod's address from that variable.
		host = "$(HOSTNAME_FROM_LAMBDA)"
	}
	flags := fmt.Sprintf("%s -e AWS_ENDPOINT_URL=http://%s:%d", args.Env[functionFlags], host, kube.GatewayPort)
	return pods.Env(functionFlags, strings.TrimSpace(flags))
}
