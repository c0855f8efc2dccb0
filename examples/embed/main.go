// This Pulumi program builds a small lab from awslab's components, with no stack config of awslab's.
package main

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"

	"k8s-lab.local/awslab/components/awsprovider"
	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/components/crossplane"
	"k8s-lab.local/awslab/components/guard"
	"k8s-lab.local/awslab/components/localstack"
	"k8s-lab.local/awslab/components/providerconfig"
)

func main() { pulumi.Run(run) }

func run(ctx *pulumi.Context) error {
	services := []string{"s3", "sqs"}
	c, err := cluster.New(ctx, "cluster", cluster.Args{Context: config.Require(ctx, "context"), RegistryMirror: config.Get(ctx, "mirror")})
	if err != nil {
		return err
	}
	core, err := crossplane.New(ctx, "crossplane", crossplane.Args{Cluster: c, Chart: config.Get(ctx, "chart")})
	if err != nil {
		return err
	}
	emulator, err := localstack.New(ctx, "localstack", localstack.Args{Cluster: c, Size: "1Gi"})
	if err != nil {
		return err
	}
	provider, err := awsprovider.New(ctx, "provider", awsprovider.Args{
		Cluster: c, Services: services, Emulator: &awsprovider.Emulator{Host: localstack.Host, URL: localstack.URL, IP: emulator.IP},
	}, pulumi.DependsOnInputs(core.Ready))
	if err != nil {
		return err
	}
	configs, err := providerconfig.New(ctx, "providerconfig", providerconfig.Args{
		Cluster: c, Services: services, Emulator: &providerconfig.Emulator{URL: localstack.URL, Image: emulator.Image},
	}, pulumi.DependsOnInputs(provider.Ready), pulumi.DependsOnInputs(emulator.Ready))
	if err != nil {
		return err
	}
	ctx.Export("endpoint", pulumi.String(localstack.URL))
	_, err = guard.New(ctx, "guard", guard.Args{Cluster: c, Protects: []pulumi.ResourceArrayInput{configs.Ready}})
	return err
}
