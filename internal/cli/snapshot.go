package cli

import (
	"context"
	"errors"
	"fmt"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"k8s-lab.local/awslab/internal/live/snapshot"
	"k8s-lab.local/awslab/internal/stack"
	"k8s-lab.local/awslab/internal/ui"
)

func (a *app) snapshot() *cobra.Command {
	cmd := &cobra.Command{
		Use: "snapshot", Short: "Save a lab's objects and data, and get them back",
		Example: "  awslab snapshot save seeded\n  awslab snapshot restore seeded --yes",
		// Without these two, cobra would answer a misspelt command with the help and success.
		Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(a.saveSnapshot(), a.restoreSnapshot(), a.listSnapshots(), a.deleteSnapshot())
	return cmd
}

func (a *app) saveSnapshot() *cobra.Command {
	cmd := &cobra.Command{
		Use: "save [NAME]", Short: "Keep the lab's objects and data as they are now",
		Example: "  awslab snapshot save seeded\n  awslab snapshot save --file seeded.zip",
	}
	return a.withArchive(cmd, snapshot.Path, func(ctx context.Context, l *snapshot.Lab, path string) error {
		if err := l.Save(ctx, path); err != nil {
			return err
		}
		a.ui.Pass("saved in " + path)
		return nil
	})
}

func (a *app) restoreSnapshot() *cobra.Command {
	cmd := &cobra.Command{
		Use: "restore [NAME]", Short: "Replace the lab's objects and data with a snapshot's",
		Example: "  awslab snapshot restore seeded --yes\n  awslab snapshot restore --file seeded.zip",
	}
	return a.withArchive(cmd, snapshot.Find, func(ctx context.Context, l *snapshot.Lab, path string) error {
		paused, err := l.Restore(ctx, path)
		if err != nil {
			return err
		}
		if paused > 0 {
			a.ui.Say("Argo CD is paused, or it would undo this. `%s` resumes it.", a.command("up"))
		}
		a.ui.Pass("the lab is restored")
		return nil
	})
}

// withArchive adapts a command that works on the lab and on one archive. locate finds that of a named snapshot.
func (a *app) withArchive(
	cmd *cobra.Command, locate func(name string) (string, error),
	run func(ctx context.Context, l *snapshot.Lab, path string) error,
) *cobra.Command {
	file := cmd.Flags().StringP("file", "f", "", "the path of an archive, in place of a name")
	yes := cmd.Flags().BoolP("yes", "y", false, "do not ask")
	cmd.Args = cobra.MaximumNArgs(1)
	cmd.RunE = func(cmd *cobra.Command, names []string) (err error) {
		path := *file
		if (path == "") == (len(names) == 0) {
			return fmt.Errorf("give either a snapshot's name or --file; see `%s --help`", cmd.CommandPath())
		}
		if path == "-" {
			return errors.New("--file: an archive cannot be piped; name a file, such as seeded.zip")
		}
		if path == "" {
			path, err = locate(names[0])
			if err != nil {
				return err
			}
		}
		l, unlock, err := stack.ForSnapshot(cmd.Context(), a.options())
		if err != nil {
			return err
		}
		defer unlock()
		if !*yes {
			l.Confirm = a.ask
		}
		return run(cmd.Context(), l, path)
	}
	return cmd
}

func (a *app) listSnapshots() *cobra.Command {
	cmd := &cobra.Command{
		Use: "list", Short: "List the named snapshots, which all labs of this machine share",
		Example: "  awslab snapshot list",
	}
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	return action(cmd, func(context.Context) error {
		all, err := snapshot.List()
		if err != nil {
			return err
		}
		if *asJSON {
			return a.printJSON(all)
		}
		if len(all) == 0 {
			a.ui.Say("There are no snapshots. To make one:\n\n  %s", a.command("snapshot save NAME"))
			return nil
		}
		table := tabwriter.NewWriter(a.Out, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "NAME\tSAVED\tOBJECTS\tVOLUMES\tSIZE")
		for _, s := range all {
			if s.Problem != "" {
				fmt.Fprintf(table, "%s\t-\t-\t-\t%s\n", s.Name, ui.Line(s.Problem))
				continue
			}
			fmt.Fprintf(table, "%s\t%s\t%d\t%d\t%.1f MiB\n",
				s.Name, s.Saved.Local().Format(time.DateTime), s.Objects, s.Volumes, float64(s.Bytes)/(1<<20))
		}
		return table.Flush()
	})
}

func (a *app) deleteSnapshot() *cobra.Command {
	return &cobra.Command{
		Use: "delete NAME", Short: "Delete a named snapshot", Example: "  awslab snapshot delete seeded",
		Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, names []string) error {
			if err := snapshot.Delete(names[0]); err != nil {
				return err
			}
			a.ui.Pass("snapshot " + names[0] + " is gone")
			return nil
		},
	}
}
