package cluster

import (
	"errors"

	"k8s-lab.local/awslab/internal/kube/health"
)

// adviceOnArgs takes the place of a diagnosis's next step where that may name a stack's keys.
var adviceOnArgs = map[health.Code]string{
	health.CodeUnschedulable: "give the cluster more room, or lower the requests in the component's Args.Resources",
	health.CodeOutOfMemory:   "raise the memory limit in the component's Args.Resources",
	health.CodeImagePull:     "check the component's image or version, and cluster.Args.RegistryMirror",
	health.CodePackagePull:   "check the package's version, and cluster.Args.RegistryMirror",
	health.CodeCrash:         "read the container's last log; after an upgrade, set the component's version back",
	health.CodeSidecar:       "turn off localstack.Args.DockerSidecar",
	health.CodeUnboundClaim:  "set localstack.Args.StorageClass to a class from `kubectl get storageclass`",
	health.CodeMissing:       "run `pulumi up --refresh`; for an existing Argo CD, check argocd.Args.Namespace",
}

// translate puts an error in the words of the program that has made the cluster.
func (a Args) translate(err error) error {
	if err == nil {
		return nil
	}
	if a.Translate != nil {
		return a.Translate(err)
	}
	fault, ok := errors.AsType[*health.Fault](err)
	if !ok || adviceOnArgs[fault.Code] == "" {
		return err
	}
	item := fault.Item
	item.Next = adviceOnArgs[fault.Code]
	return item.Err()
}
