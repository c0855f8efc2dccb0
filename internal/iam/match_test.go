package iam_test

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/iam"
)

func TestMatchAgreesWithARegularExpression(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	letters := []rune(`aaé/\[**?`)
	word := func() string {
		runes := make([]rune, random.IntN(7))
		for i := range runes {
			runes[i] = letters[random.IntN(len(letters))]
		}
		return string(runes)
	}
	matched := 0
	for range 5000 {
		pattern, text := word(), word()
		expression := ""
		for _, letter := range pattern {
			switch letter {
			case '*':
				expression += ".*"
			case '?':
				expression += "."
			default:
				expression += regexp.QuoteMeta(string(letter))
			}
		}
		want := regexp.MustCompile("^" + expression + "$").MatchString(text)
		require.Equal(t, want, iam.Match(pattern, text), "%q on %q", pattern, text)
		if want {
			matched++
		}
	}
	assert.Greater(t, matched, 300)
}

// A matcher that tried every split of the text would never end.
func TestMatchEndsOnAPatternOfManyStars(t *testing.T) {
	assert.False(t, iam.Match(strings.Repeat("*a", 5000)+"b", strings.Repeat("a", 100000)))
}

func TestActionsAndResourcesMatchAsInIAM(t *testing.T) {
	const object = "arn:aws:s3:::b/"
	context := iam.Context{"aws:PrincipalTag/star": {"*"}, "aws:TagKeys": {"a", "b"}}
	for _, c := range []struct {
		element, pattern, resource string
		want                       bool
	}{
		{"Resource", object + "*", object + "a/b:c", true},
		{"Resource", object + "A", object + "a", false},
		{"Resource", object + "*", "*", false},
		{"Resource", "arn:aws:sqs:*", queueARN, true},
		{"Resource", "arn:aws:sqs:*:*:jobs", "arn:aws:sqs:r:" + account + ":x:jobs", false},
		{"Resource", object + "${AWS:UserName}/*", object + "ana/x", true},
		{"Resource", object + "${aws:username}/*", object + "bo/x", false},
		{"Resource", "arn:aws:sqs:*:${aws:PrincipalAccount}:*", queueARN, false},
		{"Resource", "arn:aws:sqs:*:*:${aws:PrincipalTag/none, 'jobs'}", queueARN, true},
		{"Resource", object + "${aws:PrincipalTag/none}*", object + "x", false},
		{"Resource", object + "${aws:PrincipalTag/none, 'all'}", object + "all", true},
		{"Resource", object + "${aws:username, 'all'}", object + "all", false},
		{"Resource", object + "${aws:PrincipalTag/star}", object + "x", false},
		{"Resource", object + "${aws:TagKeys}", object + "a", false},
		{"Resource", object + "${*}${?}${$}", object + "*?$", true},
		{"Resource", object + "${*}", object + "x", false},
		{"NotResource", object + "a", object + "a", false},
		{"NotResource", object + "a", object + "b", true},
		{"NotResource", object + "${aws:PrincipalTag/none}", object + "b", true},
	} {
		policy := parse(t, `{"Effect": "Allow", "Action": "S3:get*", "`+c.element+`": "`+c.pattern+`"}`)
		request := iam.Request{Principal: user, Action: "s3:GetObject", Resource: c.resource, Context: context}
		assert.Equal(t, c.want, iam.Decide(request, iam.Policies{Identity: []iam.Policy{policy}}) == iam.Allowed, c)
	}
	allButReads := iam.Policies{Identity: []iam.Policy{
		parse(t, `{"Effect": "Allow", "NotAction": "s3:Get*", "Resource": "*"}`),
	}}
	for action, want := range map[string]iam.Decision{"s3:GetObject": iam.NoIdentityAllows, "s3:PutObject": iam.Allowed} {
		assert.Equal(t, want, iam.Decide(iam.Request{Principal: user, Action: action, Resource: object}, allButReads))
	}
}

func TestAPolicyOfTheFirstVersionHasNoVariables(t *testing.T) {
	const statement = `"Statement": {"Effect": "Allow", "Action": "*", "Resource": "arn:aws:s3:::${aws:username}"}}`
	for _, start := range []string{`{`, `{"Version": "2008-10-17", `} {
		policy, err := iam.Parse(start + statement)
		require.NoError(t, err)
		for name, want := range map[string]iam.Decision{"ana": iam.NoIdentityAllows, "${aws:username}": iam.Allowed} {
			request := iam.Request{Principal: user, Action: "s3:ListBucket", Resource: "arn:aws:s3:::" + name}
			assert.Equal(t, want, iam.Decide(request, iam.Policies{Identity: []iam.Policy{policy}}), start)
		}
	}
}
