// Package crossplane installs Crossplane from its Helm chart.
package crossplane

import (
	"cmp"
	"fmt"
	"maps"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"golang.org/x/mod/semver"
	corev1 "k8s.io/api/core/v1"

	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/components/internal/pods"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
	"k8s-lab.local/awslab/internal/versions"
)

// Namespace holds Crossplane and its packages' pods.
const Namespace = kube.CrossplaneNamespace

const (
	release     = "crossplane"
	releaseType = "kubernetes:helm.sh/v3:Release"
)

// Args configure Crossplane. Only Cluster is required.
type Args struct {
	Cluster *cluster.Cluster
	// Version of the chart and of its image.
	Version string
	// Chart is a local folder or oci:// reference to use instead of the repository.
	Chart     string
	Replicas  int
	Resources corev1.ResourceRequirements
	// Values replace top-level Helm values.
	Values map[string]any
	// Workers limits the reconciles at once, for each kind. It needs version 2.4 or later.
	Workers int
}

// Crossplane is the installed release.
type Crossplane struct {
	pulumi.ResourceState
	// Ready resolves when packages can be installed.
	Ready   pulumi.ResourceArrayOutput
	Version string
}

// New installs Crossplane.
func New(ctx *pulumi.Context, name string, args Args, opts ...pulumi.ResourceOption) (*Crossplane, error) {
	args.Version, args.Replicas = cmp.Or(args.Version, versions.Crossplane), max(args.Replicas, 1)
	c := &Crossplane{Version: args.Version}
	b, err := args.Cluster.Component(ctx, "awslab:index:Crossplane", name, c, opts...)
	if err != nil {
		return nil, err
	}
	b.Fail(refuseForeign(ctx.Context(), args.Cluster))
	b.Namespace(Namespace, b.Protected())
	b.Wait("", clearInterrupted(args.Cluster.Stored(releaseType, release)))

	inputs := pulumi.Map{
		"name": pulumi.String(release), "namespace": pulumi.String(Namespace),
		"chart":  pulumi.String(cmp.Or(args.Chart, "crossplane")),
		"values": pulumi.ToMap(values(b, name, args)),
		// The wait below names the cause when a pod does not start; Helm's does not.
		"skipAwait":  pulumi.Bool(true),
		"timeout":    pulumi.Int(args.Cluster.Timeout.Seconds()),
		"maxHistory": pulumi.Int(5),
		// The SDK sets this constant on every Release.
		"compat": pulumi.String("true"),
	}
	if args.Chart == "" {
		inputs["repositoryOpts"] = pulumi.Map{"repo": pulumi.String(versions.CrossplaneRepo)}
	}
	if args.Chart == "" || strings.HasPrefix(args.Chart, "oci://") {
		inputs["version"] = pulumi.String(args.Version)
	}
	b.Register(releaseType, release, inputs, b.Protected())
	if args.Replicas > 1 {
		b.Object(pods.Budget(Namespace, release, corePods))
	}
	b.Wait("Crossplane "+args.Version, cluster.All(
		cluster.Running(health.CrossplaneCore, health.RBACManager),
		cluster.Serving(kube.Providers.GroupResource().String(), kube.RuntimeConfigs.GroupResource().String()),
	))

	if mirror := args.Cluster.RegistryMirror; mirror != "" {
		b.Object(cluster.Custom("pkg.crossplane.io/v1beta1", "ImageConfig", "awslab-mirror", map[string]any{
			"matchImages":  []any{map[string]any{"type": "Prefix", "prefix": versions.PackageRegistry}},
			"rewriteImage": map[string]any{"prefix": mirror},
		}))
	}
	c.Ready, err = b.Finish(pulumi.Map{"version": pulumi.String(c.Version)})
	return c, err
}

var corePods = map[string]string{"app": "crossplane"}

func values(b *cluster.Builder, part string, args Args) map[string]any {
	security := pods.Restricted(65532)
	security.ReadOnlyRootFilesystem = new(true)
	rbacResources := pods.Resources("10m", "64Mi", "500m", "512Mi")
	if args.Cluster.Production {
		rbacResources = pods.Resources("100m", "256Mi", "100m", "256Mi")
	}
	v := map[string]any{
		"replicas":                   args.Replicas,
		"resourcesCrossplane":        b.Plain(new(pods.OrDefault(args.Resources, pods.Resources("100m", "256Mi", "500m", "1Gi")))),
		"resourcesRBACManager":       b.Plain(&rbacResources),
		"securityContextCrossplane":  b.Plain(security),
		"securityContextRBACManager": b.Plain(security),
		"metrics":                    map[string]any{"enabled": true},
		"customLabels":               map[string]any{kube.PartLabel: part},
		// The default activates every kind, for good. An empty list can be lost
		// on the way to Helm, so this names one that does not exist.
		"provider": map[string]any{"defaultActivations": []any{"none.k8s-lab.local"}},
		// A lone pod has nobody to elect, and would wait out its own old lease after a restart.
		"leaderElection":     false,
		"deploymentStrategy": "Recreate",
		"rbacManager":        map[string]any{"leaderElection": false},
	}
	limited := cmp.Or(args.Workers, versions.CrossplaneWorkers) != versions.CrossplaneWorkers
	if semver.Compare("v"+args.Version, versions.CrossplaneTunable) >= 0 {
		// A dozen parts being made would trip the default, and slow their composite for five minutes.
		flags := []any{"--circuit-breaker-burst=1000", "--circuit-breaker-refill-rate=5"}
		if limited {
			flags = append(flags, fmt.Sprintf("--max-concurrent-reconciles=%d", args.Workers))
		}
		v["args"] = flags
	} else if limited {
		args.Cluster.Warn("crossplane.workers has no effect on Crossplane %s; remove it, or move to %s or later", args.Version, versions.CrossplaneTunable[1:])
	}
	if args.Replicas > 1 {
		v["leaderElection"], v["deploymentStrategy"] = true, "RollingUpdate"
		v["topologySpreadConstraints"] = []any{b.Plain(new(pods.Spread(corePods)))}
	}
	if args.Cluster.RegistryMirror != "" || args.Chart != "" {
		v["image"] = map[string]any{"repository": args.Cluster.Image(versions.CrossplaneImage), "tag": "v" + args.Version}
	}
	maps.Copy(v, args.Values)
	return v
}
