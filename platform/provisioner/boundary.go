package provisioner

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/platform/config"
)

// Boundary returns a permissions boundary for the roles of a stack on real AWS. It allows what the
// offered engines can grant, and a function's logging, on resources that have the stack's prefix and no
// other stack's tag.
func Boundary(cfg *config.Config) (string, error) {
	if cfg.Lab() {
		return "", errors.New("a lab needs no permissions boundary")
	}
	var all []statement
	catalog := cfg.Compose()
	if catalog != nil {
		for _, e := range catalog.Offered() {
			resources, err := catalog.ARNPatterns(e)
			if err != nil {
				return "", fmt.Errorf("engine %s: %w", e.Name, err)
			}
			// A login names no database that is known in advance, and every stack's databases have this user.
			resources = slices.DeleteFunc(resources, func(arn string) bool { return strings.HasSuffix(arn, ":dbuser:*/app") })
			if len(resources) > 0 {
				all = append(all, statement{Effect: "Allow", Action: slices.Concat(e.Read, e.Write), Resource: resources})
			}
		}
	}
	if slices.Contains(cfg.Packages(), "lambda") {
		logs := []string{"arn", awsapi.Partition(cfg.Region), "logs", "*", string(cfg.AWS.AccountID), "log-group"}
		all = append(all, statement{
			Effect: "Allow", Action: actions("logs", "CreateLogGroup CreateLogStream PutLogEvents"),
			Resource: []string{strings.Join(logs, ":") + ":/aws/lambda/" + cfg.NamePrefix + "-*"},
		})
	}
	added := extra(cfg, cfg.Provisioner.ExtraBoundary)
	if len(all) == 0 && len(added) > 0 {
		return document(added...), nil
	}
	if len(all) == 0 {
		return "", errors.New("the stack has neither an engine nor functions, so awslab cannot tell what its roles need; " +
			"write the boundary yourself, as awslab:provisioner.extraBoundary")
	}
	// A bucket's ARN has no account.
	i := slices.IndexFunc(all, func(s statement) bool { return serviceOf(s.Action[0]) == "s3" })
	if i >= 0 {
		all[i].Condition = with(nil, "StringEquals", "s3:ResourceAccount", string(cfg.AWS.AccountID))
	}
	for i, s := range all {
		all[i] = sparingNeighbours(s, cfg.NamePrefix)
	}
	all = append(all, otherRegions(cfg, all))
	return document(append(all, added...)...), nil
}
