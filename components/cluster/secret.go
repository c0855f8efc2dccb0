package cluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/base64"
	"path"

	corev1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	apply "k8s.io/client-go/applyconfigurations/core/v1"

	"k8s-lab.local/awslab/components/internal/inputs"
	"k8s-lab.local/awslab/internal/kube"
)

// keptOutput is the component output that has a copy of each random value. A refresh
// drops a missing Secret from the state, but never touches a component's outputs.
const keptOutput = "kept"

// RandomValue is the value for one key of a Secret: the one that the cluster
// has, else the one that the stack's state has, else a new random one.
func (p *Part) RandomValue(namespace, name, key string) pulumi.StringOutput {
	return p.keptValue(namespace, name, key, nil)
}

func (p *Part) keptValue(namespace, name, key string, mayStartAnew Check) pulumi.StringOutput {
	storedAs := path.Join(p.Name(namespace, name), key)
	value := pulumi.ToSecret(Read(p, func(ctx context.Context, client *Client) (string, error) {
		live, err := liveValue(ctx, client, namespace, name, key)
		if err != nil {
			return "", err
		}
		kept := cmp.Or(live, p.cluster.state.secrets[storedAs])
		if kept != "" {
			return kept, nil
		}
		if client != nil && mayStartAnew != nil {
			err = mayStartAnew(ctx, client)
		}
		return rand.Text() + rand.Text(), err
	})).(pulumi.StringOutput)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.kept[storedAs] = value
	return value
}

func liveValue(ctx context.Context, client *Client, namespace, name, key string) (string, error) {
	if client == nil {
		return "", nil
	}
	live, err := client.CoreV1().Secrets(namespace).Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return "", kube.IgnoreNotFound(err)
	}
	return string(live.Data[key]), nil
}

// KeptSecret adds a Secret with one RandomValue, and resolves when the cluster has it.
// Every update puts it back if it is missing, which Pulumi would notice only in a refresh.
// If neither the cluster nor the state has a value, mayStartAnew must pass.
func (p *Part) KeptSecret(
	namespace, name, key string, mayStartAnew Check, opts ...pulumi.ResourceOption,
) (pulumi.ResourceArrayOutput, error) {
	value := p.keptValue(namespace, name, key, mayStartAnew)
	secret, err := corev1.NewSecret(p.cluster.ctx, p.Name(namespace, name), &corev1.SecretArgs{
		Metadata: p.Meta(namespace, name),
		Data:     pulumi.StringMap{key: inputs.Base64(value)},
	}, opts...)
	if err != nil {
		return pulumi.ResourceArrayOutput{}, err
	}
	return Join(value.ApplyT(func(value string) pulumi.ResourceArrayOutput {
		return p.Step("restore Secret "+name, func(ctx context.Context, client *Client) error {
			live, err := liveValue(ctx, client, namespace, name, key)
			if err != nil || live != "" {
				return err
			}
			restored := apply.Secret(name, namespace).WithData(map[string][]byte{key: []byte(value)}).
				WithLabels(map[string]string{kube.PartLabel: p.name}).WithAnnotations(p.cluster.Owner())
			options := metav1.ApplyOptions{FieldManager: kube.FieldManager, Force: true}
			if _, err := client.CoreV1().Secrets(namespace).Apply(ctx, restored, options); err != nil {
				return err
			}
			p.cluster.Warn("Secret %s/%s was missing, and is restored from the stack's state", namespace, name)
			return nil
		}, Created(secret))
	}).(pulumi.ResourceArrayOutput)), nil
}

// StoredSecrets returns what the stack's state holds of the Secrets in a program's first cluster,
// by <namespace>/<name>/<key>.
func StoredSecrets(ctx *pulumi.Context) (map[string]string, error) {
	s, err := readState(ctx)
	return s.secrets, err
}

// storedSecrets adds the values in one resource's outputs to secrets, by <resource's name>/<key>.
func storedSecrets(secrets map[string]string, resourceType, name string, outputs map[string]any) {
	kept, _ := outputs[keptOutput].(map[string]any)
	for key, value := range kept {
		// The Secret's own copy is the newer one if an update was interrupted.
		if secrets[key] == "" {
			secrets[key], _ = value.(string)
		}
	}
	if resourceType != "kubernetes:core/v1:Secret" {
		return
	}
	data, _ := outputs["data"].(map[string]any)
	for key, value := range data {
		text, _ := value.(string)
		plain, err := base64.StdEncoding.DecodeString(text)
		if err == nil && len(plain) > 0 {
			secrets[path.Join(name, key)] = string(plain)
		}
	}
}
