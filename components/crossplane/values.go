package crossplane

import (
	"cmp"
	"fmt"
	"maps"
	"strings"

	corev1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"golang.org/x/mod/semver"

	"k8s-lab.local/awslab/components/arg"
	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/components/internal/pods"
	"k8s-lab.local/awslab/internal/defaults"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/versions"
)

// corePods selects the chart's main pods.
var corePods = pulumi.StringMap{"app": pulumi.String("crossplane")}

// values are the chart's values that differ from its defaults.
func values(name string, args Args) pulumi.Map {
	security := pods.Restricted(65532)
	security.ReadOnlyRootFilesystem = pulumi.Bool(true)
	rbacResources := pods.Fixed("10m", "64Mi", "500m", "512Mi")
	if args.Cluster.Production {
		rbacResources = pods.Fixed("50m", "256Mi", "500m", "256Mi")
	}
	// With one replica, leader election only delays a restart until the old lease expires.
	rbacManager := pulumi.Map{"leaderElection": pulumi.Bool(false)}
	v := pulumi.Map{
		"replicas":                   pulumi.Int(args.Replicas),
		"leaderElection":             pulumi.Bool(args.Replicas > 1),
		"deploymentStrategy":         pulumi.String("Recreate"),
		"rbacManager":                rbacManager,
		"resourcesCrossplane":        pods.Resources(args.Resources, defaults.Crossplane),
		"resourcesRBACManager":       rbacResources,
		"securityContextCrossplane":  security,
		"securityContextRBACManager": security,
		"metrics":                    pulumi.Map{"enabled": pulumi.Bool(true)},
		"customLabels":               pulumi.Map{kube.PartLabel: pulumi.String(name)},
		ownerValue:                   pulumi.ToStringMap(args.Cluster.Owner()),
		// The chart's default activates every kind, which cannot be undone. An empty
		// list can be lost on the way to Helm, so this names a kind that does not exist.
		"provider": pulumi.Map{"defaultActivations": pods.Strings("none.k8s-lab.local")},
	}
	tuning := flags(args)
	if tuning != nil {
		v["args"] = pods.Strings(tuning...)
	}
	if args.Replicas > 1 {
		v["deploymentStrategy"], v["topologySpreadConstraints"] = pulumi.String("RollingUpdate"), pods.Spread(corePods)
	}
	if args.Cluster.RegistryMirror != "" || args.Chart != "" {
		v["image"] = pulumi.Map{
			"repository": pulumi.String(args.Cluster.Image(versions.CrossplaneImage)),
			"tag":        pulumi.String("v" + args.Version),
		}
	}
	place(v, rbacManager, args.Cluster.PodsOf(args.Pods))
	way := outbound(args)
	if way.Sum() != "" {
		v["extraEnvVarsCrossplane"] = pulumi.ToStringMap(way.Variables())
	}
	if way.CABundle != "" {
		v["extraVolumesCrossplane"], v["extraVolumeMountsCrossplane"] = way.Volumes(), way.Mounts()
	}
	maps.Copy(v, pulumi.ToMap(args.Values))
	return v
}

// outbound is how Crossplane reaches the packages' registries.
func outbound(args Args) pods.Outbound {
	return pods.Outbound{Network: args.Cluster.Network, Namespace: Namespace, ConfigMap: "awslab-ca-crossplane"}
}

func flags(args Args) []string {
	limited := cmp.Or(args.Workers, versions.CrossplaneWorkers) != versions.CrossplaneWorkers
	if semver.Compare("v"+args.Version, versions.CrossplaneTunable) < 0 {
		if limited {
			args.Cluster.Warn("%s has no effect on Crossplane %s; remove it, or move to %s or later",
				arg.Workers, args.Version, versions.CrossplaneTunable[1:])
		}
		return nil
	}
	// A composite that creates a dozen resources trips the default circuit
	// breaker, which then slows its reconciles for five minutes.
	flags := []string{"--circuit-breaker-burst=1000", "--circuit-breaker-refill-rate=5"}
	if limited {
		flags = append(flags, fmt.Sprintf("--max-concurrent-reconciles=%d", args.Workers))
	}
	return flags
}

func place(v, rbacManager pulumi.Map, settings cluster.Pods) {
	pod := pods.Place(&corev1.PodSpecArgs{}, settings)
	if pod.NodeSelector != nil {
		v["nodeSelector"], rbacManager["nodeSelector"] = pod.NodeSelector, pod.NodeSelector
	}
	if pod.Tolerations != nil {
		v["tolerations"], rbacManager["tolerations"] = pod.Tolerations, pod.Tolerations
	}
	if pod.PriorityClassName != nil {
		v["priorityClassName"] = pod.PriorityClassName
	}
	names := settings.ImagePullSecrets
	if len(names) > 0 {
		v["imagePullSecrets"] = pods.Strings(names...)
		// The chart puts them on the service accounts, and only new pods get them from there.
		v["customAnnotations"] = pulumi.Map{"k8s-lab.local/pull-secrets": pulumi.String(strings.Join(names, ","))}
	}
}
