package plan_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAGrantThatGoesTakesAnotherWorkloadsSubscriptionAlong(t *testing.T) {
	granted := workload("owner", "Retain", "news: {engine: sns, grants: [{workload: user, subscribe: true}]}") +
		workload("user", "Retain", "inbox: {engine: sqs}") + "  uses: {news: {workload: owner, resource: news, subscribers: [inbox]}}\n"
	revoked := strings.Replace(granted, ", subscribe: true", "", 1)
	assert.Contains(t, actions(compare(t, revoked, granted)), "create TopicSubscription")
	assert.Contains(t, actions(compare(t, granted, revoked)), "delete TopicSubscription")
}
