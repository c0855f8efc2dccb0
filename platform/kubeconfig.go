package platform

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"k8s.io/client-go/tools/clientcmd"

	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/internal/kube"
)

// Given a kubeconfig's path, Pulumi's Kubernetes provider copies the whole file into the temporary folder and
// leaves it there. Only resources that this program does not use would read the copy.

// providerKubeconfig is the path to give the provider. It gets none if KUBECONFIG leads it to a cluster that
// awslab made, as after `awslab env`. Then it makes no copy, not even in a destroy, which runs no program.
func providerKubeconfig(path string, ownCluster bool) string {
	if ownCluster && path == os.Getenv(clientcmd.RecommendedConfigPathEnvVar) {
		return ""
	}
	return path
}

// temporaryKubeconfigs lists the files that may be such copies.
func temporaryKubeconfigs() []string {
	files, _ := filepath.Glob(filepath.Join(os.TempDir(), "kubeconfig[0-9]*"))
	return files
}

// removeKubeconfigCopies removes the copy that the cluster's provider has made. earlier are the files from before it.
func removeKubeconfigCopies(ctx *pulumi.Context, c *cluster.Cluster, earlier []string) error {
	if c.Kubeconfig == "" || c.PlanOnly || c.ID == "" {
		return nil
	}
	// The provider is configured in the background, and answers a call only once that is done.
	var ignored struct{}
	request := struct {
		Text string `pulumi:"text"`
	}{}
	if err := ctx.Invoke("kubernetes:yaml:decode", request, &ignored, pulumi.Provider(c.Provider)); err != nil {
		return fmt.Errorf("cannot start Pulumi's Kubernetes provider: %w", err)
	}
	return removeCopies(kube.Rules(c.Kubeconfig).ExplicitPath, earlier)
}

func removeCopies(kubeconfig string, earlier []string) error {
	original, err := clientcmd.LoadFromFile(kubeconfig)
	if err != nil {
		return err
	}
	copied, err := clientcmd.Write(*original)
	if err != nil {
		return err
	}
	for _, file := range temporaryKubeconfigs() {
		if slices.Contains(earlier, file) {
			continue
		}
		// Any other content is another program's.
		content, err := os.ReadFile(file)
		if err != nil || !bytes.Equal(content, copied) {
			continue
		}
		err = os.Remove(file)
		if err != nil && !os.IsNotExist(err) {
			return fmt.Errorf("cannot remove a copy of the kubeconfig: %w", err)
		}
	}
	return nil
}
