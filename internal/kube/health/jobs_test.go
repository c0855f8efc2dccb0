package health_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAJobThatCannotLogInIsBlamedWithItsError(t *testing.T) {
	snapshot := func(status string) string {
		return "composites: [{apiVersion: platform.io/v1alpha1, kind: Workload, changed: " + justNow + ", " +
			"metadata: {name: a, namespace: shop, uid: a, creationTimestamp: " + justNow + "}, " +
			"spec: {crossplane: {resourceRefs: [{kind: Job, name: users}]}}, " +
			"status: {conditions: [{type: Ready, status: 'False'}, {type: Synced, status: 'True'}]}}]\n" +
			"pods: [{metadata: {name: users-x, namespace: shop, labels: {batch.kubernetes.io/job-name: users}}, " +
			"status: {" + status + "}}]"
	}
	const exited = "containerStatuses: [{name: job, lastState: {terminated: {exitCode: 1, message: timeout expired}}}]"
	failing := first(t, "", snapshot(exited))
	assert.Equal(t, "blocked", string(failing.State))
	assert.Contains(t, failing.Children[0].Cause, "timeout expired")
	assert.Equal(t, "kubectl logs job.batch/users -n shop --all-containers", failing.Children[0].Next)

	assert.Equal(t, "progressing", verdict(first(t, "", snapshot("phase: Running")).Children[0]))
	assert.Empty(t, first(t, "", snapshot("phase: Succeeded, "+exited)).Children)
}
