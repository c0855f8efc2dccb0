package main

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"
)

// newCluster is a stand-in for the resource that makes your cluster, such as
// eks.NewCluster with its KubeconfigJson output. It stores the kubeconfig in
// embed:kubeconfig and returns it. As with a real cluster, the value is unknown
// until the resource has been created.
func newCluster(ctx *pulumi.Context) (pulumi.StringOutput, error) {
	kubeconfig := config.RequireSecret(ctx, "kubeconfig")
	stash, err := pulumi.NewStash(ctx, "kubeconfig", &pulumi.StashArgs{Input: kubeconfig})
	if err != nil {
		return kubeconfig, err
	}
	return pulumi.All(stash.Input, stash.ID()).ApplyT(func(values []any) string {
		return values[0].(string)
	}).(pulumi.StringOutput), nil
}
