// Package health holds only Workload. The released signature of cluster.Running
// names that type under this path, so moving it would change the exported API.
// The diagnosis is in internal/kube/health.
package health

// Workload names a Deployment or StatefulSet, and how to act on it.
type Workload struct {
	// Part is the name that users know it by, and that `awslab logs` takes.
	Part            string
	Namespace, Name string
	// Key is the part's key in the stack file.
	Key string
}
