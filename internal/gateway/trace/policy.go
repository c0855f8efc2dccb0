package trace

import (
	"maps"
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/iam"
)

// literal keeps the characters of a name from meaning more in a policy.
var literal = strings.NewReplacer("*", "${*}", "?", "${?}", "$", "${$}")

// Policy is the smallest policy that allows some checks. A program's next keys will be others, so it
// allows an action on all objects in the deepest folder of a bucket that holds those seen.
func Policy(checks []Check) iam.Policy {
	seen := map[string][]string{}
	for _, check := range checks {
		seen[check.Action] = append(seen[check.Action], check.Resource)
	}
	var policy iam.Policy
	for _, action := range slices.Sorted(maps.Keys(seen)) {
		resources := patterns(seen[action])
		i := slices.IndexFunc(policy.Statement, func(s iam.Statement) bool { return slices.Equal(s.Resource, resources) })
		if i < 0 {
			i = len(policy.Statement)
			policy.Statement = append(policy.Statement, iam.Statement{Effect: "Allow", Resource: resources})
		}
		policy.Statement[i].Action = append(policy.Statement[i].Action, action)
	}
	return policy
}

func patterns(resources []string) (all []string) {
	folders := map[string]string{}
	for _, resource := range resources {
		bucket := Holder(resource)
		switch {
		case resource == "" || resource == "*":
			return []string{"*"}
		case bucket == resource && strings.HasSuffix(resource, "*"):
			// A listing is on all resources of a kind.
			all = append(all, resource)
		case bucket == resource:
			all = append(all, literal.Replace(resource))
		case folders[bucket] == "":
			folders[bucket] = folderOf(resource)
		default:
			for !strings.HasPrefix(resource, folders[bucket]) {
				folders[bucket] = folderOf(strings.TrimSuffix(folders[bucket], "/"))
			}
		}
	}
	for _, folder := range folders {
		all = append(all, literal.Replace(folder)+"*")
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func folderOf(object string) string { return object[:strings.LastIndex(object, "/")+1] }

// Holder is the ARN of an object's bucket, and any other ARN as it is.
func Holder(arn string) string {
	before, _, _ := strings.Cut(arn, "/")
	if strings.Contains(before, ":s3:::") {
		return before
	}
	return arn
}

// Grant is some actions on a resource.
type Grant struct {
	Resource string
	Actions  []string
}

// Unused lists what policies allow and none of some checks has needed. A statement's patterns for the things
// in a resource, such as a bucket's objects, count as that resource.
func Unused(policies []iam.Policy, checks []Check) (unused []Grant) {
	for _, policy := range policies {
		for _, s := range policy.Statement {
			if s.Effect == "Allow" {
				unused = append(unused, unusedOf(s, checks)...)
			}
		}
	}
	return unused
}

func unusedOf(s iam.Statement, checks []Check) (unused []Grant) {
	for _, resource := range s.Resource {
		holds := func(outer string) bool { return strings.HasPrefix(resource, outer+"/") }
		if slices.ContainsFunc(s.Resource, holds) {
			continue
		}
		actions := slices.DeleteFunc(slices.Clone(s.Action), func(action string) bool {
			// A login to a database passes no gateway.
			return action == "rds-db:connect" || slices.ContainsFunc(checks, func(c Check) bool {
				return iam.Match(strings.ToLower(action), strings.ToLower(c.Action)) &&
					(c.Resource == "" || iam.Match(resource, c.Resource) || iam.Match(resource+"/*", c.Resource))
			})
		})
		if len(actions) > 0 {
			unused = append(unused, Grant{resource, actions})
		}
	}
	return unused
}
