package request

var (
	cacheGroup      = named("replicationgroup:", "ReplicationGroupId")
	cacheCluster    = named("cluster:", "CacheClusterId")
	cacheSubnets    = named("subnetgroup:", "CacheSubnetGroupName")
	cacheSettings   = named("parametergroup:", "CacheParameterGroupName")
	cacheSnapshot   = named("snapshot:", "SnapshotName", "FinalSnapshotIdentifier")
	cacheUser       = named("user:", "UserId", "UserIds", "UserIdsToAdd", "UserIdsToRemove")
	cacheUserGroup  = named("usergroup:", "UserGroupId", "UserGroupIds", "UserGroupIdsToAdd")
	serverlessCache = named("serverlesscache:", "ServerlessCacheName")
)

var cacheKeys = keys{
	"elasticache:CacheNodeType": "CacheNodeType", "elasticache:EngineType": "Engine",
	"elasticache:EngineVersion": "EngineVersion", "elasticache:KmsKeyId": "KmsKeyId",
	"elasticache:MultiAZEnabled": "MultiAZEnabled", "elasticache:NumNodeGroups": "NumNodeGroups",

	"elasticache:AtRestEncryptionEnabled":  "AtRestEncryptionEnabled",
	"elasticache:TransitEncryptionEnabled": "TransitEncryptionEnabled",
	"elasticache:AutomaticFailoverEnabled": "AutomaticFailoverEnabled",
	"elasticache:SnapshotRetentionLimit":   "SnapshotRetentionLimit",
	"elasticache:CacheParameterGroupName":  "CacheParameterGroupName",
}

var elastiCacheRules = []rule{
	{on: together(cacheGroup, cacheSubnets, cacheSettings, cacheSnapshot, cacheUserGroup), keys: cacheKeys,
		tagging: addTags, operations: "CreateReplicationGroup ModifyReplicationGroup DeleteReplicationGroup"},
	{on: cacheGroup, operations: `IncreaseReplicaCount DecreaseReplicaCount ModifyReplicationGroupShardConfiguration
		TestFailover`},
	{on: namedOrAll("replicationgroup:", "ReplicationGroupId"), operations: "DescribeReplicationGroups"},

	{on: together(cacheCluster, cacheGroup, cacheSubnets, cacheSettings, cacheSnapshot), keys: cacheKeys,
		tagging: addTags, operations: "CreateCacheCluster ModifyCacheCluster DeleteCacheCluster RebootCacheCluster"},
	{on: namedOrAll("cluster:", "CacheClusterId"), operations: "DescribeCacheClusters"},
	{on: together(serverlessCache, cacheUserGroup), keys: cacheKeys, tagging: addTags,
		operations: "CreateServerlessCache ModifyServerlessCache DeleteServerlessCache"},
	{on: namedOrAll("serverlesscache:", "ServerlessCacheName"), operations: "DescribeServerlessCaches"},

	{on: cacheSubnets, tagging: addTags,
		operations: "CreateCacheSubnetGroup ModifyCacheSubnetGroup DeleteCacheSubnetGroup"},
	{on: namedOrAll("subnetgroup:", "CacheSubnetGroupName"), operations: "DescribeCacheSubnetGroups"},
	{on: cacheSettings, tagging: addTags, operations: `CreateCacheParameterGroup ModifyCacheParameterGroup
		ResetCacheParameterGroup DeleteCacheParameterGroup DescribeCacheParameters`},
	{on: namedOrAll("parametergroup:", "CacheParameterGroupName"), operations: "DescribeCacheParameterGroups"},
	{on: together(cacheSnapshot, cacheGroup, cacheCluster), tagging: addTags, operations: "CreateSnapshot DeleteSnapshot"},
	{on: namedOrAll("snapshot:", "SnapshotName"), operations: "DescribeSnapshots"},

	{on: cacheUser, tagging: addTags, operations: "CreateUser ModifyUser DeleteUser"},
	{on: namedOrAll("user:", "UserId"), operations: "DescribeUsers"},
	{on: together(cacheUserGroup, cacheUser), tagging: addTags,
		operations: "CreateUserGroup ModifyUserGroup DeleteUserGroup"},
	{on: namedOrAll("usergroup:", "UserGroupId"), operations: "DescribeUserGroups"},

	{on: arns("ResourceName"), operations: "ListTagsForResource AddTagsToResource RemoveTagsFromResource"},
	{on: noResource, operations: "DescribeCacheEngineVersions DescribeEngineDefaultParameters"},
}
