// Package health explains the state of a stack. Collect reads the cluster, and
// everything else is a pure function of what it read.
package health

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"k8s-lab.local/awslab/internal/managed"
)

// Snapshot is a cluster at one moment. Its JSON form is what tests store.
type Snapshot struct {
	Time         time.Time                      `json:"time"`
	Deployments  []appsv1.Deployment            `json:"deployments,omitempty"`
	StatefulSets []appsv1.StatefulSet           `json:"statefulSets,omitempty"`
	Pods         []corev1.Pod                   `json:"pods,omitempty"`
	Claims       []corev1.PersistentVolumeClaim `json:"claims,omitempty"`
	Events       []corev1.Event                 `json:"events,omitempty"`
	Packages     []Object                       `json:"packages,omitempty"`
	Revisions    []Object                       `json:"revisions,omitempty"`
	Configs      []Object                       `json:"configs,omitempty"`
	// NamespacedConfigs are provider configs of users.
	NamespacedConfigs []Object      `json:"namespacedConfigs,omitempty"`
	Resources         []Object      `json:"resources,omitempty"`
	Composites        []Object      `json:"composites,omitempty"`
	Applications      []Application `json:"applications,omitempty"`
	// Updates has what events say of each resource that the provider has updated.
	Updates map[types.UID]Updates `json:"updates,omitempty"`
	// ComposeWarnings has Crossplane's last warning about each composite.
	ComposeWarnings map[types.UID]string `json:"composeWarnings,omitempty"`
	// StatusRefusals has the event of each composite whose status the API server has refused more than once.
	StatusRefusals map[types.UID]corev1.Event `json:"statusRefusals,omitempty"`
	// MissingSecrets has "<namespace>/<name>/<key>" for each that a resource names and the cluster lacks.
	MissingSecrets []string `json:"missingSecrets,omitempty"`
	// Unreadable has the error of each kind that could not be listed.
	Unreadable map[string]string `json:"unreadable,omitempty"`
	// Endpoint is the result of calling LocalStack through the Ingress.
	Endpoint *Endpoint `json:"endpoint,omitempty"`
}

// Endpoint is the result of one call from outside the cluster.
type Endpoint struct {
	URL   string `json:"url"`
	Error string `json:"error,omitempty"`
}

// Object has the fields of Crossplane's kinds that a diagnosis needs.
type Object struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	// Resource is the kind's plural name.
	Resource string `json:"resource,omitempty"`
	// Changed is when something other than its status was last written.
	Changed metav1.Time `json:"changed,omitzero"`
	Spec    struct {
		ForProvider        map[string]any    `json:"forProvider,omitempty"`
		InitProvider       map[string]any    `json:"initProvider,omitempty"`
		ManagementPolicies []string          `json:"managementPolicies,omitempty"`
		DeletionPolicy     string            `json:"deletionPolicy,omitempty"`
		Package            string            `json:"package,omitempty"`
		Image              string            `json:"image,omitempty"`
		DesiredState       string            `json:"desiredState,omitempty"`
		ProviderConfigRef  managed.ConfigRef `json:"providerConfigRef,omitzero"`
		// A composite that may have a claim has these two in its spec. Any other has its parts under Crossplane.
		ClaimRef     corev1.ObjectReference   `json:"claimRef,omitzero"`
		ResourceRefs []corev1.ObjectReference `json:"resourceRefs,omitempty"`
		Crossplane   struct {
			ResourceRefs []corev1.ObjectReference `json:"resourceRefs,omitempty"`
		} `json:"crossplane,omitzero"`
	} `json:"spec,omitzero"`
	Status struct {
		Conditions      []metav1.Condition `json:"conditions,omitempty"`
		CurrentRevision string             `json:"currentRevision,omitempty"`
		DeletionPolicy  string             `json:"deletionPolicy,omitempty"`
		AtProvider      Observed           `json:"atProvider,omitzero"`
		// ObservedGeneration is, for a catalog object, the generation that was last composed.
		ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	} `json:"status,omitzero"`
}

