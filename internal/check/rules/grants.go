package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/iam"
	"k8s-lab.local/awslab/internal/managed"
	"k8s-lab.local/awslab/internal/permit"
)

// checkGrants looks at the policies that a resource gives to a role with the stack's boundary.
func (p *provisioning) checkGrants(r resource) {
	if !r.Policies().Manages() {
		return
	}
	bounded := func(role inAWS) bool { return role.boundary == p.judge.Boundary() }
	switch {
	case r.Kind() == "iam/Role" && bounded(p.own(r)):
		inline, _ := r.Argument("inlinePolicy").([]any)
		for i, item := range inline {
			fields, _ := item.(map[string]any)
			text, _ := fields["policy"].(string)
			p.reportCancelled(r, fmt.Sprintf("%sinlinePolicy[%d].policy", forProvider, i), text)
		}
	case r.Kind() == "iam/RolePolicy" && bounded(p.target(r, "role", "iam/Role")):
		p.reportCancelled(r, forProvider+"policy", textOf(r, "policy"))
	case r.Kind() == "iam/RolePolicyAttachment" && bounded(p.target(r, "role", "iam/Role")):
		policy := p.target(r, "policyArn", "iam/Policy").object
		if policy != nil && !policy.OfCatalog {
			p.reportCancelled(*policy, forProvider+"policy", textOf(*policy, "policy"))
		}
	}
}

// reportCancelled reports each statement with a grant of which the boundary leaves nothing.
func (p *provisioning) reportCancelled(r resource, field, text string) {
	policy, err := iam.Parse(text)
	if err != nil {
		// checkDocuments has refused it.
		return
	}
	limit, err := p.limit()
	if err != nil {
		// The stack's boundary is not awslab's.
		return
	}
	for i, statement := range policy.Statement {
		say, advice := r.Warn, "allow it in awslab:provisioner.extraBoundary, and update the boundary"
		if r.OfCatalog {
			// The boundary is made for the catalog's own names. That leaves adopted ones, and permission sets.
			statement.Resource = slices.DeleteFunc(statement.Resource, madeByCatalog.MatchString)
			say, advice = r.Fail, "keep a permission set to awslab:aws.allowedRegions, and give an engine of your own existingArns"
		}
		grants := cancelled(statement, limit)
		if len(grants) == 0 {
			continue
		}
		named := grants[0]
		if len(grants) > 1 {
			named += fmt.Sprintf(" (and %d more)", len(grants)-1)
		}
		say(field, "statement %d grants %s, which the permissions boundary does not allow, so AWS will deny it; %s",
			i+1, named, advice)
	}
}

// madeByCatalog matches an ARN with a name that ends in the catalog's hash, and a database's login, which has no name.
var madeByCatalog = regexp.MustCompile(`-[0-9a-f]{16}\b|:dbuser:`)

// cancelled lists a statement's grants that have no effect, each as "<action> on <resource>".
func cancelled(s iam.Statement, limit permit.Limit) (grants []string) {
	if s.Effect != "Allow" {
		return nil
	}
	resources := s.Resource
	if s.NotResource != nil {
		resources = []string{"*"}
	}
	for _, resource := range resources {
		if strings.Contains(resource, "${") || strings.Contains(resource, managed.Unknown) {
			resource = "*"
		}
		for _, action := range s.Action {
			if limit.Cancels(action, resource) {
				grants = append(grants, action+" on "+resource)
			}
		}
	}
	return grants
}
