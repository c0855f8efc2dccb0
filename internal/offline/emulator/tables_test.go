package emulator_test

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestATableIsChangedDeletedAndRestoredAsOnAWS(t *testing.T) {
	s := start(t, t.TempDir())
	ctx, client, name := t.Context(), dynamodb.NewFromConfig(s.config), new("rows")
	attribute := func(name string) []types.AttributeDefinition {
		return []types.AttributeDefinition{{AttributeName: &name, AttributeType: "S"}}
	}
	key := func(name string) []types.KeySchemaElement {
		return []types.KeySchemaElement{{AttributeName: &name, KeyType: "HASH"}}
	}
	addIndex := func(index, on, defined string) (*dynamodb.UpdateTableOutput, error) {
		create := &types.CreateGlobalSecondaryIndexAction{
			IndexName: &index, KeySchema: key(on), Projection: &types.Projection{ProjectionType: "ALL"},
		}
		return client.UpdateTable(ctx, &dynamodb.UpdateTableInput{
			TableName: name, AttributeDefinitions: attribute(defined),
			GlobalSecondaryIndexUpdates: []types.GlobalSecondaryIndexUpdate{{Create: create}},
		})
	}
	must(client.CreateTable(ctx, &dynamodb.CreateTableInput{
		TableName: name, BillingMode: "PAY_PER_REQUEST", AttributeDefinitions: attribute("id"), KeySchema: key("id"),
	}))(t)

	_, err := addIndex("by day", "day", "day")
	require.ErrorContains(t, err, "failed to satisfy constraint")
	_, err = addIndex("byDay", "day", "id")
	require.ErrorContains(t, err, "not defined in AttributeDefinitions")
	added := must(addIndex("byDay", "day", "day"))(t).TableDescription
	assert.Equal(t, append(attribute("id"), attribute("day")...), added.AttributeDefinitions)
	removal := &types.DeleteGlobalSecondaryIndexAction{IndexName: new("byDay")}
	removed := must(client.UpdateTable(ctx, &dynamodb.UpdateTableInput{
		TableName: name, GlobalSecondaryIndexUpdates: []types.GlobalSecondaryIndexUpdate{{Delete: removal}},
	}))(t).TableDescription
	assert.Equal(t, attribute("id"), removed.AttributeDefinitions)

	encryption := &types.SSESpecification{Enabled: new(true)}
	must(client.UpdateTable(ctx, &dynamodb.UpdateTableInput{TableName: name, SSESpecification: encryption}))(t)
	recovery := &types.PointInTimeRecoverySpecification{PointInTimeRecoveryEnabled: new(true)}
	must(client.UpdateContinuousBackups(ctx, &dynamodb.UpdateContinuousBackupsInput{
		TableName: name, PointInTimeRecoverySpecification: recovery,
	}))(t)
	row := map[string]types.AttributeValue{"id": &types.AttributeValueMemberS{Value: "1"}}
	must(client.PutItem(ctx, &dynamodb.PutItemInput{TableName: name, Item: row}))(t)
	must(client.DeleteTable(ctx, &dynamodb.DeleteTableInput{TableName: name}))(t)

	s.kill(t)
	s = start(t, s.dir)
	client = dynamodb.NewFromConfig(s.config)
	assert.Empty(t, must(client.ListBackups(ctx, &dynamodb.ListBackupsInput{TableName: name}))(t).BackupSummaries)
	backups := must(client.ListBackups(ctx, &dynamodb.ListBackupsInput{TableName: name, BackupType: "ALL"}))(t).BackupSummaries
	require.Len(t, backups, 1)
	assert.Equal(t, "rows$DeletedTableBackup", *backups[0].BackupName)
	restored := must(client.RestoreTableFromBackup(ctx, &dynamodb.RestoreTableFromBackupInput{
		TargetTableName: name, BackupArn: backups[0].BackupArn,
	}))(t).TableDescription
	assert.EqualValues(t, "PAY_PER_REQUEST", restored.BillingModeSummary.BillingMode)
	assert.NotNil(t, restored.SSEDescription)
	assert.Equal(t, row, must(client.GetItem(ctx, &dynamodb.GetItemInput{TableName: name, Key: row}))(t).Item)
}
