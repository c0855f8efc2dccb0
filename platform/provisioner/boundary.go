package provisioner

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/iam"
	"k8s-lab.local/awslab/platform/config"
)

// Boundary returns a permissions boundary for the roles of a stack on real AWS. It allows what the offered engines
// can grant, and a function's logging, on resources that have the stack's prefix or are adoptable, and that have no
// other stack's tag. It also allows the teams' permission sets.
func Boundary(cfg *config.Config) (string, error) {
	if cfg.Lab() {
		return "", errors.New("a lab needs no permissions boundary")
	}
	own, err := engineGrants(cfg)
	if err != nil {
		return "", err
	}
	if slices.Contains(cfg.Packages(), "lambda") {
		own = append(own, statement{
			Effect: "Allow", Action: actions("logs", "CreateLogGroup CreateLogStream PutLogEvents"),
			Resource: []string{cfg.Fill("arn:{partition}:logs:*:{account}:log-group:/aws/lambda/{prefix}-*")},
		})
	}
	var all []statement
	for _, s := range own {
		all = merged(all, sparingNeighbours(s, cfg.NamePrefix))
	}
	if len(all) > 0 {
		all = append(all, otherRegions(cfg, all))
	}
	for _, name := range allowedSets(cfg) {
		all = append(all, setGrants(cfg, name)...)
	}
	all = append(all, extra(cfg, cfg.Provisioner.ExtraBoundary)...)
	if len(all) == 0 {
		return "", errors.New("the stack has neither an engine nor functions, so awslab cannot tell what its roles need; " +
			"write the boundary yourself, as awslab:provisioner.extraBoundary")
	}
	return document(all...), nil
}

// engineGrants has a statement for all that the entries of each offered engine can grant.
func engineGrants(cfg *config.Config) (all []statement, _ error) {
	catalog := cfg.Compose()
	if catalog == nil {
		return nil, nil
	}
	renderer, err := catalog.Renderer()
	if err != nil {
		return nil, err
	}
	for _, e := range catalog.Offered() {
		resources, err := renderer.ARNPatterns(e)
		if err != nil {
			return nil, fmt.Errorf("engine %s: %w", e.Name, err)
		}
		// A login names no database that is known in advance, and every stack's databases have this user.
		resources = slices.DeleteFunc(resources, func(arn string) bool { return strings.HasSuffix(arn, ":dbuser:*/app") })
		if len(resources) == 0 {
			continue
		}
		s := statement{
			Effect: "Allow", Action: iam.Unique(slices.Concat(e.Read, e.Write, e.WriteOnly, e.Actions)),
			Resource: withAdoptable(cfg, e, resources),
		}
		if e.Service == "s3" {
			// A bucket's ARN has no account.
			s.Condition = with(nil, "StringEquals", "s3:ResourceAccount", string(cfg.AWS.AccountID))
		}
		all = append(all, s)
	}
	return all, nil
}

// allowedSets names the permission sets that some team may ask for.
func allowedSets(cfg *config.Config) (names []string) {
	if !*cfg.Catalog.Enabled {
		return nil
	}
	for _, team := range cfg.Teams {
		names = append(names, team.PermissionSets...)
	}
	return iam.Unique(names)
}

// setGrants leaves out what a set denies. That holds for the roles that have the set, and here it would hold for all.
func setGrants(cfg *config.Config, name string) []statement {
	return slices.DeleteFunc(extra(cfg, cfg.PermissionSets[name]), func(s statement) bool { return s.Effect != "Allow" })
}
