//go:build live

package gotest

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/sns"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/platform/labtest"
)

func TestPublish(t *testing.T) {
	lab := labtest.Connect(t)
	topic := lab.ApplyAndWait(t, lab.Namespace(t), `
apiVersion: sns.aws.m.upbound.io/v1beta1
kind: Topic
metadata: {name: `+labtest.Name("orders")+`}
spec: {forProvider: {region: us-east-1}}`)[0]

	sent, err := sns.NewFromConfig(lab.AWS).Publish(t.Context(), &sns.PublishInput{TopicArn: new(topic.Text("status.atProvider.arn")), Message: new("hello")})
	require.NoError(t, err)
	require.NotEmpty(t, sent.MessageId)
}
