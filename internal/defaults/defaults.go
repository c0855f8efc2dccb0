// Package defaults holds the values that apply when neither the stack file nor
// a component's Args give one.
package defaults

import (
	"fmt"
	"time"
)

// Settings of the whole stack.
const (
	Region  = "us-east-1"
	Timeout = 10 * time.Minute
)

// MaxReconcileRate is that of each AWS provider.
const MaxReconcileRate = 100

// Poll is how often the provider reads each resource. On real AWS, where calls are billed and throttled,
// it is the provider's own default.
func Poll(lab bool) time.Duration {
	if lab {
		return time.Minute
	}
	return 10 * time.Minute
}

// Settings of LocalStack and its Ingress.
const (
	VolumeSize     = "10Gi"
	IngressHost    = "localstack.k8s-lab.local"
	IngressTimeout = 300 * time.Second
)

// Settings of Argo CD.
const (
	ArgoCDNamespace = "argocd"
	GitPath         = "."
	GitRevision     = "HEAD"
)

// Resources are a container's requests and limits, as Kubernetes quantities.
type Resources struct{ CPU, Memory, CPULimit, MemoryLimit string }

// ProductionCPU is the least that a pod requests in production. docs/performance.md has what pods use.
const ProductionCPU = "50m"

// LabCrossplaneCPULimit lets a lab's Crossplane start and install packages without being throttled.
const LabCrossplaneCPULimit = "2"

// LabProviderMemory is what a provider's pod requests in a lab, in MiB. At rest it uses up to 150.
const LabProviderMemory = 160

// ProviderFor returns the resources of a provider's pod. Each loads the whole Terraform provider,
// so a limit of 512Mi is too low.
func ProviderFor(lab bool) Resources {
	size := Resources{"10m", "384Mi", "1", "1Gi"}
	if lab {
		size.Memory = fmt.Sprintf("%dMi", LabProviderMemory)
	}
	return size
}

// The resources of each other component that users can size.
var (
	Crossplane = Resources{"100m", "256Mi", "500m", "1Gi"}
	Function   = Resources{"10m", "64Mi", "1", "512Mi"}
	LocalStack = Resources{"200m", "512Mi", "1000m", "2Gi"}
	Traefik    = Resources{"10m", "64Mi", "1", "512Mi"}
	ArgoCD     = Resources{"10m", "64Mi", "1", "1Gi"}
)
