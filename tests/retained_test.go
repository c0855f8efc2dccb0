//go:build live

package tests

import (
	"context"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/stretchr/testify/assert"

	"k8s-lab.local/awslab/platform/labtest"
	"k8s-lab.local/awslab/tests/internal/kit"
)

func TestRetainedListsOnlyWhatHasThisStacksTag(t *testing.T) {
	s := connect(t)
	name := labtest.Name("kept")
	workload := s.ApplyAndWait(t, "default", kit.Workload(name, "Retain", "jobs: {engine: sqs}"))[0]
	queue := s.Variables(t, workload)["JOBS_QUEUE_URL"]
	t.Cleanup(func() {
		_, err := s.SQS.DeleteQueue(context.WithoutCancel(t.Context()), &sqs.DeleteQueueInput{QueueUrl: &queue})
		assert.NoError(t, err)
	})
	listed := func() string { return kit.Must(awslab(t, "", "status", "--retained"))(t) }
	assert.NotContains(t, listed(), name)

	s.Delete(t, workload)
	s.Eventually(t, func(context.Context) error {
		return kit.Want("whether it is listed", strings.Contains(listed(), "to Workload default/"+name), true)
	})
	tags := kit.Must(s.SQS.ListQueueTags(t.Context(), &sqs.ListQueueTagsInput{QueueUrl: &queue}))(t).Tags
	assert.NotEmpty(t, tags["awslab-stack"], "on real AWS nothing else shows whose it is")

	theirs := map[string]string{"awslab-stack": "another-cluster"}
	kit.Must(s.SQS.TagQueue(t.Context(), &sqs.TagQueueInput{QueueUrl: &queue, Tags: theirs}))(t)
	assert.NotContains(t, listed(), name)
}
