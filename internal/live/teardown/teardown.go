// Package teardown removes a stack's resources while their providers still work.
package teardown

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
	"k8s-lab.local/awslab/internal/ui"
)

// Teardown empties one stack.
type Teardown struct {
	Client  *kube.Client
	Out     *ui.Printer
	Timeout time.Duration
	// Lab also empties LocalStack, so that a full bucket cannot hold things up.
	Lab bool
	// Configs are the names of the stack's own provider configs.
	Configs []string
	// Force strips the finalizers of what is left at the timeout.
	Force bool
}

// Inventory lists the AWS resources and the composites and claims that stand for them.
func (t Teardown) Inventory(ctx context.Context) ([]health.Object, error) {
	var s health.Snapshot
	if err := s.ReadResources(ctx, t.Client); err != nil {
		return nil, err
	}
	for kind, problem := range s.Unreadable {
		return nil, fmt.Errorf("cannot list %s: %s; `awslab status` says why", kind, problem)
	}
	// A composite of someone else's that makes no AWS resource is none of our business.
	parents, ours := health.Parents(slices.Concat(s.Composites, s.Resources)), map[types.UID]bool{}
	for _, o := range slices.Concat(s.Composites, s.Resources) {
		_, managed := awsapi.ServiceOf(o.GroupVersionKind().Group)
		composesAWS := slices.ContainsFunc(o.Parts(), func(part corev1.ObjectReference) bool {
			_, managed := awsapi.ServiceOf(part.GroupVersionKind().Group)
			return managed
		})
		for uid := o.UID; (managed || composesAWS || o.Catalog()) && uid != "" && !ours[uid]; uid = parents[uid] {
			ours[uid] = true
		}
	}
	composites := slices.DeleteFunc(s.Composites, func(o health.Object) bool { return !ours[o.UID] })
	return append(composites, s.Resources...), nil
}

// RefuseForeign fails if a resource uses a config of someone else's, which may
// lead to a real account.
func (t Teardown) RefuseForeign(objects []health.Object) error {
	var foreign []string
	for _, o := range objects {
		if !o.Spec.ProviderConfigRef.IsOwn(t.Configs) && o.Status.AtProvider.ID != "" {
			foreign = append(foreign, o.Ref())
		}
	}
	if len(foreign) > 0 {
		return fmt.Errorf("these resources use a provider config that awslab did not make, so nothing was removed; "+
			"delete them yourself first:\n  %s", strings.Join(foreign, "\n  "))
	}
	return nil
}
