// Package outputs is the contract between a stack and whatever uses it. It
// depends on the standard library alone.
package outputs

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// Outputs are a stack's outputs: each field is one output, named by its JSON tag.
type Outputs struct {
	// Lab is true when resources go to LocalStack, and false on real AWS.
	Lab bool `json:"lab"`
	// Production stacks refuse `awslab down` and protect their resources.
	Production bool `json:"production"`
	// Kubeconfig is a path. Empty means the default kubeconfig.
	Kubeconfig  string `json:"kubeconfig"`
	KubeContext string `json:"kubeContext"`
	// ClusterID is the UID of the kube-system namespace.
	ClusterID  string     `json:"clusterId"`
	Namespaces Namespaces `json:"namespaces"`
	Endpoints  Endpoints  `json:"endpoints"`
	Region     string     `json:"region"`
	AccountID  string     `json:"accountId"`
	NamePrefix string     `json:"namePrefix"`
	// ProviderConfigs exist under these names in both API scopes.
	ProviderConfigs []string `json:"providerConfigs"`
	// Services have a provider package installed.
	Services []string `json:"services"`
	// Engines are those that the catalog offers.
	Engines []string `json:"engines"`
	// Poll is how often the provider looks for drift, such as "1m0s".
	Poll         string       `json:"poll"`
	Versions     Versions     `json:"versions"`
	Capabilities Capabilities `json:"capabilities"`
	// IAM is what a lab does with a call that AWS would deny: enforce, report or off.
	IAM string `json:"iam"`
	// StandIns names the programs that a stand-in replaces.
	StandIns []string `json:"standIns"`
	// Provisioner is set on real AWS.
	Provisioner Provisioner `json:"provisioner"`
}

// Namespaces holds each component's namespace, or "" for one that is off.
type Namespaces struct {
	Crossplane string `json:"crossplane"`
	LocalStack string `json:"localstack"`
	Ingress    string `json:"ingress"`
	ArgoCD     string `json:"argocd"`
}

// Endpoints are a lab's AWS endpoints. On real AWS they are empty.
type Endpoints struct {
	// InCluster is the URL for pods.
	InCluster string `json:"inCluster"`
	// External is the URL for this machine, through the Ingress.
	External string `json:"external"`
	// IngressHost is the host name that the Ingress answers to.
	IngressHost string `json:"ingressHost"`
}

// Versions are the installed versions, or "" for one that is off.
type Versions struct {
	Crossplane      string `json:"crossplane"`
	Provider        string `json:"provider"`
	Function        string `json:"function"`
	LocalStackImage string `json:"localstackImage"`
	ArgoCD          string `json:"argocd"`
}

// Capabilities say what the backend can do.
type Capabilities struct {
	// Services are served.
	Services []string `json:"services"`
	// Persisted services are known to keep their data when the emulator restarts.
	Persisted []string `json:"persisted"`
	// LambdaInvocation is true when functions can run.
	LambdaInvocation bool `json:"lambdaInvocation"`
	// Gateway is true when the calls of pods and functions pass a lab's gateway.
	Gateway bool `json:"gateway"`
	// MissingKinds, such as "dynamodb/GlobalTable", fail although their service is served.
	MissingKinds []string `json:"missingKinds"`
}

// Serves reports whether the backend can make a kind.
func (c Capabilities) Serves(service, kind string) bool {
	return slices.Contains(c.Services, service) && !slices.Contains(c.MissingKinds, service+"/"+kind)
}

// Provisioner holds the JSON policies of the role that the provider assumes.
type Provisioner struct {
	TrustPolicy string `json:"trustPolicy"`
	Policy      string `json:"policy"`
}

// Decode reads what `pulumi stack output --json` prints.
func Decode(data []byte) (Outputs, error) {
	var o Outputs
	if err := json.Unmarshal(data, &o); err != nil {
		return o, fmt.Errorf("cannot read the stack's outputs: %w", err)
	}
	if o.KubeContext == "" {
		return o, errors.New("the stack has no outputs yet; run `awslab up` or `pulumi up`")
	}
	return o, nil
}
