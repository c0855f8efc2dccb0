package stack

import (
	"context"
	"errors"
	"fmt"
	"os"
	goruntime "runtime"
	"slices"

	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/internal/lab/archive"
	"k8s-lab.local/awslab/internal/lab/driver"
	"k8s-lab.local/awslab/internal/live/gitops"
	"k8s-lab.local/awslab/internal/stack/automation"
	"k8s-lab.local/awslab/internal/suggest"
)

// chooseCluster settles the sort of cluster, and loads the config for it.
func chooseCluster(ctx context.Context, s *Stack, wanted string) error {
	switch {
	case !slices.Contains(driver.Sorts(), wanted):
		return fmt.Errorf("--cluster: %q is not a sort of cluster; %s", wanted, suggest.Hint(wanted, driver.Sorts()))
	case !s.Lab.Exists():
		if err := chooseFirstCluster(ctx, s, wanted); err != nil {
			return err
		}
	case wanted != driver.Auto && wanted != s.Lab.Cluster:
		return fmt.Errorf("--cluster: stack %s keeps to its %s cluster; leave the flag out, or run `%s` first",
			s.Name, s.Lab.Cluster, lab.Command(s.Name, "down"))
	}
	chooseServices(s)
	if err := loadConfig(s); err != nil {
		return err
	}
	if s.Config.KubeContext == "" {
		return fmt.Errorf("%s: awslab:kubeContext: is missing; name a context from `kubectl config get-contexts`, "+
			"since the current one is never used", s.own.File)
	}
	return nil
}

func chooseFirstCluster(ctx context.Context, s *Stack, wanted string) error {
	if wanted == driver.Auto && namesOwnCluster(s) {
		wanted = driver.Existing
	}
	if wanted == driver.Existing || wanted == driver.Embedded {
		s.use(wanted)
		return nil
	}
	runtime, err := driver.FindRuntime(ctx, "")
	if wanted == driver.Auto && fallsBack(err) {
		s.noRuntime = err
		s.use(driver.Embedded)
		return nil
	}
	if wanted == driver.Auto && err != nil {
		return err
	}
	s.Lab.Runtime, s.Lab.Rootless = runtime.Name, runtime.Rootless
	// A preview for kind needs no runtime. For up, the driver's check asks that runtime again.
	broken, ok := errors.AsType[*driver.RuntimeError](err)
	if ok {
		s.Lab.Runtime = broken.Name
	}
	s.use(driver.Kind)
	return nil
}

// fallsBack reports whether an error of FindRuntime leaves the embedded cluster as the choice. A runtime that refuses
// is one to repair. So is one that is stopped, unless the embedded cluster can start right away, as in a CI container.
func fallsBack(err error) bool {
	if goruntime.GOOS != "linux" {
		return false
	}
	broken, ok := errors.AsType[*driver.RuntimeError](err)
	if ok {
		return broken.Stopped() && os.Geteuid() == 0
	}
	return errors.Is(err, driver.ErrNoRuntime)
}

// namesOwnCluster reports whether the stack file is one for a cluster of the user's.
func namesOwnCluster(s *Stack) bool { return s.own.Has("kubeContext") || s.own.Has("aws") }

// startCluster makes or resumes a cluster of ours, with the images that --load has staged.
func startCluster(ctx context.Context, s *Stack, images []archive.Image) error {
	stopped, ok := errors.AsType[*driver.RuntimeError](s.noRuntime)
	if ok {
		s.Out.Say("The cluster is the embedded one, since %s says: %s", stopped.Name, stopped.Said)
	}
	if s.Lab.Rootless && s.Config.Lab() && !s.Config.LocalStack.DockerSidecar {
		s.Out.Warn(s.Lab.Runtime + " is rootless, so functions cannot run; " +
			"to try them, set awslab:localstack.dockerSidecar")
	}
	if err := s.driver.Check(ctx, s.Lab, s.needs); err != nil {
		return err
	}
	warnOfUnusedImages(s)
	if !s.driver.Running(ctx, s.Lab) {
		// A taken port should not come to light after half an hour of building.
		if err := driver.CheckPort(ctx, s.needs.Port); err != nil {
			return err
		}
	}
	s.Lab.Cluster = s.cluster
	// The record comes first: a folder that has images and no record is not a lab, and no command opens it.
	if err := saveLab(s); err != nil {
		return err
	}
	if err := archive.Keep(s.Lab.Images(), images); err != nil {
		return err
	}
	needs := s.needs
	needs.HasPulumi = automation.HasPulumi()
	needs.NoGitOpsDir = gitops.Lost(ctx, s.Lab) != nil
	return s.driver.Start(ctx, s.Out, s.Lab, needs)
}

// saveLab writes the lab's record, and the cluster file that follows from it.
func saveLab(s *Stack) error {
	if err := s.Lab.Save(); err != nil {
		return err
	}
	if s.driver == nil {
		return nil
	}
	return s.driver.Values(s.Lab, s.needs).Write(s.Lab.ClusterFile())
}

// Stop halts a cluster that awslab made, and keeps its data.
func Stop(ctx context.Context, o Options) error {
	s, unlock, err := lock(o)
	if err != nil {
		return err
	}
	defer unlock()
	if s.driver == nil {
		return fmt.Errorf("stack %s has no cluster that awslab made, so there is nothing to stop", s.Name)
	}
	return s.Out.Step("stop the "+s.cluster+" cluster", func() error { return s.driver.Stop(ctx, s.Lab) })
}