// Policies says what the provider may do to a managed resource.
func (o *Object) Policies() managed.Policies {
	return managed.Policies{Management: o.Spec.ManagementPolicies, Deletion: o.Spec.DeletionPolicy}
}

// ignoreOwnFields drops the error for a field of the wrong type, after which the rest has been decoded all the same.
// A user's composite may have a spec.image, say, that is not what a package has there.
func ignoreOwnFields(err error) error {
	if errors.As(err, new(*json.UnmarshalTypeError)) {
		return nil
	}
	return err
}

// View reads any object as an Object.
func View(u *unstructured.Unstructured) *Object {
	o := &Object{}
	data, _ := u.MarshalJSON()
	_ = json.Unmarshal(data, o)
	return o
}

// Observed is what the provider has seen in AWS.
type Observed struct {
	ID, ARN string
	// All has every field, which differ from kind to kind.
	All map[string]any
}

// UnmarshalJSON implements json.Unmarshaler.
func (o *Observed) UnmarshalJSON(data []byte) error {
	err := ignoreOwnFields(json.Unmarshal(data, &o.All))
	o.ID, _ = o.All["id"].(string)
	o.ARN, _ = o.All["arn"].(string)
	return err
}

// MarshalJSON implements json.Marshaler.
func (o Observed) MarshalJSON() ([]byte, error) { return json.Marshal(o.All) }

// Argument returns a text field of spec.forProvider, or "".
func (o *Object) Argument(name string) string {
	text, _ := o.Spec.ForProvider[name].(string)
	return text
}

// Condition returns one of the object's conditions. One that is absent, or
// that describes an earlier spec, has no status.
func (o *Object) Condition(kind string) metav1.Condition {
	i := slices.IndexFunc(o.Status.Conditions, func(c metav1.Condition) bool { return c.Type == kind })
	if i < 0 {
		return metav1.Condition{}
	}
	c := o.Status.Conditions[i]
	// Ready is about the outside world, so it does not age with the spec.
	if kind == "Ready" {
		return c
	}
	stale := func(generation int64) bool { return generation != 0 && generation < o.Generation }
	// Crossplane may stamp an earlier spec's result with this generation. Its own failure to compose counts all the same.
	composed := o.Catalog() && (kind != "Synced" || c.Status == metav1.ConditionTrue)
	if stale(c.ObservedGeneration) || composed && stale(o.Status.ObservedGeneration) {
		return metav1.Condition{}
	}
	return c
}

// Is reports whether all of the conditions are true.
func (o *Object) Is(kinds ...string) bool {
	return !slices.ContainsFunc(kinds, func(kind string) bool { return o.Condition(kind).Status != metav1.ConditionTrue })
}

// GVR is the resource that the object was listed from.
func (o *Object) GVR() schema.GroupVersionResource {
	return o.GroupVersionKind().GroupVersion().WithResource(o.Resource)
}

// Ref names the object as kubectl's arguments do.
func (o *Object) Ref() string {
	ref := strings.TrimSuffix(strings.ToLower(o.Kind)+"."+o.GroupVersionKind().Group, ".") + "/" + o.Name
	if o.Namespace != "" {
		ref += " -n " + o.Namespace
	}
	return ref
}

// Application has the fields of an Argo CD Application that a diagnosis needs.
type Application struct {
	metav1.ObjectMeta `json:"metadata"`
	Status            struct {
		Sync struct {
			Status   string `json:"status"`
			Revision string `json:"revision"`
		} `json:"sync"`
		Health struct {
			Status string `json:"status"`
		} `json:"health"`
		Conditions []struct {
			Type    string `json:"type"`
			Message string `json:"message"`
		} `json:"conditions,omitempty"`
		OperationState struct {
			Phase   string `json:"phase"`
			Message string `json:"message"`
		} `json:"operationState,omitzero"`
		Resources []struct {
			Kind            string `json:"kind"`
			Name            string `json:"name"`
			RequiresPruning bool   `json:"requiresPruning,omitempty"`
		} `json:"resources,omitempty"`
	} `json:"status"`
	Spec struct {
		Source struct {
			RepoURL string `json:"repoURL"`
			Path    string `json:"path"`
		} `json:"source"`
	} `json:"spec"`
}
