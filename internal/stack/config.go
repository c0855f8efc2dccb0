package stack

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/kube/network"
	"k8s-lab.local/awslab/internal/lab/driver"
	"k8s-lab.local/awslab/internal/stack/automation"
	"k8s-lab.local/awslab/platform/config"
)

// loadConfig validates the stack's own config together with what its cluster adds.
func loadConfig(s *Stack) error {
	own := s.own
	own.Stored = automation.StoredSecrets(s.Lab)
	if s.driver == nil || !mayBePartial(s) {
		s.Lab.OnlyServices = nil
	}
	if s.driver != nil {
		return loadWithCluster(s, own)
	}
	var err error
	if s.cluster == "" && !s.Lab.Exists() && !own.Has("kubeContext") {
		// A lab that has no cluster yet has no emulator either.
		s.Config, err = config.LoadForAnyEmulator(s.Name, own)
	} else {
		s.Config, err = config.Load(s.Name, own)
	}
	if err != nil {
		return err
	}
	// The program runs in the project's folder, which need not be the current one.
	path := s.Config.Kubeconfig
	if path != "" && !filepath.IsAbs(path) && !strings.HasPrefix(path, "~/") {
		s.Config.Kubeconfig = filepath.Join(s.File.Dir, path)
	}
	return nil
}

func loadWithCluster(s *Stack, own config.Layer) error {
	// What the emulator can do depends on its image, and the config's defaults depend on that.
	early := driver.Needs{Port: config.DefaultPort, LocalStackImage: own.EmulatorImage()}
	data, err := s.driver.Values(s.Lab, early).File()
	if err != nil {
		return err
	}
	cfg, err := config.Load(s.Name, own, config.Parse(s.Lab.ClusterFile(), data))
	if err != nil {
		return err
	}
	s.Config, s.needs = cfg, needsOf(cfg)
	if !own.Has("standIns") {
		// Which packages are stand-ins is known only now. The config just names them.
		cfg.StandIns = s.driver.Values(s.Lab, s.needs).StandIns
	}
	return nil
}

func needsOf(cfg *config.Config) driver.Needs {
	needs := driver.Needs{Services: cfg.Packages(), ProviderVersion: cfg.Provider.Version, ArgoCD: cfg.GitOps != nil}
	needs.RegistryMirror = cfg.RegistryMirror
	needs.Network = network.Settings(cfg.Network)
	for _, p := range cfg.ExtraPackages() {
		needs.Packages = append(needs.Packages, p.Source)
	}
	if cfg.LocalStack != nil {
		needs.Port = cfg.LocalStack.Ingress.Port
		needs.LocalStackImage = cfg.LocalStack.Image
	}
	catalog := cfg.Compose()
	if catalog != nil {
		for _, e := range catalog.Offered() {
			if catalog.RunsServer(e) {
				needs.Servers = append(needs.Servers, slices.Sorted(maps.Values(e.Images))...)
			}
		}
	}
	return needs
}
