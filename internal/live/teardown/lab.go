package teardown

import (
	"context"
	"errors"
	"fmt"
	"path"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/kube"
)

// deleteVolumes removes the data of the catalog's databases and caches, which may outlive their objects.
func (t Teardown) deleteVolumes(ctx context.Context) error {
	// A snapshot that was killed leaves its pods on the volumes.
	if err := kube.DeleteCopiers(ctx, t.Client); err != nil {
		return err
	}
	return kube.Poll(ctx, t.Timeout, func(ctx context.Context) error {
		volumes, err := t.Client.Volumes(ctx)
		if err != nil {
			return err
		}
		var left []error
		for _, v := range volumes {
			err := t.Client.CoreV1().PersistentVolumeClaims(v.Namespace).Delete(ctx, v.Claim, metav1.DeleteOptions{})
			if err == nil {
				err = fmt.Errorf("claim %s/%s has not gone", v.Namespace, v.Claim)
			}
			left = append(left, kube.IgnoreNotFound(err))
		}
		t.Out.Waiting(step, fmt.Sprintf("%d volumes of databases and caches are left", len(volumes)))
		return errors.Join(left...)
	})
}

// RefuseOthers fails if the cluster's installation is not the one that the
// stack file describes: it may be another stack's, on real AWS.
// ours judges the installation's stack ID, which the first release left empty.
func (t Teardown) RefuseOthers(ctx context.Context, stack string, ours func(id string) error) error {
	config, err := t.Client.Dynamic.Resource(kube.ProviderConfigs).Get(ctx, awsapi.DefaultConfig, metav1.GetOptions{})
	if err != nil {
		return kube.IgnoreNotFound(err)
	}
	owner := config.GetAnnotations()[kube.StackAnnotation]
	if path.Base(owner) != stack {
		return fmt.Errorf("the provider config in context %s belongs to %q, not to stack %s; nothing was removed",
			t.Client.Context, owner, stack)
	}
	if kube.LeadsToEmulator(config) != t.Lab {
		return fmt.Errorf("awslab:aws: the stack file and context %s disagree on whether this is a lab; nothing was removed",
			t.Client.Context)
	}
	return ours(config.GetAnnotations()[kube.StackIDAnnotation])
}
