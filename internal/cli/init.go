package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"k8s-lab.local/awslab/internal/check/starter"
	"k8s-lab.local/awslab/internal/ui"
)

func (a *app) setUp() *cobra.Command {
	var f fileFlags
	cmd := &cobra.Command{
		Use: "init [PATH...]", Short: "Write Pulumi.yaml and a lab's stack file that fit the manifests; overwrite nothing",
		Example: "  awslab init\n  awslab init apis examples && awslab test apis examples",
		RunE: func(cmd *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				paths = []string{"."}
			}
			job, err := a.job(paths, f)
			if err != nil {
				return err
			}
			trees, err := job.Survey(cmd.Context())
			if err != nil {
				return err
			}
			needs := starter.NeedsOf(trees)
			files, err := starter.Files(a.stack, needs)
			if err != nil {
				return err
			}
			for _, note := range needs.Notes {
				a.ui.Warn(ui.Line(note))
			}
			return a.writeStarters(files)
		},
	}
	f.add(cmd)
	return cmd
}

func (a *app) writeStarters(files []starter.File) error {
	for i, file := range files {
		written, err := file.Write()
		switch {
		case err != nil:
			return err
		case written:
			a.ui.Pass("wrote " + file.Path)
		case i < len(files)-1:
			a.ui.Say("%s exists, and stays as it is", file.Path)
		default:
			a.ui.Say("%s exists, and stays as it is. For these manifests it would be:", file.Path)
			fmt.Fprint(a.Out, file.Text)
		}
	}
	a.ui.Say("\nNext:\n\n  %s", a.command("test PATH"))
	return nil
}
