package provider

import (
	"context"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"k8s-lab.local/awslab/internal/awsapi"
)

const inUse = "in-use.crossplane.io"

// configs counts the users of one config kind, and holds a config that has any.
// Like the real controller, it never sets Ready.
type configs struct {
	client.Client
	namespacedAPI bool
	kind          string
}

func (p *provider) setupConfigs() error {
	for _, c := range []configs{{p.GetClient(), false, awsapi.ConfigKind},
		{p.GetClient(), true, awsapi.ConfigKind}, {p.GetClient(), true, awsapi.ClusterConfigKind}} {
		config := configObject(c.namespacedAPI, c.kind)
		name := strings.ToLower(config.GroupVersionKind().GroupKind().String())
		err := builder.ControllerManagedBy(p).Named(name).For(config).
			Watches(configObject(c.namespacedAPI, "ProviderConfigUsage"),
				handler.EnqueueRequestsFromMapFunc(c.configOf)).Complete(c)
		if err != nil {
			return err
		}
	}
	return nil
}

func (c configs) configOf(_ context.Context, usage client.Object) []reconcile.Request {
	key := client.ObjectKey{Name: usage.GetLabels()[xpv2.LabelKeyProviderName]}
	if c.kind == awsapi.ConfigKind {
		key.Namespace = usage.GetNamespace()
	}
	return []reconcile.Request{{NamespacedName: key}}
}

func (c configs) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	config := configObject(c.namespacedAPI, c.kind)
	if err := c.Get(ctx, request.NamespacedName, config); err != nil {
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	labels := client.MatchingLabels{xpv2.LabelKeyProviderName: request.Name}
	if c.namespacedAPI {
		labels[xpv2.LabelKeyProviderKind] = c.kind
	}
	usages := &unstructured.UnstructuredList{}
	usages.SetGroupVersionKind(configObject(c.namespacedAPI, "ProviderConfigUsageList").GroupVersionKind())
	if err := c.List(ctx, usages, labels, client.InNamespace(request.Namespace),
		client.UnsafeDisableDeepCopy); err != nil {
		return reconcile.Result{}, err
	}
	users := int64(len(usages.Items))
	if meta.WasDeleted(config) && users == 0 {
		controllerutil.RemoveFinalizer(config, inUse)
		return reconcile.Result{}, client.IgnoreNotFound(c.Update(ctx, config))
	}
	if !meta.WasDeleted(config) && controllerutil.AddFinalizer(config, inUse) {
		return reconcile.Result{}, c.Update(ctx, config)
	}
	patch := client.MergeFrom(config.DeepCopy())
	was, found, _ := unstructured.NestedInt64(config.Object, "status", "users")
	if found && was == users {
		return reconcile.Result{}, nil
	}
	if err := unstructured.SetNestedField(config.Object, users, "status", "users"); err != nil {
		return reconcile.Result{}, err
	}
	return reconcile.Result{}, c.Status().Patch(ctx, config, patch)
}
