package health

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/managed"
)

// neighbours indexes a snapshot's managed resources, to diagnose each by the others.
type neighbours struct {
	*Snapshot
	now time.Time
	// recent were created within the provider's longest backoff.
	recent []*Object
	// names has the external names of each "<service>/<Kind>".
	names map[string]map[string]bool
	// writers has the objects that may change each AWS resource.
	writers map[managed.Identity][]*Object
	// configs are the stack's own, which all lead to one account.
	configs []string
}

func (s *Snapshot) neighbours(configs []string) *neighbours {
	n := &neighbours{
		Snapshot: s, now: s.Time, names: map[string]map[string]bool{}, writers: map[managed.Identity][]*Object{}, configs: configs,
	}
	for i := range s.Resources {
		o := &s.Resources[i]
		service, _ := awsapi.ServiceOf(o.GroupVersionKind().Group)
		kind := service + "/" + o.Kind
		if n.names[kind] == nil {
			n.names[kind] = map[string]bool{}
		}
		n.names[kind][cmp.Or(o.Annotations[awsapi.ExternalName], o.Name)] = true
		if s.Time.Sub(o.CreationTimestamp.Time) < longestBackoff {
			n.recent = append(n.recent, o)
		}
		if id, ok := n.written(o); ok {
			n.writers[id] = append(n.writers[id], o)
		}
	}
	return n
}

// written returns the AWS resource that an object may change or delete. It is false for one that only observes.
func (n *neighbours) written(o *Object) (managed.Identity, bool) {
	seen := o.Status.AtProvider
	writes := o.Policies().May(managed.Update) || o.Policies().May(managed.Delete) || o.guarded()
	if seen.ID == "" || o.DeletionTimestamp != nil || !writes {
		return managed.Identity{}, false
	}
	service, _ := awsapi.ServiceOf(o.GroupVersionKind().Group)
	return managed.Facts{
		Service: service, Kind: o.Kind, Account: o.Spec.ProviderConfigRef.Account(o.Namespace, n.configs),
		Name: seen.ID, ARN: seen.ARN, Argument: o.Argument,
	}.Identity()
}

// diagnose adds to Resource what only the rest of the cluster shows.
func (n *neighbours) diagnose(o *Object) Item {
	item := Resource(o)
	if item.Code == CodePaused {
		return item
	}
	for _, missing := range []func(*Object) (Item, bool){n.missingConfig, n.missingSecret} {
		if found, ok := missing(o); ok {
			return found
		}
	}
	if id, ok := n.written(o); ok && len(n.writers[id]) > 1 {
		return duplicate(o, n.writers[id])
	}
	switch {
	case item.State != Failed && o.Spec.ForProvider != nil && fought(o, n.now):
		return Fight(o)
	case item.Code == CodeReference && n.targetHasArrived(o, item.Cause):
		return Waiting(item.Name, "waits for an object that it refers to")
	case item.State == Progressing && o.Condition("Synced").Status != "False":
		return n.missingTarget(o, item)
	case item.State == Healthy:
		return n.loop(o, item)
	}
	return item
}

func duplicate(o *Object, rivals []*Object) Item {
	// Deleting either object would delete the resource. The one to give way is the newest that no composite controls.
	yields := slices.MaxFunc(rivals, func(a, b *Object) int {
		return cmp.Or(len(b.OwnerReferences)-len(a.OwnerReferences),
			a.CreationTimestamp.Compare(b.CreationTimestamp.Time), strings.Compare(a.Ref(), b.Ref()))
	})
	other := rivals[slices.IndexFunc(rivals, func(r *Object) bool { return r != o })]
	return failed(o.Ref(), CodeDuplicate, other.Ref()+" manages the same AWS resource, "+
		cmp.Or(o.Status.AtProvider.ARN, o.Status.AtProvider.ID)+", and deleting either object deletes it",
		"let one only observe, after which it is safe to delete: `kubectl patch "+yields.Ref()+
			` --type merge --patch '{"spec":{"managementPolicies":["Observe"]}}'`+"`")
}
