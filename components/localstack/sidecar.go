package localstack

import (
	corev1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"k8s-lab.local/awslab/components/internal/pods"
	"k8s-lab.local/awslab/internal/versions"
)

// outbound is how the sidecar pulls the images of functions.
func outbound(args Args) pods.Outbound {
	if !args.DockerSidecar {
		return pods.Outbound{}
	}
	return pods.Outbound{Network: args.Cluster.Network, Namespace: Namespace, ConfigMap: "awslab-ca-docker"}
}

// dockerSidecar is a container runtime that is up before LocalStack starts. It is
// privileged, so it accepts only TLS connections.
func dockerSidecar(args Args) corev1.ContainerArgs {
	way := outbound(args)
	return corev1.ContainerArgs{
		Name:            pulumi.String("docker"),
		Image:           pulumi.String(args.Cluster.Image(versions.DockerImage)),
		RestartPolicy:   pulumi.String("Always"),
		Env:             append(corev1.EnvVarArray{pods.Env("DOCKER_TLS_CERTDIR", certsDir)}, way.Env()...),
		SecurityContext: corev1.SecurityContextArgs{Privileged: pulumi.Bool(true)},
		VolumeMounts:    append(corev1.VolumeMountArray{certsMount, dockerMount}, way.Mounts()...),
		Resources:       pods.Fixed("50m", "128Mi", "2", "2Gi"),
		StartupProbe: corev1.ProbeArgs{
			Exec: corev1.ExecActionArgs{
				Command: pods.Strings("docker", "--host=unix:///var/run/docker.sock", "info"),
			},
			PeriodSeconds:    pulumi.Int(2),
			TimeoutSeconds:   pulumi.Int(10),
			FailureThreshold: pulumi.Int(60),
		},
	}
}
