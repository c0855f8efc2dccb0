package stack

import (
	"context"
	"fmt"
	"strings"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/internal/lab/driver"
	"k8s-lab.local/awslab/internal/live"
)

// Connect reaches the stack's cluster, and no other.
func (s *Stack) Connect(ctx context.Context) (*kube.Client, error) {
	switch {
	case s.Config.KubeContext == "" && s.Lab.Exists():
		return nil, fmt.Errorf("%s: awslab:kubeContext: is missing, and stack %s is on a cluster of yours; "+
			"run this where its stack file is", s.own.File, s.Name)
	case s.Config.KubeContext == "":
		return nil, lab.NotYet(s.Name)
	case s.driver != nil && !s.driver.Running(ctx, s.Lab):
		return nil, whyStopped(ctx, s)
	}
	client, err := kube.Connect(s.Config.Kubeconfig, s.Config.KubeContext)
	if err != nil {
		return nil, err
	}
	s.Out.Say("stack %s, context %s", s.Name, client.Context)
	id, err := client.ID(ctx)
	if err != nil {
		return nil, err
	}
	moved := s.Lab.ClusterID != "" && s.Lab.ClusterID != id
	if moved && s.Config.ConfirmCluster != id {
		return nil, fmt.Errorf("stack %s is installed in cluster %s, but context %q leads to cluster %s; point it back, "+
			"or confirm the move by setting awslab:confirmCluster to %[4]s", s.Name, s.Lab.ClusterID, client.Context, id)
	}
	s.Lab.ClusterID = id
	return client, nil
}

func whyStopped(ctx context.Context, s *Stack) error {
	if s.cluster == driver.Kind {
		if _, err := driver.FindRuntime(ctx, driver.RuntimeOf(s.Lab)); err != nil {
			return fmt.Errorf("cannot reach the kind cluster of stack %s: %w", s.Name, err)
		}
	}
	return fmt.Errorf("the %s cluster of stack %s is stopped; run `%s`", s.cluster, s.Name, lab.Command(s.Name, "up"))
}

// Live is Connect for the packages that work on a running stack.
func (s *Stack) Live(ctx context.Context) (*live.Stack, error) {
	client, err := s.Connect(ctx)
	if err != nil {
		return nil, err
	}
	if s.Lab.OnlyServices != nil {
		s.Out.Say("The lab has only what a test needed: %s. `%s` installs the catalog and the other services.",
			strings.Join(s.Lab.OnlyServices, ", "), lab.Command(s.Name, "up"))
	}
	return &live.Stack{Name: s.Name, Config: s.Config, Lab: s.Lab, Client: client, Out: s.Out, Embedded: s.Embedded}, nil
}

// Reach opens a stack and connects to it.
func Reach(ctx context.Context, o Options) (*live.Stack, error) {
	s, err := Open(o, "")
	if err != nil {
		return nil, err
	}
	return s.Live(ctx)
}

// ReachLab is Reach for a command that is only for a lab. It does not connect to a stack on real AWS, and gives
// the reason instead.
func ReachLab(ctx context.Context, o Options, reason string) (*live.Stack, error) {
	s, err := Open(o, "")
	if err != nil {
		return nil, err
	}
	if !s.Config.Lab() {
		return nil, fmt.Errorf("stack %s uses real AWS, and %s", s.Name, reason)
	}
	return s.Live(ctx)
}
