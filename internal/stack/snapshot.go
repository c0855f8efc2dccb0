package stack

import (
	"context"
	"fmt"

	"k8s-lab.local/awslab/internal/live/snapshot"
	"k8s-lab.local/awslab/internal/live/teardown"
)

// ForSnapshot connects to a lab, and keeps other commands from changing it until unlock is called.
func ForSnapshot(ctx context.Context, o Options) (_ *snapshot.Lab, unlock func(), _ error) {
	s, unlock, err := lock(o)
	if err != nil {
		return nil, nil, err
	}
	l, err := snapshotLab(ctx, s)
	if err != nil {
		unlock()
		return nil, nil, err
	}
	return l, unlock, nil
}

func snapshotLab(ctx context.Context, s *Stack) (*snapshot.Lab, error) {
	if s.own.Has("aws") {
		return nil, fmt.Errorf("stack %s uses real AWS, and %s", s.Name, snapshot.OnlyLabs)
	}
	if err := loadConfig(s); err != nil {
		return nil, err
	}
	running, err := s.Live(ctx)
	if err != nil {
		return nil, err
	}
	out := s.Config.Outputs()
	installed := teardown.Teardown{Client: running.Client, Lab: out.Lab}
	err = installed.RefuseOthers(ctx, s.Name, func(id string) error { return checkOwner(ctx, s, nil, id) })
	if err != nil {
		return nil, err
	}
	expected, err := running.Expected(ctx)
	if err != nil {
		return nil, err
	}
	return &snapshot.Lab{
		Client: running.Client, Out: s.Out, Stack: out, Expected: expected, Timeout: s.Config.Timeout,
	}, nil
}
