package health

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/suggest"
)

// This file looks for what a resource needs: its config, its Secrets and the objects that it names.
// The real provider sets no condition for a missing config, and reads a missing Secret as an empty password.

// eachObjectField calls visit for every field, at any depth, whose value is an object or a list of them.
func eachObjectField(value any, visit func(field string, object map[string]any)) {
	fields, _ := value.(map[string]any)
	for _, field := range slices.Sorted(maps.Keys(fields)) {
		items, isList := fields[field].([]any)
		if !isList {
			items = []any{fields[field]}
		}
		for _, item := range items {
			if object, ok := item.(map[string]any); ok {
				visit(field, object)
				eachObjectField(object, visit)
			}
		}
	}
}

type secretKey struct{ field, namespace, name, key string }

func secretsOf(o *Object) (all []secretKey) {
	for _, generates := range []string{"autoGeneratePassword", "autoGenerateAuthToken"} {
		if o.Spec.ForProvider[generates] == true {
			return nil
		}
	}
	eachObjectField(o.Spec.ForProvider, func(field string, ref map[string]any) {
		name, _ := ref["name"].(string)
		namespace, _ := ref["namespace"].(string)
		key, _ := ref["key"].(string)
		if strings.HasSuffix(field, "SecretRef") && name != "" {
			all = append(all, secretKey{field, cmp.Or(o.Namespace, namespace), name, key})
		}
	})
	return all
}

// readSecrets notes which of the Secrets that resources name are missing. It keeps no value.
func (s *Snapshot) readSecrets(ctx context.Context, c *kube.Client) error {
	for i := range s.Resources {
		for _, ref := range secretsOf(&s.Resources[i]) {
			secret, err := c.CoreV1().Secrets(ref.namespace).Get(ctx, ref.name, metav1.GetOptions{})
			switch {
			case apierrors.IsNotFound(err) || (err == nil && ref.key != "" && len(secret.Data[ref.key]) == 0):
				s.MissingSecrets = append(s.MissingSecrets, ref.namespace+"/"+ref.name+"/"+ref.key)
			case err != nil && !apierrors.IsForbidden(err):
				return err
			}
		}
	}
	return nil
}

func (s *Snapshot) missingSecret(o *Object) (Item, bool) {
	for _, ref := range secretsOf(o) {
		if o.DeletionTimestamp == nil && slices.Contains(s.MissingSecrets, ref.namespace+"/"+ref.name+"/"+ref.key) {
			return failed(o.Ref(), CodeMissingSecret,
				fmt.Sprintf("%s names key %q of Secret %s/%s, which does not exist; the provider reads it as empty",
					ref.field, ref.key, ref.namespace, ref.name),
				fmt.Sprintf("add that key, or make the Secret with "+
					"`kubectl create secret generic -n %s %s --from-literal=%s=VALUE`",
					ref.namespace, ref.name, cmp.Or(ref.key, "KEY"))), true
		}
	}
	return Item{}, false
}

func (s *Snapshot) missingConfig(o *Object) (Item, bool) {
	ref := o.Spec.ProviderConfigRef
	group, kind, namespace := awsapi.ClusterGroup, cmp.Or(ref.Kind, awsapi.ConfigKind), ""
	if o.Namespace != "" {
		group = awsapi.NamespacedGroup
		if kind == awsapi.ConfigKind {
			namespace = o.Namespace
		}
	}
	named := func(c Object) bool {
		return c.Name == ref.Name && c.Kind == kind && c.Namespace == namespace && c.GroupVersionKind().Group == group
	}
	if ref.Name == "" || slices.ContainsFunc(s.Configs, named) || slices.ContainsFunc(s.NamespacedConfigs, named) {
		return Item{}, false
	}
	return noConfig(o, fmt.Sprintf("there is no %s %q", kind, ref.Name)), true
}

// longestBackoff is more than the provider ever waits before it tries a failed reconcile again.
const longestBackoff = 90 * time.Second

// targetHasArrived reports whether an object that o refers to is so new that the provider may not have looked again.
func (n *neighbours) targetHasArrived(o *Object, message string) bool {
	arrived := false
	eachObjectField(o.Spec.ForProvider, func(field string, ref map[string]any) {
		name, _ := ref["name"].(string)
		selector := labels.Set{}
		matchLabels, _ := ref["matchLabels"].(map[string]any)
		for key, value := range matchLabels {
			selector[key] = fmt.Sprint(value)
		}
		arrived = arrived || slices.ContainsFunc(n.recent, func(target *Object) bool {
			if target.Kind == o.Kind || target.Namespace != o.Namespace {
				return false
			}
			if strings.HasSuffix(field, "Selector") {
				return strings.Contains(message, "selector") && selector.AsSelector().Matches(labels.Set(target.Labels))
			}
			return target.Name == name && strings.Contains(message, `"`+name+`" not found`) &&
				containsAny(message, strings.ToLower(target.Kind)+".")
		})
	})
	return arrived
}

// patience is far more than the creation of one of awsapi's NamedTargets takes if its target exists.
const patience = 30 * time.Second

// missingTarget explains a creation that does not end. AWS's answer is "not found", and the
// provider retries that for minutes without a word, in case the target is only new.
func (n *neighbours) missingTarget(o *Object, item Item) Item {
	service, _ := awsapi.ServiceOf(o.GroupVersionKind().Group)
	target, ok := awsapi.NamedTargetOf(service, o.Kind)
	name, known := o.Argument(target.Field), n.names[service+"/"+target.Kind]
	if !ok || name == "" || o.Is("Ready") || o.DeletionTimestamp != nil || strings.Contains(name, ":") || known[name] {
		return item
	}
	cause := fmt.Sprintf("being created for %s %q, which no object manages; the provider retries for minutes "+
		"if AWS lacks it", target.Kind, name)
	nearest := suggest.Nearest(name, slices.Sorted(maps.Keys(known)))
	if nearest != "" {
		cause += fmt.Sprintf("; did you mean %q?", nearest)
	}
	if target.Slow || n.now.Sub(o.Changed.Time) < patience {
		return Waiting(item.Name, "%s", cause)
	}
	return failed(item.Name, CodeNoTarget, cause, fmt.Sprintf("make that %s, or correct spec.forProvider.%s, which the "+
		"provider reads once it has given up: kubectl edit %s", target.Kind, target.Field, editable(o)))
}
