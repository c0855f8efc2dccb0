//go:build live

package tests

import (
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/platform/labtest"
	"k8s-lab.local/awslab/tests/internal/kit"
)

// This is docs/restoring.md, for a table.
func TestATableThatIsGoneIsReportedAndThenRestoredOrStartedEmpty(t *testing.T) {
	s := connect(t)
	if !slices.Contains(s.StandIns, "LocalStack (on moto)") {
		t.Skip("only the stand-in is known to keep the backup of a deleted table")
	}
	ctx, name := t.Context(), labtest.Name("lost")
	manifest := func(policy, more string) string {
		return kit.Workload(name, policy, "rows: {engine: dynamodb, keyTypes: {id: number}, ttl: at, "+more+"}")
	}
	workload := s.ApplyAndWait(t, "default", manifest("Retain", "whenGone: Report"))[0]
	table := new(s.Env(t, "default", name)["ROWS_TABLE_NAME"])
	part := kit.Find(t, s.Parts(t, workload), "Table")
	row := item{"id": &types.AttributeValueMemberN{Value: "7"}}
	kit.Must(s.DynamoDB.PutItem(ctx, &dynamodb.PutItemInput{TableName: table, Item: row}))(t)
	stored := func() item {
		return kit.Must(s.DynamoDB.GetItem(ctx, &dynamodb.GetItemInput{TableName: table, Key: row}))(t).Item
	}
	// The provider looks at once, where it would wait for its next poll.
	looks := 0
	look := func() {
		looks++
		kit.Patch(t, part, fmt.Sprintf(`{"metadata": {"annotations": {"test/look": "%d"}}}`, looks))
	}
	lose := func() {
		kit.Must(s.DynamoDB.DeleteTable(ctx, &dynamodb.DeleteTableInput{TableName: table}))(t)
		look()
		s.Eventually(t, kit.Fails(workload, "PartsSynced", "is gone from AWS"))
		_, err := s.DynamoDB.DescribeTable(ctx, &dynamodb.DescribeTableInput{TableName: table})
		require.ErrorContains(t, err, "ResourceNotFoundException", "it is not made again")
	}
	// follow runs the command in the Workload's message.
	follow := func(more string) string {
		_, message := kit.Condition(workload, "PartsSynced")
		out, _, err := kit.Run(exec.CommandContext(ctx, "sh", "-c", strings.Split(message, "`")[1]+more))
		require.NoError(t, err)
		return strings.TrimSpace(out)
	}

	lose()
	backup := follow(" --query 'BackupSummaries[0].BackupArn' --output text")
	s.Apply(t, "default", manifest("Retain", "whenGone: Report, restoreFrom: '"+backup+"'"))
	s.Eventually(t, kit.Fails(workload, "PartsSynced", "restore-table-from-backup"))
	follow("")
	look()
	s.Wait(t, workload)
	assert.Equal(t, row, stored())
	s.Eventually(t, func(ctx context.Context) error {
		expiry := kit.Must(s.DynamoDB.DescribeTimeToLive(ctx, &dynamodb.DescribeTimeToLiveInput{TableName: table}))(t)
		backups := kit.Must(s.DynamoDB.DescribeContinuousBackups(ctx, &dynamodb.DescribeContinuousBackupsInput{TableName: table}))(t)
		recovery := backups.ContinuousBackupsDescription.PointInTimeRecoveryDescription.PointInTimeRecoveryStatus
		got := fmt.Sprintf("%s %s", expiry.TimeToLiveDescription.TimeToLiveStatus, recovery)
		return kit.Want("expiry and recovery", got, "ENABLED ENABLED")
	})

	s.ApplyAndWait(t, "default", manifest("Retain", "whenGone: Report"))
	lose()
	s.ApplyAndWait(t, "default", manifest("Delete", "whenGone: StartEmpty"))
	assert.Empty(t, stored())
}
