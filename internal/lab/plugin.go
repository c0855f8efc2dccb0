package lab

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"k8s-lab.local/awslab/internal/versions"
)

// PluginName is the program of Pulumi's Kubernetes provider.
const PluginName = "pulumi-resource-kubernetes"

// PluginPath is where Pulumi looks for that program in its home.
func PluginPath(pulumiHome string) string {
	return filepath.Join(pulumiHome, "plugins", "resource-kubernetes-v"+versions.PulumiKubernetes, PluginName)
}

// IsBuiltPlugin reports whether a path leads to the provider that the embedded cluster builds among its tools.
func IsBuiltPlugin(path string) bool {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return false
	}
	tool := filepath.Dir(target)
	_, err = os.Stat(filepath.Join(tool, ".done"))
	return err == nil && strings.HasPrefix(filepath.Base(tool), PluginName+"-")
}

// RefuseBuiltPlugin fails if Pulumi would find that provider in its home or on PATH. Call it for each stack
// but a lab on the embedded cluster.
func RefuseBuiltPlugin(stack, pulumiHome string) error {
	refusal := func(variable, fix string) error {
		return fmt.Errorf("stack %s needs release %s of Pulumi's Kubernetes provider, but %s leads to %s, "+
			"which is only for a lab on the embedded cluster; %s",
			stack, versions.PulumiKubernetes, variable, versions.BuiltPulumiKubernetes, fix)
	}
	onPath, _ := exec.LookPath(PluginName)
	if onPath != "" && IsBuiltPlugin(onPath) {
		return refusal("PATH", "take "+filepath.Dir(onPath)+" out of it")
	}
	if pulumiHome != "" && IsBuiltPlugin(PluginPath(pulumiHome)) {
		return refusal("PULUMI_HOME", "use a shell in which `awslab env` has not run")
	}
	return nil
}
