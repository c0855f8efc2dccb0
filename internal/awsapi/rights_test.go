package awsapi_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/awsapi/fields"
)

func TestAnARNIsTakenApartAroundItsName(t *testing.T) {
	for text, name := range map[string]string{
		"arn:aws:s3:::files/a/b:c":                          "files",
		"arn:aws:sqs:us-east-1:1:jobs.fifo":                 "jobs.fifo",
		"arn:aws:sns:us-east-1:1:alerts:0b1c":               "alerts",
		"arn:aws:iam::1:role/awslab/prod/app":               "app",
		"arn:aws:dynamodb:us-east-1:1:table/carts/index/a":  "carts",
		"arn:aws:lambda:us-east-1:1:function:hello:live":    "hello",
		"arn:aws:ssm:us-east-1:1:parameter/catalog/a":       "catalog/a",
		"arn:aws:logs:us-east-1:1:log-group:/aws/a:*":       "/aws/a",
		"arn:aws:apigateway:us-east-1::/restapis/a1/stages": "a1",
		"arn:aws:apigateway:us-east-1::/restapis":           "",
	} {
		arn, ok := awsapi.ParseARN(text)
		require.True(t, ok, text)
		assert.Equal(t, name, arn.Name, text)
		assert.Equal(t, text, arn.String())
	}
	_, ok := awsapi.ParseARN("*")
	assert.False(t, ok)
}

func TestAServiceHasRightsForAllItsKindsOrForNone(t *testing.T) {
	withRights := map[string]bool{}
	for _, k := range awsapi.Kinds() {
		rights, known := awsapi.RightsOf(k.String())
		if earlier, met := withRights[k.Service]; met {
			assert.Equal(t, earlier, known, k.String())
		}
		withRights[k.Service] = known
		uses := rights.Uses
		if rights.Of.Field != "" {
			uses = append(uses, awsapi.Use{Field: rights.Of.Field, Kind: k.Service + "/" + rights.Of.Kind})
		}
		for _, use := range uses {
			assert.NotNil(t, fields.Of(k.Service, k.Name).Child(use.Field), "%s has no %s", k, use.Field)
			service, _, _ := strings.Cut(use.Kind, "/")
			arn, _ := awsapi.ARNOf(use.Kind, "a", "us-east-1", "1")
			assert.Equal(t, [2]string{service, "a"}, [2]string{arn.Service, arn.Name}, use.Kind)
		}
	}
	assert.True(t, withRights["s3"])
}
