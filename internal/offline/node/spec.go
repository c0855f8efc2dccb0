// Package node runs a one-node Kubernetes cluster as plain processes, confined
// to namespaces and cgroups of their own, with no way out to any network.
package node

import (
	"reflect"

	"k8s-lab.local/awslab/internal/lab"
)

// Command is the hidden command of awslab that is the node's first process.
const Command = "embedded-node"

// Addresses inside the node's network.
const (
	Address  = "10.254.0.1"
	Registry = Address + ":5000"
	hostname = "awslab"
)

// Spec is what a node was started with.
type Spec struct {
	// Dir holds the node's data, logs and scratch space.
	Dir string `json:"dir"`
	// Binary is the copy of awslab that the node runs, and Build identifies it.
	Binary string `json:"binary"`
	Build  string `json:"build"`
	// Tools is the folder of the tools on this machine.
	Tools string `json:"tools"`
	// Port leads from this machine's loopback to the Ingress.
	Port      int    `json:"port"`
	ArgoCD    bool   `json:"argocd"`
	GitOpsDir string `json:"gitopsDir"`
	// GitOpsInode tells that folder from a later one of the same name, which the node's mount would not show.
	GitOpsInode uint64 `json:"gitopsInode"`
	// Images is the OCI layout of all loaded images. Loaded lists the packages and the platform's own images among them.
	Images string      `json:"images"`
	Loaded []lab.Image `json:"loaded,omitempty"`
	// Kubeconfig is written for this machine, with Context as its only context.
	Kubeconfig string `json:"kubeconfig"`
	Context    string `json:"context"`
}

// Covers reports whether a node started with s can serve as one started with want.
func (s Spec) Covers(want Spec) bool {
	want.ArgoCD = want.ArgoCD || s.ArgoCD
	if want.GitOpsDir == "" {
		want.GitOpsDir, want.GitOpsInode = s.GitOpsDir, s.GitOpsInode
	}
	return reflect.DeepEqual(s, want)
}

// State is the content of node.json.
type State struct {
	Spec
	// PID is the first process. Born tells it from a later one with that number.
	PID  int    `json:"pid"`
	Born string `json:"born"`
	// Cgroups are the folders that were made for it.
	Cgroups []string `json:"cgroups"`
}
