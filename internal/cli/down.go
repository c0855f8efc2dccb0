package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"k8s-lab.local/awslab/internal/lab/driver"
	"k8s-lab.local/awslab/internal/live/teardown"
	"k8s-lab.local/awslab/internal/stack/automation"
)

func (a *app) stop() *cobra.Command {
	return action(&cobra.Command{Use: "stop", Short: "Halt the lab's cluster, and keep its data for the next up", Example: "  awslab stop"}, func(ctx context.Context) error {
		t, unlock, err := a.lock()
		if err != nil {
			return err
		}
		defer unlock()
		if t.driver == nil {
			return fmt.Errorf("stack %s has no cluster that awslab made, so there is nothing to stop", a.stack)
		}
		if err := a.ui.Step("stop the "+t.kind+" cluster", func() error { return t.driver.Stop(ctx, t.lab) }); err != nil {
			return err
		}
		a.ui.Say("Its data is kept. To go on:\n\n  %s", a.command("up"))
		return nil
	})
}

type removal struct{ yes, force bool }

func (r *removal) flags(cmd *cobra.Command) {
	cmd.Flags().BoolVarP(&r.yes, "yes", "y", false, "do not ask")
	cmd.Flags().BoolVar(&r.force, "force", false, "strip the finalizers of resources that are still there at the timeout")
}

// empty removes the stack's resources and then calls finish, once the user has agreed to what follows.
// s is the Pulumi stack, if that is open.
func (t *target) empty(
	ctx context.Context, s *automation.Stack, r removal, then string, finish func() error,
) (paused int, err error) {
	client, err := t.connect(ctx)
	if err != nil {
		return 0, err
	}
	out := t.cfg.Outputs()
	down := teardown.Teardown{
		Client: client, Out: t.ui, Timeout: t.cfg.Timeout, Lab: out.Lab, Configs: out.ProviderConfigs, Force: r.force,
	}
	if err := down.RefuseOthers(ctx, t.stack, func(id string) error { return t.owns(ctx, s, id) }); err != nil {
		return 0, err
	}
	objects, err := down.Inventory(ctx)
	if err != nil {
		return 0, err
	}
	if err := cmp.Or(down.RefuseForeign(objects), down.RefuseProtected(ctx, objects)); err != nil {
		return 0, err
	}
	where := "the lab"
	if !out.Lab {
		where = "real AWS account " + out.AccountID
	}
	if err := t.confirm(ctx, r.yes, fmt.Sprintf("Delete %d resources in %s, and %s?", len(objects), where, then)); err != nil {
		return 0, err
	}
	return down.WhilePaused(ctx, func() error {
		if err := down.Resources(ctx); err != nil {
			return err
		}
		return finish()
	})
}

// owns fails unless an installation with this stack ID is the stack's, and not that of someone else's of the same name.
func (t *target) owns(ctx context.Context, s *automation.Stack, installed string) (err error) {
	if t.driver != nil || (t.cfg.StackID != "" && cmp.Or(installed, t.cfg.StackID) == t.cfg.StackID) {
		return nil
	}
	if s == nil {
		l, cleanup, err := t.labOrScratch()
		if err != nil {
			return err
		}
		defer cleanup()
		// A stack that has no folder was installed by a bare `pulumi up`, if at all.
		s, err = t.pulumi(ctx, l, !t.lab.Exists())
		if err != nil {
			return notOurs(installed, err)
		}
	}
	id, hasObjects, err := s.Owner(ctx)
	if err == nil && (installed == "" && hasObjects || installed != "" && installed == id) {
		return nil
	}
	return notOurs(installed, cmp.Or(err, errors.New("it belongs to another stack of the same name")))
}

func notOurs(installed string, why error) error {
	return fmt.Errorf("nothing was removed, because the stack's state does not show this installation as its own: %w; "+
		"if it is yours, set awslab:stackId to %s", why, cmp.Or(installed, "any-new-id"))
}

