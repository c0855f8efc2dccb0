package awsprovider

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	corev1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"k8s-lab.local/awslab/components/internal/packages"
	"k8s-lab.local/awslab/components/internal/pods"
	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/defaults"
)

// providerPods selects the pods of every package of the family.
var providerPods = pulumi.StringMap{providerLabel: pulumi.String("aws")}

const providerLabel = "k8s-lab.local/provider"

func runtime(args Args) packages.Runtime {
	flags := []string{
		"--poll=" + flagDuration(args.Poll),
		fmt.Sprintf("--max-reconcile-rate=%d", cmp.Or(args.MaxReconcileRate, defaults.MaxReconcileRate)),
	}
	if args.Debug {
		flags = append(flags, "--debug")
	}
	env := corev1.EnvVarArray{pods.Env("AWS_EC2_METADATA_DISABLED", "true")}
	pod := corev1.PodSpecArgs{ServiceAccountName: pulumi.String(serviceAccount)}
	if args.Emulator != nil {
		// S3 Control, which serves bucket tags, puts the account's ID before the host name.
		pod.HostAliases = corev1.HostAliasArray{corev1.HostAliasArgs{
			Ip:        args.Emulator.IP,
			Hostnames: pods.Strings(awsapi.LabAccountID + "." + args.Emulator.Host),
		}}
		// This catches any call that the ProviderConfig's list of services misses.
		env = append(env, pods.Env("AWS_ENDPOINT_URL", args.Emulator.URL))
	}
	way := outbound(args)
	var mounts corev1.VolumeMountArrayInput
	if way.CABundle != "" {
		pod.Volumes, mounts = way.Volumes(), way.Mounts()
	}
	annotations := pulumi.StringMap{}
	maps.Copy(annotations, identityAnnotations(args))
	if way.Sum() != "" {
		// The wait for the pods compares their annotations, and not their variables.
		annotations["k8s-lab.local/network"] = pulumi.String(way.Sum())
	}
	return packages.Runtime{
		Name:        serviceAccount,
		Labels:      providerPods,
		Annotations: annotations,
		Pod:         pod,
		Pods:        args.Cluster.PodsOf(args.Pods),
		PullSecrets: args.PackagePullSecrets,
		Container: corev1.ContainerArgs{
			Args:           pods.Strings(flags...),
			Env:            append(env, way.Env()...),
			VolumeMounts:   mounts,
			Resources:      pods.Resources(args.Resources, defaults.ProviderFor(args.Emulator != nil)),
			ReadinessProbe: pods.Listening(8080),
		},
	}
}

// outbound is how the providers reach AWS. A lab's get no way out.
func outbound(args Args) pods.Outbound {
	if args.Emulator != nil {
		return pods.Outbound{}
	}
	return pods.Outbound{Network: args.Cluster.Network, Namespace: namespace, ConfigMap: "awslab-ca-provider"}
}

func flagDuration(d time.Duration) string {
	if d%time.Minute == 0 {
		return fmt.Sprintf("%dm", d/time.Minute)
	}
	return d.String()
}

// activations names the kinds that the provider serves, in both API scopes.
func activations(args Args) []string {
	patterns := slices.Clone(args.Activate)
	for _, service := range args.Services {
		patterns = append(patterns, awsapi.Activations(service)...)
	}
	slices.Sort(patterns)
	return slices.Compact(patterns)
}
