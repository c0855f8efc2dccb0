package rules

import (
	"fmt"
	"strings"

	"k8s-lab.local/awslab/internal/managed"
)

// checkGroupRules refuses the second of two security group rules that are the same. Ranges may overlap.
func (x *related) checkGroupRules(all []resource) {
	seen := map[string]resource{}
	for _, r := range all {
		isRule := r.Kind() == "ec2/SecurityGroupIngressRule" || r.Kind() == "ec2/SecurityGroupEgressRule"
		if !isRule || !r.Policies().May(managed.Create) || isAdopted(r) {
			continue
		}
		words := []string{r.Set, r.Kind(), fmt.Sprint(r.Argument("fromPort"), "-", r.Argument("toPort"))}
		for _, field := range []string{
			"region", "securityGroupId", "ipProtocol", "cidrIpv4", "cidrIpv6", "prefixListId", "referencedSecurityGroupId",
		} {
			words = append(words, x.valueOf(r, field))
		}
		rule := strings.ToLower(strings.Join(words, "\n"))
		first, taken := seen[rule]
		switch {
		case strings.Contains(rule, strings.ToLower(managed.Unknown)):
		case !taken:
			seen[rule] = r
		case !isRepeat(first.Object.Object, r.Object.Object):
			r.FailAnyway("spec.forProvider", "is the same rule as %s, and AWS refuses the second; remove one",
				describe(first.Object.Object))
		}
	}
}
