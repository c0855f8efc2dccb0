package offline

import (
	"fmt"
	"os"
	"syscall"

	"k8s-lab.local/awslab/internal/offline/images"
	"k8s-lab.local/awslab/internal/offline/tools"
)

// kustomize gives Argo CD the Kustomize that kubectl has built in.
func kustomize(args []string) error {
	kubectl := images.ToolsMount + "/" + tools.Kubernetes.Folder() + "/bin/kubectl"
	switch {
	case len(args) > 0 && args[0] == "build":
		return syscall.Exec(kubectl, append([]string{"kubectl", "kustomize"}, args[1:]...), os.Environ())
	case len(args) > 0 && args[0] == "version":
		fmt.Println("v5.7.1")
		return nil
	}
	return fmt.Errorf("the embedded cluster's kustomize can only build, not %q", args)
}
