// Package pods has the pieces that the components' workloads share.
package pods

import (
	appsv1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/apps/v1"
	corev1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1"
	metav1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/meta/v1"
	policyv1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/policy/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	k8sv1 "k8s.io/api/core/v1"
)

// LogsOnError is the termination message policy that puts the end of a crashed
// container's log into its status, where a failed wait finds it.
const LogsOnError = pulumi.String(k8sv1.TerminationMessageFallbackToLogsOnError)

// Labels select the pods of a workload.
func Labels(name string) pulumi.StringMap {
	return pulumi.StringMap{"app.kubernetes.io/name": pulumi.String(name)}
}

// Single is the spec of a Deployment that runs one pod.
func Single(name string, pod *corev1.PodSpecArgs) *appsv1.DeploymentSpecArgs {
	// Service links would set LOCALSTACK_PORT and TRAEFIK_PORT, which both programs misread.
	pod.EnableServiceLinks = pulumi.Bool(false)
	return &appsv1.DeploymentSpecArgs{
		Replicas: pulumi.Int(1),
		Selector: metav1.LabelSelectorArgs{MatchLabels: Labels(name)},
		Strategy: appsv1.DeploymentStrategyArgs{},
		Template: corev1.PodTemplateSpecArgs{Metadata: metav1.ObjectMetaArgs{Labels: Labels(name)}, Spec: pod},
	}
}

// Restricted meets the restricted Pod Security level.
func Restricted(user int) *corev1.SecurityContextArgs {
	return &corev1.SecurityContextArgs{
		RunAsUser:                pulumi.Int(user),
		RunAsGroup:               pulumi.Int(user),
		RunAsNonRoot:             pulumi.Bool(true),
		AllowPrivilegeEscalation: pulumi.Bool(false),
		Capabilities:             corev1.CapabilitiesArgs{Drop: Strings("ALL")},
		SeccompProfile:           corev1.SeccompProfileArgs{Type: pulumi.String("RuntimeDefault")},
	}
}

// Probe gets a path every period seconds, and fails after that many failures.
func Probe(path string, port, period, failures int) corev1.ProbeArgs {
	return corev1.ProbeArgs{
		HttpGet:          corev1.HTTPGetActionArgs{Path: pulumi.String(path), Port: pulumi.Int(port)},
		PeriodSeconds:    pulumi.Int(period),
		FailureThreshold: pulumi.Int(failures),
		TimeoutSeconds:   pulumi.Int(10),
	}
}

// Listening is a readiness probe on a port. Without one, a pod counts as ready
// before it serves, and even between two crashes.
func Listening(port int) corev1.ProbeArgs {
	return corev1.ProbeArgs{
		TcpSocket:        corev1.TCPSocketActionArgs{Port: pulumi.Int(port)},
		PeriodSeconds:    pulumi.Int(1),
		FailureThreshold: pulumi.Int(5),
		TimeoutSeconds:   pulumi.Int(5),
	}
}

// Spread puts pods on different nodes where there are several.
func Spread(labels pulumi.StringMap) corev1.TopologySpreadConstraintArray {
	return corev1.TopologySpreadConstraintArray{corev1.TopologySpreadConstraintArgs{
		MaxSkew:           pulumi.Int(1),
		TopologyKey:       pulumi.String(k8sv1.LabelHostname),
		WhenUnsatisfiable: pulumi.String(k8sv1.ScheduleAnyway),
		LabelSelector:     metav1.LabelSelectorArgs{MatchLabels: labels},
	}}
}

// OneAtATime is a disruption budget that lets a drain take one pod at a time.
func OneAtATime(labels pulumi.StringMap) policyv1.PodDisruptionBudgetSpecArgs {
	return policyv1.PodDisruptionBudgetSpecArgs{
		MaxUnavailable: pulumi.Int(1),
		Selector:       metav1.LabelSelectorArgs{MatchLabels: labels},
	}
}

// Env is an environment variable with a plain value.
func Env(name, value string) corev1.EnvVarArgs {
	return corev1.EnvVarArgs{Name: pulumi.String(name), Value: pulumi.String(value)}
}

// Strings is a list of plain values.
func Strings(values ...string) pulumi.StringArray { return pulumi.ToStringArray(values) }

// Optional is an Input that is left out if value is empty.
func Optional(value string) pulumi.StringPtrInput {
	if value == "" {
		return nil
	}
	return pulumi.String(value)
}
