package crossplane

import (
	"context"
	"strings"

	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/utilities"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/internal/versions"
)

// helmRelease is the Kubernetes provider's resource. The SDK's own type for it imports every version of every API
// group, which would add minutes to the first compile and much to each link.
type helmRelease struct{ pulumi.CustomResourceState }

func newRelease(
	ctx *pulumi.Context, self *cluster.Part, inputs pulumi.Map, after pulumi.ResourceArrayInput,
) (*helmRelease, error) {
	release := &helmRelease{}
	options := utilities.PkgResourceDefaultOpts([]pulumi.ResourceOption{self.Unowned(after), self.Protected()})
	err := ctx.RegisterResource("kubernetes:helm.sh/v3:Release", self.Name("", releaseName), inputs, release, options...)
	return release, err
}

func releaseInputs(ctx *pulumi.Context, self *cluster.Part, name string, args Args) pulumi.Map {
	inputs := pulumi.Map{
		"name":       pulumi.String(releaseName),
		"namespace":  pulumi.String(Namespace),
		"values":     values(name, args),
		"timeout":    pulumi.Int(args.Cluster.Timeout.Seconds()),
		"maxHistory": pulumi.Int(5),
		// Our own wait names the cause when a pod does not start; Helm's does not.
		"skipAwait": pulumi.Bool(true),
		// Every SDK of the provider sends this.
		"compat": pulumi.String("true"),
	}
	version := pulumi.String(args.Version)
	switch {
	case strings.HasPrefix(args.Chart, "oci://"):
		inputs["chart"], inputs["version"] = pulumi.String(args.Chart), version
	case args.Chart != "":
		inputs["chart"] = pulumi.String(args.Chart)
	case args.Version != versions.Crossplane:
		inputs["chart"], inputs["version"] = pulumi.String("crossplane"), version
		inputs["repositoryOpts"] = pulumi.StringMap{"repo": pulumi.String(versions.CrossplaneRepo)}
	default:
		inputs["version"] = version
		inputs["chart"] = cluster.Read(self, func(waits context.Context, client *cluster.Client) (string, error) {
			if ctx.RunningWithMocks() || (client == nil && ctx.DryRun()) {
				// Helm reads no chart while there is no cluster.
				return chartFile, nil
			}
			return checkedChart(waits, versions.CrossplaneRepo, chartFile)
		})
	}
	return inputs
}
