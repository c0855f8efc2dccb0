package iam

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/awsapi"
)

var (
	actionForm   = regexp.MustCompile(`^(\*|[\w-]+:[\w*?-]+)$`)
	operatorForm = regexp.MustCompile(`^(ForAllValues:|ForAnyValue:)?(String(Not)?(Equals|EqualsIgnoreCase|Like)|` +
		`(Numeric|Date)((Not)?Equals|(Less|Greater)Than(Equals)?)|Bool|BinaryEquals|(Not)?IpAddress|` +
		`Arn(Not)?(Equals|Like)|Null)(IfExists)?$`)
)

// Check says why AWS would refuse a text as a policy of some sort.
func Check(text string, sort awsapi.Document) error {
	policy, err := Parse(text)
	if err != nil {
		return err
	}
	if policy.Statement == nil {
		return errNoStatement
	}
	for i, s := range policy.Statement {
		if err := s.check(sort); err != nil {
			return fmt.Errorf("statement %d %w", i+1, err)
		}
	}
	return nil
}

func (s Statement) check(sort awsapi.Document) error {
	actions, resources := slices.Concat(s.Action, s.NotAction), slices.Concat(s.Resource, s.NotResource)
	hasPrincipal := s.Principal != nil || s.NotPrincipal != nil
	switch {
	case s.Effect == "":
		return errors.New(`has no Effect; write "Allow" or "Deny"`)
	case s.Effect != "Allow" && s.Effect != "Deny":
		return fmt.Errorf(`has Effect %.40q; write "Allow" or "Deny"`, s.Effect)
	case len(actions) == 0:
		return errors.New("needs Action, with one action or a list of them")
	case sort == awsapi.IdentityPolicy && len(resources) == 0:
		return errors.New("needs Resource, with one ARN or a list of them")
	case sort == awsapi.IdentityPolicy && hasPrincipal:
		return errors.New("has a Principal, which a policy of a role, user or group must not; remove it")
	case sort == awsapi.TrustPolicy && len(resources) > 0:
		return errors.New("has a Resource, which a trust policy must not; remove it")
	case (sort == awsapi.TrustPolicy || sort == awsapi.ResourcePolicy) && !hasPrincipal:
		return errors.New(`needs a Principal, such as {"Service": "lambda.amazonaws.com"}`)
	}
	for _, action := range actions {
		if !actionForm.MatchString(action) {
			return fmt.Errorf("has the action %q; write a service, a colon and a name, such as s3:GetObject", action)
		}
	}
	for _, resource := range resources {
		if sort == awsapi.IdentityPolicy && resource != "*" && !strings.HasPrefix(resource, "arn:") {
			return fmt.Errorf(`has the resource %q; write an ARN, or "*"`, resource)
		}
	}
	for _, operator := range slices.Sorted(maps.Keys(s.Condition)) {
		if !operatorForm.MatchString(operator) {
			return fmt.Errorf("has the unknown condition operator %q; write one such as StringEquals or ArnLike", operator)
		}
	}
	return nil
}
