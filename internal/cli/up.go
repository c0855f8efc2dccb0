package cli

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/internal/lab/archive"
	"k8s-lab.local/awslab/internal/lab/driver"
	"k8s-lab.local/awslab/internal/stack/automation"
	"k8s-lab.local/awslab/internal/ui"
	"k8s-lab.local/awslab/platform/outputs"
)

func clusterFlag(cmd *cobra.Command, value *string) {
	cmd.Flags().StringVar(value, "cluster", driver.Auto,
		"auto, kind, embedded or existing; it counts only until the stack has a cluster")
	_ = cmd.RegisterFlagCompletionFunc("cluster", cobra.FixedCompletions([]string{driver.Auto,
		driver.Kind, driver.Embedded, driver.Existing}, cobra.ShellCompDirectiveNoFileComp))
}

// upFlags are those of `up`. A nil gitDir leaves the remembered one.
type upFlags struct {
	kind    string
	gitDir  *string
	load    []string
	refresh bool
}

func (a *app) up() *cobra.Command {
	var flags upFlags
	cmd := &cobra.Command{
		Use: "up", Short: "Get the tools and a cluster, and install the stack",
		Example: "  awslab up\n  awslab up --gitops-dir ~/src/infra\n  awslab up --load provider-aws-s3.xpkg\n" +
			"  awslab up --stack staging",
	}
	clusterFlag(cmd, &flags.kind)
	gitDir := cmd.Flags().String("gitops-dir", "",
		`a local Git repository for Argo CD to sync; it is remembered, and "" turns it off`)
	cmd.Flags().StringArrayVar(&flags.load, "load", nil,
		`an OCI or Docker image archive or .xpkg file for the cluster; repeat it for more; they are kept, and "" drops all`)
	cmd.Flags().BoolVar(&flags.refresh, "refresh", false,
		"also undo changes that were made to the platform's objects by hand")
	return action(cmd, func(ctx context.Context) error {
		start := time.Now()
		t, unlock, err := a.lock()
		if err != nil {
			return err
		}
		defer unlock()
		if cmd.Flags().Changed("gitops-dir") {
			flags.gitDir = gitDir
		}
		plan, out, err := t.update(ctx, flags)
		if err != nil {
			return err
		}
		t.warnAboutRepository(ctx)
		a.ui.Say("✔ stack %s is up: %s (%s)", a.stack, plan.Summary(), ui.Duration(time.Since(start)))
		if out.Lab {
			a.ui.Say("\nAWS answers at %s. Next:\n\n  %s", out.Endpoints.External, a.envCommand())
		} else {
			a.ui.Say("\nResources go to account %s. Next:\n\n  %s", out.AccountID, a.command("status"))
		}
		return nil
	})
}

// update runs the program. The lab remembers the flags only if the update gets as far as changing something.
func (t *target) update(ctx context.Context, flags upFlags) (plan automation.Plan, out outputs.Outputs, err error) {
	before, s := t.lab.Record, &automation.Stack{}
	if flags.gitDir != nil {
		if t.lab.GitOpsDir, err = repositoryRoot(ctx, *flags.gitDir); err != nil {
			return nil, out, err
		}
	}
	if err := t.choose(ctx, flags.kind); err != nil {
		return nil, out, err
	}
	images, cleanup, err := t.stage(flags.load)
	defer cleanup()
	if err != nil {
		return nil, out, err
	}
	defer func() {
		if err != nil && (s == nil || !s.Touched) && t.lab.Exists() {
			t.lab.GitOpsDir, t.lab.Loaded = before.GitOpsDir, before.Loaded
			err = errors.Join(err, t.load(), t.save())
		}
	}()
	if dir := t.lab.GitOpsDir; t.kind == driver.Embedded && dir != "" && cmp.Or(before.GitOpsDir, dir) != dir {
		// Argo CD syncs another folder as soon as the node mounts it, so the guards must pass first.
		t.lab.GitOpsDir = before.GitOpsDir
		if err := t.rehearse(ctx, images); err != nil {
			return nil, out, err
		}
		t.lab.GitOpsDir, before.GitOpsDir, images = dir, dir, nil
	}
	client, err := t.prepare(ctx, images)
	if err != nil {
		return nil, out, err
	}
	if s, err = t.pulumi(ctx, t.lab, !t.cfg.Lab()); err != nil {
		return nil, out, err
	}
	if err := s.EncryptExternalIDs(ctx, t.file, t.cfg); err != nil {
		return nil, out, err
	}
	if plan, out, err = s.Up(ctx, t.clusterFile(), flags.refresh); err != nil {
		return nil, out, err
	}
	if t.cfg.Lab() {
		if err := t.file.Remember(t.lab, t.cfg); err != nil {
			return nil, out, err
		}
		if err := t.resumeCreates(ctx, client); err != nil {
			return nil, out, err
		}
	}
	return plan, out, archive.Prune(t.lab.Images(), t.lab.Loaded)
}

