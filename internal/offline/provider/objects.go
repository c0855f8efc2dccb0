package provider

import (
	"encoding/json"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Two Go types serve every kind, one for each API scope.

type parameters struct {
	ForProvider specFields `json:"forProvider"`
	// InitProvider is written even if it is empty. That makes the provider one of its owners, as the real one is.
	InitProvider specFields `json:"initProvider"`
}

type specFields map[string]any

// MarshalJSON leaves out empty lists, as the real provider does whenever it writes an object.
// Late initialisation may then fill them.
func (s specFields) MarshalJSON() ([]byte, error) {
	written := map[string]any{}
	for name, value := range s {
		list, isList := value.([]any)
		if !isList || len(list) > 0 {
			written[name] = value
		}
	}
	return json.Marshal(written)
}

// Common is what both scopes share. It is exported for the JSON decoder.
type Common struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Status            struct {
		xpv2.ManagedResourceStatus `json:",inline"`
		AtProvider                 map[string]any `json:"atProvider,omitempty"`
	} `json:"status"`
}

type object interface {
	resource.Managed
	common() *Common
	parameters() *parameters
	configRef() xpv2.ProviderConfigReference
}

func (c *Common) common() *Common { return c }

// lasting keeps the kind that a client would clear, since the Go type does not tell it.
type lasting struct{ *metav1.TypeMeta }

func (l lasting) SetGroupVersionKind(gvk schema.GroupVersionKind) {
	if !gvk.Empty() {
		l.TypeMeta.SetGroupVersionKind(gvk)
	}
}

// GetObjectKind implements runtime.Object.
func (c *Common) GetObjectKind() schema.ObjectKind { return lasting{&c.TypeMeta} }

// SetConditions implements resource.Conditioned.
func (c *Common) SetConditions(conditions ...xpv2.Condition) { c.Status.SetConditions(conditions...) }

// GetCondition implements resource.Conditioned.
func (c *Common) GetCondition(t xpv2.ConditionType) xpv2.Condition { return c.Status.GetCondition(t) }

func (c *Common) copy() Common {
	out := Common{TypeMeta: c.TypeMeta, ObjectMeta: *c.DeepCopy()}
	c.Status.DeepCopyInto(&out.Status.ManagedResourceStatus)
	out.Status.AtProvider = runtime.DeepCopyJSON(c.Status.AtProvider)
	return out
}

func (p parameters) copy() parameters {
	return parameters{runtime.DeepCopyJSON(p.ForProvider), runtime.DeepCopyJSON(p.InitProvider)}
}

type clusterScoped struct {
	Common `json:",inline"`
	Spec   struct {
		xpv2.ClusterManagedResourceSpec `json:",inline"`
		parameters                      `json:",inline"`
	} `json:"spec"`
}

var _ resource.LegacyManaged = &clusterScoped{} // the real provider still serves this scope

func (o *clusterScoped) DeepCopyObject() runtime.Object {
	out := &clusterScoped{Common: o.copy()}
	o.Spec.DeepCopyInto(&out.Spec.ClusterManagedResourceSpec)
	out.Spec.parameters = o.Spec.copy()
	return out
}

func (o *clusterScoped) parameters() *parameters { return &o.Spec.parameters }

func (o *clusterScoped) configRef() xpv2.ProviderConfigReference {
	return xpv2.ProviderConfigReference{Name: o.Spec.ProviderConfigReference.Name}
}

func (o *clusterScoped) GetManagementPolicies() xpv2.ManagementPolicies {
	return o.Spec.ManagementPolicies
}
func (o *clusterScoped) SetManagementPolicies(p xpv2.ManagementPolicies) {
	o.Spec.ManagementPolicies = p
}
func (o *clusterScoped) GetDeletionPolicy() xpv2.DeletionPolicy  { return o.Spec.DeletionPolicy }
func (o *clusterScoped) SetDeletionPolicy(p xpv2.DeletionPolicy) { o.Spec.DeletionPolicy = p }
func (o *clusterScoped) GetProviderConfigReference() *xpv2.Reference {
	return o.Spec.ProviderConfigReference
}
func (o *clusterScoped) SetProviderConfigReference(r *xpv2.Reference) {
	o.Spec.ProviderConfigReference = r
}
func (o *clusterScoped) GetWriteConnectionSecretToReference() *xpv2.SecretReference {
	return o.Spec.WriteConnectionSecretToReference
}
func (o *clusterScoped) SetWriteConnectionSecretToReference(r *xpv2.SecretReference) {
	o.Spec.WriteConnectionSecretToReference = r
}

type namespaced struct {
	Common `json:",inline"`
	Spec   struct {
		xpv2.ManagedResourceSpec `json:",inline"`
		parameters               `json:",inline"`
	} `json:"spec"`
}

var _ resource.ModernManaged = &namespaced{}

func (o *namespaced) DeepCopyObject() runtime.Object {
	out := &namespaced{Common: o.copy()}
	o.Spec.DeepCopyInto(&out.Spec.ManagedResourceSpec)
	out.Spec.parameters = o.Spec.copy()
	return out
}

func (o *namespaced) parameters() *parameters                 { return &o.Spec.parameters }
func (o *namespaced) configRef() xpv2.ProviderConfigReference { return *o.Spec.ProviderConfigReference }

func (o *namespaced) GetManagementPolicies() xpv2.ManagementPolicies {
	return o.Spec.ManagementPolicies
}
func (o *namespaced) SetManagementPolicies(p xpv2.ManagementPolicies) { o.Spec.ManagementPolicies = p }
func (o *namespaced) GetProviderConfigReference() *xpv2.ProviderConfigReference {
	return o.Spec.ProviderConfigReference
}
func (o *namespaced) SetProviderConfigReference(r *xpv2.ProviderConfigReference) {
	o.Spec.ProviderConfigReference = r
}
func (o *namespaced) GetWriteConnectionSecretToReference() *xpv2.LocalSecretReference {
	return o.Spec.WriteConnectionSecretToReference
}
func (o *namespaced) SetWriteConnectionSecretToReference(r *xpv2.LocalSecretReference) {
	o.Spec.WriteConnectionSecretToReference = r
}

type list[T any, P interface {
	*T
	object
}] struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata"`
	Items           []T `json:"items"`
}

func (l *list[T, P]) DeepCopyObject() runtime.Object {
	out := &list[T, P]{TypeMeta: l.TypeMeta, ListMeta: *l.DeepCopy()}
	for i := range l.Items {
		out.Items = append(out.Items, *P(&l.Items[i]).DeepCopyObject().(P))
	}
	return out
}

func (l *list[T, P]) GetItems() []resource.Managed {
	items := make([]resource.Managed, len(l.Items))
	for i := range l.Items {
		items[i] = P(&l.Items[i])
	}
	return items
}
