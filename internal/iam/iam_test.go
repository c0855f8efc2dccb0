package iam_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/iam"
)

func parse(t *testing.T, statements string) iam.Policy {
	policy, err := iam.Parse(`{"Version": "2012-10-17", "Statement": ` + statements + `}`)
	require.NoError(t, err)
	return policy
}

func TestOneItemAndAListOfOneAreTheSame(t *testing.T) {
	short := parse(t, `{"Effect": "Allow", "Principal": "*", "Action": "s3:GetObject", "Resource": "*",
		"Condition": {"StringEquals": {"aws:SourceAccount": 123456789012}, "Bool": {"aws:SecureTransport": true}}}`)
	long := parse(t, `[{"Effect": "Allow", "Principal": {"AWS": ["*"]}, "Action": ["s3:GetObject"], "Resource": ["*"],
		"Condition": {"StringEquals": {"aws:SourceAccount": ["123456789012"]}, "Bool": {"aws:SecureTransport": ["true"]}}}]`)
	assert.Equal(t, long, short)
}

func TestAFaultOfShapeSaysHowToCorrectIt(t *testing.T) {
	for text, want := range map[string]string{
		`{"Statement": []} x`:       "is not JSON",
		`[]`:                        "is not a JSON object",
		`{"Statements": []}`:        `did you mean "Statement"`,
		`{"Version": "2024-01-01"}`: `write "2012-10-17"`,
		`{"Statement": []}`:         "needs Statement",
		`{"Statement": ["a"]}`:      "needs Statement",
		`{"Statement": {"Action": "a", "NotAction": "b"}}`:  "statement 1 has both Action and NotAction",
		`{"Statement": {"Principal": "me"}}`:                `neither "*" nor an object`,
		`{"Statement": {"Principal": {"Servce": "a"}}}`:     `did you mean "Service"`,
		`{"Statement": {"Condition": {"StringEquals": 1}}}`: "Condition of the wrong form",
		`{"Statement": {"Action": "s3:*"}}`:                 "has no Effect",
	} {
		assert.ErrorContains(t, iam.Check(text, awsapi.AnyPolicy), want, text)
	}
}

func TestComparisonLooksAtAccessAndNotAtStatements(t *testing.T) {
	const onAll = `"Effect": "Allow", "Resource": "*"`
	apart := parse(t, `[{`+onAll+`, "Action": "s3:PutObject"}, {`+onAll+`, "Action": "S3:getobject"}]`)
	together := parse(t, `{`+onAll+`, "Action": ["s3:GetObject", "s3:PutObject"]}`)
	assert.Empty(t, iam.Compare(apart, together))

	wide := iam.Compare(together, parse(t, `{`+onAll+`, "Action": "s3:Get*"}`))
	require.Len(t, wide, 1)
	assert.Equal(t, [][]string{{"s3:Get*"}, {"s3:PutObject"}}, [][]string{wide[0].Gained, wide[0].Lost})

	denial := parse(t, `{"Effect": "Deny", "NotAction": ["b:B", "a:A"], "Resource": "r", "Principal": {"AWS": "p"},
		"Condition": {"Null": {"k": true}}}`)
	allBut := []string{"all but a:A and b:B"}
	assert.Equal(t, []iam.Difference{{
		Scope: "Deny on r for p if k Null true", Deny: true, Before: []string{}, After: allBut, Gained: allBut, Lost: []string{},
	}}, iam.Compare(iam.Policy{}, denial))
}