// rehearse gets the cluster and runs the program's guards.
func (t *target) rehearse(ctx context.Context, images []archive.Image) error {
	if _, err := t.prepare(ctx, images); err != nil {
		return err
	}
	s, err := t.pulumi(ctx, t.lab, !t.cfg.Lab())
	if err == nil {
		_, err = s.Preview(ctx, t.clusterFile())
	}
	return err
}

// save writes the lab's record, and the cluster file that follows from it.
func (t *target) save() error {
	if err := t.lab.Save(); err != nil || t.driver == nil {
		return err
	}
	data, err := t.values.File()
	if err != nil {
		return err
	}
	return lab.WriteFile(t.lab.ClusterFile(), data)
}

// prepare checks everything that can be checked, and only then gets a cluster.
func (t *target) prepare(ctx context.Context, images []archive.Image) (*kube.Client, error) {
	t.sayWhichConfig()
	if g := t.cfg.GitOps; t.lab.GitOpsDir != "" && t.driver == nil {
		return nil, errors.New("--gitops-dir needs a cluster that awslab made; on your own, set awslab:gitops.repoURL")
	} else if g != nil && g.RepoURL == "" && g.NodePath == "" {
		t.ui.Warn("awslab:gitops names no repository; set awslab:gitops.repoURL, or pass --gitops-dir")
	}
	if t.driver != nil {
		if err := t.startCluster(ctx, images); err != nil {
			return nil, err
		}
	}
	client, err := t.connect(ctx)
	if err != nil {
		return nil, err
	}
	t.lab.Cluster = t.kind
	return client, t.lab.Save()
}

// resumeCreates lets the provider go on with what a crash of the lab has cut short.
func (t *target) resumeCreates(ctx context.Context, client *kube.Client) error {
	count, err := health.ResumeCreates(ctx, client)
	if count > 0 {
		t.ui.Say("resumed %d interrupted creates", count)
	}
	return err
}

// sayWhichConfig says what takes the place of a stack file that is not here.
func (t *target) sayWhichConfig() {
	switch {
	case t.file.Remembered:
		t.ui.Say("There is no Pulumi.%s.yaml here, so the lab keeps the config that it was installed with.", t.stack)
	case t.file.Path == "":
		t.ui.Say("There is no Pulumi.%s.yaml here, so the defaults apply.", t.stack)
	}
}

func (t *target) startCluster(ctx context.Context, images []archive.Image) error {
	if t.noEngine != nil && !errors.Is(t.noEngine, driver.ErrNoEngine) {
		t.ui.Say("The container engine does not answer, so the cluster is the embedded one.")
	}
	if t.lab.Rootless && t.cfg.Lab() && !t.cfg.LocalStack.DockerSidecar {
		t.ui.Warn(t.lab.Engine + " is rootless, so functions cannot run; to try them, set awslab:localstack.dockerSidecar")
	}
	if err := t.driver.Check(ctx, t.lab, t.needs); err != nil {
		return err
	}
	t.warnUnused()
	if !t.driver.Running(ctx, t.lab) {
		// A taken port should not come to light after half an hour of building.
		listener, err := driver.Listen(ctx, t.needs.Port)
		if err != nil {
			return err
		}
		listener.Close()
	}
	t.lab.Cluster = t.kind
	if err := cmp.Or(t.save(), archive.Keep(t.lab.Images(), images)); err != nil {
		return err
	}
	t.needs.HasPulumi, t.needs.NoGitOpsDir = automation.HasPulumi(), t.lostRepository(ctx) != nil
	return t.driver.Start(ctx, t.ui, t.lab, t.needs)
}
