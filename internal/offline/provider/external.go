package provider

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/vendored/opentofu/configs/configschema"
	"github.com/zclconf/go-cty/cty"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"

	"k8s-lab.local/awslab/internal/offline/provider/terraform"
)

// tracker follows one resource between reconciles. Its operations run in the
// background, because Terraform waits for AWS to settle.
type tracker struct {
	mu    sync.Mutex
	state cty.Value
	// name is the external name that state was read under, and assigned the one that AWS gave it.
	name, assigned string
	running        bool
	// operation is the last one started: create, update or delete.
	operation  string
	generation int64
	failure    error
}

// external is one reconcile's view of a resource.
type external struct {
	*kind
	*tracker
	process   *leased
	partition string
	// change is what Observe found to do.
	change terraform.Change
}

func (e *external) Observe(ctx context.Context, mg resource.Managed) (managed.ExternalObservation, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	o := mg.(object)
	if e.running {
		// A retry must not make the last failure look solved.
		return managed.ExternalObservation{ResourceExists: true, ResourceUpToDate: true}, e.failure
	}
	if e.operation == "delete" && e.failure == nil && e.state.IsNull() {
		e.trackers.Delete(o.GetUID())
		return managed.ExternalObservation{}, nil
	}
	var observation managed.ExternalObservation
	var err error
	e.process, err = e.process.retry(ctx, func(current *leased) (err error) {
		e.process = current
		observation, err = e.observe(ctx, o)
		return err
	})
	if err != nil {
		slog.Error("cannot observe", "kind", e.gvk.Kind, "object", client.ObjectKeyFromObject(o), "error", err)
		return observation, err
	}
	if e.generation != o.GetGeneration() || (observation.ResourceUpToDate && !meta.WasDeleted(o)) {
		e.failure = nil
	}
	// As in the real provider, a resource that is as it should be also clears a failure from before a restart.
	settled := observation.ResourceExists && observation.ResourceUpToDate && !meta.WasDeleted(o)
	if settled || (e.operation != "" && e.failure == nil) {
		o.SetConditions(lastOperation(corev1.ConditionTrue, "Success", ""))
	}
	if observation.ResourceExists && len(o.GetFinalizers()) == 0 && !meta.WasDeleted(o) {
		// Adding the finalizer discards this status, and an adopted resource would wait a whole poll for the next.
		e.finished <- event.GenericEvent{Object: o.DeepCopyObject().(client.Object)}
	}
	if meta.WasDeleted(o) && !observation.ResourceExists {
		e.trackers.Delete(o.GetUID())
	}
	return observation, nil
}

func (e *external) observe(ctx context.Context, o object) (managed.ExternalObservation, error) {
	var result managed.ExternalObservation
	name := meta.GetExternalName(o)
	arguments, err := e.arguments(ctx, o, name)
	if err != nil {
		return result, err
	}
	state, err := e.prior(o, name, arguments)
	if err == nil && !state.IsNull() {
		state, err = e.process.Read(ctx, e.TerraformType(), state)
	}
	if err != nil {
		return result, fmt.Errorf("failed to observe the resource: %w", err)
	}
	e.state, e.name = state, name
	result.ResourceExists = !state.IsNull()

	may := func(action xpv2.ManagementAction) bool {
		policies := o.GetManagementPolicies()
		return slices.Contains(policies, action) || slices.Contains(policies, xpv2.ManagementActionAll)
	}
	attributes, exists := terraform.Plain(state).(map[string]any)
	if err := e.comparable(o, arguments, attributes); err != nil {
		return result, fmt.Errorf("cannot compute the instance diff: failed to get *terraform.InstanceDiff: %w", err)
	}
	if exists {
		o.common().Status.AtProvider = observed(e.fields, attributes)
		result.ConnectionDetails = e.details(attributes)
		followState(e.fields, o.parameters(), arguments, attributes)
		if e.Type == "db_instance" || e.Type == "rds_cluster" {
			keepNewerVersion(arguments, attributes)
		}
		if meta.WasDeleted(o) {
			// The real provider deletes by the spec as it is now, so forceDestroy can still be set.
			e.state, err = withSwitches(e.schema, attributes, arguments)
			return result, err
		}
		o.SetConditions(xpv2.Available().WithObservedGeneration(o.GetGeneration()))
		result.ResourceLateInitialized = may(xpv2.ManagementActionLateInitialize) &&
			lateInitialize(e.fields, o.parameters(), attributes)
		// As in the real provider, an assigned name is stored by late initialisation,
		// and so only if the policies allow that.
		id, _ := attributes["id"].(string)
		if e.Fills == "" && name != e.expand(e.Name, id, attributes) {
			e.assigned = e.expand(e.Name, id, attributes)
			meta.SetExternalName(o, e.assigned)
			result.ResourceLateInitialized = true
		}
		if !may(xpv2.ManagementActionUpdate) {
			result.ResourceUpToDate = true
			return result, nil
		}
	} else if meta.WasDeleted(o) || (!may(xpv2.ManagementActionCreate) && !may(xpv2.ManagementActionUpdate)) {
		return result, nil
	}
	config, err := terraform.Value(e.schema, arguments)
	if err != nil {
		return result, err
	}
	// The real provider also compares by the spec as it was before late initialisation.
	e.change, err = e.process.Diff(ctx, e.TerraformType(), e.schema, state, config)
	if err != nil {
		return result, fmt.Errorf("cannot compute the instance diff: %w", err)
	}
	result.ResourceUpToDate = result.ResourceExists && e.change.Empty()
	return result, nil
}

