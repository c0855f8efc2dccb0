package provisioner

import (
	"slices"
	"strings"

	"k8s-lab.local/awslab/components/catalog/engine"
	"k8s-lab.local/awslab/internal/iam"
	"k8s-lab.local/awslab/platform/config"
)

// withAdoptable takes the resources of one of an engine's statements. For each type of resource that they have
// under the stack's prefix, it adds the names that the teams may adopt with that engine.
func withAdoptable(cfg *config.Config, e engine.Engine, resources []string) (all []string) {
	for _, resource := range resources {
		all = append(all, cfg.Fill(resource))
	}
	var adoptable []string
	for _, pattern := range e.ExistingARNs {
		pattern = cfg.Fill(pattern)
		start, _, _ := strings.Cut(pattern, "{name}")
		ofThatType := func(own string) bool {
			return strings.HasPrefix(own, start) && strings.Contains(own, cfg.NamePrefix+"-*")
		}
		if slices.ContainsFunc(all, ofThatType) {
			adoptable = append(adoptable, adoptableARNs(cfg, e, pattern)...)
		}
	}
	// IAM limits a policy's length. A pattern with a * sorts before those that it includes.
	for _, arn := range iam.Unique(adoptable) {
		if !slices.ContainsFunc(all, func(wider string) bool { return iam.Match(wider, arn) }) {
			all = append(all, arn)
		}
	}
	return all
}

func adoptableARNs(cfg *config.Config, e engine.Engine, pattern string) (arns []string) {
	if !slices.Contains(cfg.Catalog.Engines, e.Name) {
		return nil
	}
	for _, team := range cfg.Compose().Teams {
		arns = append(arns, team.AdoptableARNs(e, pattern)...)
	}
	return arns
}
