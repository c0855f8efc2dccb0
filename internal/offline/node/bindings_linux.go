package node

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"k8s-lab.local/awslab/internal/kube"
)

// An API server that starts with a binding looks up the kind of its policy's parameters before it serves any custom
// kind, and remembers for 30 seconds that there is none. Meanwhile the policy lets everything through, or nothing.
// So the node sets the bindings aside in etcd until the kinds are served. Nothing else uses the server by then.
const (
	bindingsInForce = "/registry/validatingadmissionpolicybindings/"
	bindingsAside   = "/awslab/bindings/"
)

const etcdURL = "http://127.0.0.1:2379"

// setBindingsAside waits for etcd. The API server must not run yet.
func setBindingsAside(ctx context.Context) error {
	return kube.Poll(ctx, 2*time.Minute, func(ctx context.Context) error {
		return moveKeys(ctx, bindingsInForce, bindingsAside)
	})
}

// restoreBindings also restores those of a start that was cut short.
func restoreBindings(ctx context.Context, client *kube.Client) error {
	err := kube.Poll(ctx, time.Minute, func(ctx context.Context) error { return parametersServed(ctx, client) })
	if err != nil {
		log.Printf("restoring the policies' bindings all the same: %s", err)
	}
	return kube.Poll(ctx, time.Minute, func(ctx context.Context) error {
		return moveKeys(ctx, bindingsAside, bindingsInForce)
	})
}

func parametersServed(ctx context.Context, client *kube.Client) error {
	policies, err := client.AdmissionregistrationV1().ValidatingAdmissionPolicies().List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	served, err := client.Served()
	if err != nil {
		return err
	}
	for _, policy := range policies.Items {
		wanted := policy.Spec.ParamKind
		if wanted == nil {
			continue
		}
		kind := schema.FromAPIVersionAndKind(wanted.APIVersion, wanted.Kind)
		same := func(r kube.Resource) bool { return r.Group == kind.Group && r.Kind == kind.Kind }
		if slices.ContainsFunc(served, same) {
			continue
		}
		// A server that is ready has an APIService for each version that it will serve. This one may have been removed.
		const services = "/apis/apiregistration.k8s.io/v1/apiservices"
		err := client.Discovery().RESTClient().Get().AbsPath(services, kind.Version+"."+kind.Group).Do(ctx).Error()
		if !apierrors.IsNotFound(err) {
			return fmt.Errorf("policy %s needs the kind %s, which is not served", policy.Name, kind.Kind)
		}
	}
	return nil
}

// entry is a key or a range of keys in etcd's JSON API.
type entry struct {
	Key      []byte `json:"key"`
	RangeEnd []byte `json:"range_end,omitempty"`
	Value    []byte `json:"value,omitempty"`
}

// moveKeys renames the keys under one folder, which ends in a slash. Each is moved in one step.
func moveKeys(ctx context.Context, from, to string) error {
	var found struct {
		Entries []entry `json:"kvs"`
	}
	// Zero is the character after the slash.
	folder := entry{Key: []byte(from), RangeEnd: []byte(from[:len(from)-1] + "0")}
	if err := callEtcd(ctx, "range", folder, &found); err != nil {
		return err
	}
	type operation struct {
		Put    *entry `json:"request_put,omitempty"`
		Delete *entry `json:"request_delete_range,omitempty"`
	}
	for _, old := range found.Entries {
		moved := entry{Key: append([]byte(to), old.Key[len(from):]...), Value: old.Value}
		transaction := struct {
			Operations []operation `json:"success"`
		}{[]operation{{Put: &moved}, {Delete: &entry{Key: old.Key}}}}
		if err := callEtcd(ctx, "txn", transaction, &struct{}{}); err != nil {
			return err
		}
	}
	return nil
}

func callEtcd(ctx context.Context, method string, question, answer any) error {
	body, err := json.Marshal(question)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, etcdURL+"/v3/kv/"+method, bytes.NewReader(body))
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		return err
	}
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("etcd refuses the %s: %s", method, text)
	}
	return json.Unmarshal(text, answer)
}
