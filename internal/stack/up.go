package stack

import (
	"context"
	"errors"
	"os"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/internal/lab/archive"
	"k8s-lab.local/awslab/internal/lab/driver"
	"k8s-lab.local/awslab/internal/live/gitops"
	"k8s-lab.local/awslab/internal/stack/automation"
)

// UpFlags are the flags of `awslab up`.
type UpFlags struct {
	// Cluster is one of driver.Sorts.
	Cluster string
	// GitOpsDir is the local repository to sync. Nil leaves the remembered one, and "" forgets it.
	GitOpsDir *string
	// Load are image archives for the cluster. A "" forgets all earlier ones.
	Load    []string
	Refresh bool
}

// Up gets the tools and a cluster, and runs the program.
// The lab remembers the flags only if the update gets as far as changing something.
func Up(ctx context.Context, o Options, flags UpFlags) (automation.Update, error) {
	var none automation.Update
	s, unlock, err := lock(o)
	if err != nil {
		return none, err
	}
	defer unlock()
	before := s.Lab.Record
	if flags.GitOpsDir != nil {
		s.Lab.GitOpsDir, err = gitops.Root(ctx, *flags.GitOpsDir)
		if err != nil {
			return none, err
		}
	}
	if err := chooseCluster(ctx, s, flags.Cluster); err != nil {
		return none, err
	}
	defer os.RemoveAll(stagingDir(s.Lab))
	images, err := stageImages(s, flags.Load)
	if err != nil {
		return none, err
	}

	dir := s.Lab.GitOpsDir
	if s.cluster == driver.Embedded && dir != "" && before.GitOpsDir != "" && dir != before.GitOpsDir {
		// Argo CD syncs another folder as soon as the node mounts it, so the guards must pass with the old one first.
		s.Lab.GitOpsDir = before.GitOpsDir
		if err := rehearse(ctx, s, images); err != nil {
			return none, errors.Join(err, forgetFlags(s, before))
		}
		// From here on there is no way back to the old folder. The lab has the images now.
		s.Lab.GitOpsDir, before.GitOpsDir = dir, dir
		images = nil
	}

	result, err := install(ctx, s, images, flags.Refresh)
	if err != nil && !result.Touched {
		return none, errors.Join(err, forgetFlags(s, before))
	}
	if err != nil {
		return none, err
	}
	gitops.Warn(ctx, s.Out, s.Lab)
	return result, endGrowth(s)
}

// forgetFlags takes --gitops-dir and --load back to what an earlier record had.
func forgetFlags(s *Stack, before lab.Record) error {
	if !s.Lab.Exists() {
		return nil
	}
	s.Lab.GitOpsDir, s.Lab.Loaded = before.GitOpsDir, before.Loaded
	// The record is saved even if the config does not load without the flags.
	loadErr := loadConfig(s)
	return errors.Join(loadErr, saveLab(s))
}

// rehearse gets the cluster and runs the program's guards.
func rehearse(ctx context.Context, s *Stack, images []archive.Image) error {
	if _, err := prepare(ctx, s, images); err != nil {
		return err
	}
	pulumi, err := openPulumi(ctx, s, s.Lab, backendOf(s, automation.OwnOrNew))
	if err != nil {
		return err
	}
	_, err = pulumi.Preview(ctx, s.ClusterFile())
	return err
}

// install gets the cluster and runs the program. The result's Touched holds even with an error.
func install(ctx context.Context, s *Stack, images []archive.Image, refresh bool) (result automation.Update, _ error) {
	client, err := prepare(ctx, s, images)
	if err != nil {
		return result, err
	}
	pulumi, err := openPulumi(ctx, s, s.Lab, backendOf(s, automation.OwnOrNew))
	if err != nil {
		return result, err
	}
	if err := pulumi.EncryptExternalIDs(ctx, s.File, s.Config); err != nil {
		return result, err
	}
	result, err = pulumi.Up(ctx, s.ClusterFile(), refresh)
	if err != nil {
		return result, err
	}
	if s.Config.Lab() {
		if err := s.File.Remember(s.Lab, s.Config); err != nil {
			return result, err
		}
		// A crash of the lab may have cut creates short.
		count, err := health.ResumeCreates(ctx, client)
		if count > 0 {
			s.Out.Say("resumed %d interrupted creates", count)
		}
		if err != nil {
			return result, err
		}
	}
	return result, archive.Prune(s.Lab.Images(), s.Lab.Loaded)
}

// prepare checks everything that can be checked, and only then gets a cluster.
func prepare(ctx context.Context, s *Stack, images []archive.Image) (*kube.Client, error) {
	switch {
	case s.File.Remembered:
		s.Out.Say("There is no Pulumi.%s.yaml here, so the lab keeps the config that it was installed with.", s.Name)
	case s.File.Path == "":
		s.Out.Say("There is no Pulumi.%s.yaml here, so the defaults apply.", s.Name)
	}
	if s.Lab.GitOpsDir != "" && s.driver == nil {
		return nil, errors.New("--gitops-dir needs a cluster that awslab made; on your own, set awslab:gitops.repoURL")
	}
	g := s.Config.GitOps
	if g != nil && g.RepoURL == "" && g.NodePath == "" {
		s.Out.Warn("awslab:gitops names no repository; set awslab:gitops.repoURL, or pass --gitops-dir")
	}
	if s.driver != nil {
		if err := startCluster(ctx, s, images); err != nil {
			return nil, err
		}
	}
	client, err := s.Connect(ctx)
	if err != nil {
		return nil, err
	}
	s.Lab.Cluster = s.cluster
	return client, s.Lab.Save()
}
