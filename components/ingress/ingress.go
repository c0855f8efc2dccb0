// Package ingress provides an IngressClass: one that the cluster has, or a
// Traefik of our own.
package ingress

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	k8sv1 "k8s.io/api/core/v1"

	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/internal/defaults"
)

// Args configure the controller. Only Cluster is required.
type Args struct {
	Cluster *cluster.Cluster
	// ClassName is used as it is if the cluster has it. Otherwise Traefik is
	// installed under that name.
	ClassName string
	// Timeout bounds reading a request, and waiting for its answer.
	Timeout time.Duration
	// NodePort publishes our Traefik on every node.
	NodePort  int
	Resources k8sv1.ResourceRequirements
	Pods      *cluster.Pods
}

// Ingress is a class that routes can use.
type Ingress struct {
	pulumi.ResourceState
	cluster.Usable
	// Ready resolves when the controller runs.
	Ready pulumi.ResourceArrayOutput
	// Class is set only for a cluster with a kubeconfig file. ClassOutput works for every cluster.
	Class Class

	class ClassOutput
}

// New finds or installs a controller.
func New(ctx *pulumi.Context, name string, args Args, opts ...pulumi.ResourceOption) (*Ingress, error) {
	if args.Timeout < 0 || args.NodePort < 0 || args.NodePort > 65535 {
		return nil, fmt.Errorf("ingress: Args.Timeout is %s and Args.NodePort is %d; "+
			"set a positive time and a port up to 65535, or leave them out", args.Timeout, args.NodePort)
	}
	args.Timeout = cmp.Or(args.Timeout, defaults.IngressTimeout)
	i := &Ingress{}
	self, err := args.Cluster.NewPart(ctx, "awslab:index:Ingress", name, &i.ResourceState, opts...)
	if err != nil {
		return nil, err
	}

	// Whether Traefik is needed depends on the cluster, so it is declared as that is read.
	ready := self.Start
	i.class = cluster.Read(self, func(readCtx context.Context, client *cluster.Client) (ClassOutput, error) {
		class, err := choose(readCtx, client, args)
		if err == nil && class.Namespace != "" {
			ready, err = newTraefik(ctx, self, class.Name, args)
		}
		if self.ReadsAtOnce() {
			i.Class = class
		}
		return class.ToOutput(), err
	}).(ClassOutput)

	i.Ready = i.class.ApplyT(func(Class) pulumi.ResourceArrayOutput { return ready }).(pulumi.ResourceArrayOutput)
	i.Usable, err = self.Finish(i.Ready, pulumi.Map{"className": i.class.Name()})
	return i, err
}

// ClassOutput resolves when the cluster has been read, before Ready.
func (i *Ingress) ClassOutput() ClassOutput {
	if i.Class.Name != "" || i.class.OutputState == nil {
		return i.Class.ToOutput()
	}
	return i.class
}

// URN resolves when the component is usable, so that pulumi.DependsOn waits for that.
func (i *Ingress) URN() pulumi.URNOutput { return i.Usable.URN() }
