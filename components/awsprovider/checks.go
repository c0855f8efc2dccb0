package awsprovider

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/components/arg"
	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/components/internal/inuse"
	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
)

func matching(names, patterns []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return !slices.ContainsFunc(patterns, func(pattern string) bool {
			ok, _ := path.Match(pattern, name)
			return ok
		})
	})
}

// How long a pattern may match nothing.
const (
	typo = 2 * time.Second
	// renewal is for Crossplane to start, find that a package has changed, and unpack it.
	renewal = 3 * time.Minute
)

// patienceFor knows that a supported kind is no typo: the active revision is an older one that lacks it.
func patienceFor(pattern string) time.Duration {
	labels := strings.Split(pattern, ".")
	if len(labels) > 1 && !strings.Contains(pattern, "*") && slices.Contains(awsapi.Activations(labels[1]), pattern) {
		return renewal
	}
	return typo
}

// activated fails early on what Crossplane calls healthy: a pattern that
// matches nothing, and a package with no active kind, which gets no pod.
func activated(names, patterns []string) cluster.Check {
	fault := func(name, cause string, patience time.Duration) error {
		item := health.Item{Name: name, State: health.Failed, Cause: cause, Hopeless: patience}
		return arg.Errorf("%w\n  next: correct %s; `kubectl get managedresourcedefinitions` lists the names",
			item.Err(), arg.Activate)
	}
	return func(ctx context.Context, client *kube.Client) error {
		byPackage, err := inuse.Definitions(ctx, client)
		if err != nil {
			return err
		}
		var all []string
		for _, name := range names {
			if len(byPackage[name]) == 0 {
				// Not unpacked yet. The next check says why.
				return nil
			}
			if name != kube.FamilyProvider && len(matching(byPackage[name], patterns)) == 0 {
				return fault(name, "none of its kinds is activated", typo)
			}
			all = append(all, byPackage[name]...)
		}
		for _, pattern := range patterns {
			if len(matching(all, []string{pattern})) == 0 {
				return fault("activation", fmt.Sprintf("%q matches no kind of the installed packages", pattern),
					patienceFor(pattern))
			}
		}
		return nil
	}
}

// retryRevisions returns once each package's active revision lists its kinds,
// from which Crossplane derives the pod's rights. On a busy API server,
// Crossplane's write of that list can conflict and back off for a minute.
// Annotating the revision ends the backoff.
func retryRevisions(names []string) cluster.Action {
	touched := map[string]bool{}
	return func(ctx context.Context, client *kube.Client) error {
		revisions, err := kube.List[inuse.Revision](ctx, client, kube.ProviderRevisions, "")
		if err != nil {
			return err
		}
		api := client.Dynamic.Resource(kube.ProviderRevisions)
		var waiting []string
		for _, r := range revisions {
			if r.Spec.DesiredState != "Active" || r.Listed() || !slices.Contains(names, r.Labels[kube.PackageLabel]) {
				continue
			}
			waiting = append(waiting, r.Name)
			if touched[r.Name] {
				continue
			}
			touched[r.Name] = true
			if err := kube.Annotate(ctx, api, r.Name, kube.RetryAnnotation, new(time.Now().String())); err != nil {
				return err
			}
		}
		if len(waiting) > 0 {
			return fmt.Errorf("%s has not listed its kinds yet", waiting[0])
		}
		return nil
	}
}

func authorized(ctx context.Context, client *kube.Client, name string) error {
	resource, group, _ := strings.Cut(name, ".")
	question := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
		User:               "system:serviceaccount:" + namespace + ":" + serviceAccount,
		ResourceAttributes: &authorizationv1.ResourceAttributes{Verb: "watch", Group: group, Resource: resource},
	}}
	review, err := client.AuthorizationV1().SubjectAccessReviews().Create(ctx, question, metav1.CreateOptions{})
	if err == nil && !review.Status.Allowed {
		return fmt.Errorf("the provider may not watch %s yet; see `awslab logs rbac-manager`", name)
	}
	return err
}

func served(providers, patterns []string) cluster.Check {
	return func(ctx context.Context, client *kube.Client) error {
		byPackage, err := inuse.Definitions(ctx, client)
		if err != nil {
			return err
		}
		names := []string{
			kube.ProviderConfigs.GroupResource().String(), kube.ClusterProviderConfigs.GroupResource().String(),
		}
		for provider, kinds := range byPackage {
			// Another provider has a service account of its own.
			if !slices.Contains(providers, provider) {
				continue
			}
			if err := authorized(ctx, client, kinds[0]); err != nil {
				return err
			}
			names = append(names, matching(kinds, patterns)...)
		}
		return cluster.Serving(names...)(ctx, client)
	}
}
