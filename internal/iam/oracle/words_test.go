//go:build oracle

package oracle_test

import "k8s-lab.local/awslab/internal/iam"

// Every resource is in the account home.
const (
	home, abroad = "111111111111", "222222222222"
	inHome       = "arn:aws:iam::" + home + ":"
	inAbroad     = "arn:aws:iam::" + abroad + ":"
	// listKey is the one key with several values.
	listKey = "aws:CalledVia"
)

var (
	role      = iam.Principal{ARN: inHome + "role/app", Session: "pod"}
	pathRole  = iam.Principal{ARN: inHome + "role/team/job", Session: "pod"}
	user      = iam.Principal{ARN: inHome + "user/ana"}
	root      = iam.Principal{ARN: inHome + "root"}
	stranger  = iam.Principal{ARN: inAbroad + "role/app", Session: "pod"}
	service   = iam.Principal{Service: "sns.amazonaws.com"}
	anonymous = iam.Principal{}

	callers = []iam.Principal{role, role, role, pathRole, user, user, user, root, stranger, stranger, service, anonymous}
)

// keysOf has what AWS puts in the context of each caller's requests, of the keys that the examples use.
var keysOf = map[iam.Principal]object{
	role:      {"aws:PrincipalArn": role.ARN, "aws:PrincipalAccount": home},
	pathRole:  {"aws:PrincipalArn": pathRole.ARN, "aws:PrincipalAccount": home},
	user:      {"aws:PrincipalArn": user.ARN, "aws:PrincipalAccount": home, "aws:username": "ana"},
	root:      {"aws:PrincipalArn": root.ARN, "aws:PrincipalAccount": home},
	stranger:  {"aws:PrincipalArn": stranger.ARN, "aws:PrincipalAccount": abroad},
	service:   {"aws:PrincipalServiceName": service.Service},
	anonymous: {"aws:PrincipalAccount": "anonymous"},
}

var awsPrincipals = []string{
	"*", home, abroad, root.ARN, inAbroad + "root", role.ARN, role.Caller(), pathRole.ARN, user.ARN, stranger.ARN,
}

// subject has requests to one service, and patterns that are likely to match them.
type subject struct{ actions, resources, actionPatterns, resourcePatterns []string }

const (
	bucket = "arn:aws:s3:::files/"
	queues = "arn:aws:sqs:eu-west-1:" + home + ":"
	keys   = "arn:aws:kms:eu-west-1:" + home + ":key/"
)

var subjects = []subject{{
	[]string{"s3:GetObject", "s3:PutObject"},
	[]string{bucket + "ana/a.txt", bucket + "red/a:b", bucket + "Red/x", bucket + "$"},
	[]string{"s3:*", "s3:Get*", "S3:putobject", "s3:???Object", "sqs:*"},
	[]string{
		bucket + "*", bucket + "red/*", bucket + "*/?.txt", bucket + "${aws:username}/*", bucket + "${$}",
		bucket + "${*}", bucket + "${aws:PrincipalTag/team}/*", bucket + "${aws:PrincipalTag/team, 'red'}/*",
		"arn:aws:s3:::*",
	},
}, {
	[]string{"sqs:SendMessage", "sqs:DeleteQueue"},
	[]string{queues + "red", queues + "ana-jobs"},
	[]string{"sqs:*", "sqs:*Message", "sqs:DeleteQueue", "s3:*"},
	[]string{
		queues + "*", queues + "red", "arn:aws:sqs:*:*:*-jobs", "arn:aws:sqs:us-*:*:*", "arn:aws:sqs:*",
		queues + "${aws:username}-*", "arn:aws:sqs:*:${aws:PrincipalAccount}:*",
	},
}, {
	[]string{"kms:Decrypt", "kms:GenerateDataKey"},
	[]string{keys + "1", keys + "2"},
	[]string{"kms:*", "kms:Decrypt", "kms:GenerateDataKey*"},
	[]string{keys + "*", keys + "1"},
}, {
	[]string{"sts:AssumeRole"},
	[]string{inHome + "role/target", inHome + "role/team/target"},
	[]string{"sts:*", "sts:AssumeRole", "sts:TagSession"},
	[]string{inHome + "role/*", inHome + "role/target"},
}}

// family has operators, the keys that they suit, and values for a policy and for a request.
// The request gives only the first key.
type family struct{ operators, keys, wanted, given []string }

var stringOperators = []string{
	"StringEquals", "StringNotEquals", "StringEqualsIgnoreCase", "StringNotEqualsIgnoreCase", "StringLike",
	"StringNotLike",
}

func orderings(kind string) []string {
	return []string{
		kind + "Equals", kind + "NotEquals", kind + "LessThan", kind + "LessThanEquals", kind + "GreaterThan",
		kind + "GreaterThanEquals",
	}
}

var families = []family{{
	stringOperators, []string{"aws:PrincipalTag/team", "AWS:principaltag/team", "aws:username"},
	[]string{"red", "RED", "r?d", "a*", "ana", "${aws:username}", "${aws:PrincipalTag/none, 'red'}"},
	[]string{"red", "Red", "ana"},
}, {
	stringOperators,
	[]string{"aws:SourceAccount", "aws:PrincipalAccount", "aws:ResourceAccount", "aws:PrincipalServiceName"},
	[]string{home, abroad, "sns.*", "${aws:ResourceAccount}"}, []string{home, abroad},
}, {
	stringOperators, []string{listKey}, []string{"a", "b", "A", "?"}, []string{"a", "b", "cc"},
}, {
	orderings("Numeric"), []string{"aws:MultiFactorAuthAge"}, []string{"9", "10", "10.5"}, []string{"9", "10", "100"},
}, {
	orderings("Date"), []string{"aws:TokenIssueTime"},
	[]string{"2020-01-01T00:00:00Z", "2020-06-01", "1577836800"},
	[]string{"2020-01-01T00:00:00Z", "2019-05-05T10:00:00Z", "2021-01-01T00:00:00Z"},
}, {
	[]string{"Bool", "Null"}, []string{"aws:SecureTransport"}, []string{"true", "false"}, []string{"true", "false"},
}, {
	[]string{"BinaryEquals"}, []string{"aws:UserAgent"}, []string{"YQ==", "Yg=="}, []string{"YQ==", "Yw=="},
}, {
	[]string{"IpAddress", "NotIpAddress"}, []string{"aws:SourceIp"},
	[]string{"192.0.2.0/24", "192.0.2.7", "198.51.100.0/25", "2001:db8::/32"},
	[]string{"192.0.2.7", "198.51.100.200", "2001:db8::1"},
}, {
	[]string{"ArnEquals", "ArnLike", "ArnNotEquals", "ArnNotLike"}, []string{"aws:SourceArn", "aws:PrincipalArn"},
	[]string{queues + "red", "arn:aws:sqs:*:*:r*", "arn:aws:iam::*:role/*", inHome + "user/${aws:username}"},
	[]string{queues + "red", queues + "blue", "arn:aws:s3:::files"},
}}
