package stack

import (
	"context"
	"fmt"

	"k8s-lab.local/awslab/internal/gateway/trace"
	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/internal/lab/driver"
	"k8s-lab.local/awslab/internal/stack/automation"
)

// Down removes a stack with all its resources, and then its cluster if awslab made that. With keepCluster it only
// uninstalls. It reports whether there was such a stack.
func Down(ctx context.Context, o Options, r Removal, keepCluster bool) (existed bool, _ error) {
	s, unlock, err := lock(o)
	if err != nil {
		return false, err
	}
	defer unlock()
	if !s.Lab.Exists() && !namesOwnCluster(s) {
		return false, nil
	}
	if keepCluster {
		return true, uninstall(ctx, s, r)
	}
	return true, remove(ctx, s, r)
}

func remove(ctx context.Context, s *Stack, r Removal) error {
	var err error
	if s.driver == nil || s.own.Has("aws") {
		err = uninstall(ctx, s, r)
	} else {
		// LocalStack and all that is in it go with the cluster.
		err = r.Confirm(ctx, fmt.Sprintf("Remove the %s cluster of stack %s, with all its resources and data?",
			s.cluster, s.Name))
	}
	if err != nil {
		return err
	}
	if s.driver != nil {
		err := s.Out.Step("remove the "+s.cluster+" cluster", func() error { return s.driver.Delete(ctx, s.Lab) })
		if err != nil {
			return err
		}
	}
	if err := trace.FolderOf(s.Lab.ClusterID).Remove(); err != nil {
		return err
	}
	return s.Lab.Remove()
}

// uninstall deletes the stack's resources, and then what the program made.
func uninstall(ctx context.Context, s *Stack, r Removal) error {
	if err := loadConfig(s); err != nil {
		return err
	}
	switch {
	case s.Config.Production:
		return refuseProduction(s.Name)
	case !s.Lab.Exists() && s.Config.Lab():
		return fmt.Errorf("stack %s was not installed by awslab on this machine; "+
			"delete its resources and run `pulumi destroy` where its state is", s.Name)
	case !s.Lab.Exists():
		s.Lab.Cluster = driver.Existing
		if err := s.Lab.Save(); err != nil {
			return err
		}
	}
	pulumi, err := openPulumi(ctx, s, s.Lab, backendOf(s, automation.Own))
	if err != nil {
		return err
	}
	// A stack whose first update failed has no outputs.
	installed, _ := pulumi.Outputs(ctx)
	if installed.Production {
		return refuseProduction(s.Name)
	}
	if installed.ClusterID != "" {
		// Only the cluster that the state names may be emptied.
		s.Lab.ClusterID = installed.ClusterID
		s.Config.ConfirmCluster = ""
	}
	destroy := func() error { return s.Out.Step("uninstall", func() error { return pulumi.Destroy(ctx) }) }

	_, hasObjects, err := pulumi.Owner(ctx)
	stateIsEmpty := err == nil && !hasObjects
	if stateIsEmpty && s.driver == nil {
		if s.Config.StackID != "" {
			return fmt.Errorf("nothing was removed, because the state of stack %s is empty; run `%s` first, "+
				"which takes over the installation that awslab:stackId names", s.Name, lab.Command(s.Name, "up"))
		}
		// Its first update was refused, so whatever the cluster has is someone else's.
		return destroy()
	}
	_, err = empty(ctx, s, pulumi, r, "uninstall stack "+s.Name, destroy)
	return err
}

func refuseProduction(stack string) error {
	return fmt.Errorf("stack %s is production, so down refuses; to remove it, set awslab:production to false and "+
		"run `%s` first", stack, lab.Command(stack, "up"))
}
