package snapshot

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
)

var (
	secretKind = schema.GroupKind{Kind: "Secret"}
	usageKinds = []schema.GroupKind{
		{Group: kube.Usages.Group, Kind: "Usage"}, {Group: kube.ClusterUsages.Group, Kind: "ClusterUsage"},
	}
)

// cluster reads and writes objects of any kind that the lab serves.
type cluster struct {
	*Lab
	kinds map[schema.GroupKind]kube.Resource
}

func (l *Lab) discover() (*cluster, error) {
	served, err := l.Client.Served()
	if err != nil {
		return nil, err
	}
	c := &cluster{l, map[schema.GroupKind]kube.Resource{}}
	for _, r := range served {
		c.kinds[schema.GroupKind{Group: r.Group, Kind: r.Kind}] = r
	}
	return c, nil
}

// api is for an object in the version that it has.
func (c *cluster) api(o *unstructured.Unstructured) dynamic.ResourceInterface {
	gvk := o.GroupVersionKind()
	resource := gvk.GroupVersion().WithResource(c.kinds[gvk.GroupKind()].Resource)
	return c.Client.Dynamic.Resource(resource).Namespace(o.GetNamespace())
}

// ofStack reports whether an object belongs to awslab itself, as the catalog's seed and the auth token do.
func ofStack(o *unstructured.Unstructured) bool {
	return o.GetLabels()[kube.PartLabel] != "" || o.GetAnnotations()[kube.StackAnnotation] != ""
}

// capture is one reading of the user's objects.
type capture struct {
	*cluster
	objects set
	// inventory has the diagnosis's view of the managed resources, composites and claims.
	inventory []health.Object
	// lists has all objects of a kind in a namespace, under a key with no name.
	lists map[key]set
}

// capture reads what `awslab reset` would remove, the parts of that, the Secrets that it names, and its Usages.
func (c *cluster) capture(ctx context.Context) (*capture, error) {
	inventory, err := c.teardown().Inventory(ctx)
	if err != nil {
		return nil, err
	}
	if err := c.teardown().RefuseForeign(inventory); err != nil {
		return nil, err
	}
	found := &capture{cluster: c, objects: set{}, inventory: inventory, lists: map[key]set{}}
	for _, o := range inventory {
		begun := o.Annotations[meta.AnnotationKeyExternalCreatePending] != ""
		if begun && !o.Spec.ProviderConfigRef.IsOwn(c.Stack.ProviderConfigs) {
			return nil, fmt.Errorf("%s is being made through a provider config that awslab did not make; "+
				"delete it yourself first", o.Ref())
		}
		owner := metav1.GetControllerOf(&o)
		if owner != nil && owner.Kind == kube.KeeperKind {
			continue
		}
		if err := found.add(ctx, key{o.GroupVersionKind().GroupKind(), o.Namespace, o.Name}); err != nil {
			return nil, err
		}
	}
	return found, found.addUsages(ctx)
}

func (c *capture) list(ctx context.Context, kind schema.GroupKind, namespace string) (set, error) {
	resource, served := c.kinds[kind]
	id := key{kind: kind, namespace: namespace}
	if !served || c.lists[id] != nil {
		return c.lists[id], nil
	}
	list, err := c.Client.Dynamic.Resource(resource.GroupVersionResource).Namespace(namespace).
		List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, fmt.Errorf("cannot list %s: %w", resource.GroupResource(), err)
	}
	c.lists[id] = set{}
	for i := range list.Items {
		c.lists[id][keyOf(&list.Items[i])] = &list.Items[i]
	}
	return c.lists[id], nil
}

// find returns any object of the cluster, or nil.
func (c *capture) find(ctx context.Context, k key) (*unstructured.Unstructured, error) {
	if !c.kinds[k.kind].Namespaced {
		k.namespace = ""
	}
	all, err := c.list(ctx, k.kind, k.namespace)
	return all[k], err
}

// add adds an object, if the user has it, and what that leads to.
func (c *capture) add(ctx context.Context, k key) error {
	o, err := c.find(ctx, k)
	if err != nil || o == nil || ofStack(o) || c.objects[keyOf(o)] != nil {
		return err
	}
	clean(o)
	c.objects[keyOf(o)] = o
	var next []key
	kind := c.kinds[k.kind]
	if kind.Composite() {
		for _, part := range health.View(o).Parts() {
			namespace := cmp.Or(part.Namespace, o.GetNamespace())
			next = append(next, key{part.GroupVersionKind().GroupKind(), namespace, part.Name})
		}
	}
	if kind.Composite() || kind.Managed() {
		next = append(next, secretsIn(o.Object["spec"], "", o.GetNamespace())...)
	}
	for _, k := range next {
		if err := c.add(ctx, k); err != nil {
			return err
		}
	}
	return nil
}

// secretsIn finds the Secrets that a field of a spec reads or writes.
func secretsIn(value any, field, namespace string) (found []key) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			found = append(found, secretsIn(item, field, namespace)...)
		}
	case map[string]any:
		name, _ := value["name"].(string)
		theirs, _ := value["namespace"].(string)
		if name != "" && (strings.HasSuffix(field, "SecretRef") || field == "writeConnectionSecretToRef") {
			return []key{{secretKind, cmp.Or(namespace, theirs), name}}
		}
		for field, item := range value {
			found = append(found, secretsIn(item, field, namespace)...)
		}
	}
	return found
}

// addUsages adds each Usage that protects one of the objects.
func (c *capture) addUsages(ctx context.Context) error {
	for _, kind := range usageKinds {
		usages, err := c.list(ctx, kind, "")
		if err != nil {
			return err
		}
		for k, usage := range usages {
			target := referenceAt(usage, "spec", "of")
			target.name = text(usage, "spec", "of", "resourceRef", "name")
			if c.kinds[target.kind].Namespaced {
				target.namespace = cmp.Or(text(usage, "spec", "of", "resourceRef", "namespace"), k.namespace)
			}
			if c.objects[target] == nil {
				continue
			}
			if err := c.add(ctx, k); err != nil {
				return err
			}
		}
	}
	return nil
}
