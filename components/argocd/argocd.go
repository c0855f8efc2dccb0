// Package argocd syncs resources from Git, and teaches Argo CD their health.
package argocd

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	corev1 "k8s.io/api/core/v1"

	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/components/ingress"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
	"k8s-lab.local/awslab/internal/versions"
)

// Args configure GitOps. Only Cluster is required.
type Args struct {
	Cluster   *cluster.Cluster
	Namespace string
	// Existing uses the cluster's own Argo CD instead of installing one.
	Existing bool
	// Manifests is a file or URL. It defaults to the pinned release.
	Manifests string
	Resources corev1.ResourceRequirements
	// Poll is how often repositories are checked. Zero leaves Argo CD's default.
	Poll time.Duration
	// Host, if set, publishes the web UI through Ingress.
	Host    string
	Ingress ingress.Class

	// Source is the stack's repository.
	Source Source
	// NodePath is a repository on the node, to serve instead of Source.RepoURL.
	NodePath string
	Teams    []Team
	// Prune deletes what Git no longer has, and AllowEmpty does so even if that is everything.
	Prune, AllowEmpty bool
	// Before has the Ready outputs that the Applications wait for.
	Before []pulumi.ResourceArrayInput
}

// Source is a folder in Git. Token and SSHKey are stored as Pulumi secrets.
type Source struct{ RepoURL, Path, Revision, Token, SSHKey string }

// Team syncs a repository of its own, within its namespaces and the catalog's kinds.
type Team struct {
	Name       string
	Namespaces []string
	Source     Source
}

// ArgoCD is the configured installation.
type ArgoCD struct {
	pulumi.ResourceState
	// Ready resolves when Argo CD runs and has its Applications.
	Ready pulumi.ResourceArrayOutput
}

// New installs or configures Argo CD.
func New(ctx *pulumi.Context, name string, args Args, opts ...pulumi.ResourceOption) (*ArgoCD, error) {
	args.Namespace = cmp.Or(args.Namespace, "argocd")
	a := &ArgoCD{}
	b, err := args.Cluster.Component(ctx, "awslab:index:ArgoCD", name, a, opts...)
	if err != nil {
		return nil, err
	}
	step := "Argo CD " + versions.ArgoCD
	if args.Existing {
		step = "Argo CD in namespace " + args.Namespace
		configure(ctx.Context(), b, args)
	} else {
		install(ctx.Context(), b, args)
	}
	if args.NodePath != "" {
		args.Source.RepoURL = serveGit(b, args)
	}
	b.Wait(step, cluster.All(running(args.Namespace), cluster.Serving(kube.Applications.GroupResource().String(), "appprojects.argoproj.io")))
	for _, ready := range args.Before {
		b.After(ready)
	}
	applications(b, args)
	b.Wait("", resume)
	a.Ready, err = b.Finish(pulumi.Map{"namespace": pulumi.String(args.Namespace)})
	return a, err
}

func running(namespace string) cluster.Check {
	return func(ctx context.Context, client *kube.Client) error {
		var s health.Snapshot
		if err := s.ReadWorkloads(ctx, client, namespace); err != nil {
			return err
		}
		return s.ArgoCD(namespace).Err()
	}
}

// resume undoes the pause of `awslab reset`.
func resume(ctx context.Context, client *kube.Client) error {
	all, err := kube.List[health.Application](ctx, client, kube.Applications, kube.PartLabel)
	for _, a := range all {
		if _, paused := a.Annotations[kube.PausedByReset]; paused {
			resource := client.Dynamic.Resource(kube.Applications).Namespace(a.Namespace)
			err = errors.Join(err, cmp.Or(kube.Annotate(ctx, resource, a.Name, kube.SkipReconcile, nil), kube.Annotate(ctx, resource, a.Name, kube.PausedByReset, nil)))
		}
	}
	return err
}