func (a *app) reset() *cobra.Command {
	var r removal
	cmd := &cobra.Command{Use: "reset", Short: "Empty a lab of resources and data, and leave it running", Example: "  awslab reset --yes"}
	r.flags(cmd)
	return action(cmd, func(ctx context.Context) error {
		t, unlock, err := a.lock()
		if err != nil {
			return err
		}
		defer unlock()
		if t.file.Layer().Has("aws") {
			return fmt.Errorf("stack %s uses real AWS, and reset empties only a lab", a.stack)
		}
		paused, err := t.empty(ctx, nil, r, "all of LocalStack's data", func() error { return nil })
		if err != nil {
			return err
		}
		if paused > 0 {
			a.ui.Say("Argo CD is paused, or it would make everything again. `%s` resumes it.", a.command("up"))
		}
		a.ui.Say("✔ the lab is empty")
		return nil
	})
}

func (a *app) down() *cobra.Command {
	var r removal
	var keepCluster bool
	cmd := &cobra.Command{Use: "down", Short: "Remove the stack with all its resources, and the cluster if awslab made it", Example: "  awslab down --yes"}
	r.flags(cmd)
	cmd.Flags().BoolVar(&keepCluster, "keep-cluster", false, "uninstall, as on a cluster of your own, and leave the cluster running")
	return action(cmd, func(ctx context.Context) error {
		t, unlock, err := a.lock()
		if err != nil {
			return err
		}
		defer unlock()
		own := t.file.Layer()
		switch {
		case !t.lab.Exists() && !own.Has("aws") && !own.Has("kubeContext"):
			a.ui.Say("stack %s does not exist, so there is nothing to remove", a.stack)
			return nil
		case t.driver == nil || keepCluster || own.Has("aws"):
			err = t.uninstall(ctx, r)
		default:
			// LocalStack and all that is in it go with the cluster.
			err = a.confirm(ctx, r.yes, fmt.Sprintf("Remove the %s cluster of stack %s, with all its resources and data?", t.kind, a.stack))
		}
		if err != nil || keepCluster {
			return err
		}
		if t.driver != nil {
			if err := a.ui.Step("remove the "+t.kind+" cluster", func() error { return t.driver.Delete(ctx, t.lab) }); err != nil {
				return err
			}
		}
		if err := t.lab.Remove(); err != nil {
			return err
		}
		a.ui.Say("✔ stack %s is gone", a.stack)
		return nil
	})
}

func (t *target) uninstall(ctx context.Context, r removal) error {
	if err := t.load(); err != nil {
		return err
	}
	protected := fmt.Errorf("stack %s is production, so down refuses; to remove it, set awslab:production to false and run `%s` first", t.stack, t.command("up"))
	switch {
	case t.cfg.Production:
		return protected
	case !t.lab.Exists() && t.cfg.Lab():
		return fmt.Errorf("stack %s was not installed by awslab on this machine; delete its resources and run `pulumi destroy` where its state is", t.stack)
	case !t.lab.Exists():
		t.lab.Cluster = driver.Existing
		if err := t.lab.Save(); err != nil {
			return err
		}
	}
	s, err := t.pulumi(ctx, t.lab, !t.cfg.Lab())
	if err != nil {
		return err
	}
	// A stack whose first update failed has no outputs.
	if installed, _ := s.Outputs(ctx); installed.Production {
		return protected
	} else if installed.ClusterID != "" {
		t.lab.ClusterID, t.cfg.ConfirmCluster = installed.ClusterID, ""
	}
	destroy := func() error { return t.ui.Step("uninstall", func() error { return s.Destroy(ctx) }) }
	if _, hasObjects, err := s.Owner(ctx); err == nil && !hasObjects && t.driver == nil {
		if t.cfg.StackID != "" {
			return fmt.Errorf("nothing was removed, because the state of stack %s is empty; run `%s` first, "+
				"which takes over the installation that awslab:stackId names", t.stack, t.command("up"))
		}
		// Its first update was refused, so whatever the cluster has is someone else's.
		return destroy()
	}
	_, err = t.empty(ctx, s, r, "uninstall stack "+t.stack, destroy)
	return err
}