// comparable returns the fault that the real provider would meet as it compares a resource with its spec. It compares
// under all policies but Observe alone, also during a deletion, and leaves the status as it was after a fault.
// The state is nil if the resource does not exist.
func (e *external) comparable(o object, arguments, state map[string]any) error {
	seen := o.common().Status.AtProvider
	switch {
	case e.Type != "dynamodb_table" || onlyObserves(o):
		return nil
	case state != nil:
		return checkIndexes(arguments, state, true)
	case len(seen) > 0:
		return checkIndexes(arguments, toTerraform(e.fields, seen), false)
	}
	return nil
}

func onlyObserves(o object) bool {
	return slices.Equal(o.GetManagementPolicies(), xpv2.ManagementPolicies{xpv2.ManagementActionObserve})
}

// withSwitches is a state with the spec's value of each top-level switch.
func withSwitches(schema *configschema.Block, state, arguments map[string]any) (cty.Value, error) {
	for name, value := range arguments {
		if _, isSwitch := value.(bool); isSwitch {
			state[name] = value
		}
	}
	return terraform.Value(schema, state)
}

// prior is the state to refresh. After a restart it is rebuilt from the object.
func (e *external) prior(o object, name string, arguments map[string]any) (cty.Value, error) {
	if !e.state.IsNull() && (name == e.name || (name != "" && name == e.assigned)) {
		return e.state, nil
	}
	if name == "" {
		return cty.NullVal(e.schema.ImpliedType()), nil
	}
	// As in the real provider, the spec stands in for a state only if nothing was ever observed. Secrets always
	// come from the spec, so a password that has changed meanwhile looks as if AWS had it already.
	attributes, seen := maps.Clone(arguments), o.common().Status.AtProvider
	for _, f := range e.fields {
		if len(seen) > 0 && !f.Sensitive && f.Terraform != e.Fills {
			delete(attributes, f.Terraform)
		}
	}
	maps.Copy(attributes, toTerraform(e.fields, seen))
	attributes["id"] = e.expand(e.ID, name, attributes)
	return terraform.Value(e.schema, attributes)
}

func lastOperation(status corev1.ConditionStatus, reason xpv2.ConditionReason, message string) xpv2.Condition {
	return xpv2.Condition{Type: "LastAsyncOperation", Status: status, Reason: reason, Message: message,
		LastTransitionTime: metav1.Now()}
}

var failureReasons = map[string]xpv2.ConditionReason{
	"create": "AsyncCreateFailure", "update": "AsyncUpdateFailure", "delete": "AsyncDeleteFailure",
}

// run starts an operation, and returns the failure of its previous attempt.
func (e *external) run(mg resource.Managed, operation string, change terraform.Change) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.running {
		return nil
	}
	if e.operation != operation {
		e.failure = nil
	}
	e.operation, e.generation = operation, mg.GetGeneration()
	// A resource that is missing, and may be updated but not created, gets its creation as an update.
	refused := slices.Concat(change.Replaces, change.Fixes)
	if operation == "update" && len(refused) > 0 {
		name := refused[0]
		e.failure = fmt.Errorf("async update failed: refuse to update the external resource because the following "+
			"update requires replacing it: cannot change the value of the argument %q from %q to %q",
			name, e.shown(change.Prior, name), e.shown(change.Planned, name))
	} else {
		e.running = true
		e.process.hold()
		go e.apply(mg.DeepCopyObject().(client.Object), operation, change)
	}
	if e.failure != nil {
		mg.SetConditions(lastOperation(corev1.ConditionFalse, failureReasons[operation], e.failure.Error()))
	}
	return e.failure
}

