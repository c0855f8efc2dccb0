package awsapi

// own has the rights of a kind whose ARN ends in some form and then its name.
func own(form, read, create, remove string, uses ...Use) Rights {
	return Rights{form: form, Read: read, Create: create, Delete: remove, Uses: uses}
}

// of has the rights of a kind whose actions are on the resource that a field names.
func of(field, kind, read, create, remove string, uses ...Use) Rights {
	return Rights{Of: Parent{Field: field, Kind: kind}, Read: read, Create: create, Delete: remove, Uses: uses}
}

// ofBucket has the rights of a bucket's setting, which is also deleted by writing it.
func ofBucket(setting string) Rights { return of("bucket", "Bucket", "Get"+setting, "Put"+setting, "") }

// ofQueue has the rights of a queue's attribute.
var ofQueue = of("queueUrl", "Queue", "GetQueueAttributes", "SetQueueAttributes", "")

// inAPI has the rights of a REST API and of most that is in it.
var inAPI = own("", "GET", "POST", "DELETE")

func passes(field, service string) Use {
	return Use{Field: field, Kind: "iam/Role", PassedTo: service + ".amazonaws.com"}
}

var rights = map[string]Rights{
	"apigateway/RestAPI":     inAPI,
	"apigateway/Resource":    inAPI,
	"apigateway/Deployment":  inAPI,
	"apigateway/Stage":       inAPI,
	"apigateway/Method":      own("", "GET", "PUT", "DELETE"),
	"apigateway/Integration": own("", "GET", "PUT", "DELETE", passes("credentials", "apigateway")),

	"dynamodb/Table":       own("table/", "DescribeTable", "CreateTable", "DeleteTable"),
	"dynamodb/GlobalTable": own("table/", "DescribeGlobalTable", "CreateGlobalTable", ""),
	"dynamodb/TableItem":   of("tableName", "Table", "GetItem", "PutItem", "DeleteItem"),

	"eks/Cluster":   own("cluster/", "DescribeCluster", "CreateCluster", "DeleteCluster", passes("roleArn", "eks")),
	"eks/NodeGroup": of("clusterName", "Cluster", "", "CreateNodegroup", ""),
	"eks/PodIdentityAssociation": of("clusterName", "Cluster", "", "CreatePodIdentityAssociation", "",
		passes("roleArn", "pods.eks")),

	"elasticache/ReplicationGroup": own("replicationgroup:",
		"DescribeReplicationGroups", "CreateReplicationGroup", "DeleteReplicationGroup",
		Use{Field: "subnetGroupName", Kind: "elasticache/SubnetGroup"}),
	"elasticache/SubnetGroup": own("subnetgroup:",
		"DescribeCacheSubnetGroups", "CreateCacheSubnetGroup", "DeleteCacheSubnetGroup"),

	"iam/Role":                 own("role/", "GetRole", "CreateRole", "DeleteRole"),
	"iam/RolePolicy":           of("role", "Role", "GetRolePolicy", "PutRolePolicy", "DeleteRolePolicy"),
	"iam/RolePolicyAttachment": of("role", "Role", "ListAttachedRolePolicies", "AttachRolePolicy", "DetachRolePolicy"),
	"iam/Policy":               own("policy/", "GetPolicy", "CreatePolicy", "DeletePolicy"),
	"iam/User":                 own("user/", "GetUser", "CreateUser", "DeleteUser"),
	"iam/UserPolicyAttachment": of("user", "User", "ListAttachedUserPolicies", "AttachUserPolicy", "DetachUserPolicy"),
	"iam/AccessKey":            of("user", "User", "ListAccessKeys", "CreateAccessKey", "DeleteAccessKey"),
	"iam/Group":                own("group/", "GetGroup", "CreateGroup", "DeleteGroup"),
	"iam/InstanceProfile": own("instance-profile/",
		"GetInstanceProfile", "CreateInstanceProfile", "DeleteInstanceProfile"),
	"iam/OpenIDConnectProvider": own("oidc-provider/",
		"GetOpenIDConnectProvider", "CreateOpenIDConnectProvider", "DeleteOpenIDConnectProvider"),

	"kinesis/Stream": own("stream/", "DescribeStreamSummary", "CreateStream", "DeleteStream"),

	"lambda/Function": own("function:", "GetFunction", "CreateFunction", "DeleteFunction",
		passes("role", "lambda"), Use{Field: "s3Bucket", Kind: "s3/Bucket", Key: "s3Key"}),
	"lambda/Alias": of("functionName", "Function", "GetAlias", "CreateAlias", "DeleteAlias"),
	"lambda/FunctionURL": of("functionName", "Function",
		"GetFunctionUrlConfig", "CreateFunctionUrlConfig", "DeleteFunctionUrlConfig"),
	"lambda/Permission": of("functionName", "Function", "GetPolicy", "AddPermission", "RemovePermission"),
	"lambda/EventSourceMapping": of("functionName", "Function",
		"GetEventSourceMapping", "CreateEventSourceMapping", "DeleteEventSourceMapping"),
	"lambda/LayerVersion": own("layer:", "GetLayerVersion", "PublishLayerVersion", "DeleteLayerVersion"),

	"rds/Instance": own("db:", "DescribeDBInstances", "CreateDBInstance", "DeleteDBInstance",
		Use{Field: "dbSubnetGroupName", Kind: "rds/SubnetGroup"},
		Use{Field: "parameterGroupName", Kind: "rds/ParameterGroup"}),
	"rds/Cluster": own("cluster:", "DescribeDBClusters", "CreateDBCluster", "DeleteDBCluster"),
	"rds/ClusterInstance": own("db:", "DescribeDBInstances", "CreateDBInstance", "DeleteDBInstance",
		Use{Field: "clusterIdentifier", Kind: "rds/Cluster"}),
	"rds/SubnetGroup":    own("subgrp:", "DescribeDBSubnetGroups", "CreateDBSubnetGroup", "DeleteDBSubnetGroup"),
	"rds/ParameterGroup": own("pg:", "DescribeDBParameterGroups", "CreateDBParameterGroup", "DeleteDBParameterGroup"),
	"rds/ClusterParameterGroup": own("cluster-pg:",
		"DescribeDBClusterParameterGroups", "CreateDBClusterParameterGroup", "DeleteDBClusterParameterGroup"),

	"s3/Bucket":                       own("", "ListBucket", "CreateBucket", "DeleteBucket"),
	"s3/BucketACL":                    ofBucket("BucketAcl"),
	"s3/BucketCorsConfiguration":      ofBucket("BucketCORS"),
	"s3/BucketLifecycleConfiguration": ofBucket("LifecycleConfiguration"),
	"s3/BucketLogging":                ofBucket("BucketLogging"),
	"s3/BucketNotification":           ofBucket("BucketNotification"),
	"s3/BucketOwnershipControls":      ofBucket("BucketOwnershipControls"),
	"s3/BucketPublicAccessBlock":      ofBucket("BucketPublicAccessBlock"),
	"s3/BucketVersioning":             ofBucket("BucketVersioning"),
	"s3/BucketPolicy":                 of("bucket", "Bucket", "GetBucketPolicy", "PutBucketPolicy", "DeleteBucketPolicy"),
	"s3/Object":                       of("bucket", "Bucket", "GetObject", "PutObject", "DeleteObject"),
	"s3/BucketWebsiteConfiguration": of("bucket", "Bucket",
		"GetBucketWebsite", "PutBucketWebsite", "DeleteBucketWebsite"),
	"s3/BucketServerSideEncryptionConfiguration": ofBucket("EncryptionConfiguration"),

	"secretsmanager/Secret": own("secret:", "DescribeSecret", "CreateSecret", "DeleteSecret"),
	"secretsmanager/SecretPolicy": of("secretArn", "Secret",
		"GetResourcePolicy", "PutResourcePolicy", "DeleteResourcePolicy"),
	"secretsmanager/SecretVersion": of("secretId", "Secret", "GetSecretValue", "PutSecretValue", ""),

	"sns/Topic":             own("", "GetTopicAttributes", "CreateTopic", "DeleteTopic"),
	"sns/TopicPolicy":       of("arn", "Topic", "GetTopicAttributes", "SetTopicAttributes", ""),
	"sns/TopicSubscription": of("topicArn", "Topic", "GetSubscriptionAttributes", "Subscribe", "Unsubscribe"),

	"sqs/Queue":                   own("", "GetQueueAttributes", "CreateQueue", "DeleteQueue"),
	"sqs/QueuePolicy":             ofQueue,
	"sqs/QueueRedriveAllowPolicy": ofQueue,
	"sqs/QueueRedrivePolicy":      ofQueue,

	"ssm/Parameter": own("parameter/", "GetParameter", "PutParameter", "DeleteParameter"),
}
