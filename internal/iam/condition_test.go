package iam_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"k8s-lab.local/awslab/internal/iam"
)

// meets says whether a queue that lets everyone in on one condition lets the request in.
func meets(who iam.Principal, condition map[string]map[string][]string, context iam.Context) bool {
	policy := iam.Policy{Statement: []iam.Statement{{
		Effect: "Allow", Principal: iam.Principals{"AWS": {"*"}}, Action: []string{"*"}, Condition: condition,
	}}}
	request := iam.Request{Principal: who, Action: "sqs:SendMessage", Resource: queueARN, Context: context}
	return iam.Decide(request, iam.Policies{Resource: &policy}) == iam.Allowed
}

func TestEachOperator(t *testing.T) {
	// Spaces part the values of a key, and commas the requests. An empty request lacks the key.
	for _, c := range []struct{ operator, wanted, passing, failing string }{
		{"StringEquals", "a b*", "a,b*,c a", "A,bc,"},
		{"StringEquals", "${aws:username} ${none}", "ana", "${none}"},
		{"StringNotEquals", "a b", "c,", "a,b,c a"},
		{"StringNotEquals", "${none}", "a", ""},
		{"StringEqualsIgnoreCase", "a", "A", "b,"},
		{"StringNotEqualsIgnoreCase", "a", "b,", "A"},
		{"StringLike", "a?c*", "abc,abcd", "ac,Abc,"},
		{"StringNotLike", "a*", "b,", "ab"},
		{"StringEqualsIfExists", "a", "a,", "b"},
		{"NumericEquals", "10", "10.0", "9,x,"},
		{"NumericNotEquals", "10 11", "9,", "10,11"},
		{"NumericLessThan", "10", "9", "10,NaN,"},
		{"NumericLessThanEquals", "10", "9,10", "11"},
		{"NumericGreaterThan", "9", "10", "9"},
		{"NumericGreaterThanEquals", "9", "9,10", "8"},
		{"DateEquals", "2020-01-01", "1577836800,2020-01-01T01:00:00+01:00", "2020-01-02,soon,"},
		{"DateNotEquals", "2020-01-01", "2020-01-02,", "2020-01-01T00:00Z"},
		{"DateLessThan", "2020-01-01T00:00:00Z", "2019-12-31T23:59:59.5Z", "2020-01-01"},
		{"DateLessThanEquals", "2020-01-01", "2020-01-01", "2020-01-02"},
		{"DateGreaterThan", "2020-01-01", "2020-01-02", "2020-01-01"},
		{"DateGreaterThanEquals", "2020-01-01", "2020-01-01", "2019-01-01"},
		{"Bool", "true", "true,True", "false,"},
		{"BoolIfExists", "false", "false,", "true"},
		{"BinaryEquals", "YQ==", "YQ==", "Yg==,"},
		{"IpAddress", "10.0.0.0/8 192.0.2.1 2001:db8::/32", "10.1.2.3,192.0.2.1,2001:DB8::1", "192.0.2.2,x,"},
		{"NotIpAddress", "10.0.0.0/8", "11.0.0.1,", "10.0.0.1"},
		{"ArnEquals", "arn:aws:s3:::a*", "arn:aws:s3:::ab", "arn:aws:s3:::b,a,"},
		{"ArnLike", "arn:aws:sns:*:1:t", "arn:aws:sns:r:1:t", "arn:aws:sns:r:2:1:t"},
		{"ArnNotEquals", "arn:aws:s3:::a", "arn:aws:s3:::b,", "arn:aws:s3:::a"},
		{"ArnNotLike", "arn:aws:s3:::a*", "arn:aws:s3:::b,", "arn:aws:s3:::ab"},
		{"Null", "false", "a", ","},
		{"Null", "true", ",", "a"},
		{"ForAllValues:StringEquals", "a b", "a,a b,", "a c"},
		{"ForAllValues:StringNotLike", "a*", "b c,", "b ab"},
		{"ForAnyValue:StringEquals", "a b", "a c", "c d,"},
		{"ForAnyValue:StringNotEquals", "a b", "a c", "a b,"},
		{"ForAnyValue:StringEqualsIfExists", "a", "a c,", "c"},
		{"StringEqualz", "a", "", "a,"},
	} {
		condition := map[string]map[string][]string{c.operator: {"Some:Key": strings.Fields(c.wanted)}}
		for requests, want := range map[string]bool{c.passing: true, c.failing: false} {
			if requests == "" {
				continue
			}
			for given := range strings.SplitSeq(requests, ",") {
				got := meets(user, condition, iam.Context{"some:KEY": strings.Fields(given)})
				assert.Equal(t, want, got, "%s %s, given %q", c.operator, c.wanted, given)
			}
		}
	}
}

func TestEveryOperatorAndKeyMustHold(t *testing.T) {
	condition := map[string]map[string][]string{"StringEquals": {"a": {"1"}, "b": {"1"}}, "Null": {"c": {"true"}}}
	assert.True(t, meets(user, condition, iam.Context{"a": {"1"}, "b": {"1"}}))
	assert.False(t, meets(user, condition, iam.Context{"a": {"1"}, "b": {"2"}}))
	assert.False(t, meets(user, condition, iam.Context{"a": {"1"}, "b": {"1"}, "c": {"1"}}))
}

func TestKeysFollowFromThePrincipal(t *testing.T) {
	for who, keys := range map[iam.Principal]map[string][]string{
		role: {
			"aws:PrincipalArn": {roleARN}, "aws:PrincipalAccount": {account}, "aws:PrincipalType": {"AssumedRole"},
			"aws:ResourceAccount": {account}, "aws:PrincipalIsAWSService": {"false"},
		},
		user:   {"aws:username": {"ana"}, "aws:PrincipalType": {"User"}},
		topics: {"aws:PrincipalServiceName": {"sns.amazonaws.com"}, "aws:PrincipalIsAWSService": {"true"}},
		{}:     {"aws:PrincipalAccount": {"anonymous"}},
	} {
		assert.True(t, meets(who, map[string]map[string][]string{"StringEquals": keys}, nil), who)
	}
	assert.True(t, meets(role, map[string]map[string][]string{"Null": {"aws:username": {"true"}}}, nil))
}
