package request

import "strings"

var (
	table       = named("table/", "TableName")
	targetTable = named("table/", "TargetTableName")
	itemKeys    = keys{
		"dynamodb:Select": "Select", "dynamodb:ReturnValues": "ReturnValues",
		"dynamodb:ReturnConsumedCapacity": "ReturnConsumedCapacity",
	}
)

var dynamoDBRules = []rule{
	{on: table, keys: itemKeys, operations: "GetItem PutItem UpdateItem DeleteItem"},
	{on: one(tableOrIndex), keys: itemKeys, operations: "Query Scan"},
	{on: batchTables, keys: itemKeys, operations: "BatchGetItem BatchWriteItem"},
	{operations: "TransactGetItems", keys: itemKeys, also: transaction("GetItem")},
	{operations: "TransactWriteItems", keys: itemKeys, also: transaction("PutItem")},
	{operations: "ExecuteStatement", also: statements("Statement")},
	{operations: "BatchExecuteStatement", also: statements("Statements.Statement")},
	{operations: "ExecuteTransaction", also: statements("TransactStatements.Statement")},

	{on: arns("StreamArn"), operations: "DescribeStream GetShardIterator"},
	{on: one(iteratedTableStream), operations: "GetRecords"},
	{on: fixed("table/*/stream/*"), operations: "ListStreams"},

	{on: table, operations: "CreateTable", tagging: "TagResource", also: policyOnCreate},
	{on: table, operations: `DeleteTable DescribeTable UpdateTable DescribeTimeToLive UpdateTimeToLive CreateBackup
		DescribeContinuousBackups UpdateContinuousBackups DescribeTableReplicaAutoScaling UpdateTableReplicaAutoScaling
		DescribeKinesisStreamingDestination EnableKinesisStreamingDestination DisableKinesisStreamingDestination
		UpdateKinesisStreamingDestination`},
	{on: one(tableOrIndex), operations: "DescribeContributorInsights UpdateContributorInsights"},
	{on: arns("ResourceArn"), operations: `ListTagsOfResource TagResource UntagResource
		GetResourcePolicy PutResourcePolicy DeleteResourcePolicy`},
	{on: arns("BackupArn"), operations: "DescribeBackup DeleteBackup"},
	{on: together(targetTable, arns("BackupArn")), operations: "RestoreTableFromBackup", also: fillTarget},
	{on: named("table/", "SourceTableName", "SourceTableArn"), operations: "RestoreTableToPointInTime", also: fillTarget},
	{on: arns("TableArn"), operations: "ExportTableToPointInTime"},
	{on: arns("ExportArn"), operations: "DescribeExport"},
	{on: named("table/", "TableCreationParameters.TableName"), operations: "ImportTable"},
	{on: arns("ImportArn"), operations: "DescribeImport"},
	{on: fixed("table/*"), operations: "ListTables"},
	{on: noResource, operations: "DescribeLimits DescribeEndpoints"},
}

func tableOrIndex(in *reading) string {
	return in.indexARN(in.fields.text("TableName"), in.fields.text("IndexName"))
}

// indexARN is the ARN of the table if there is no index.
func (in *reading) indexARN(table, index string) string {
	if table == "" || index == "" {
		return in.arnOf("table/", table)
	}
	return in.arnOf("table/", table) + "/index/" + index
}

func batchTables(in *reading) (all []string) {
	for _, name := range in.fields.names("RequestItems") {
		all = append(all, in.arnOf("table/", name))
	}
	return all
}

// transaction needs the action of each item. If it can read no item, it needs the usual one.
func transaction(usual string) func(*reading) {
	return func(in *reading) {
		in.set("dynamodb:EnclosingOperation", in.Operation)
		for _, kind := range []string{"Get", "Put", "Update", "Delete", "ConditionCheck"} {
			items := "TransactItems." + kind
			if len(in.fields.objects(items)) == 0 {
				continue
			}
			for _, resource := range in.locate(named("table/", items+".TableName")) {
				in.need(kind+"Item", resource)
			}
		}
		if len(in.Needs) == 0 {
			in.need(usual, unknown)
		}
	}
}

// iteratedTableStream reads an iterator, which starts with its stream's ARN and a bar.
func iteratedTableStream(in *reading) string {
	stream, _, found := strings.Cut(in.fields.text("ShardIterator"), "|")
	if !found || !isARN(stream) {
		return unknown
	}
	return stream
}

func policyOnCreate(in *reading) {
	if in.fields.text("ResourcePolicy") != "" {
		in.need("PutResourcePolicy", in.locate(table)[0])
	}
}

// fillTarget adds what a restore needs on the new table, which DynamoDB fills with its caller's permissions.
func fillTarget(in *reading) {
	target := in.locate(targetTable)[0]
	for action := range strings.FieldsSeq("BatchWriteItem DeleteItem GetItem PutItem Query Scan UpdateItem") {
		in.need(action, target)
	}
}
