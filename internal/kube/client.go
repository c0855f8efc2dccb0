// Package kube connects to one named context of a kubeconfig.
package kube

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/homedir"

	"k8s-lab.local/awslab/internal/suggest"
)

// Client is a connection to one cluster.
type Client struct {
	kubernetes.Interface
	Dynamic  dynamic.Interface
	Metadata metadata.Interface
	Config   *rest.Config
	Context  string
}

// Rules finds a kubeconfig. An empty path means KUBECONFIG, else the default file.
func Rules(kubeconfig string) *clientcmd.ClientConfigLoadingRules {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = kubeconfig
	if rest, ok := strings.CutPrefix(kubeconfig, "~/"); ok {
		rules.ExplicitPath = filepath.Join(homedir.HomeDir(), rest)
	}
	return rules
}

// Connect prepares a client for a context. It never falls back to the current one.
// If the cluster starts again at another address, the client follows it.
func Connect(kubeconfig, contextName string) (*Client, error) {
	if contextName == "" {
		return nil, errors.New("no kube context is named")
	}
	raw, err := Rules(kubeconfig).Load()
	if err != nil {
		return nil, fmt.Errorf("cannot read the kubeconfig: %w", err)
	}
	config, err := configOf(raw, contextName)
	if err != nil {
		return nil, err
	}
	config.Wrap(newFollower(kubeconfig, contextName, config).wrap)
	return newClient(config, contextName)
}

// ConnectWith is Connect for a kubeconfig that has been read.
func ConnectWith(raw *api.Config, contextName string) (*Client, error) {
	config, err := configOf(raw, contextName)
	if err != nil {
		return nil, err
	}
	return newClient(config, contextName)
}

// NoContextError says that a kubeconfig lacks a context. Known has those that it has.
type NoContextError struct {
	Context string
	Known   []string
}

func (e *NoContextError) Error() string {
	hint := "it has no contexts, so set KUBECONFIG or awslab:kubeconfig"
	if len(e.Known) > 0 {
		hint = suggest.Hint(e.Context, e.Known)
	}
	return fmt.Sprintf("awslab:kubeContext: the kubeconfig has no context %q; %s", e.Context, hint)
}

func configOf(raw *api.Config, contextName string) (*rest.Config, error) {
	if _, ok := raw.Contexts[contextName]; !ok {
		return nil, &NoContextError{Context: contextName, Known: slices.Collect(maps.Keys(raw.Contexts))}
	}
	config, err := clientcmd.NewNonInteractiveClientConfig(*raw, contextName, &clientcmd.ConfigOverrides{}, nil).
		ClientConfig()
	if err != nil {
		return nil, fmt.Errorf("cannot use context %q: %w", contextName, err)
	}
	config.QPS, config.Burst = 500, 1000
	config.WarningHandler = rest.NoWarnings{}
	return config, nil
}

func newClient(config *rest.Config, contextName string) (*Client, error) {
	typed, err := kubernetes.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	partial, err := metadata.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	untyped, err := dynamic.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	return &Client{Interface: typed, Dynamic: untyped, Metadata: partial, Config: config, Context: contextName}, nil
}

// ID identifies the cluster by the UID of kube-system.
func (c *Client) ID(ctx context.Context) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	namespace, err := c.CoreV1().Namespaces().Get(ctx, metav1.NamespaceSystem, metav1.GetOptions{})
	if err != nil {
		return "", fmt.Errorf("cannot reach the cluster of context %q: %w", c.Context, err)
	}
	return string(namespace.UID), nil
}

// LeadsToEmulator reports whether a provider config is a lab's.
func LeadsToEmulator(config *unstructured.Unstructured) bool {
	_, found, _ := unstructured.NestedMap(config.Object, "spec", "endpoint")
	// With Auto, the endpoint only names a partition of real AWS.
	urlType, _, _ := unstructured.NestedString(config.Object, "spec", "endpoint", "url", "type")
	return found && urlType != "Auto"
}

// Redirects reports whether a provider config keeps the calls of the services that it lists away from real AWS.
// The provider's resources ignore a URL of any other type than Static.
func Redirects(config *unstructured.Unstructured) bool {
	urlType, _, _ := unstructured.NestedString(config.Object, "spec", "endpoint", "url", "type")
	url, _, _ := unstructured.NestedString(config.Object, "spec", "endpoint", "url", "static")
	return urlType == "Static" && !realEndpoint.MatchString(url)
}

// RealEndpoint is a pattern for the URLs that lead to AWS. An empty one does too.
const RealEndpoint = `^$|(?i)amazonaws[.]|[.]api[.]aws`

var realEndpoint = regexp.MustCompile(RealEndpoint)

// Annotate sets one annotation. A nil value removes it.
func Annotate(ctx context.Context, resource dynamic.ResourceInterface, name, key string, value *string) error {
	return AnnotateAll(ctx, resource, name, map[string]*string{key: value})
}

// AnnotateAll is Annotate for several annotations, in one write.
func AnnotateAll(
	ctx context.Context, resource dynamic.ResourceInterface, name string, values map[string]*string,
) error {
	var patch struct {
		Metadata struct {
			Annotations map[string]*string `json:"annotations"`
		} `json:"metadata"`
	}
	patch.Metadata.Annotations = values
	data, err := json.Marshal(patch)
	if err != nil {
		return err
	}
	_, err = resource.Patch(ctx, name, types.MergePatchType, data, metav1.PatchOptions{FieldManager: FieldManager})
	return err
}

// Pause makes Argo CD leave an Application alone, with mark as its PausedByReset. An empty mark resumes it.
func Pause(ctx context.Context, c *Client, application metav1.ObjectMeta, mark string) error {
	values := map[string]*string{PausedByReset: nil, SkipReconcile: nil}
	if mark != "" {
		values[PausedByReset], values[SkipReconcile] = &mark, new("true")
	}
	applications := c.Dynamic.Resource(Applications).Namespace(application.Namespace)
	return IgnoreNotFound(AnnotateAll(ctx, applications, application.Name, values))
}

// StripFinalizers lets an object go whatever its controller still has to do.
func StripFinalizers(ctx context.Context, resource dynamic.ResourceInterface, name string) error {
	_, err := resource.Patch(ctx, name, types.MergePatchType,
		[]byte(`{"metadata":{"finalizers":null}}`), metav1.PatchOptions{})
	return IgnoreNotFound(err)
}

// Apply writes an object by server-side apply, refusing unknown fields.
func Apply(
	ctx context.Context, resource dynamic.ResourceInterface, object *unstructured.Unstructured,
) (*unstructured.Unstructured, error) {
	data, err := object.MarshalJSON()
	if err != nil {
		return nil, err
	}
	return resource.Patch(ctx, object.GetName(), types.ApplyPatchType, data,
		metav1.PatchOptions{FieldManager: FieldManager, Force: new(true), FieldValidation: metav1.FieldValidationStrict})
}

// IgnoreNotFound drops the error of an object that is already gone.
func IgnoreNotFound(err error) error {
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}
