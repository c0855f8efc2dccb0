package stack

import (
	"context"
	"slices"

	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/internal/live"
)

// A lab that a test makes is partial: it has the services that the test uses, and no catalog. `awslab up` installs the
// rest, and so does a test that needs more. Manifests are always checked against the config of the whole lab.

// decidingKeys are those with which a stack file says what to install, or counts on the catalog.
var decidingKeys = []string{
	"services", "catalog", "teams", "permissionSets", "gitops", "provider", "providers", "functions",
}

// mayBePartial is false for a stack that asks for something which a partial lab would lack.
func mayBePartial(s *Stack) bool {
	return !namesOwnCluster(s) && s.Lab.GitOpsDir == "" && !slices.ContainsFunc(decidingKeys, s.own.Has)
}

// loadWholeConfig makes the config that of the lab as `awslab up` would leave it.
func loadWholeConfig(s *Stack) error {
	if s.Lab.OnlyServices == nil {
		return nil
	}
	s.Lab.OnlyServices = nil
	return loadConfig(s)
}

// chooseServices settles how much of the lab an update installs.
func chooseServices(s *Stack) {
	if s.Lab.OnlyServices != nil && s.onlyServices == nil {
		s.Lab.Growing = true
	}
	s.Lab.OnlyServices = s.onlyServices
}

// endGrowth records that an update has succeeded.
func endGrowth(s *Stack) error {
	if !s.Lab.Growing {
		return nil
	}
	s.Lab.Growing = false
	return s.Lab.Save()
}

// StartLab is ReachLab, which first starts a lab of awslab's own that does not run, or completes one that lacks
// something. services are all that the caller needs, or nil if it needs the whole lab.
func StartLab(ctx context.Context, o Options, flags UpFlags, services []string, reason string) (*live.Stack, error) {
	s, err := find(o)
	if err != nil {
		return nil, err
	}
	had := s.Lab.OnlyServices
	if err := loadConfig(s); err != nil {
		return nil, err
	}
	// The stack file may have come to ask for more.
	lacks := !s.Lab.Serves(services) || (had != nil && !mayBePartial(s))
	isNew := s.Config.KubeContext == "" && !s.Lab.Exists()
	stopped := s.driver != nil && !s.driver.Running(ctx, s.Lab)
	if !s.Config.Lab() || (!isNew && !stopped && !lacks) {
		return ReachLab(ctx, o, reason)
	}

	start := o
	if isNew {
		start.onlyServices = services
	} else if !lacks {
		start.onlyServices = had
	}
	if isNew || stopped {
		s.Out.Say("Stack %s is not running, so this starts it. It stays up; `%s` stops it.",
			s.Name, lab.Command(s.Name, "stop"))
	} else {
		s.Out.Say("Stack %s has only what an earlier test needed, so this installs the rest.", s.Name)
	}
	if _, err := Up(ctx, start, flags); err != nil {
		return nil, err
	}
	return ReachLab(ctx, o, reason)
}
