package stack

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/internal/lab/archive"
	"k8s-lab.local/awslab/internal/versions"
)

// stagingDir has the content of the files of --load until the lab keeps it. No stack's name starts with a dot,
// and the lab's lock keeps other commands out of this folder.
func stagingDir(l *lab.Lab) string { return filepath.Join(filepath.Dir(l.Dir), "."+l.Stack+".load") }

// stageImages checks the files of --load and adds their images to the record, which it does not save.
// The caller removes stagingDir.
func stageImages(s *Stack, files []string) ([]archive.Image, error) {
	if len(files) == 0 {
		return nil, nil
	}
	if s.driver == nil {
		return nil, errors.New("--load needs a cluster that awslab made; " +
			"for your own, push the images to a registry and set awslab:registryMirror")
	}
	dir := stagingDir(s.Lab)
	// A command that was killed may have left large files.
	_ = os.RemoveAll(dir)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	var images []archive.Image
	for _, file := range files {
		if file == "" {
			s.Lab.Loaded, images = nil, nil
			continue
		}
		err := s.Out.Step("read "+file, func() error {
			found, err := archive.Read(file, dir, s.Config.Provider.Version)
			images = append(images, found...)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	for _, image := range images {
		replaced := func(i lab.Image) bool { return i.Name == image.Name && i.Digest != image.Digest }
		if image.Package == "" && slices.ContainsFunc(s.Lab.Loaded, replaced) {
			s.Out.Say("%s is a new build, for new pods; `kubectl rollout restart` replaces those that run.", image.Name)
		}
	}
	s.Lab.Loaded = archive.Merge(s.Lab.Loaded, images)
	// The images change what the cluster adds to the config.
	return images, loadConfig(s)
}

// warnOfUnusedImages names each loaded package of the AWS provider that the stack does not install.
func warnOfUnusedImages(s *Stack) {
	tag := ":" + s.Config.Provider.Version
	used := []string{versions.PackageSource + versions.FamilyName + tag, versions.FunctionPackage}
	for _, service := range s.Config.Packages() {
		used = append(used, versions.PackageSource+kube.ProviderName(service)+tag)
	}
	for _, image := range s.Lab.Loaded {
		switch {
		case slices.Contains(used, image.Name):
		case versions.InAWSFamily(image.Package):
			s.Out.Warn(image.Name + " is loaded, but not installed; check awslab:services and awslab:provider.version")
		case image.Package == versions.FunctionName:
			s.Out.Warn(image.Name + " is loaded, but not installed; the catalog runs " + versions.Function)
		}
	}
}
