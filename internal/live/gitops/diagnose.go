package gitops

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"k8s-lab.local/awslab/internal/check"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/kube/health"
	"k8s-lab.local/awslab/internal/live"
	"k8s-lab.local/awslab/internal/run"
)

// maxFaults is how many faults of a commit a diagnosis names.
const maxFaults = 3

// Diagnose adds what only this machine knows to the item of the Application that syncs the local repository:
// that the folder is gone, or the file and line of a fault. Argo CD names only the object that was refused.
func Diagnose(ctx context.Context, s *live.Stack, item *health.Item) {
	if s.Lab.GitOpsDir == "" || item.Name != "application/awslab" {
		return
	}
	if err := Lost(ctx, s.Lab); err != nil {
		item.State, item.Code = health.Failed, health.CodeSourceBroken
		item.Cause, item.Next = err.Error(), adviceForLost(s.Lab)
		return
	}
	if item.Code != health.CodeSyncRefused && item.State != health.Progressing {
		return
	}
	// If the commit cannot be read, Argo CD's own word stands.
	faults, _ := faultsOfCommit(ctx, s)
	if len(faults) > 0 {
		item.State, item.Code = health.Failed, health.CodeSyncRefused
		item.Cause, item.Next = strings.Join(faults, "; "), "correct it and commit"
	}
}

// faultsOfCommit validates the revision that Argo CD syncs.
func faultsOfCommit(ctx context.Context, s *live.Stack) ([]string, error) {
	clone, err := os.MkdirTemp("", "awslab-commit-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(clone)
	if err := run.Do(ctx, "git", "clone", "--shared", s.Lab.GitOpsDir, clone); err != nil {
		return nil, err
	}
	if err := run.Do(ctx, "git", "-C", clone, "checkout", s.Config.GitOps.Revision); err != nil {
		return nil, err
	}
	in, err := input.Read([]string{filepath.Join(clone, s.Config.GitOps.Path)}, input.Options{})
	if err != nil {
		return nil, err
	}
	checker, err := check.ForCluster(ctx, s.Config, s.Client)
	if err != nil {
		return nil, err
	}
	_, result, err := checker.Render(ctx, in)
	var faults []string
	for _, f := range result.Findings {
		if !f.Warning && len(faults) < maxFaults {
			f.File = strings.TrimPrefix(f.File, clone+"/")
			faults = append(faults, f.Error())
		}
	}
	return faults, err
}
