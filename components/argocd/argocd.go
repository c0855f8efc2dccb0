// Package argocd syncs resources from Git, and teaches Argo CD their health.
package argocd

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	corev1 "k8s.io/api/core/v1"

	"k8s-lab.local/awslab/components/arg"
	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/components/ingress"
	"k8s-lab.local/awslab/components/internal/inputs"
	"k8s-lab.local/awslab/internal/defaults"
	"k8s-lab.local/awslab/internal/kube"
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
	Pods      *cluster.Pods
	// Poll is how often repositories are checked. Zero leaves Argo CD's default.
	Poll time.Duration
	// Host, if set, publishes the web UI through the class IngressOutput, which defaults to the cluster's.
	Host          string
	IngressOutput ingress.ClassOutput

	// Source is the stack's repository.
	Source Source
	// NodePath is a repository on the node, to serve instead of Source.RepoURLInput.
	NodePath string
	Teams    []Team
	// Prune deletes what Git no longer has, and AllowEmpty does so even if that is everything.
	Prune, AllowEmpty bool
	// Before has the Ready outputs that the Applications wait for.
	Before []pulumi.ResourceArrayInput
}

// Source is a folder in Git. Its token or key is stored as a Pulumi secret.
type Source struct {
	RepoURLInput, TokenInput, SSHKeyInput pulumi.StringInput
	Path, Revision                        string
}

// Team syncs a repository of its own, within its namespaces and the catalog's kinds.
type Team struct {
	Name       string
	Namespaces []string
	Source     Source
}

// ArgoCD is the configured installation.
type ArgoCD struct {
	pulumi.ResourceState
	cluster.Usable
	// Ready resolves when Argo CD runs and has its Applications.
	Ready     pulumi.ResourceArrayOutput
	Namespace pulumi.StringOutput
	// Version is empty for an existing Argo CD.
	Version string
}

// New installs or configures Argo CD.
func New(ctx *pulumi.Context, name string, args Args, opts ...pulumi.ResourceOption) (*ArgoCD, error) {
	if err := args.validate(); err != nil {
		return nil, err
	}
	args.Namespace = cmp.Or(args.Namespace, defaults.ArgoCDNamespace)
	a := &ArgoCD{}
	self, err := args.Cluster.NewPart(ctx, "awslab:index:ArgoCD", name, &a.ResourceState, opts...)
	if err != nil {
		return nil, err
	}

	title := "Argo CD in namespace " + args.Namespace
	var configured, workloads pulumi.ResourceArrayInput
	if args.Existing {
		configured, err = configure(ctx, self, args)
	} else {
		a.Version, title = versions.ArgoCD, "Argo CD "+versions.ArgoCD
		configured, workloads, err = install(ctx, self, args)
	}
	if err != nil {
		return nil, arg.Errorf("cannot install %s: %w", name, err)
	}
	if args.NodePath != "" {
		server, err := newGitServer(ctx, self, args, self.Child(configured))
		if err != nil {
			return nil, err
		}
		workloads = cluster.Join(workloads, server)
		args.Source.RepoURLInput = pulumi.String(gitServerURL(args.Namespace))
	}
	if workloads == nil {
		workloads = configured
	}
	running := self.Wait(title, cluster.All(
		running(args.Namespace), cluster.Serving(kube.Applications.GroupResource().String(), "appprojects.argoproj.io"),
	), workloads)

	applications, err := newApplications(ctx, self, args, cluster.Join(running, cluster.Join(args.Before...)))
	if err != nil {
		return nil, err
	}
	a.Ready = self.Step("resume paused Applications", resume, applications)
	a.Namespace = cluster.When(a.Ready, args.Namespace)
	a.Usable, err = self.Finish(a.Ready, pulumi.Map{"namespace": a.Namespace})
	return a, err
}

// URN resolves when the component is usable, so that pulumi.DependsOn waits for that.
func (a *ArgoCD) URN() pulumi.URNOutput { return a.Usable.URN() }

func (a Args) validate() error {
	seen := map[string]bool{}
	for _, team := range a.Teams {
		switch {
		case team.Name == "":
			return errors.New("argocd: a team in Args.Teams has no Name; set one")
		case seen[team.Name]:
			return fmt.Errorf("argocd: team %s is in Args.Teams twice; keep one", team.Name)
		case len(team.Namespaces) == 0:
			return fmt.Errorf("argocd: team %s has no Namespaces; list those that it may deploy to", team.Name)
		case !inputs.IsSet(team.Source.RepoURLInput):
			return fmt.Errorf("argocd: team %s has no Source.RepoURLInput; set it, or remove the team", team.Name)
		}
		seen[team.Name] = true
	}
	return nil
}
