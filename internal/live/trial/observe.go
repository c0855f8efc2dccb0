package trial

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
)

// proxy is another object for a member's resource.
func proxy(m member, prefix string, arguments map[string]any, policies []any) *unstructured.Unstructured {
	spec := map[string]any{"managementPolicies": policies, "forProvider": arguments}
	ref := m.Spec.ProviderConfigRef
	if ref.Name != "" {
		config := map[string]any{"name": ref.Name}
		if ref.Kind != "" {
			config["kind"] = ref.Kind
		}
		spec["providerConfigRef"] = config
	}
	object := &unstructured.Unstructured{Object: map[string]any{"spec": spec}}
	object.SetGroupVersionKind(m.GroupVersionKind())
	object.SetGenerateName(prefix)
	object.SetAnnotations(map[string]string{awsapi.ExternalName: m.Annotations[awsapi.ExternalName]})
	return object
}

// observer is an object that only looks for a member's resource.
func observer(m member) *unstructured.Unstructured {
	return proxy(m, kube.ObserverPrefix, withoutReferences(m.arguments()).(map[string]any), []any{"Observe"})
}

func withoutReferences(value any) any {
	switch v := value.(type) {
	case []any:
		items := slices.Clone(v)
		for i := range items {
			items[i] = withoutReferences(items[i])
		}
		return items
	case map[string]any:
		fields := maps.Clone(v)
		for name, child := range fields {
			fields[name] = withoutReferences(child)
			if awsapi.IsReference(name) && !strings.HasSuffix(name, "SecretRef") {
				delete(fields, name)
			}
		}
		return fields
	}
	return value
}

// refusal is an error that AWS or the provider gave as its answer to a look.
type refusal string

func (r refusal) Error() string { return string(r) }

// exists asks the provider whether AWS has a member's resource. It waits out failures of the way there.
func (t *Trial) exists(ctx context.Context, m member) (exists bool, err error) {
	if q, isQueue := t.queueOf(m); isQueue {
		queues := map[queue]bool{}
		err = t.poll(ctx, func(ctx context.Context) error { return t.listQueues(ctx, q.region, queues) })
		return queues[q], err
	}
	api := t.api(m)
	var name string
	err = t.poll(ctx, func(ctx context.Context) error {
		if name == "" {
			made, err := api.Create(context.WithoutCancel(ctx), observer(m), metav1.CreateOptions{})
			if err != nil {
				return unlessPassing(err)
			}
			name = made.GetName()
		}
		live, err := api.Get(ctx, name, metav1.GetOptions{})
		if apierrors.IsNotFound(err) {
			// Another run has taken it for stale.
			name = ""
		}
		if err != nil {
			return err
		}
		o := health.View(live)
		item := health.Resource(o)
		exists = o.Status.AtProvider.ID != ""
		switch {
		case exists || item.NotInAWS():
			return nil
		case item.State != health.Failed:
			return errors.New("the provider has not looked yet")
		case item.Transient():
			return errors.New(item.Cause)
		}
		return kube.Final(refusal(item.Cause))
	})
	if name != "" {
		// One that stays does no harm, and a later run removes it.
		_ = kube.Poll(context.WithoutCancel(ctx), 15*time.Second, func(ctx context.Context) error {
			return removeObserver(ctx, api, name)
		})
	}
	return exists, err
}

// removeObserver does not wait for the provider, since an observer has nothing to delete.
func removeObserver(ctx context.Context, api dynamic.ResourceInterface, name string) error {
	if err := api.Delete(ctx, name, metav1.DeleteOptions{}); err != nil {
		return kube.IgnoreNotFound(err)
	}
	return kube.StripFinalizers(ctx, api, name)
}

// staleObserver is the age from which an observer is taken for that of a run that was killed.
const staleObserver = 2 * time.Minute

func (t *Trial) removeStaleObservers(ctx context.Context, lab *health.Snapshot) error {
	for _, o := range lab.Resources {
		if !o.Observer() || lab.Time.Sub(o.CreationTimestamp.Time) < staleObserver {
			continue
		}
		if err := removeObserver(ctx, t.api(member{Object: o}), o.Name); err != nil {
			return err
		}
	}
	return nil
}
