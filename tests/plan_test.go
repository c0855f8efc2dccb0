//go:build live

package tests

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/sns"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/check/plan"
	"k8s-lab.local/awslab/platform/labtest"
	"k8s-lab.local/awslab/tests/internal/kit"
)

// planOf has the changes of a plan for some manifests, by "<action> <Kind>".
func planOf(t *testing.T, namespace, text string, flags ...string) map[string]*plan.Change {
	t.Helper()
	out, err := awslab(t, text, append([]string{"plan", "-", "--format", "json", "--namespace", namespace}, flags...)...)
	var p plan.Plan
	require.NoError(t, json.Unmarshal([]byte(out), &p), err)
	require.Equal(t, p.Count(plan.Refused) > 0, err != nil, err)
	changes := map[string]*plan.Change{}
	for _, c := range p.Changes {
		changes[string(c.Action)+" "+c.Kind] = c
	}
	return changes
}

func TestEachActionOfAPlanIsWhatTheLabThenDoes(t *testing.T) {
	s := connect(t)
	namespace, name := s.Namespace(t), labtest.Name("plan")
	table := kit.Resource("dynamodb", "Table", name, kit.TableFields)
	before := kit.Resource("s3", "Bucket", name, "") + table + kit.Resource("sns", "Topic", name, "displayName: old") +
		kit.Resource("iam", "Role", name, kit.RoleFields) + "  managementPolicies: [Observe, Create, Update, LateInitialize]\n"
	objects := s.ApplyAndWait(t, namespace, before)
	assert.Empty(t, planOf(t, namespace, before, "--prune"), "what the provider has added is no change")

	rekeyed := strings.ReplaceAll(table, " id", " key")
	applicable := kit.Resource("sns", "Topic", name, "displayName: new") + kit.Resource("iam", "Policy", name,
		`policy: '{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "s3:GetObject", "Resource": "*"}]}'`)
	base := filepath.Join(t.TempDir(), "before.yaml")
	require.NoError(t, os.WriteFile(base, []byte(before), 0o600))
	var refusal string
	for _, flag := range []string{"--prune", "--base=" + base} {
		changes := planOf(t, namespace, rekeyed+applicable, flag)
		require.Len(t, changes, 5, flag)
		for _, change := range []string{"create Policy", "update Topic", "refused Table", "delete Bucket", "retain Role"} {
			require.Contains(t, changes, change, flag)
		}
		assert.Equal(t, []plan.Field{{Path: "spec.forProvider.displayName", Old: "old", New: "new"}}, changes["update Topic"].Fields)
		refusal = changes["refused Table"].Notes[0]
	}
	assert.Len(t, planOf(t, namespace, rekeyed+applicable), 3, "applying files removes nothing")

	_, err := s.TryApply(t, namespace, rekeyed)
	require.ErrorContains(t, err, refusal)
	applied := s.ApplyAndWait(t, namespace, applicable)
	assert.Contains(t, aws(t, s, "iam", "list-policies", "--scope", "Local"), name)
	s.Eventually(t, func(ctx context.Context) error {
		topic := kit.Must(s.SNS.GetTopicAttributes(ctx, &sns.GetTopicAttributesInput{TopicArn: new(applied[0].Text("status.atProvider.arn"))}))(t)
		return kit.Want("the display name", topic.Attributes["DisplayName"], "new")
	})
	s.Delete(t, objects[0], objects[3])
	_, err = s.S3.HeadBucket(t.Context(), &s3.HeadBucketInput{Bucket: &name})
	require.ErrorContains(t, err, "NotFound")
	// This fails unless the role has stayed.
	aws(t, s, "iam", "delete-role", "--role-name", name)
	assert.Empty(t, planOf(t, namespace, table+applicable, "--prune"))
}

func TestAPlanOfAWorkloadAgainstTheLabShowsOnlyItsEditAndWhatThatDestroys(t *testing.T) {
	s := connect(t)
	namespace, name := "default", labtest.Name("plan")
	const stores = "files: {engine: s3, access: read, retentionDays: 30}, rows: {engine: dynamodb}, news: {engine: sns}"
	before := kit.Workload(name, "Delete", stores+", db: {engine: postgres, access: readwrite}")
	s.ApplyAndWait(t, namespace, before)
	assert.Empty(t, planOf(t, namespace, before))

	changes := planOf(t, namespace, strings.NewReplacer("access: read,", "access: readwrite,", " rows: {engine: dynamodb},", "").Replace(before))
	assert.Contains(t, changes, "update RolePolicy")
	assert.Contains(t, changes, "delete Table")
	assert.NotContains(t, changes, "update Bucket")

	changes = planOf(t, namespace, kit.Workload(name, "Delete", "files: {engine: s3, retentionDays: 1}, rows: {engine: dynamodb, ttl: at}"))
	require.Contains(t, changes, "delete StatefulSet")
	for _, change := range []string{"update BucketLifecycleConfiguration", "update Table"} {
		require.Contains(t, changes, change)
		assert.True(t, changes[change].Destructive, change)
	}
	assert.Contains(t, planOf(t, namespace, kit.Workload(name, "Retain", stores)), "retain StatefulSet")
}
