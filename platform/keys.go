package platform

import "k8s-lab.local/awslab/components/arg"

// stackKeys has the key that sets each argument.
var stackKeys = map[arg.Name]string{
	arg.Kubeconfig:      "awslab:kubeconfig",
	arg.Context:         "awslab:kubeContext",
	arg.Confirm:         "awslab:confirmCluster",
	arg.StackID:         "awslab:stackId",
	arg.PlanOnly:        "awslab:planOnly",
	arg.Timeout:         "awslab:timeout",
	arg.Chart:           "awslab:crossplane.chart",
	arg.Workers:         "awslab:crossplane.workers",
	arg.Services:        "awslab:services",
	arg.Activate:        "awslab:provider.activate",
	arg.Size:            "awslab:localstack.persistence.size",
	arg.StorageClass:    "awslab:localstack.persistence.storageClass",
	arg.ClassName:       "awslab:localstack.ingress.className",
	arg.AWS:             "awslab:aws",
	arg.Catalog:         "awslab:catalog.enabled",
	arg.Engines:         "awslab:catalog.engines",
	arg.Teams:           "awslab:teams",
	arg.ExistingArgoCD:  "awslab:gitops.install",
	arg.ArgoCDNamespace: "awslab:gitops.namespace",
	arg.Manifests:       "awslab:gitops.manifests",
}

// withStackKeys makes a component's error name the stack's keys. A diagnosis names them already.
func withStackKeys(err error) error { return arg.Rename(err, stackKeys) }
