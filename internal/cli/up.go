package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"k8s-lab.local/awslab/internal/cli/automation"
	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/internal/lab/driver"
	"k8s-lab.local/awslab/internal/ui"
)

func clusterFlag(cmd *cobra.Command, value *string) {
	cmd.Flags().StringVar(value, "cluster", driver.Auto,
		"auto, kind, embedded or existing; it counts only until the stack has a cluster")
	_ = cmd.RegisterFlagCompletionFunc("cluster", cobra.FixedCompletions([]string{driver.Auto,
		driver.Kind, driver.Embedded, driver.Existing}, cobra.ShellCompDirectiveNoFileComp))
}

func (a *app) up() *cobra.Command {
	var kind, gitDir string
	var refresh bool
	cmd := &cobra.Command{
		Use: "up", Short: "Get the tools and a cluster, and install the stack",
		Example: "  awslab up\n  awslab up --gitops-dir ~/src/infra\n  awslab up --stack staging",
	}
	clusterFlag(cmd, &kind)
	cmd.Flags().StringVar(&gitDir, "gitops-dir", "",
		`a local Git repository for Argo CD to sync; it is remembered, and "" turns it off`)
	cmd.Flags().BoolVar(&refresh, "refresh", false, "also undo changes that were made to the platform's objects by hand")
	return action(cmd, func(ctx context.Context) error {
		start := time.Now()
		t, unlock, err := a.lock()
		if err != nil {
			return err
		}
		defer unlock()
		if cmd.Flags().Changed("gitops-dir") {
			if t.lab.GitOpsDir, err = repositoryRoot(ctx, gitDir); err != nil {
				return err
			}
		}
		if err := t.choose(ctx, kind); err != nil {
			return err
		}
		if err := t.prepare(ctx); err != nil {
			return err
		}
		s, err := t.pulumi(ctx, t.lab)
		if err != nil {
			return err
		}
		plan, out, err := s.Up(ctx, t.clusterFile(), refresh)
		if err != nil {
			return err
		}
		t.warnUncommitted(ctx)
		a.ui.Say("✔ stack %s is up: %s (%s)", a.stack, plan.Summary(), ui.Duration(time.Since(start)))
		if out.Lab {
			a.ui.Say("\nAWS answers at %s. Next:\n\n  eval \"$(%s)\"", out.Endpoints.External, a.command("env"))
		} else {
			a.ui.Say("\nResources go to account %s. Next:\n\n  %s", out.AccountID, a.command("status"))
		}
		return nil
	})
}

// prepare checks everything that can be checked, and only then gets a cluster.
func (t *target) prepare(ctx context.Context) error {
	if t.file.Path == "" {
		t.ui.Say("There is no Pulumi.%s.yaml here, so the defaults apply.", t.stack)
	}
	if t.cfg.Lab() && t.file.Public() && bytes.Contains(t.file.Data, []byte("secure:")) {
		t.ui.Warn(t.file.Path + " has a secret under the lab's public passphrase; " +
			"before you commit it, run `pulumi stack change-secrets-provider passphrase`")
	}
	if g := t.cfg.GitOps; t.lab.GitOpsDir != "" && t.driver == nil {
		return errors.New("--gitops-dir needs a cluster that awslab made; on your own, set awslab:gitops.repoURL")
	} else if g != nil && g.RepoURL == "" && g.NodePath == "" {
		t.ui.Warn("awslab:gitops names no repository; set awslab:gitops.repoURL, or pass --gitops-dir")
	}
	if t.driver != nil {
		if err := t.startCluster(ctx); err != nil {
			return err
		}
	}
	if _, err := t.connect(ctx); err != nil {
		return err
	}
	t.lab.Cluster = t.kind
	return t.lab.Save()
}

func (t *target) startCluster(ctx context.Context) error {
	if err := t.driver.Check(ctx, t.needs); err != nil {
		return err
	}
	if !t.driver.Running(ctx, t.lab) {
		// A taken port should not come to light after half an hour of building.
		listener, err := driver.Listen(ctx, t.needs.Port)
		if err != nil {
			return err
		}
		listener.Close()
	}
	data, err := t.values.File()
	if err != nil {
		return err
	}
	t.lab.Cluster = t.kind
	if err := cmp.Or(t.lab.Save(), lab.WriteFile(t.lab.ClusterFile(), data)); err != nil {
		return err
	}
	if t.kind == driver.Embedded {
		// The cluster would only idle while Pulumi is built.
		if err := t.Toolchain(ctx, t.ui, t.lab, automation.HasPulumi(), true); err != nil {
			return err
		}
	}
	return t.driver.Start(ctx, t.ui, t.lab, t.needs)
}

func (a *app) preview() *cobra.Command {
	var kind, format string
	cmd := &cobra.Command{
		Use: "preview", Short: "Show what up would change",
		Example: "  awslab preview\n  awslab preview --stack prod --format markdown",
	}
	clusterFlag(cmd, &kind)
	cmd.Flags().StringVar(&format, "format", "text", "text or markdown")
	return action(cmd, func(ctx context.Context) error {
		if format != "text" && format != "markdown" {
			return fmt.Errorf("--format: %q is not a format; write text or markdown", format)
		}
		t, err := a.open()
		if err != nil {
			return err
		}
		if err := t.choose(ctx, kind); err != nil {
			return err
		}
		l, file := t.lab, t.clusterFile()
		if !l.Exists() {
			// A stack that has no folder yet gets none from a preview.
			dir, err := os.MkdirTemp("", "awslab-preview-")
			if err != nil {
				return err
			}
			defer os.RemoveAll(dir)
			l = &lab.Lab{Stack: a.stack, Dir: dir}
		}
		if !t.lab.Exists() && t.driver != nil {
			a.ui.Say("stack %s has no cluster yet; this is the plan for a new %s one", a.stack, t.kind)
			t.values.PlanOnly, file = true, l.ClusterFile()
			data, err := t.values.File()
			err = cmp.Or(err, lab.WriteFile(file, data))
			if err != nil {
				return err
			}
		} else if _, err := t.connect(ctx); err != nil {
			return err
		}
		s, err := t.pulumi(ctx, l)
		if err != nil {
			return err
		}
		plan, err := s.Preview(ctx, file)
		if err != nil {
			return err
		}
		text := plan.Text()
		if format == "markdown" {
			text = plan.Markdown(a.stack)
		}
		_, err = fmt.Fprint(a.Out, text)
		return err
	})
}
