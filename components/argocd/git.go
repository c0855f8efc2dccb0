package argocd

import (
	appsv1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/apps/v1"
	corev1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1"
	metav1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/meta/v1"
	networkingv1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/networking/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/components/internal/pods"
	"k8s-lab.local/awslab/internal/versions"
)

const (
	gitServer = "awslab-git"
	gitPort   = 9418
)

func gitServerURL(namespace string) string {
	return "git://" + gitServer + "." + namespace + ".svc.cluster.local/local.git"
}

// newGitServer serves a repository of the node, read-only, to the pods of Argo CD's namespace.
func newGitServer(
	ctx *pulumi.Context, self *cluster.Part, args Args, child pulumi.ResourceOption,
) (pulumi.ResourceArrayInput, error) {
	name := self.Name(args.Namespace, gitServer)
	partOfArgoCD := cluster.Extra{Labels: pulumi.StringMap{"app.kubernetes.io/part-of": pulumi.String("argocd")}}
	deployment, err := appsv1.NewDeployment(ctx, name, &appsv1.DeploymentArgs{
		Metadata: self.Meta(args.Namespace, gitServer, partOfArgoCD, cluster.SkipAwait()),
		Spec:     pods.Single(gitServer, gitPod(args)),
	}, child)
	if err != nil {
		return nil, err
	}
	service, err := corev1.NewService(ctx, name, &corev1.ServiceArgs{
		Metadata: self.Meta(args.Namespace, gitServer, cluster.SkipAwait()),
		Spec: corev1.ServiceSpecArgs{
			Selector: pods.Labels(gitServer),
			Ports: corev1.ServicePortArray{
				corev1.ServicePortArgs{Name: pulumi.String("git"), Port: pulumi.Int(gitPort), TargetPort: pulumi.Int(gitPort)},
			},
		},
	}, child)
	if err != nil {
		return nil, err
	}
	sameNamespace := networkingv1.NetworkPolicyPeerArgs{PodSelector: metav1.LabelSelectorArgs{}}
	policy, err := networkingv1.NewNetworkPolicy(ctx, name, &networkingv1.NetworkPolicyArgs{
		Metadata: self.Meta(args.Namespace, gitServer),
		Spec: networkingv1.NetworkPolicySpecArgs{
			PodSelector: metav1.LabelSelectorArgs{MatchLabels: pods.Labels(gitServer)},
			Ingress: networkingv1.NetworkPolicyIngressRuleArray{
				networkingv1.NetworkPolicyIngressRuleArgs{From: networkingv1.NetworkPolicyPeerArray{sameNamespace}},
			},
		},
	}, child)
	if err != nil {
		return nil, err
	}
	return cluster.Created(deployment, service, policy), nil
}

func gitPod(args Args) *corev1.PodSpecArgs {
	// The repository may be readable only by its owner, whose user ID is not known
	// here, so the server runs as root with the right to ignore file permissions.
	security := pods.Restricted(0)
	security.RunAsNonRoot = nil
	security.Capabilities = corev1.CapabilitiesArgs{Drop: pods.Strings("ALL"), Add: pods.Strings("DAC_OVERRIDE")}
	return pods.Place(&corev1.PodSpecArgs{
		AutomountServiceAccountToken:  pulumi.Bool(false),
		TerminationGracePeriodSeconds: pulumi.Int(1),
		Volumes: corev1.VolumeArray{corev1.VolumeArgs{
			Name: pulumi.String("repository"),
			// Git finds the .git in it. The pod also starts if there is none, and Argo CD then prunes nothing.
			HostPath: corev1.HostPathVolumeSourceArgs{Path: pulumi.String(args.NodePath)},
		}},
		Containers: corev1.ContainerArray{corev1.ContainerArgs{
			Name:  pulumi.String("git"),
			Image: pulumi.String(args.Cluster.Image(versions.ArgoCDImage)),
			Command: pods.Strings("git", "-c", "safe.directory=*", "daemon",
				"--reuseaddr", "--export-all", "--log-destination=none", "--base-path=/srv"),
			VolumeMounts: corev1.VolumeMountArray{corev1.VolumeMountArgs{
				Name:      pulumi.String("repository"),
				MountPath: pulumi.String("/srv/local.git"),
				ReadOnly:  pulumi.Bool(true),
			}},
			ReadinessProbe:           pods.Listening(gitPort),
			SecurityContext:          security,
			Resources:                pods.Fixed("5m", "16Mi", "1", "512Mi"),
			TerminationMessagePolicy: pods.LogsOnError,
		}},
	}, args.Cluster.PodsOf(args.Pods))
}
