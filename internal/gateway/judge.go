package gateway

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/gateway/trace"
	"k8s-lab.local/awslab/internal/iam"
	"k8s-lab.local/awslab/internal/iam/request"
)

var keyARN = regexp.MustCompile(`^arn:[^:]+:kms:[^:]*:[^:]*:key/`)

// judge finds a call's caller, and a verdict for each thing that it needs.
func (g *Gateway) judge(v *view, x *exchange) (err error) {
	x.record.Checks, x.refusal = nil, ""
	x.caller, err = v.caller(x.request, x.call.AccessKey, x.call.Region)
	x.record.Caller = x.caller.name
	if err != nil {
		return err
	}
	for _, need := range x.call.Needs {
		if err := g.check(v, x, need); err != nil {
			return err
		}
	}
	return nil
}

func (g *Gateway) asksPolicies(c caller) bool { return g.Mode != iam.Off && !c.unlimited }

// check adds one need to the call's record, with its verdict.
func (g *Gateway) check(v *view, x *exchange, need request.Need) (err error) {
	if x.caller.name == trace.Provider {
		check := trace.Check{Action: need.Action, Resource: need.Resource, Context: withGlobalKeys(need.Context, x)}
		x.record.Checks = append(x.record.Checks, check)
		return nil
	}
	// An action on an alias names the alias itself, and any other the key behind it.
	if !strings.HasSuffix(need.Action, "Alias") {
		need.Resource, err = v.fullARN(need.Resource, x.call.Region)
		if err != nil {
			return err
		}
	}
	check := trace.Check{Action: need.Action, Resource: need.Resource}
	// An operation whose action is not known cannot be judged.
	if g.asksPolicies(x.caller) && !strings.HasSuffix(need.Action, "*") {
		asked := iam.Request{
			Principal: x.caller.principal, Action: need.Action, Resource: need.Resource, Context: withGlobalKeys(need.Context, x),
		}
		check.Verdict, err = v.decide(x.caller, asked, x.call.Region)
		if check.Denied() && x.refusal == "" {
			x.refusal = check.Verdict.Message(asked)
		}
	}
	x.record.Checks = append(x.record.Checks, check)
	return err
}

// withGlobalKeys adds the condition keys that every call has.
func withGlobalKeys(given iam.Context, x *exchange) iam.Context {
	all := iam.Context{
		"aws:RequestedRegion": {x.call.Region},
		"aws:ResourceAccount": {awsapi.LabAccountID},
		"s3:ResourceAccount":  {awsapi.LabAccountID},
		// A lab speaks plain HTTP, where the same program would use TLS.
		"aws:SecureTransport": {"true"},
		"s3:TlsVersion":       {"1.3"},
	}
	if !x.caller.unlimited {
		all["aws:CurrentTime"] = []string{x.record.Time.UTC().Format(time.RFC3339)}
		all["aws:EpochTime"] = []string{strconv.FormatInt(x.record.Time.Unix(), 10)}
		all["aws:UserAgent"] = []string{x.request.UserAgent()}
		all["aws:ViaAWSService"] = []string{"false"}
	}
	for key, value := range x.caller.tags {
		all["aws:PrincipalTag/"+key] = []string{value}
	}
	maps.Copy(all, given)
	return all
}

func (v *view) decide(c caller, asked iam.Request, region string) (iam.Decision, error) {
	policies := iam.Policies{Identity: c.policies, Boundary: c.boundary}
	// A role's trust policy bears only on assuming it.
	if !strings.HasPrefix(asked.Action, "iam:") {
		var err error
		policies.Resource, err = v.resourcePolicy(asked.Resource, region)
		if err != nil {
			return "", err
		}
	}
	if policies.Resource == nil && keyARN.MatchString(asked.Resource) {
		// Every key has a policy. KMS says that this one does not exist, whoever asks.
		return "", nil
	}
	if testsResourceTags(policies) {
		tags, err := v.resourceTags(asked.Resource, region)
		if err != nil {
			return "", err
		}
		service, _, _ := strings.Cut(asked.Action, ":")
		for key, value := range tags {
			asked.Context["aws:ResourceTag/"+key] = []string{value}
			asked.Context[service+":ResourceTag/"+key] = []string{value}
		}
	}
	return iam.Decide(asked, policies), nil
}

// testsResourceTags is false for most policies, which saves a call.
func testsResourceTags(p iam.Policies) bool {
	all := slices.Clone(p.Identity)
	for _, policy := range []*iam.Policy{p.Boundary, p.Resource} {
		if policy != nil {
			all = append(all, *policy)
		}
	}
	for _, policy := range all {
		for _, statement := range policy.Statement {
			for _, keys := range statement.Condition {
				for key := range keys {
					if strings.Contains(strings.ToLower(key), ":resourcetag/") {
						return true
					}
				}
			}
		}
	}
	return false
}
