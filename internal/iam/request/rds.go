package request

var (
	dbInstance        = named("db:", "DBInstanceIdentifier")
	dbCluster         = named("cluster:", "DBClusterIdentifier")
	dbSubnets         = named("subgrp:", "DBSubnetGroupName")
	dbOptions         = named("og:", "OptionGroupName")
	dbSettings        = named("pg:", "DBParameterGroupName")
	dbClusterSettings = named("cluster-pg:", "DBClusterParameterGroupName")
	dbSnapshot        = named("snapshot:", "DBSnapshotIdentifier")
	dbClusterSnapshot = named("cluster-snapshot:", "DBClusterSnapshotIdentifier")
)

var rdsKeys = keys{
	"rds:DatabaseClass": "DBInstanceClass", "rds:DatabaseEngine": "Engine", "rds:DatabaseName": "DBName",
	"rds:MultiAz": "MultiAZ", "rds:StorageEncrypted": "StorageEncrypted", "rds:StorageSize": "AllocatedStorage",
	"rds:PubliclyAccessible": "PubliclyAccessible", "rds:ManageMasterUserPassword": "ManageMasterUserPassword",
}

// addTags is the action of RDS and ElastiCache that a create with tags needs.
const addTags = "AddTagsToResource"

var rdsRules = []rule{
	{on: together(dbInstance, dbSubnets, dbSettings, dbOptions), keys: rdsKeys, tagging: addTags,
		also: passes("rds", "MonitoringRoleArn"), operations: "CreateDBInstance ModifyDBInstance"},
	{on: together(dbInstance, dbSnapshot, dbSubnets, dbSettings, dbOptions), keys: rdsKeys, tagging: addTags,
		operations: "RestoreDBInstanceFromDBSnapshot"},
	{on: dbInstance, operations: "DeleteDBInstance", also: finalSnapshot("CreateDBSnapshot", "snapshot:", dbInstance)},
	{on: dbInstance, operations: `RebootDBInstance StartDBInstance StopDBInstance PromoteReadReplica DescribeDBLogFiles
		DownloadDBLogFilePortion`},
	{on: namedOrAll("db:", "DBInstanceIdentifier"), operations: "DescribeDBInstances"},

	{on: together(dbCluster, dbSubnets, dbClusterSettings), keys: rdsKeys, tagging: addTags,
		also: passes("rds", "MonitoringRoleArn"), operations: "CreateDBCluster ModifyDBCluster"},
	{on: dbCluster, operations: "DeleteDBCluster",
		also: finalSnapshot("CreateDBClusterSnapshot", "cluster-snapshot:", dbCluster)},
	{on: dbCluster, operations: "StartDBCluster StopDBCluster RebootDBCluster FailoverDBCluster"},
	{on: namedOrAll("cluster:", "DBClusterIdentifier"), operations: "DescribeDBClusters"},

	{on: together(dbSnapshot, dbInstance), tagging: addTags, operations: "CreateDBSnapshot"},
	{on: dbSnapshot, operations: "DeleteDBSnapshot DescribeDBSnapshotAttributes ModifyDBSnapshotAttribute"},
	{on: firstOf(dbSnapshot, dbInstance, fixed("snapshot:*")), operations: "DescribeDBSnapshots"},
	{on: together(dbClusterSnapshot, dbCluster), tagging: addTags, operations: "CreateDBClusterSnapshot"},
	{on: dbClusterSnapshot, operations: "DeleteDBClusterSnapshot"},

	{on: dbSubnets, tagging: addTags, operations: "CreateDBSubnetGroup ModifyDBSubnetGroup DeleteDBSubnetGroup"},
	{on: namedOrAll("subgrp:", "DBSubnetGroupName"), operations: "DescribeDBSubnetGroups"},
	{on: dbSettings, tagging: addTags, operations: `CreateDBParameterGroup ModifyDBParameterGroup ResetDBParameterGroup
		DeleteDBParameterGroup DescribeDBParameters`},
	{on: namedOrAll("pg:", "DBParameterGroupName"), operations: "DescribeDBParameterGroups"},
	{on: dbClusterSettings, tagging: addTags, operations: `CreateDBClusterParameterGroup ModifyDBClusterParameterGroup
		ResetDBClusterParameterGroup DeleteDBClusterParameterGroup DescribeDBClusterParameters`},
	{on: namedOrAll("cluster-pg:", "DBClusterParameterGroupName"), operations: "DescribeDBClusterParameterGroups"},
	{on: dbOptions, tagging: addTags, operations: "CreateOptionGroup ModifyOptionGroup DeleteOptionGroup"},
	{on: namedOrAll("og:", "OptionGroupName"), operations: "DescribeOptionGroups"},

	{on: arns("ResourceName"), operations: "ListTagsForResource AddTagsToResource RemoveTagsFromResource"},
	{on: noResource, operations: "DescribeDBEngineVersions DescribeOrderableDBInstanceOptions DescribeCertificates"},
}

// finalSnapshot is for a delete that first makes a snapshot, which needs what any snapshot does.
func finalSnapshot(action, kind string, source locator) func(*reading) {
	return func(in *reading) {
		if name := in.fields.text("FinalDBSnapshotIdentifier"); name != "" {
			in.need(action, in.arnOf(kind, name))
			in.need(action, in.locate(source)[0])
		}
	}
}
