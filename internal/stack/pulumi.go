package stack

import (
	"context"
	"fmt"
	"os"

	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/internal/lab/driver"
	"k8s-lab.local/awslab/internal/stack/automation"
)

// backendOf is the lab's folder for a lab, and onAWS for any other stack.
func backendOf(s *Stack, onAWS automation.Backend) automation.Backend {
	if s.Config.Lab() {
		return automation.InLab
	}
	return onAWS
}

// openPulumi opens the Pulumi stack, with its files in the folder of l.
func openPulumi(ctx context.Context, s *Stack, l *lab.Lab, backend automation.Backend) (*automation.Stack, error) {
	if s.cluster != driver.Kind {
		// If auto fell back on the embedded cluster, only `up` builds its tools, and has done so by now.
		build := s.cluster == driver.Embedded && s.noRuntime == nil
		if err := s.Toolchain(ctx, s.Out, l, automation.HasPulumi(), build); err != nil {
			return nil, err
		}
	}
	if s.noRuntime != nil && !automation.HasPlugin(l) {
		return nil, fmt.Errorf("%w\nTo preview for the embedded cluster instead, pass --cluster embedded, "+
			"which first builds Pulumi from source", s.noRuntime)
	}
	if s.driver != nil {
		// The program and Pulumi's provider find the cluster as they do after `awslab env`, so the state is the same.
		if err := os.Setenv("KUBECONFIG", s.Lab.Kubeconfig()); err != nil {
			return nil, err
		}
	}
	return automation.Open(ctx, s.Out, l, s.File, backend)
}

// labOrScratch returns the stack's folder. A stack that has none gets one that cleanup removes.
func labOrScratch(s *Stack) (l *lab.Lab, cleanup func(), err error) {
	if s.Lab.Exists() {
		return s.Lab, func() {}, nil
	}
	dir, err := os.MkdirTemp("", "awslab-scratch-")
	if err != nil {
		return nil, nil, err
	}
	scratch := &lab.Lab{Stack: s.Name, Dir: dir, Record: lab.Record{Cluster: s.cluster}}
	return scratch, func() { _ = os.RemoveAll(dir) }, nil
}
