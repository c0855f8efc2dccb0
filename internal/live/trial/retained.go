package trial

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/awsapi/fields"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
	"k8s-lab.local/awslab/internal/managed"
)

// A trial removes even what a policy retains, if it made that. The next could not tell it from someone's data.

// retained reports whether the trial made the member's resource, and deleting the member leaves that in AWS.
// A setting goes with its parent.
func (m member) retained() bool {
	return m.made() && !m.may(managed.Delete) && !m.setting() && m.Status.AtProvider.ID != ""
}

// forced has the fields that let a resource go whole and at once, whatever it holds.
var forced = map[string]any{
	"forceDestroy": true, "forceDelete": true, "forceDetachPolicies": true, "enforceConsumerDeletion": true,
	"skipFinalSnapshot": true, "recoveryWindowInDays": int64(0),
}

// protections are the fields with which AWS refuses a deletion until an update has switched them off.
var protections = []string{"deletionProtection", "deletionProtectionEnabled", "disableApiTermination"}

func protected(arguments map[string]any) bool {
	return slices.ContainsFunc(protections, func(field string) bool { return arguments[field] == true })
}

// remover is an object whose deletion deletes a retained member's resource.
func remover(m member) *unstructured.Unstructured {
	arguments := withoutReferences(m.arguments()).(map[string]any)
	// The Secrets may have gone with the composite.
	maps.DeleteFunc(arguments, func(field string, _ any) bool { return strings.HasSuffix(field, "SecretRef") })
	for field, value := range forced {
		if fields.Of(m.service(), m.Kind).Child(field) != nil {
			arguments[field] = value
		}
	}
	policies := []any{"Observe", "Delete"}
	for _, field := range protections {
		if arguments[field] == true || m.Status.AtProvider.All[field] == true {
			arguments[field], policies = false, []any{"Observe", "Create", "Update", "Delete"}
		}
	}
	object := proxy(m, "awslab-remove-", arguments, policies)
	name := cmp.Or(m.Annotations[awsapi.ExternalName], m.Status.AtProvider.ID)
	object.SetAnnotations(map[string]string{awsapi.ExternalName: name})
	// With the provider's finalizer from the start, it can be deleted before the provider has seen it.
	object.SetFinalizers([]string{"finalizer.managedresource.crossplane.io"})
	return object
}

func (t *Trial) removeResource(ctx context.Context, m member) error {
	api := t.api(m)
	var name string
	return t.poll(ctx, func(ctx context.Context) error {
		if name == "" {
			made, err := api.Create(ctx, remover(m), metav1.CreateOptions{})
			if err != nil {
				return unlessPassing(err)
			}
			name = made.GetName()
		}
		live, err := api.Get(ctx, name, metav1.GetOptions{})
		if err != nil {
			return kube.IgnoreNotFound(err)
		}
		o := health.View(live)
		seen := o.Status.AtProvider
		unprotected := !(member{Object: *o}).may(managed.Update) || (seen.ID != "" && !protected(seen.All))
		if o.DeletionTimestamp == nil && unprotected {
			if err := api.Delete(ctx, name, metav1.DeleteOptions{}); err != nil {
				return err
			}
		}
		return fmt.Errorf("%s: %s", o.Ref(), cmp.Or(health.Resource(o).Cause, "its protection is being lifted"))
	})
}

// removeRetained deletes the resources and volumes that the trial made, and that outlived their objects.
func (t *Trial) removeRetained(ctx context.Context) error {
	members := slices.DeleteFunc(t.members(), func(m member) bool { return !m.retained() || t.handedOver(m) })
	problems := make([]error, len(members))
	// There is no limit, since one may have to wait for any other.
	var group errgroup.Group
	for i, m := range members {
		group.Go(func() error {
			problems[i] = t.removeResource(ctx, m)
			return nil
		})
	}
	group.Go(func() error { return t.removeVolumes(ctx) })
	err := group.Wait()
	for i, m := range members {
		if problems[i] != nil {
			m.subject.fail("cannot remove the retained %s %s: %s", m.Kind, m.Status.AtProvider.ID, problems[i])
			err = errors.Join(err, errFailed)
		} else {
			m.subject.Detail += fmt.Sprintf("\nits policy retained %s %s, which the test then removed",
				m.Kind, awsName(&m.Object))
		}
	}
	return err
}
