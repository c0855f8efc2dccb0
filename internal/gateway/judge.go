package gateway

import (
	"fmt"
	"maps"
	"strconv"
	"strings"
	"time"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/gateway/trace"
	"k8s-lab.local/awslab/internal/iam"
	"k8s-lab.local/awslab/internal/iam/request"
)

// judge finds a call's caller, and a verdict for each thing that it needs.
func (g *Gateway) judge(x *exchange, needs []request.Need) error {
	v := g.views.since(x.record.Time.Add(-maxAge))
	err := g.judgeBy(v, x, needs)
	if v.made.Before(x.record.Time) && (err != nil || x.refusal != "" || x.caller.unknown) {
		// What has just been granted is never denied.
		return g.judgeBy(g.views.since(x.record.Time), x, needs)
	}
	return err
}

func (g *Gateway) judgeBy(v *view, x *exchange, needs []request.Need) (err error) {
	x.record.Checks, x.refusal = nil, ""
	x.caller, err = v.caller(x.request, x.call.AccessKey, x.call.Region)
	x.record.Caller = x.caller.name
	if err != nil {
		return err
	}
	for _, need := range needs {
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
	t := v.target(need.Resource, x.call.Region)
	// An action on an alias names the alias itself, and any other the key behind it.
	if !strings.HasSuffix(need.Action, "Alias") {
		t, err = v.spelledOut(t)
		if err != nil {
			return err
		}
	}
	check := trace.Check{Action: need.Action, Resource: t.text}
	// An operation whose action is not known cannot be judged.
	if g.asksPolicies(x.caller) && !strings.HasSuffix(need.Action, "*") {
		asked := iam.Request{
			Principal: x.caller.principal, Action: need.Action, Resource: t.text, Context: withGlobalKeys(need.Context, x),
		}
		check.Verdict, err = v.decide(x.caller, asked, t)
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
	if x.caller.id != "" {
		all["aws:userid"] = []string{x.caller.userID()}
	}
	if x.request.Referer() != "" && !x.caller.unlimited {
		all["aws:Referer"] = []string{x.request.Referer()}
	}
	for key, value := range x.caller.tags {
		all["aws:PrincipalTag/"+key] = []string{value}
	}
	maps.Copy(all, given)
	return all
}

func (v *view) decide(c caller, asked iam.Request, t target) (_ iam.Decision, err error) {
	service, _, _ := strings.Cut(asked.Action, ":")
	var own guard
	// A role's trust policy bears only on assuming it.
	if service != "iam" {
		own, err = v.guardOf(t)
		if err != nil {
			return "", err
		}
	}
	// Every key and role has a policy, so one that has none does not exist.
	switch {
	case own.policy != nil:
	case t.arn.Service == "kms" && (t.arn.Type == "key" || !strings.HasSuffix(asked.Action, "Alias")):
		// KMS says so, whoever asks.
		return "", nil
	case service == "sts" && t.arn.Type == "role" && t.arn.Account == awsapi.LabAccountID:
		own.policy = &iam.Policy{}
	}
	if c.testsTags || own.testsTags {
		tags, err := v.tagsOf(t)
		if err != nil {
			return "", err
		}
		for key, value := range tags {
			asked.Context["aws:ResourceTag/"+key] = []string{value}
			asked.Context[service+":ResourceTag/"+key] = []string{value}
		}
	}
	return iam.Decide(asked, iam.Policies{Identity: c.policies, Boundary: c.boundary, Resource: own.policy}), nil
}

// testsResourceTags is false for most policies, which saves a call. A tag may be a condition's key, or a variable.
func testsResourceTags(policies []iam.Policy) bool {
	return strings.Contains(strings.ToLower(fmt.Sprint(policies)), ":resourcetag/")
}
