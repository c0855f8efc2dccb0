// Package fakecluster is a Kubernetes API server in memory, with discovery, finalizers and garbage collection.
// It opens no socket, so a test in a synctest bubble waits for minutes in no time.
package fakecluster

import (
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/yaml"

	"k8s-lab.local/awslab/internal/kube"
)

// Object is any object of the cluster.
type Object = unstructured.Unstructured

// Cluster holds the objects. Use its fields and methods only while no client works, or from Control.
type Cluster struct {
	Client *kube.Client
	// Control plays the controllers. It is called for each object after each request, and changes it in place.
	Control func(*Object)
	// Writes has a line, such as "delete Bucket b", for each write of a client that has had an effect.
	Writes []string

	t       testing.TB
	mu      sync.Mutex
	objects []*Object
	made    int
}

// New returns a cluster with some objects, each in YAML.
func New(t testing.TB, objects ...string) *Cluster {
	c := &Cluster{t: t, Control: func(*Object) {}}
	config := &rest.Config{Host: "http://localhost", Transport: c, QPS: -1}
	c.Client = &kube.Client{
		Interface: kubernetes.NewForConfigOrDie(config), Dynamic: dynamic.NewForConfigOrDie(config),
		Metadata: metadata.NewForConfigOrDie(config), Config: config, Context: "fake",
	}
	for _, text := range objects {
		c.Add(text)
	}
	return c
}

// Running is a Deployment that has rolled out, and its pod.
func Running(namespace, name string) []string {
	metadata := fmt.Sprintf("metadata: {namespace: %s, name: %s}", namespace, name)
	return []string{
		"{apiVersion: apps/v1, kind: Deployment, " + metadata + ", spec: {replicas: 1, selector: {}}, " +
			"status: {replicas: 1, updatedReplicas: 1, readyReplicas: 1}}",
		"{apiVersion: v1, kind: Pod, " + metadata + ", status: {conditions: [{type: Ready, status: 'True'}]}}",
	}
}

// Add stores an object that is given in YAML.
func (c *Cluster) Add(text string) {
	data, err := yaml.YAMLToJSON([]byte(text))
	require.NoError(c.t, err)
	o := &Object{}
	require.NoError(c.t, o.UnmarshalJSON(data))
	c.store(o)
}

func (c *Cluster) store(o *Object) {
	c.made++
	if o.GetName() == "" {
		o.SetName(fmt.Sprint(o.GetGenerateName(), c.made))
	}
	if o.GetUID() == "" {
		o.SetUID(types.UID(fmt.Sprint("uid-", c.made)))
	}
	o.SetCreationTimestamp(metav1.Now())
	c.objects = append(c.objects, o)
}

// Find returns the object of a kind and name, or nil.
func (c *Cluster) Find(kind, name string) *Object {
	i := slices.IndexFunc(c.objects, func(o *Object) bool { return o.GetKind() == kind && o.GetName() == name })
	if i < 0 {
		return nil
	}
	return c.objects[i]
}

// Names lists the objects of some kinds, as in "Bucket b".
func (c *Cluster) Names(kinds ...string) (names []string) {
	for _, o := range c.objects {
		if slices.Contains(kinds, o.GetKind()) {
			names = append(names, o.GetKind()+" "+o.GetName())
		}
	}
	return names
}

// Delete marks an object as deleted. It goes once it has no finalizer.
func Delete(o *Object) {
	if o.GetDeletionTimestamp() == nil {
		o.SetDeletionTimestamp(new(metav1.Now()))
	}
}

// SetStatus gives an object Crossplane's conditions. It is Synced unless there is a failure.
func SetStatus(o *Object, ready bool, failure string) {
	status := map[bool]string{true: "True", false: "False"}
	conditions := []any{
		map[string]any{"type": "Ready", "status": status[ready]},
		map[string]any{"type": "Synced", "status": status[failure == ""], "message": failure},
	}
	_ = unstructured.SetNestedSlice(o.Object, conditions, "status", "conditions")
}

// settle lets the controllers and the garbage collector take one step.
func (c *Cluster) settle() {
	present := map[types.UID]bool{}
	for _, o := range c.objects {
		present[o.GetUID()] = true
	}
	for _, o := range c.objects {
		owner := metav1.GetControllerOf(o)
		if owner != nil && !present[owner.UID] {
			Delete(o)
		}
		c.Control(o)
	}
	c.objects = slices.DeleteFunc(c.objects, func(o *Object) bool {
		return o.GetDeletionTimestamp() != nil && len(o.GetFinalizers()) == 0
	})
}
