package stack

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"k8s-lab.local/awslab/internal/live/teardown"
	"k8s-lab.local/awslab/internal/stack/automation"
)

// Removal says how Reset and Down go about it.
type Removal struct {
	// Confirm asks the user a question, and fails unless the answer is yes.
	Confirm func(ctx context.Context, question string) error
	// Force strips the finalizers of resources that are still there at the timeout.
	Force bool
}

// Reset empties a lab of resources and data. It returns the number of Argo CD's Applications that it leaves paused.
func Reset(ctx context.Context, o Options, r Removal) (paused int, _ error) {
	s, unlock, err := lock(o)
	if err != nil {
		return 0, err
	}
	defer unlock()
	if s.own.Has("aws") {
		return 0, fmt.Errorf("stack %s uses real AWS, and reset empties only a lab", s.Name)
	}
	if err := loadConfig(s); err != nil {
		return 0, err
	}
	return empty(ctx, s, nil, r, "all of LocalStack's data", func() error { return nil })
}

// empty removes the stack's resources and then calls finish, once the user has agreed to what follows.
// pulumi is nil if the Pulumi stack is not open.
func empty(
	ctx context.Context, s *Stack, pulumi *automation.Stack, r Removal, follows string, finish func() error,
) (paused int, _ error) {
	client, err := s.Connect(ctx)
	if err != nil {
		return 0, err
	}
	out := s.Config.Outputs()
	down := teardown.Teardown{
		Client: client, Out: s.Out, Timeout: s.Config.Timeout, Lab: out.Lab, Configs: out.ProviderConfigs, Force: r.Force,
	}
	err = down.RefuseOthers(ctx, s.Name, func(id string) error { return checkOwner(ctx, s, pulumi, id) })
	if err != nil {
		return 0, err
	}
	objects, err := down.Inventory(ctx)
	if err != nil {
		return 0, err
	}
	if err := down.RefuseForeign(objects); err != nil {
		return 0, err
	}
	if err := down.RefuseProtected(ctx, objects); err != nil {
		return 0, err
	}
	where := "the lab"
	if !out.Lab {
		where = "real AWS account " + out.AccountID
	}
	question := fmt.Sprintf("Delete %d resources in %s, and %s?", len(objects), where, follows)
	if err := r.Confirm(ctx, question); err != nil {
		return 0, err
	}
	return down.WhilePaused(ctx, func() error {
		if err := down.Resources(ctx); err != nil {
			return err
		}
		return finish()
	})
}

// checkOwner fails unless the installation with this stack ID is the stack's, and not that of another of its name.
// The ID is "" for an installation that has none.
func checkOwner(ctx context.Context, s *Stack, pulumi *automation.Stack, installed string) error {
	claimed := s.Config.StackID != "" && (installed == "" || installed == s.Config.StackID)
	if s.driver != nil || claimed {
		return nil
	}
	if pulumi == nil {
		l, cleanup, err := labOrScratch(s)
		if err != nil {
			return err
		}
		defer cleanup()
		// A stack that has no folder was installed by a bare `pulumi up`, if at all.
		backend := automation.Own
		if s.Lab.Exists() {
			backend = automation.InLab
		}
		pulumi, err = openPulumi(ctx, s, l, backend)
		if err != nil {
			return notOurs(installed, err)
		}
	}
	id, hasObjects, err := pulumi.Owner(ctx)
	switch {
	case err != nil:
		return notOurs(installed, err)
	case installed == "" && hasObjects, installed != "" && installed == id:
		return nil
	}
	return notOurs(installed, errors.New("it belongs to another stack of the same name"))
}

func notOurs(installed string, why error) error {
	return fmt.Errorf("nothing was removed, because the stack's state does not show this installation as its own: %w; "+
		"if it is yours, set awslab:stackId to %s", why, cmp.Or(installed, "any-new-id"))
}
