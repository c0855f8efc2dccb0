package stack

import (
	"context"
	"os"

	"k8s-lab.local/awslab/internal/stack/automation"
)

// Preview returns what Up would change on that sort of cluster.
func Preview(ctx context.Context, o Options, cluster string) (automation.Changes, error) {
	s, err := find(o)
	if err != nil {
		return nil, err
	}
	partial := s.Lab.OnlyServices != nil
	if err := chooseCluster(ctx, s, cluster); err != nil {
		return nil, err
	}
	// A stack that has no folder yet gets none from a preview.
	l, cleanup, err := labOrScratch(s)
	if err != nil {
		return nil, err
	}
	defer cleanup()
	clusterFile := s.ClusterFile()
	if s.driver != nil && !s.Lab.Exists() {
		s.Out.Say("stack %s has no cluster yet; this is the preview for a new %s one", s.Name, s.cluster)
		values := s.driver.Values(s.Lab, s.needs)
		values.PlanOnly = true
		clusterFile = l.ClusterFile()
		err = values.Write(clusterFile)
	} else {
		_, err = s.Connect(ctx)
	}
	if err != nil {
		return nil, err
	}
	if partial {
		// The lab's own cluster file leaves out what up would add.
		clusterFile = l.Path("preview.yaml")
		defer os.Remove(clusterFile)
		if err := s.driver.Values(s.Lab, s.needs).Write(clusterFile); err != nil {
			return nil, err
		}
	}
	pulumi, err := openPulumi(ctx, s, l, backendOf(s, automation.OwnOrNew))
	if err != nil {
		return nil, err
	}
	return pulumi.Preview(ctx, clusterFile)
}
