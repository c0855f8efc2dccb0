package awsapi

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/suggest"
)

// Document is a sort of JSON that a field holds as text.
type Document int

// The sorts of documents. Those from AnyPolicy on are in IAM's policy language.
const (
	NoDocument Document = iota
	PlainJSON
	RedrivePolicy
	AnyPolicy
	IdentityPolicy
	TrustPolicy
	ResourcePolicy
)

// DocumentOf says what a field of a kind holds, at any depth. Outside Kinds, the text itself decides.
func DocumentOf(service, kind, field, text string) Document {
	_, listed := FindKind(service, kind)
	switch {
	case field == "assumeRolePolicy":
		return TrustPolicy
	case field == "redrivePolicy":
		return RedrivePolicy
	case field == "policy" && service == "iam":
		return IdentityPolicy
	case field == "policy" && listed && kind != "LifecyclePolicy":
		return ResourcePolicy
	case listed && slices.Contains([]string{
		"policy", "filterPolicy", "deliveryPolicy", "archivePolicy", "replayPolicy", "redriveAllowPolicy", "eventPattern",
		"definition", "item",
	}, field):
		return PlainJSON
	case !strings.Contains(strings.ToLower(field), "polic") || !strings.HasPrefix(strings.TrimSpace(text), "{"):
		return NoDocument
	case strings.Contains(text, `"Effect"`):
		return AnyPolicy
	}
	return PlainJSON
}

// texts is a value of a policy that may be one text or a list of them.
func texts(raw json.RawMessage) ([]string, bool) {
	var one string
	var many []string
	if json.Unmarshal(raw, &one) == nil {
		return []string{one}, true
	}
	return many, json.Unmarshal(raw, &many) == nil && len(many) > 0
}

func onlyKeys(object map[string]json.RawMessage, keys ...string) error {
	for _, key := range slices.Sorted(maps.Keys(object)) {
		if !slices.Contains(keys, key) {
			return fmt.Errorf("has the unknown key %q; %s", key, suggest.Hint(key, keys))
		}
	}
	return nil
}

// CheckPolicy says how a document breaks IAM's grammar. It takes any document of another sort.
func CheckPolicy(sort Document, policy map[string]json.RawMessage) error {
	if sort < AnyPolicy {
		return nil
	}
	if err := onlyKeys(policy, "Version", "Id", "Statement"); err != nil {
		return err
	}
	if version := string(policy["Version"]); !slices.Contains([]string{"", `"2012-10-17"`, `"2008-10-17"`}, version) {
		return fmt.Errorf(`has Version %.40s, which is not one of the policy language; write "2012-10-17"`, version)
	}
	statements := make([]map[string]json.RawMessage, 1)
	if json.Unmarshal(policy["Statement"], &statements[0]) != nil && json.Unmarshal(policy["Statement"], &statements) != nil ||
		len(statements) == 0 {
		return errors.New("needs Statement, with one statement or a list of them")
	}
	for i, statement := range statements {
		if err := checkStatement(sort, statement); err != nil {
			return fmt.Errorf("statement %d %w", i+1, err)
		}
	}
	return nil
}

var (
	actionForm   = regexp.MustCompile(`^(\*|[\w-]+:[\w*?-]+)$`)
	operatorForm = regexp.MustCompile(`^(ForAllValues:|ForAnyValue:)?(String(Not)?(Equals|EqualsIgnoreCase|Like)|` +
		`(Numeric|Date)((Not)?Equals|(Less|Greater)Than(Equals)?)|Bool|BinaryEquals|(Not)?IpAddress|` +
		`Arn(Not)?(Equals|Like)|Null)(IfExists)?$`)
)

func checkStatement(sort Document, s map[string]json.RawMessage) error {
	if err := onlyKeys(s, "Sid", "Effect", "Principal", "NotPrincipal", "Action", "NotAction", "Resource", "NotResource",
		"Condition"); err != nil {
		return err
	}
	either := map[string]json.RawMessage{}
	for _, key := range []string{"Principal", "Action", "Resource"} {
		if s[key] != nil && s["Not"+key] != nil {
			return fmt.Errorf("has both %s and Not%[1]s; keep one", key)
		}
		either[key] = slices.Concat(s[key], s["Not"+key])
	}
	actions, hasActions := texts(either["Action"])
	resources, hasResources := texts(either["Resource"])
	switch effect, hasPrincipal := string(s["Effect"]), len(either["Principal"]) > 0; {
	case effect != `"Allow"` && effect != `"Deny"`:
		return fmt.Errorf(`has Effect %.40s; write "Allow" or "Deny"`, cmp.Or(effect, "missing"))
	case !hasActions:
		return errors.New("needs Action, with one action or a list of them")
	case sort == IdentityPolicy && !hasResources:
		return errors.New("needs Resource, with one ARN or a list of them")
	case sort == IdentityPolicy && hasPrincipal:
		return errors.New("has a Principal, which a policy of a role, user or group must not; remove it")
	case sort == TrustPolicy && hasResources:
		return errors.New("has a Resource, which a trust policy must not; remove it")
	case sort >= TrustPolicy && !hasPrincipal:
		return errors.New(`needs a Principal, such as {"Service": "lambda.amazonaws.com"}`)
	}
	for _, action := range actions {
		if !actionForm.MatchString(action) {
			return fmt.Errorf("has the action %q; write a service, a colon and a name, such as s3:GetObject", action)
		}
	}
	for _, resource := range resources {
		if sort == IdentityPolicy && resource != "*" && !strings.HasPrefix(resource, "arn:") {
			return fmt.Errorf(`has the resource %q; write an ARN, or "*"`, resource)
		}
	}
	return cmp.Or(checkPrincipal(either["Principal"]), checkCondition(s["Condition"]))
}

func checkPrincipal(raw json.RawMessage) error {
	var principals map[string]json.RawMessage
	if len(raw) == 0 || string(raw) == `"*"` {
		return nil
	}
	if json.Unmarshal(raw, &principals) != nil {
		return errors.New(`has a Principal that is neither "*" nor an object; write one such as {"AWS": "ARN"}`)
	}
	return onlyKeys(principals, "AWS", "Service", "Federated", "CanonicalUser")
}

func checkCondition(raw json.RawMessage) error {
	var conditions map[string]map[string]json.RawMessage
	if raw != nil && json.Unmarshal(raw, &conditions) != nil {
		return errors.New(`has a Condition of the wrong form; write one such as {"StringEquals": {"KEY": "VALUE"}}`)
	}
	for _, operator := range slices.Sorted(maps.Keys(conditions)) {
		if !operatorForm.MatchString(operator) {
			return fmt.Errorf("has the unknown condition operator %q; write one such as StringEquals or ArnLike", operator)
		}
	}
	return nil
}

// InlinePolicyLimit is the number of characters, less white space, that a role's inline policies hold together.
const InlinePolicyLimit = 10240
