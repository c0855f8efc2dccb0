package provisioner

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/platform/config"
)

// Excess says that a document is too long, and what to shorten.
type Excess struct {
	Message string
	// Warning is true if the stack can work all the same.
	Warning bool
}

// TooLong has one for each document of a stack that IAM would refuse for its length.
func TooLong(cfg *config.Config) []Excess {
	if cfg.Lab() {
		return nil
	}
	// A stack for which awslab can write no boundary has one of its own.
	boundary, _ := Boundary(cfg)
	return slices.Concat(PolicyTooLong(cfg, Policies(cfg).Policy), BoundaryTooLong(cfg, boundary))
}

// PolicyTooLong only warns, since a role can have its statements in several policies.
func PolicyTooLong(cfg *config.Config, policy string) []Excess {
	if len(policy) <= awsapi.InlinePolicyLimit {
		return nil
	}
	shares := adoptableShares(cfg)
	shares["provisioner.extraPolicy"] = length(extra(cfg, cfg.Provisioner.ExtraPolicy))
	return []Excess{{Warning: true, Message: fmt.Sprintf(
		"the provisioner's policy has %d characters, and a role's inline policies hold %d; move some of its statements "+
			"into a managed policy, or %s", len(policy), awsapi.InlinePolicyLimit, whatToShorten(shares))}}
}

// BoundaryTooLong fails a stack whose teams count on the boundary. Any other may have a boundary of its own making.
func BoundaryTooLong(cfg *config.Config, boundary string) []Excess {
	if len(boundary) <= awsapi.ManagedPolicyLimit {
		return nil
	}
	shares := adoptableShares(cfg)
	for _, name := range allowedSets(cfg) {
		shares["permissionSets."+name] = length(setGrants(cfg, name))
	}
	countedOn := len(shares) > 0
	shares["provisioner.extraBoundary"] = length(extra(cfg, cfg.Provisioner.ExtraBoundary))
	return []Excess{{Warning: !countedOn, Message: fmt.Sprintf(
		"the permissions boundary has %d characters, and IAM takes %d; %s",
		len(boundary), awsapi.ManagedPolicyLimit, whatToShorten(shares))}}
}

const adoptableKey = ".adoptable"

// adoptableShares has, by the key of each team's list, about how many characters that adds to a document.
func adoptableShares(cfg *config.Config) map[string]int {
	shares := map[string]int{}
	catalog := cfg.Compose()
	if catalog == nil {
		return shares
	}
	for name, team := range catalog.Teams {
		for _, e := range catalog.Offered() {
			for _, pattern := range e.ExistingARNs {
				for _, arn := range team.AdoptableARNs(e, cfg.Fill(pattern)) {
					shares["teams."+name+adoptableKey] += len(arn) + len(`"",`)
				}
			}
		}
	}
	return shares
}

func length(statements []statement) int {
	if len(statements) == 0 {
		return 0
	}
	return len(document(statements...)) - len(document())
}

// whatToShorten names the three keys that add the most.
func whatToShorten(shares map[string]int) string {
	keys := slices.DeleteFunc(slices.Sorted(maps.Keys(shares)), func(key string) bool { return shares[key] == 0 })
	slices.SortStableFunc(keys, func(a, b string) int { return cmp.Compare(shares[b], shares[a]) })
	var named []string
	hint := ""
	for _, key := range keys[:min(len(keys), 3)] {
		named = append(named, fmt.Sprintf("%s:%s (about %d of them)", config.Namespace, key, shares[key]))
		if strings.HasSuffix(key, adoptableKey) {
			hint = "; ENGINE:NAME takes less than NAME, and one item that ends in * less than several"
		}
	}
	if named == nil {
		return "list fewer in awslab:services or awslab:catalog.engines"
	}
	return "shorten " + strings.Join(named, " or ") + hint
}
