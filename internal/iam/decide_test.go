package iam_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/iam"
)

const (
	account    = "111111111111"
	rootARN    = "arn:aws:iam::" + account + ":root"
	roleARN    = "arn:aws:iam::" + account + ":role/team/app"
	sessionARN = "arn:aws:sts::" + account + ":assumed-role/app/pod"
	userARN    = "arn:aws:iam::" + account + ":user/staff/ana"
	queueARN   = "arn:aws:sqs:eu-west-1:" + account + ":jobs"
	keyARN     = "arn:aws:kms:eu-west-1:" + account + ":key/k"

	allowAll  = `{"Effect": "Allow", "Action": "*", "Resource": "*"}`
	denyAll   = `{"Effect": "Deny", "Action": "*", "Resource": "*"}`
	allowElse = `{"Effect": "Allow", "Action": "ec2:*", "Resource": "*"}`
)

var (
	role     = iam.Principal{ARN: roleARN, Session: "pod"}
	user     = iam.Principal{ARN: userARN}
	root     = iam.Principal{ARN: rootARN}
	stranger = iam.Principal{ARN: "arn:aws:iam::222222222222:role/app", Session: "pod"}
	topics   = iam.Principal{Service: "sns.amazonaws.com"}
)

// naming is a statement of a resource's policy about every action.
func naming(effect, element string, principals ...string) string {
	list, _ := json.Marshal(principals)
	return fmt.Sprintf(`{"Effect": %q, %q: {"AWS": %s}, "Action": "*", "Resource": "*"}`, effect, element, list)
}

func allowing(principal string) string { return naming("Allow", "Principal", principal) }

func optional(t *testing.T, statements string) *iam.Policy {
	if statements == "" {
		return nil
	}
	return new(parse(t, "["+statements+"]"))
}

func TestPoliciesCombineAsOnAWS(t *testing.T) {
	const forTopics = `{"Effect": "Allow", "Principal": {"Service": "sns.amazonaws.com"}, "Action": "*", "Resource": "*"}`
	allBut := func(spared ...string) string { return naming("Deny", "NotPrincipal", spared...) }
	for name, c := range map[string]struct {
		who                          iam.Principal
		identity, boundary, resource string
		want                         iam.Decision
	}{
		"no policy":                   {role, "", "", "", iam.NoIdentityAllows},
		"identity alone":              {role, allowAll, "", "", iam.Allowed},
		"a denial wins":               {role, allowAll + "," + denyAll, "", allowing("*"), iam.IdentityDenies},
		"a boundary grants nothing":   {role, "", allowAll, "", iam.NoIdentityAllows},
		"a boundary limits":           {role, allowAll, allowElse, "", iam.NoBoundaryAllows},
		"a boundary denies":           {role, allowAll, denyAll, allowing(sessionARN), iam.BoundaryDenies},
		"the account is denied":       {role, allowAll, "", naming("Deny", "Principal", account), iam.ResourceDenies},
		"another is denied":           {role, allowAll, "", naming("Deny", "Principal", userARN), iam.Allowed},
		"the account only delegates":  {role, "", "", allowing(rootARN), iam.NoIdentityAllows},
		"a role's grant":              {role, "", "", allowing(roleARN), iam.Allowed},
		"a role's grant is bounded":   {role, "", allowElse, allowing(roleARN), iam.NoBoundaryAllows},
		"a session's grant is not":    {role, "", allowElse, allowing(sessionARN), iam.Allowed},
		"a user's grant is not":       {user, "", allowElse, allowing(userARN), iam.Allowed},
		"everyone's grant is not":     {role, "", allowElse, allowing("*"), iam.Allowed},
		"a principal is no pattern":   {role, "", "", allowing(roleARN + "*"), iam.NoIdentityAllows},
		"root needs no policy":        {root, "", "", "", iam.Allowed},
		"root can be denied":          {root, "", "", naming("Deny", "Principal", "*"), iam.ResourceDenies},
		"a stranger needs a grant":    {stranger, allowAll, "", "", iam.NoResourceAllows},
		"a stranger needs its own":    {stranger, "", "", allowing("*"), iam.NoIdentityAllows},
		"a stranger with both":        {stranger, allowAll, "", allowing("222222222222"), iam.Allowed},
		"a service by name":           {topics, "", "", forTopics, iam.Allowed},
		"a service is everyone":       {topics, "", "", allowing("*"), iam.Allowed},
		"a service is not an account": {topics, "", "", allowing(account), iam.NoResourceAllows},
		"anonymous is everyone":       {iam.Principal{}, "", "", allowing("*"), iam.Allowed},
		"anonymous is no service":     {iam.Principal{}, "", "", forTopics, iam.NoResourceAllows},
		"spared by all its names":     {role, allowAll, "", allBut(rootARN, roleARN, sessionARN), iam.Allowed},
		"not spared by its role":      {role, allowAll, "", allBut(rootARN, roleARN), iam.ResourceDenies},
		"not spared with a boundary":  {user, allowAll, allowAll, allBut(rootARN, userARN), iam.ResourceDenies},
		"all others are allowed":      {role, "", "", naming("Allow", "NotPrincipal", userARN), iam.Allowed},
		"but not the one named":       {user, "", "", naming("Allow", "NotPrincipal", userARN), iam.NoIdentityAllows},
	} {
		policies := iam.Policies{
			Identity: []iam.Policy{parse(t, "["+c.identity+"]")},
			Boundary: optional(t, c.boundary), Resource: optional(t, c.resource),
		}
		request := iam.Request{Principal: c.who, Action: "sqs:SendMessage", Resource: queueARN}
		assert.Equal(t, c.want, iam.Decide(request, policies), name)
	}
}

