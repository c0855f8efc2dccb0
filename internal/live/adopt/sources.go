package adopt

// source says how the resources of one kind are listed. Its texts are templates: see record.text.
type source struct {
	// kind is <service>/<Kind>. With a parent, the call is made for each resource of that kind, which is listed earlier.
	kind, parent string
	// call is an action or path, and then its parameters as name=value. Without one, the parent's record is the answer.
	call string
	// items is the path of the records in the answer.
	items string
	// detail is a call for each item, whose answer takes its place.
	detail string
	// name is the external name, and label what the object is named after, if not that.
	name, label string
	// spec has "field=value" for the arguments by which the provider finds the resource.
	// With bySpec they identify it alone, since its external name is arbitrary.
	spec   string
	bySpec bool
	// none has conditions under which a record is no resource, and ofAWS those under which AWS has made it.
	none, ofAWS string
	// shared is true if a parent that AWS has made can have resources of the user's.
	shared bool
	// drop has fields that a managed manifest leaves out, because they repeat others or other objects own them.
	drop string
	// observeOnly says why a manifest can never manage the resource.
	observeOnly string
}

// leftOut has the reason for each kind that has no source.
var leftOut = map[string]string{
	"s3/Object":                     "objects are data",
	"dynamodb/TableItem":            "items are data",
	"secretsmanager/SecretVersion":  "versions hold the secret values",
	"ec2/SecurityGroupRule":         "each rule is printed as a SecurityGroupIngressRule or SecurityGroupEgressRule",
	"ec2/MainRouteTableAssociation": "AWS does not tell the table to go back to",
}

func ofBucket(kind, setting, none, ofAWS string) source {
	return source{
		kind: "s3/" + kind, parent: "s3/Bucket", call: "/{Name} " + setting + "=", name: "{^Name}", spec: "bucket={^Name}",
		bySpec: true, none: none, ofAWS: ofAWS, drop: "routingRules",
	}
}

func ofQueue(kind, attribute string) source {
	return source{
		kind: "sqs/" + kind, parent: "sqs/Queue", call: `GetQueueAttributes QueueUrl={} AttributeNames=["All"]`,
		name: "{^}", label: "{^$}", spec: "queueUrl={^}", bySpec: true, none: "Attributes." + attribute + "~^$",
	}
}

func ofRepository(kind, call string) source {
	return source{
		kind: "ecr/" + kind, parent: "ecr/Repository", call: call + " repositoryName={repositoryName}",
		name: "{^repositoryName}", spec: "repository={^repositoryName}", bySpec: true,
	}
}

func groupRule(kind, none string) source {
	return source{
		kind: "ec2/" + kind, parent: "ec2/SecurityGroup", items: "securityGroupRuleSet.item", name: "{securityGroupRuleId}",
		call: "DescribeSecurityGroupRules Filter.1.Name=group-id Filter.1.Value.1={groupId}", none: none,
	}
}

