// This Pulumi program gets a cluster and installs a small lab in it, in one
// `pulumi up`. It uses awslab's components and none of its stack config.
package main

import (
	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes"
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
	kubeconfig, err := newCluster(ctx)
	if err != nil {
		return err
	}
	args := cluster.Args{
		RegistryMirror: config.Get(ctx, "mirror"),
		Pods:           &cluster.Pods{NodeSelector: map[string]string{"kubernetes.io/os": "linux"}},
	}
	// Hand over either the kubeconfig, or a provider that the program has anyway.
	if config.GetBool(ctx, "ownProvider") {
		args.Provider, err = kubernetes.NewProvider(ctx, "mine", &kubernetes.ProviderArgs{Kubeconfig: kubeconfig})
		if err != nil {
			return err
		}
	} else {
		args.KubeconfigContent = kubeconfig
	}
	c, err := cluster.New(ctx, "cluster", args)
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
		Cluster:  c,
		Services: []string{"s3", "sqs"},
		Emulator: &awsprovider.Emulator{Host: localstack.Host, URL: localstack.URL, IP: emulator.IP},
	}, pulumi.DependsOn([]pulumi.Resource{core}))
	if err != nil {
		return err
	}
	configs, err := providerconfig.New(ctx, "providerconfig", providerconfig.Args{
		Cluster:  c,
		Services: provider.Services,
		Emulator: &providerconfig.Emulator{URL: localstack.URL, Image: emulator.Image},
	}, pulumi.DependsOn([]pulumi.Resource{provider, emulator}))
	if err != nil {
		return err
	}
	ctx.Export("endpoint", emulator.URL)
	_, err = guard.New(ctx, "guard", guard.Args{Cluster: c}, pulumi.DependsOn([]pulumi.Resource{configs}))
	return err
}
