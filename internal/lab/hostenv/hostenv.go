// Package hostenv gives a program on this machine what a Workload's pods have in a lab.
package hostenv

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
	"k8s-lab.local/awslab/internal/suggest"
)

// Env is a Workload's variables, with addresses that work from this machine until it is closed.
type Env struct {
	Variables map[string]string
	// RoleARN is that of the Workload's role.
	RoleARN string
	// NotReady says why the Workload is not Ready, if it is not.
	NotReady error

	tunnels []io.Closer
	files   []string
}

// Workload says what to open.
type Workload struct {
	Namespace, Name string
	// Endpoint is the lab's AWS endpoint for this machine.
	Endpoint string
	// Warn is told of each connection to a database or cache that fails.
	Warn func(string)
}

// Open reads a Workload's variables and Secrets, and opens a loopback port for each of its databases and caches.
func Open(ctx context.Context, client *kube.Client, w Workload) (*Env, error) {
	object, err := client.Dynamic.Resource(kube.Workloads).Namespace(w.Namespace).Get(ctx, w.Name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return nil, notFound(ctx, client, w)
	}
	if err != nil {
		return nil, err
	}
	env := &Env{NotReady: health.Resource(health.View(object)).Err()}
	env.RoleARN, _, _ = unstructured.NestedString(object.Object, "status", "roleArn")
	variables, err := client.CoreV1().ConfigMaps(w.Namespace).Get(ctx, w.Name+"-resources", metav1.GetOptions{})
	if apierrors.IsNotFound(err) && env.NotReady != nil {
		return nil, fmt.Errorf("the Workload has no variables yet; `awslab status --watch` waits for it: %w", env.NotReady)
	}
	if err != nil {
		return nil, err
	}
	env.Variables = map[string]string{"AWS_EC2_METADATA_DISABLED": "true"}
	inCluster := variables.Data["AWS_ENDPOINT_URL"]
	for name, value := range variables.Data {
		if inCluster != "" && strings.HasPrefix(value, inCluster) {
			value = w.Endpoint + strings.TrimPrefix(value, inCluster)
		}
		env.Variables[name] = value
	}
	credentials, err := client.CoreV1().Secrets(w.Namespace).Get(ctx, w.Name+"-credentials", metav1.GetOptions{})
	if err != nil {
		return nil, err
	}
	for name, value := range credentials.Data {
		env.Variables[name] = string(value)
	}
	for name, value := range variables.Data {
		prefix, named := strings.CutSuffix(name, "SECRET")
		if named && strings.HasSuffix(value, "-conn") {
			if err := env.connect(ctx, client, w, prefix, value); err != nil {
				env.Close()
				return nil, err
			}
		}
	}
	return env, nil
}

// Close ends the connections to databases and caches, and removes their CA files.
func (e *Env) Close() {
	for _, t := range e.tunnels {
		_ = t.Close()
	}
	for _, file := range e.files {
		_ = os.Remove(file)
	}
}

func notFound(ctx context.Context, client *kube.Client, w Workload) error {
	all, err := kube.List[health.Object](ctx, client, kube.Workloads, "")
	var here []string
	var elsewhere string
	for _, o := range all {
		if o.Name == w.Name {
			elsewhere = o.Namespace
		} else if o.Namespace == w.Namespace {
			here = append(here, o.Name)
		}
	}
	hint := "apply it first"
	if elsewhere != "" {
		hint = "namespace " + elsewhere + " has one"
	} else if len(here) > 0 {
		hint = suggest.Hint(w.Name, here)
	}
	return errors.Join(fmt.Errorf("namespace %s has no Workload %q; %s", w.Namespace, w.Name, hint), err)
}
