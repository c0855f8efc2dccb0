package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"k8s-lab.local/awslab/internal/stack"
)

func (a *app) stop() *cobra.Command {
	cmd := &cobra.Command{
		Use: "stop", Short: "Halt the lab's cluster, and keep its data for the next up", Example: "  awslab stop",
	}
	return action(cmd, func(ctx context.Context) error {
		if err := stack.Stop(ctx, a.options()); err != nil {
			return err
		}
		a.ui.Say("Its data is kept. To go on:\n\n  %s", a.command("up"))
		return nil
	})
}

func (a *app) reset() *cobra.Command {
	cmd := &cobra.Command{
		Use: "reset", Short: "Empty a lab of resources and data, and leave it running", Example: "  awslab reset --yes",
	}
	removal := a.removalFlags(cmd)
	return action(cmd, func(ctx context.Context) error {
		paused, err := stack.Reset(ctx, a.options(), *removal)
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
	cmd := &cobra.Command{
		Use: "down", Short: "Remove the stack with all its resources, and the cluster if awslab made it",
		Example: "  awslab down --yes",
	}
	removal := a.removalFlags(cmd)
	keepCluster := cmd.Flags().Bool("keep-cluster", false,
		"uninstall, as on a cluster of your own, and leave the cluster running")
	return action(cmd, func(ctx context.Context) error {
		existed, err := stack.Down(ctx, a.options(), *removal, *keepCluster)
		switch {
		case err != nil:
			return err
		case !existed:
			a.ui.Say("stack %s does not exist, so there is nothing to remove", a.stack)
		case !*keepCluster:
			a.ui.Say("✔ stack %s is gone", a.stack)
		}
		return nil
	})
}

func (a *app) removalFlags(cmd *cobra.Command) *stack.Removal {
	removal := &stack.Removal{}
	yes := cmd.Flags().BoolP("yes", "y", false, "do not ask")
	cmd.Flags().BoolVar(&removal.Force, "force", false,
		"strip the finalizers of resources that are still there at the timeout")
	removal.Confirm = func(ctx context.Context, question string) error {
		if *yes {
			return nil
		}
		return a.ask(ctx, question)
	}
	return removal
}

// ask fails unless the user answers yes.
func (a *app) ask(ctx context.Context, question string) error {
	fmt.Fprintf(a.Err, "%s [y/N] ", question)
	answers := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(a.In).ReadString('\n')
		answers <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case answer := <-answers:
		if answer == "y" || answer == "yes" {
			return nil
		}
	case <-ctx.Done():
	}
	return errors.New("nothing was changed; answer y, or pass --yes")
}
