package provider

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"k8s-lab.local/awslab/internal/offline/provider/table"
)

// secretOf reads the Secret that a <field>SecretRef names, and returns it with the key.
func (k *kind) secretOf(ctx context.Context, o object, ref map[string]any) (*corev1.Secret, string, error) {
	name, _ := ref["name"].(string)
	namespace, _ := ref["namespace"].(string)
	key, _ := ref["key"].(string)
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: name, Namespace: cmp.Or(o.GetNamespace(), namespace)}}
	return secret, key, k.client.Get(ctx, client.ObjectKeyFromObject(secret), secret)
}

// generateSecret fills a missing password. As in the real provider, a Secret
// that it has to create belongs to the resource.
func (k *kind) generateSecret(ctx context.Context, o object) error {
	toggle, argument, _ := strings.Cut(k.Generate, ">")
	spec := o.parameters().ForProvider
	if k.Generate == "" || spec[table.Camel(toggle)] != true || meta.WasDeleted(o) {
		return nil
	}
	ref, ok := spec[table.Camel(argument)+"SecretRef"].(map[string]any)
	if !ok {
		return nil
	}
	secret, key, err := k.secretOf(ctx, o, ref)
	if client.IgnoreNotFound(err) != nil || len(secret.Data[key]) > 0 {
		return err
	}
	if secret.Data == nil {
		secret.Data = map[string][]byte{}
	}
	secret.Data[key] = []byte(rand.Text())
	if err == nil {
		return k.client.Update(ctx, secret)
	}
	meta.AddOwnerReference(secret, meta.AsController(meta.TypedReferenceTo(o, k.gvk)))
	return k.client.Create(ctx, secret)
}

func (k *kind) details(state map[string]any) managed.ConnectionDetails {
	details := managed.ConnectionDetails{}
	add := func(key, attribute string) {
		value := state[attribute]
		if value != nil && value != "" {
			details[key] = fmt.Append(nil, value)
		}
	}
	for _, f := range k.fields {
		if f.Sensitive {
			add("attribute."+f.Terraform, f.Terraform)
		}
	}
	for entry := range strings.FieldsSeq(k.Details) {
		key, attribute, _ := strings.Cut(entry, "=")
		add(key, attribute)
	}
	return details
}
