package provider

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"strings"
	"sync"
	"time"

	xpevent "github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/ratelimiter"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/crossplane/crossplane-runtime/v2/pkg/statemetrics"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/vendored/opentofu/configs/configschema"
	corev1 "k8s.io/api/core/v1"
	apimeta "k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/cluster"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"k8s-lab.local/awslab/internal/offline/provider/table"
)

// kind is the controller of one kind in one API scope.
type kind struct {
	*provider
	table.Row
	gvk        schema.GroupVersionKind
	namespaced bool
	schema     *configschema.Block
	fields     []table.Field

	client   client.Client
	cache    client.Reader
	finished chan event.GenericEvent
	// trackers has a *tracker for each object's UID.
	trackers sync.Map
}

// scoped gives a reconciler a scheme in which the shared Go type is one kind.
type scoped struct {
	manager.Manager
	own cluster.Cluster
}

func (s scoped) GetClient() client.Client   { return s.own.GetClient() }
func (s scoped) GetScheme() *runtime.Scheme { return s.own.GetScheme() }

// served is true once the kind is active, the pod has been given its rights, and discovery lists the kind.
// A controller that starts before the last of these waits ten seconds to try again.
func (k *kind) served(ctx context.Context, api metadata.Interface) bool {
	_, err := api.Resource(k.Kind.GVR(k.namespaced)).List(ctx, metav1.ListOptions{Limit: 1})
	if err == nil {
		_, err = k.GetRESTMapper().RESTMapping(k.gvk.GroupKind(), k.gvk.Version)
	}
	return err == nil
}

func (k *kind) start() error {
	var one client.Object = &clusterScoped{}
	var many resource.ManagedList = &list[clusterScoped, *clusterScoped]{}
	if k.namespaced {
		one, many = &namespaced{}, &list[namespaced, *namespaced]{}
	}
	scheme := runtime.NewScheme()
	scheme.AddKnownTypeWithName(k.gvk, one)
	scheme.AddKnownTypeWithName(k.gvk.GroupVersion().WithKind(k.gvk.Kind+"List"), many)
	metav1.AddToGroupVersion(scheme, k.gvk.GroupVersion())
	if err := corev1.AddToScheme(scheme); err != nil {
		return err
	}
	own, err := cluster.New(k.GetConfig(), func(o *cluster.Options) {
		o.Scheme, o.HTTPClient = scheme, k.GetHTTPClient()
		o.MapperProvider = func(*rest.Config, *http.Client) (apimeta.RESTMapper, error) { return k.GetRESTMapper(), nil }
		// A stale read would look like an interrupted create.
		o.Client.Cache = &client.CacheOptions{DisableFor: []client.Object{&corev1.Secret{}, one}}
	})
	if err != nil {
		return err
	}
	k.client, k.cache, k.finished = own.GetClient(), own.GetCache(), make(chan event.GenericEvent, 1024)

	name := managed.ControllerName(k.gvk.GroupKind().String())
	reconciler := managed.NewReconciler(scoped{k.Manager, own}, resource.ManagedKind(k.gvk),
		managed.WithExternalConnector(managed.ExternalConnectorFn(k.connect)),
		managed.WithInitializers(managed.InitializerFn(k.initialize)),
		managed.WithReferenceResolver(managed.ReferenceResolverFn(k.resolve)),
		managed.WithRecorder(xpevent.NewAPIRecorder(own.GetEventRecorderFor(name))), // the runtime takes only this recorder
		managed.WithManagementPolicies(), managed.WithMetricRecorder(k.timings),
		managed.WithPollInterval(k.poll), managed.WithPollJitterHook(k.poll/20), managed.WithTimeout(3*time.Minute),
	)
	c, err := controller.New(name, k.Manager, controller.Options{
		Reconciler: k.pollsLast(k.withConfig(one, reconciler)), MaxConcurrentReconciles: k.workers,
		RateLimiter: ratelimiter.NewController(), NewQueue: quietQueue,
	})
	if err != nil {
		return err
	}
	counter := statemetrics.NewMRStateRecorder(cached{k.client, own.GetCache()}, logging.NewNopLogger(), k.counts, many,
		5*time.Second)
	return errors.Join(
		k.Add(own),
		c.Watch(source.Kind(own.GetCache(), one, &handler.EnqueueRequestForObject{}, resource.DesiredStateChanged())),
		c.Watch(source.Channel(k.finished, &handler.EnqueueRequestForObject{})),
		k.Add(counter),
	)
}

// quietQueue has no name, and so no metrics. Those would wake each of a lab's idle controllers twice a second.
func quietQueue(
	_ string, limiter workqueue.TypedRateLimiter[reconcile.Request],
) workqueue.TypedRateLimitingInterface[reconcile.Request] {
	return priorityqueue.New("", func(o *priorityqueue.Opts[reconcile.Request]) { o.RateLimiter = limiter })
}

// withConfig fails before the managed reconciler runs if a resource's config is missing,
// as the real provider does. So no condition names that fault.
func (k *kind) withConfig(empty client.Object, next reconcile.Reconciler) reconcile.Reconciler {
	return reconcile.Func(func(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
		o := empty.DeepCopyObject().(object)
		if k.cache.Get(ctx, request.NamespacedName, o) == nil {
			if _, err := k.configOf(ctx, o); err != nil {
				return reconcile.Result{}, err
			}
		}
		return next.Reconcile(ctx, request)
	})
}

// pollsLast lets changes go ahead of the regular checks for drift, when there is more to do than time allows.
func (k *kind) pollsLast(next reconcile.Reconciler) reconcile.Reconciler {
	return reconcile.Func(func(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
		result, err := next.Reconcile(ctx, request)
		result.Priority = new(0)
		if result.RequeueAfter > k.poll/2 {
			result.Priority = new(handler.LowPriority)
		}
		return result, err
	})
}

// cached lists from the informer.
type cached struct {
	client.Client
	reader client.Reader
}

func (c cached) List(ctx context.Context, l client.ObjectList, opts ...client.ListOption) error {
	return c.reader.List(ctx, l, opts...)
}

// initialize defaults the external name and adds the provider's own tags.
func (k *kind) initialize(ctx context.Context, mg resource.Managed) error {
	o, changed := mg.(object), false
	if k.Fills != "" && meta.GetExternalName(o) == "" {
		meta.SetExternalName(o, o.GetName())
		changed = true
	}
	_, tagged := k.schema.Attributes["tags"]
	if tagged && k.defaultTags && !onlyObserves(o) {
		was, _ := o.parameters().ForProvider["tags"].(map[string]any)
		tags := map[string]any{}
		maps.Copy(tags, was)
		tags["crossplane-kind"] = strings.ToLower(k.gvk.GroupKind().String())
		tags["crossplane-name"], tags["crossplane-providerconfig"] = o.GetName(), o.configRef().Name
		o.parameters().ForProvider["tags"] = tags
		changed = changed || !maps.Equal(was, tags)
	}
	if err := k.generateSecret(ctx, o); err != nil {
		return err
	}
	if !changed {
		return nil
	}
	return k.client.Update(ctx, o)
}
