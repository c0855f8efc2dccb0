package stack

import (
	"context"

	"k8s-lab.local/awslab/internal/check"
	"k8s-lab.local/awslab/internal/lab/driver"
)

// OpenToCheck is Open for validate, render and plan.
func OpenToCheck(o Options, stackFile string) (check.Stack, error) {
	s, err := Open(o, stackFile)
	if err != nil {
		return check.Stack{}, err
	}
	if err := loadWholeConfig(s); err != nil {
		return check.Stack{}, err
	}
	found := check.Stack{
		Name: s.Name, Config: s.Config, File: s.File.Path, Project: s.File.Dir, GitOpsDir: s.Lab.GitOpsDir,
		HasCluster: s.Lab.Exists() || s.Config.KubeContext != "", Connect: s.Connect,
	}
	if !s.MirrorIsOwn() {
		found.Mirror = s.Config.RegistryMirror
	}
	return found, nil
}

// ContainerEngine returns the command of an engine that answers, or "".
func ContainerEngine(ctx context.Context) string {
	runtime, _ := driver.FindRuntime(ctx, "")
	return runtime.Name
}