func TestAKeyAndARoleMustLetTheCallerInThemselves(t *testing.T) {
	for action, resource := range map[string]string{"kms:Decrypt": keyARN, "sts:AssumeRole": roleARN} {
		decide := func(who iam.Principal, identity, own string) iam.Decision {
			policies := iam.Policies{Identity: []iam.Policy{parse(t, identity)}, Resource: optional(t, own)}
			return iam.Decide(iam.Request{Principal: who, Action: action, Resource: resource}, policies)
		}
		assert.Equal(t, iam.NoResourceAllows, decide(user, allowAll, allowing(roleARN)), action)
		assert.Equal(t, iam.NoResourceAllows, decide(root, allowAll, allowing(roleARN)), action)
		assert.Equal(t, iam.NoIdentityAllows, decide(user, allowElse, allowing(rootARN)), action)
		assert.Equal(t, iam.Allowed, decide(user, allowAll, allowing(rootARN)), action)
		assert.Equal(t, iam.Allowed, decide(user, allowElse, allowing(userARN)), action)
		assert.Equal(t, iam.Allowed, decide(user, allowAll, ""), action)
		withoutResource := decide(user, allowElse, `{"Effect": "Allow", "Principal": "*", "Action": "*"}`)
		assert.Equal(t, resource == roleARN, withoutResource == iam.Allowed, action)
	}
}

func TestAnUnknownResourceIsJudgedByItsAction(t *testing.T) {
	const tagged = `"Condition": {"StringNotEquals": {"aws:ResourceTag/team": "a"}}`
	const deny = allowAll + `, {"Effect": "Deny", "Action": "sqs:*", `
	const allow = `{"Effect": "Allow", "Action": "sqs:*", "Resource": "arn:aws:sqs:*:*:a"`
	for statements, want := range map[string]iam.Decision{
		allow + `}`: iam.Allowed,
		allow + `, "Condition": {"StringEquals": {"aws:ResourceTag/team": "a"}}}`: iam.Allowed,
		allow + `, "Condition": {"StringEquals": {"aws:PrincipalAccount": "2"}}}`: iam.NoIdentityAllows,
		allowElse:                 iam.NoIdentityAllows,
		deny + `"Resource": "*"}`: iam.IdentityDenies,
		deny + `"Resource": "*", ` + tagged + `}`:    iam.Allowed,
		deny + `"Resource": "arn:aws:sqs:*:*:a"}`:    iam.Allowed,
		deny + `"NotResource": "arn:aws:sqs:*:*:a"}`: iam.Allowed,
	} {
		policies := iam.Policies{Identity: []iam.Policy{*optional(t, statements)}}
		assert.Equal(t, want, iam.Decide(iam.Request{Principal: role, Action: "sqs:TagQueue"}, policies), statements)
	}
}

func TestADenialHasAWSsWords(t *testing.T) {
	send := iam.Request{Principal: role, Action: "sqs:SendMessage", Resource: queueARN}
	const start = "User: " + sessionARN + " is not authorized to perform: sqs:SendMessage on resource: " + queueARN
	for decision, end := range map[iam.Decision]string{
		iam.NoIdentityAllows: " because no identity-based policy allows the sqs:SendMessage action",
		iam.NoBoundaryAllows: " because no permissions boundary allows the sqs:SendMessage action",
		iam.NoResourceAllows: " because no resource-based policy allows the sqs:SendMessage action",
		iam.IdentityDenies:   " with an explicit deny in an identity-based policy",
		iam.BoundaryDenies:   " with an explicit deny in a permissions boundary",
		iam.ResourceDenies:   " with an explicit deny in a resource-based policy",
	} {
		assert.Equal(t, start+end, decision.Message(send))
	}
	assert.Empty(t, iam.Allowed.Message(send))
	read := iam.Request{Principal: user, Action: "s3:GetObject", Resource: "arn:aws:s3:::b/k"}
	assert.Contains(t, iam.IdentityDenies.Message(read),
		userARN+` is not authorized to perform: s3:GetObject on resource: "arn:aws:s3:::b/k" with`)
	assert.Contains(t, iam.NoResourceAllows.Message(iam.Request{Action: "sts:AssumeRole"}),
		"anonymous is not authorized to perform: sts:AssumeRole because no role trust policy allows")
}

func TestAPolicyIsWrittenAsIAMTakesIt(t *testing.T) {
	built := iam.Policy{Statement: []iam.Statement{{Effect: "Allow", Action: []string{"*"}, Resource: []string{"*"}}}}
	text, err := json.Marshal(built)
	require.NoError(t, err)
	assert.Equal(t, `{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":["*"],"Resource":["*"]}]}`,
		string(text))

	const statement = `{"Sid": "A", "Effect": "Deny", "NotPrincipal": {"AWS": ["1"]}, "NotAction": ["a:B"],
		"NotResource": ["r"], "Condition": {"Null": {"k": ["true"]}}}`
	old, err := iam.Parse(`{"Statement": ` + statement + `}`)
	require.NoError(t, err)
	text, err = json.Marshal(old)
	require.NoError(t, err)
	assert.JSONEq(t, `{"Version": "2008-10-17", "Statement": [`+statement+`]}`, string(text))
}