// shown is an argument's value for a message, or "" if that is secret, unknown or no single value.
func (e *external) shown(state cty.Value, name string) string {
	attribute := e.schema.Attributes[name]
	if state.IsNull() || attribute == nil || attribute.Sensitive || !attribute.Type.IsPrimitiveType() {
		return ""
	}
	value := state.GetAttr(name)
	if !value.IsKnown() || value.IsNull() {
		return ""
	}
	return fmt.Sprint(terraform.Plain(value))
}

func (e *external) apply(o client.Object, operation string, change terraform.Change) {
	defer e.process.release()
	e.operations <- struct{}{}
	defer func() { <-e.operations }()
	ctx, cancel := context.WithTimeout(context.Background(), time.Hour)
	defer cancel()
	var gone atomic.Bool
	if operation == "delete" {
		go e.watchDeletion(ctx, change, func() {
			gone.Store(true)
			cancel()
		})
	}
	state, err := e.process.Apply(ctx, change)
	if gone.Load() {
		state, err = change.Planned, nil
	}
	e.mu.Lock()
	repeated := err != nil && e.failure != nil
	e.running, e.failure = false, nil
	if err != nil {
		slog.Error("cannot "+operation, "kind", e.gvk.Kind, "object", client.ObjectKeyFromObject(o), "error", err)
		e.failure = fmt.Errorf("async %s failed: %w", operation, err)
	}
	if err == nil || operation == "create" {
		e.state = state
	}
	failure := e.failure
	e.mu.Unlock()
	if failure != nil {
		e.report(o.(object), operation, failure)
	}
	// A repeated failure waits for the controller's backoff.
	if !repeated {
		e.finished <- event.GenericEvent{Object: o}
	}
}

// report writes a failure into the status, as the real provider's callback does. The reconciler
// would not, during the 30 seconds after a create in which it waits for the resource to appear.
func (e *external) report(o object, operation string, failure error) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	err := retry.RetryOnConflict(retry.DefaultRetry, func() error {
		if err := e.client.Get(ctx, client.ObjectKeyFromObject(o), o); err != nil {
			return err
		}
		o.SetConditions(lastOperation(corev1.ConditionFalse, failureReasons[operation], failure.Error()),
			xpv2.ReconcileError(fmt.Errorf("%s failed: %w", operation, failure)))
		return e.client.Status().Update(ctx, o)
	})
	if client.IgnoreNotFound(err) != nil {
		slog.Error("cannot report a failure", "kind", e.gvk.Kind, "object", client.ObjectKeyFromObject(o), "error", err)
	}
}

// watchDeletion calls gone once the resource is. Terraform would go on
// confirming that for minutes, since AWS is only eventually consistent.
func (e *external) watchDeletion(ctx context.Context, change terraform.Change, gone func()) {
	for pause := 500 * time.Millisecond; ; pause = min(2*pause, 2*time.Second) {
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
		state, err := e.process.Read(ctx, change.Type, change.Prior)
		if err == nil && state.IsNull() {
			gone()
			return
		}
	}
}

func (e *external) Create(_ context.Context, mg resource.Managed) (managed.ExternalCreation, error) {
	return managed.ExternalCreation{}, e.run(mg, "create", e.change)
}

func (e *external) Update(_ context.Context, mg resource.Managed) (managed.ExternalUpdate, error) {
	return managed.ExternalUpdate{}, e.run(mg, "update", e.change)
}

func (e *external) Delete(_ context.Context, mg resource.Managed) (managed.ExternalDelete, error) {
	e.mu.Lock()
	state := e.state
	e.mu.Unlock()
	if state.IsNull() {
		return managed.ExternalDelete{}, nil
	}
	return managed.ExternalDelete{}, e.run(mg, "delete", terraform.Deletion(e.TerraformType(), state))
}

func (e *external) Disconnect(context.Context) error {
	e.process.release()
	return nil
}
