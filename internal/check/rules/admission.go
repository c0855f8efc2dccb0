package rules

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/iam"
)

// policyKinds has the kinds that let others use a resource, with the field that leads to that resource.
var policyKinds = map[string]struct{ kind, field string }{
	"sqs/QueuePolicy":   {queueKind, "queueUrl"},
	"sns/TopicPolicy":   {topicKind, "arn"},
	"lambda/Permission": {functionKind, "functionName"},
	// A grant has no policy, so its key counts as not known.
	"kms/Grant": {keyKind, "keyId"},
}

// givenPolicy is a resource's policy, with the accounts that it names.
type givenPolicy struct {
	iam.Policy
	accounts []string
}

// These bound the work for one delivery. AWS takes no policy of half the size.
const maxPolicyBytes, maxAccounts = 64 << 10, 50

var accountID = regexp.MustCompile(`\b\d{12}\b`)

func accountsIn(text string) []string {
	return slices.Compact(slices.Sorted(slices.Values(accountID.FindAllString(text, -1))))
}

// readGivenPolicy returns false for a text that does not tell what AWS will have.
func readGivenPolicy(text string) (givenPolicy, bool) {
	if len(text) > maxPolicyBytes || !isSettled(text) || expression.MatchString(text) {
		return givenPolicy{}, false
	}
	policy, err := iam.Parse(text)
	given := givenPolicy{policy, accountsIn(text)}
	return given, err == nil && iam.Check(text, awsapi.ResourcePolicy) == nil && len(given.accounts) <= maxAccounts
}

// readPermission returns the statement that Lambda adds to a function's policy.
func (x *receivers) readPermission(r resource, function address) (givenPolicy, bool) {
	action, principal := x.valueOf(r, "action"), x.valueOf(r, "principal")
	source, owner := x.valueOf(r, "sourceArn"), x.valueOf(r, "sourceAccount")
	if qualifier := x.valueOf(r, "qualifier"); qualifier != "" {
		function.qualifier = qualifier
	}
	s := iam.Statement{
		Effect: "Allow", Principal: iam.Principals{"Service": {principal}}, Action: []string{action},
		Resource: []string{function.arnIn("*")}, Condition: map[string]map[string][]string{},
	}
	if principal == "*" {
		s.Principal = iam.Principals{"AWS": {"*"}}
	}
	if source != "" {
		s.Condition["ArnLike"] = map[string][]string{"aws:SourceArn": {source}}
	}
	if owner != "" {
		s.Condition["StringEquals"] = map[string][]string{"aws:SourceAccount": {owner}}
	}
	all := strings.Join([]string{action, principal, source, owner, function.qualifier}, " ")
	return givenPolicy{iam.Policy{Statement: []iam.Statement{s}}, accountsIn(all)}, isSettled(all)
}

// keysOfServices are the condition keys that are certain for any service's request. It has no organization.
var keysOfServices = []string{"aws:principalisawsservice", "aws:principalservicename", "aws:principalorgid"}

// decideAtBest judges a service's request as if each condition that the files cannot settle were in its favour.
func decideAtBest(request iam.Request, policy iam.Policy) iam.Decision {
	unknown := func(key string, _ []string) bool {
		key = strings.ToLower(key)
		return request.Context[key] == nil && !slices.Contains(keysOfServices, key)
	}
	best := iam.Policy{Version: policy.Version}
	for _, s := range policy.Statement {
		settled, whole := map[string]map[string][]string{}, true
		for operator, keys := range s.Condition {
			settled[operator] = maps.Clone(keys)
			maps.DeleteFunc(settled[operator], unknown)
			whole = whole && len(settled[operator]) == len(keys)
		}
		if whole || s.Effect == "Allow" {
			s.Condition = settled
			best.Statement = append(best.Statement, s)
		}
	}
	return iam.Decide(request, iam.Policies{Resource: &best})
}

// decide judges one action of a delivery on a resource in an account.
func (d delivery) decide(action string, on address, account string, policy iam.Policy) (decision iam.Decision) {
	request := iam.Request{Action: action, Resource: on.arnIn(account), Context: iam.Context{}}
	owner := d.source.account
	if owner == "" && d.inOneAccount {
		owner = account
	}
	if owner != "" {
		request.Context["aws:sourceaccount"] = []string{owner}
	}
	if source := d.source.arnIn(owner); source != "" && (owner != "" || d.source.kind == bucketKind) {
		request.Context["aws:sourcearn"] = []string{source}
	}
	for _, service := range slices.Backward(d.principals()) {
		request.Principal.Service = service
		decision = decideAtBest(request, policy)
		if decision == iam.Allowed {
			break
		}
	}
	return decision
}

// principals lists the names that the sending service may have, the usual one first.
func (d delivery) principals() []string {
	service, _, _ := strings.Cut(d.source.kind, "/")
	names := []string{service + ".amazonaws.com"}
	if awsapi.Partition(d.target.region) == "aws-cn" {
		names = append(names, service+".amazonaws.com.cn")
	}
	// SNS has a name of its own in each region that an account must opt in to.
	if d.source.kind == topicKind && d.source.region != d.target.region {
		names = append(names, "sns."+d.source.region+".amazonaws.com", "sns."+d.target.region+".amazonaws.com")
	}
	return names
}