// sources has a parent before its parts.
var sources = []source{
	{kind: "s3/Bucket", call: "/", items: "Buckets.Bucket", name: "{Name}"},
	ofBucket("BucketACL", "acl", "AccessControlList.Grant.Grantee.URI~^$", ""),
	ofBucket("BucketCorsConfiguration", "cors", "", ""),
	ofBucket("BucketLifecycleConfiguration", "lifecycle", "", ""),
	ofBucket("BucketLogging", "logging", "LoggingEnabled~^$", ""),
	ofBucket("BucketNotification", "notification", "*~^$", ""),
	ofBucket("BucketOwnershipControls", "ownershipControls", "", "Rule.ObjectOwnership~^BucketOwnerEnforced$"),
	ofBucket("BucketPolicy", "policy", "", ""),
	ofBucket("BucketPublicAccessBlock", "publicAccessBlock", "", "*~^true,true,true,true$"),
	ofBucket("BucketServerSideEncryptionConfiguration", "encryption", "", "Rule.*.SSEAlgorithm~^AES256$"),
	ofBucket("BucketVersioning", "versioning", "Status~^$", ""),
	ofBucket("BucketWebsiteConfiguration", "website", "", ""),

	{kind: "iam/Role", call: "ListRoles", items: "Roles.member", name: "{RoleName}", ofAWS: "Path~^/aws-",
		drop: "inlinePolicy managedPolicyArns"},
	{kind: "iam/RolePolicy", parent: "iam/Role", call: "ListRolePolicies RoleName={RoleName}", items: "PolicyNames.member",
		name: "{}", label: "{^RoleName}-{}", spec: "role={^RoleName}"},
	{kind: "iam/RolePolicyAttachment", parent: "iam/Role", call: "ListAttachedRolePolicies RoleName={RoleName}",
		items: "AttachedPolicies.member", name: "{^RoleName}/{PolicyArn}", label: "{^RoleName}-{PolicyName}",
		spec: "role={^RoleName} policyArn={PolicyArn}", bySpec: true},
	{kind: "iam/Policy", call: "ListPolicies Scope=Local", items: "Policies.member", name: "{PolicyName}",
		spec: "path={Path}"},
	{kind: "iam/User", call: "ListUsers", items: "Users.member", name: "{UserName}"},
	{kind: "iam/UserPolicyAttachment", parent: "iam/User", call: "ListAttachedUserPolicies UserName={UserName}",
		items: "AttachedPolicies.member", name: "{^UserName}-{PolicyName}", spec: "user={^UserName} policyArn={PolicyArn}",
		bySpec: true},
	{kind: "iam/AccessKey", parent: "iam/User", call: "ListAccessKeys UserName={UserName}",
		items: "AccessKeyMetadata.member", name: "{AccessKeyId}", spec: "user={^UserName}"},
	{kind: "iam/Group", call: "ListGroups", items: "Groups.member", name: "{GroupName}"},
	{kind: "iam/InstanceProfile", call: "ListInstanceProfiles", items: "InstanceProfiles.member",
		name: "{InstanceProfileName}"},
	{kind: "iam/OpenIDConnectProvider", call: "ListOpenIDConnectProviders", items: "OpenIDConnectProviderList.member",
		name: "{Arn}", label: "{$Arn}"},

	{kind: "dynamodb/Table", call: "ListTables", items: "TableNames", name: "{}"},
	{kind: "dynamodb/GlobalTable", call: "ListGlobalTables", items: "GlobalTables", name: "{GlobalTableName}"},
	{kind: "kinesis/Stream", call: "ListStreams", items: "StreamNames", name: "{}"},
	{kind: "sqs/Queue", call: "ListQueues MaxResults=1000", items: "QueueUrls", name: "{}", label: "{$}",
		drop: "policy redrivePolicy redriveAllowPolicy"},
	ofQueue("QueuePolicy", "Policy"),
	ofQueue("QueueRedriveAllowPolicy", "RedriveAllowPolicy"),
	ofQueue("QueueRedrivePolicy", "RedrivePolicy"),
	{kind: "sns/Topic", call: "ListTopics", items: "Topics.member", name: "{$TopicArn}", drop: "policy"},
	{kind: "sns/TopicPolicy", parent: "sns/Topic", call: "GetTopicAttributes TopicArn={TopicArn}", name: "{^TopicArn}",
		label: "{^$TopicArn}", spec: "arn={^TopicArn}", bySpec: true, ofAWS: "Attributes.entry.value.Id~^__default_policy_ID$"},
	{kind: "sns/TopicSubscription", parent: "sns/Topic", call: "ListSubscriptionsByTopic TopicArn={TopicArn}",
		items: "Subscriptions.member", name: "{SubscriptionArn}", label: "{^$TopicArn}-{$Endpoint}",
		none: "SubscriptionArn~^Pending"},

	{kind: "lambda/Function", call: "/2015-03-31/functions/", items: "Functions", name: "{FunctionName}",
		drop: "codeSha256 sourceCodeHash"},
	{kind: "lambda/Alias", parent: "lambda/Function", call: "/2015-03-31/functions/{FunctionName}/aliases",
		items: "Aliases", name: "{Name}", label: "{^FunctionName}-{Name}", spec: "functionName={^FunctionName}"},
	{kind: "lambda/FunctionURL", parent: "lambda/Function", call: "/2021-10-31/functions/{FunctionName}/url",
		name: "{^FunctionName}", spec: "functionName={^FunctionName}", bySpec: true},
	{kind: "lambda/Permission", parent: "lambda/Function", call: "/2015-03-31/functions/{FunctionName}/policy",
		items: "Policy.Statement", name: "{Sid}", label: "{^FunctionName}-{Sid}", spec: "functionName={^FunctionName}"},
	{kind: "lambda/EventSourceMapping", call: "/2015-03-31/event-source-mappings/", items: "EventSourceMappings",
		name: "{UUID}", label: "{$FunctionArn}-{$EventSourceArn}"},
	{kind: "lambda/", call: "/2018-10-31/layers", items: "Layers"},
	{kind: "lambda/LayerVersion", parent: "lambda/", call: "/2018-10-31/layers/{LayerName}/versions",
		items: "LayerVersions", name: "{LayerVersionArn}", label: "{^LayerName}-{Version}", drop: "sourceCodeHash"},

	{kind: "apigateway/RestAPI", call: "/restapis", items: "item", name: "{id}", label: "{name}"},
	{kind: "apigateway/Resource", parent: "apigateway/RestAPI", call: "/restapis/{id}/resources embed=methods",
		items: "item", name: "{id}", label: "{^name}{path}", spec: "restApiId={^id}", ofAWS: "path~^/$"},
	{kind: "apigateway/Method", parent: "apigateway/Resource", items: "resourceMethods.*", shared: true,
		name: "{^^id}/{^id}/{httpMethod}", label: "{^^name}{^path}-{httpMethod}",
		spec: "restApiId={^^id} resourceId={^id} httpMethod={httpMethod}"},
	{kind: "apigateway/Integration", parent: "apigateway/Method",
		call: "/restapis/{^^id}/resources/{^id}/methods/{httpMethod}/integration",
		name: "{^^^id}/{^^id}/{^httpMethod}", label: "{^^^name}{^^path}-{^httpMethod}",
		spec: "restApiId={^^^id} resourceId={^^id} httpMethod={^httpMethod}"},
	{kind: "apigateway/Deployment", parent: "apigateway/RestAPI", call: "/restapis/{id}/deployments", items: "item",
		name: "{id}", label: "{^name}-{id}", spec: "restApiId={^id}"},
	{kind: "apigateway/Stage", parent: "apigateway/RestAPI", call: "/restapis/{id}/stages", items: "item",
		name: "{^id}/{stageName}", label: "{^name}-{stageName}", spec: "restApiId={^id} stageName={stageName}"},

	{kind: "ec2/VPC", call: "DescribeVpcs", items: "vpcSet.item", name: "{vpcId}", ofAWS: "isDefault~true"},
	{kind: "ec2/Subnet", call: "DescribeSubnets", items: "subnetSet.item", name: "{subnetId}", ofAWS: "defaultForAz~true",
		drop: "availabilityZoneId"},
	{kind: "ec2/InternetGateway", call: "DescribeInternetGateways", items: "internetGatewaySet.item",
		name: "{internetGatewayId}"},
	{kind: "ec2/EIP", call: "DescribeAddresses", items: "addressesSet.item", name: "{allocationId}"},
	{kind: "ec2/NATGateway", call: "DescribeNatGateways", items: "natGatewaySet.item", name: "{natGatewayId}",
		none: "state~^delet"},
	{kind: "ec2/RouteTable", call: "DescribeRouteTables", items: "routeTableSet.item", name: "{routeTableId}",
		ofAWS: "associationSet.item.main~true"},
	{kind: "ec2/Route", parent: "ec2/RouteTable", items: "routeSet.item", shared: true, bySpec: true,
		name: "{^routeTableId}_{destinationCidrBlock}{destinationIpv6CidrBlock}", none: "gatewayId~^(local|vpce-)",
		spec: `routeTableId={^routeTableId} destinationCidrBlock={destinationCidrBlock}
			destinationIpv6CidrBlock={destinationIpv6CidrBlock} destinationPrefixListId={destinationPrefixListId}`},
	{kind: "ec2/RouteTableAssociation", parent: "ec2/RouteTable", items: "associationSet.item", shared: true,
		name: "{routeTableAssociationId}", none: "main~true"},
	{kind: "ec2/SecurityGroup", call: "DescribeSecurityGroups", items: "securityGroupInfo.item", name: "{groupId}",
		ofAWS: "groupName~^default$"},
	groupRule("SecurityGroupIngressRule", "isEgress~true"),
	groupRule("SecurityGroupEgressRule", "isEgress~false"),
	{kind: "ec2/VPCEndpoint", call: "DescribeVpcEndpoints", items: "vpcEndpointSet.item", name: "{vpcEndpointId}",
		none: "state~(?i)^delet"},
	{kind: "ec2/Instance", call: "DescribeInstances", items: "reservationSet.item.instancesSet.item", name: "{instanceId}",
		none: "instanceState.name~terminated", observeOnly: "its user data may hold passwords"},

	{kind: "rds/Instance", call: "DescribeDBInstances", items: "DBInstances.DBInstance", name: "{DbiResourceId}",
		label: "{DBInstanceIdentifier}", spec: "identifier={DBInstanceIdentifier}", bySpec: true, none: "DBClusterIdentifier~."},
	{kind: "rds/Cluster", call: "DescribeDBClusters", items: "DBClusters.DBCluster", name: "{DBClusterIdentifier}"},
	{kind: "rds/ClusterInstance", call: "DescribeDBInstances", items: "DBInstances.DBInstance",
		name: "{DBInstanceIdentifier}", none: "DBClusterIdentifier~^$"},
	{kind: "rds/SubnetGroup", call: "DescribeDBSubnetGroups", items: "DBSubnetGroups.DBSubnetGroup",
		name: "{DBSubnetGroupName}", ofAWS: "DBSubnetGroupName~^default$"},
	{kind: "rds/ParameterGroup", call: "DescribeDBParameterGroups", items: "DBParameterGroups.DBParameterGroup",
		name: "{DBParameterGroupName}", ofAWS: `DBParameterGroupName~^default\.`},
	{kind: "rds/ClusterParameterGroup", call: "DescribeDBClusterParameterGroups",
		items: "DBClusterParameterGroups.DBClusterParameterGroup", name: "{DBClusterParameterGroupName}",
		ofAWS: `DBClusterParameterGroupName~^default\.`},
	{kind: "elasticache/ReplicationGroup", call: "DescribeReplicationGroups", items: "ReplicationGroups.ReplicationGroup",
		name: "{ReplicationGroupId}"},
	{kind: "elasticache/SubnetGroup", call: "DescribeCacheSubnetGroups", items: "CacheSubnetGroups.CacheSubnetGroup",
		name: "{CacheSubnetGroupName}", ofAWS: "CacheSubnetGroupName~^default$"},
	{kind: "eks/Cluster", call: "/clusters", items: "clusters", name: "{}"},
	{kind: "eks/NodeGroup", parent: "eks/Cluster", call: "/clusters/{}/node-groups", items: "nodegroups", name: "{}",
		label: "{^}-{}", spec: "clusterName={^}"},
	{kind: "eks/PodIdentityAssociation", parent: "eks/Cluster", call: "/clusters/{}/pod-identity-associations",
		items: "associations", name: "{associationId}", spec: "clusterName={^}"},

	{kind: "kms/Key", call: "ListKeys", items: "Keys", detail: "DescribeKey KeyId={KeyId}", name: "{KeyMetadata.KeyId}",
		none: "KeyMetadata.KeyState~^Pending.*Deletion", ofAWS: "KeyMetadata.KeyManager~AWS"},
	{kind: "kms/Alias", call: "ListAliases", items: "Aliases", name: "{AliasName}", label: "{$AliasName}",
		ofAWS: "AliasName~^alias/aws/"},
	{kind: "secretsmanager/Secret", call: "ListSecrets", items: "SecretList", name: "{ARN}", label: "{Name}",
		none: "DeletedDate~.", ofAWS: "OwningService~."},
	{kind: "secretsmanager/SecretPolicy", parent: "secretsmanager/Secret", call: "GetResourcePolicy SecretId={ARN}",
		name: "{^ARN}", label: "{^Name}", spec: "secretArn={^ARN}", bySpec: true, none: "ResourcePolicy~^$"},
	{kind: "ssm/Parameter", call: "DescribeParameters", items: "Parameters", name: "{Name}", ofAWS: "Name~^/aws/",
		observeOnly: "its value belongs in a Secret"},

	{kind: "cloudwatch/MetricAlarm", call: "DescribeAlarms", items: "MetricAlarms.member", name: "{AlarmName}"},
	{kind: "cloudwatchevents/Bus", call: "ListEventBuses", items: "EventBuses", name: "{Name}", ofAWS: "Name~^default$"},
	{kind: "cloudwatchevents/Rule", parent: "cloudwatchevents/Bus", call: "ListRules EventBusName={Name}", items: "Rules",
		shared: true, name: "{Name}", spec: "eventBusName={^Name}", ofAWS: "ManagedBy~.", drop: "isEnabled"},
	{kind: "cloudwatchevents/Target", parent: "cloudwatchevents/Rule", items: "Targets", name: "{^^Name}-{^Name}-{Id}",
		call: "ListTargetsByRule EventBusName={^Name} Rule={Name}", spec: "eventBusName={^^Name} rule={^Name} targetId={Id}",
		bySpec: true},
	{kind: "cloudwatchlogs/Group", call: "DescribeLogGroups", items: "logGroups", name: "{logGroupName}"},
	{kind: "cloudwatchlogs/SubscriptionFilter", parent: "cloudwatchlogs/Group", items: "subscriptionFilters",
		call: "DescribeSubscriptionFilters logGroupName={logGroupName}", name: "{^logGroupName}|{filterName}",
		spec: "logGroupName={^logGroupName} name={filterName}", bySpec: true},

	{kind: "ecr/Repository", call: "DescribeRepositories", items: "repositories", name: "{repositoryName}"},
	ofRepository("LifecyclePolicy", "GetLifecyclePolicy"),
	ofRepository("RepositoryPolicy", "GetRepositoryPolicy"),
	{kind: "route53/Zone", call: "/2013-04-01/hostedzone", items: "HostedZones.HostedZone", name: "{$Id}", label: "{Name}"},
	{kind: "route53/Record", parent: "route53/Zone", call: "/2013-04-01/hostedzone/{$Id}/rrset",
		items: "ResourceRecordSets.ResourceRecordSet", name: "{^$Id}_{Name}_{Type}", label: "{Name}-{Type}",
		spec: "zoneId={^$Id} name={Name} type={Type} setIdentifier={SetIdentifier}", ofAWS: "Apex~^(NS|SOA).true"},
	{kind: "sfn/StateMachine", call: "ListStateMachines", items: "stateMachines", name: "{name}"},
}
