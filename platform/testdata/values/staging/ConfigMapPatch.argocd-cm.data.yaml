resource.customizations.health.apigateway.aws.m.upbound.io_Deployment: |
  <<components/argocd/health.lua>>
resource.customizations.health.apigateway.aws.m.upbound.io_Integration: |
  <<components/argocd/health.lua>>
resource.customizations.health.apigateway.aws.m.upbound.io_Method: |
  <<components/argocd/health.lua>>
resource.customizations.health.apigateway.aws.m.upbound.io_Resource: |
  <<components/argocd/health.lua>>
resource.customizations.health.apigateway.aws.m.upbound.io_RestAPI: |
  <<components/argocd/health.lua>>
resource.customizations.health.apigateway.aws.m.upbound.io_Stage: |
  <<components/argocd/health.lua>>
resource.customizations.health.apigateway.aws.upbound.io_Deployment: |
  <<components/argocd/health.lua>>
resource.customizations.health.apigateway.aws.upbound.io_Integration: |
  <<components/argocd/health.lua>>
resource.customizations.health.apigateway.aws.upbound.io_Method: |
  <<components/argocd/health.lua>>
resource.customizations.health.apigateway.aws.upbound.io_Resource: |
  <<components/argocd/health.lua>>
resource.customizations.health.apigateway.aws.upbound.io_RestAPI: |
  <<components/argocd/health.lua>>
resource.customizations.health.apigateway.aws.upbound.io_Stage: |
  <<components/argocd/health.lua>>
resource.customizations.health.aws.m.upbound.io_ClusterProviderConfig: |
  <<components/argocd/health.lua>>
resource.customizations.health.aws.m.upbound.io_ProviderConfig: |
  <<components/argocd/health.lua>>
resource.customizations.health.aws.upbound.io_ProviderConfig: |
  <<components/argocd/health.lua>>
resource.customizations.health.cloudwatch.aws.m.upbound.io_MetricAlarm: |
  <<components/argocd/health.lua>>
resource.customizations.health.cloudwatch.aws.upbound.io_MetricAlarm: |
  <<components/argocd/health.lua>>
resource.customizations.health.cloudwatchevents.aws.m.upbound.io_Bus: |
  <<components/argocd/health.lua>>
resource.customizations.health.cloudwatchevents.aws.m.upbound.io_Rule: |
  <<components/argocd/health.lua>>
resource.customizations.health.cloudwatchevents.aws.m.upbound.io_Target: |
  <<components/argocd/health.lua>>
resource.customizations.health.cloudwatchevents.aws.upbound.io_Bus: |
  <<components/argocd/health.lua>>
resource.customizations.health.cloudwatchevents.aws.upbound.io_Rule: |
  <<components/argocd/health.lua>>
resource.customizations.health.cloudwatchevents.aws.upbound.io_Target: |
  <<components/argocd/health.lua>>
resource.customizations.health.cloudwatchlogs.aws.m.upbound.io_Group: |
  <<components/argocd/health.lua>>
resource.customizations.health.cloudwatchlogs.aws.m.upbound.io_SubscriptionFilter: |
  <<components/argocd/health.lua>>
resource.customizations.health.cloudwatchlogs.aws.upbound.io_Group: |
  <<components/argocd/health.lua>>
resource.customizations.health.cloudwatchlogs.aws.upbound.io_SubscriptionFilter: |
  <<components/argocd/health.lua>>
resource.customizations.health.dynamodb.aws.m.upbound.io_GlobalTable: |
  <<components/argocd/health.lua>>
resource.customizations.health.dynamodb.aws.m.upbound.io_Table: |
  <<components/argocd/health.lua>>
resource.customizations.health.dynamodb.aws.m.upbound.io_TableItem: |
  <<components/argocd/health.lua>>
resource.customizations.health.dynamodb.aws.upbound.io_GlobalTable: |
  <<components/argocd/health.lua>>
resource.customizations.health.dynamodb.aws.upbound.io_Table: |
  <<components/argocd/health.lua>>
resource.customizations.health.dynamodb.aws.upbound.io_TableItem: |
  <<components/argocd/health.lua>>
resource.customizations.health.ec2.aws.m.upbound.io_EIP: |
  <<components/argocd/health.lua>>
resource.customizations.health.ec2.aws.m.upbound.io_Instance: |
  <<components/argocd/health.lua>>
resource.customizations.health.ec2.aws.m.upbound.io_InternetGateway: |
  <<components/argocd/health.lua>>
resource.customizations.health.ec2.aws.m.upbound.io_MainRouteTableAssociation: |
  <<components/argocd/health.lua>>
resource.customizations.health.ec2.aws.m.upbound.io_NATGateway: |
  <<components/argocd/health.lua>>
resource.customizations.health.ec2.aws.m.upbound.io_Route: |
  <<components/argocd/health.lua>>
resource.customizations.health.ec2.aws.m.upbound.io_RouteTable: |
  <<components/argocd/health.lua>>
resource.customizations.health.ec2.aws.m.upbound.io_RouteTableAssociation: |
  <<components/argocd/health.lua>>
resource.customizations.health.ec2.aws.m.upbound.io_SecurityGroup: |
  <<components/argocd/health.lua>>
resource.customizations.health.ec2.aws.m.upbound.io_SecurityGroupEgressRule: |
  <<components/argocd/health.lua>>
resource.customizations.health.ec2.aws.m.upbound.io_SecurityGroupIngressRule: |
  <<components/argocd/health.lua>>
resource.customizations.health.ec2.aws.m.upbound.io_SecurityGroupRule: |
  <<components/argocd/health.lua>>
resource.customizations.health.ec2.aws.m.upbound.io_Subnet: |
  <<components/argocd/health.lua>>
resource.customizations.health.ec2.aws.m.upbound.io_VPC: |
  <<components/argocd/health.lua>>
resource.customizations.health.ec2.aws.m.upbound.io_VPCEndpoint: |
  <<components/argocd/health.lua>>
resource.customizations.health.ec2.aws.upbound.io_EIP: |
  <<components/argocd/health.lua>>
resource.customizations.health.ec2.aws.upbound.io_Instance: |
  <<components/argocd/health.lua>>
resource.customizations.health.ec2.aws.upbound.io_InternetGateway: |
  <<components/argocd/health.lua>>
resource.customizations.health.ec2.aws.upbound.io_MainRouteTableAssociation: |
  <<components/argocd/health.lua>>
resource.customizations.health.ec2.aws.upbound.io_NATGateway: |
  <<components/argocd/health.lua>>
resource.customizations.health.ec2.aws.upbound.io_Route: |
  <<components/argocd/health.lua>>
resource.customizations.health.ec2.aws.upbound.io_RouteTable: |
  <<components/argocd/health.lua>>
resource.customizations.health.ec2.aws.upbound.io_RouteTableAssociation: |
  <<components/argocd/health.lua>>
resource.customizations.health.ec2.aws.upbound.io_SecurityGroup: |
  <<components/argocd/health.lua>>
resource.customizations.health.ec2.aws.upbound.io_SecurityGroupEgressRule: |
  <<components/argocd/health.lua>>
resource.customizations.health.ec2.aws.upbound.io_SecurityGroupIngressRule: |
  <<components/argocd/health.lua>>
resource.customizations.health.ec2.aws.upbound.io_SecurityGroupRule: |
  <<components/argocd/health.lua>>
resource.customizations.health.ec2.aws.upbound.io_Subnet: |
  <<components/argocd/health.lua>>
resource.customizations.health.ec2.aws.upbound.io_VPC: |
  <<components/argocd/health.lua>>
resource.customizations.health.ec2.aws.upbound.io_VPCEndpoint: |
  <<components/argocd/health.lua>>
resource.customizations.health.ecr.aws.m.upbound.io_LifecyclePolicy: |
  <<components/argocd/health.lua>>
resource.customizations.health.ecr.aws.m.upbound.io_Repository: |
  <<components/argocd/health.lua>>
resource.customizations.health.ecr.aws.m.upbound.io_RepositoryPolicy: |
  <<components/argocd/health.lua>>
resource.customizations.health.ecr.aws.upbound.io_LifecyclePolicy: |
  <<components/argocd/health.lua>>
resource.customizations.health.ecr.aws.upbound.io_Repository: |
  <<components/argocd/health.lua>>
resource.customizations.health.ecr.aws.upbound.io_RepositoryPolicy: |
  <<components/argocd/health.lua>>
resource.customizations.health.eks.aws.m.upbound.io_Cluster: |
  <<components/argocd/health.lua>>
resource.customizations.health.eks.aws.m.upbound.io_NodeGroup: |
  <<components/argocd/health.lua>>
resource.customizations.health.eks.aws.m.upbound.io_PodIdentityAssociation: |
  <<components/argocd/health.lua>>
resource.customizations.health.eks.aws.upbound.io_Cluster: |
  <<components/argocd/health.lua>>
resource.customizations.health.eks.aws.upbound.io_NodeGroup: |
  <<components/argocd/health.lua>>
resource.customizations.health.eks.aws.upbound.io_PodIdentityAssociation: |
  <<components/argocd/health.lua>>
resource.customizations.health.elasticache.aws.m.upbound.io_ReplicationGroup: |
  <<components/argocd/health.lua>>
resource.customizations.health.elasticache.aws.m.upbound.io_SubnetGroup: |
  <<components/argocd/health.lua>>
resource.customizations.health.elasticache.aws.upbound.io_ReplicationGroup: |
  <<components/argocd/health.lua>>
resource.customizations.health.elasticache.aws.upbound.io_SubnetGroup: |
  <<components/argocd/health.lua>>
resource.customizations.health.iam.aws.m.upbound.io_AccessKey: |
  <<components/argocd/health.lua>>
resource.customizations.health.iam.aws.m.upbound.io_Group: |
  <<components/argocd/health.lua>>
resource.customizations.health.iam.aws.m.upbound.io_InstanceProfile: |
  <<components/argocd/health.lua>>
resource.customizations.health.iam.aws.m.upbound.io_OpenIDConnectProvider: |
  <<components/argocd/health.lua>>
resource.customizations.health.iam.aws.m.upbound.io_Policy: |
  <<components/argocd/health.lua>>
resource.customizations.health.iam.aws.m.upbound.io_Role: |
  <<components/argocd/health.lua>>
resource.customizations.health.iam.aws.m.upbound.io_RolePolicy: |
  <<components/argocd/health.lua>>
resource.customizations.health.iam.aws.m.upbound.io_RolePolicyAttachment: |
  <<components/argocd/health.lua>>
resource.customizations.health.iam.aws.m.upbound.io_User: |
  <<components/argocd/health.lua>>
resource.customizations.health.iam.aws.m.upbound.io_UserPolicyAttachment: |
  <<components/argocd/health.lua>>
resource.customizations.health.iam.aws.upbound.io_AccessKey: |
  <<components/argocd/health.lua>>
resource.customizations.health.iam.aws.upbound.io_Group: |
  <<components/argocd/health.lua>>
resource.customizations.health.iam.aws.upbound.io_InstanceProfile: |
  <<components/argocd/health.lua>>
resource.customizations.health.iam.aws.upbound.io_OpenIDConnectProvider: |
  <<components/argocd/health.lua>>
resource.customizations.health.iam.aws.upbound.io_Policy: |
  <<components/argocd/health.lua>>
resource.customizations.health.iam.aws.upbound.io_Role: |
  <<components/argocd/health.lua>>
resource.customizations.health.iam.aws.upbound.io_RolePolicy: |
  <<components/argocd/health.lua>>
resource.customizations.health.iam.aws.upbound.io_RolePolicyAttachment: |
  <<components/argocd/health.lua>>
resource.customizations.health.iam.aws.upbound.io_User: |
  <<components/argocd/health.lua>>
resource.customizations.health.iam.aws.upbound.io_UserPolicyAttachment: |
  <<components/argocd/health.lua>>
resource.customizations.health.kinesis.aws.m.upbound.io_Stream: |
  <<components/argocd/health.lua>>
resource.customizations.health.kinesis.aws.upbound.io_Stream: |
  <<components/argocd/health.lua>>
resource.customizations.health.kms.aws.m.upbound.io_Alias: |
  <<components/argocd/health.lua>>
resource.customizations.health.kms.aws.m.upbound.io_Key: |
  <<components/argocd/health.lua>>
resource.customizations.health.kms.aws.upbound.io_Alias: |
  <<components/argocd/health.lua>>
resource.customizations.health.kms.aws.upbound.io_Key: |
  <<components/argocd/health.lua>>
resource.customizations.health.lambda.aws.m.upbound.io_Alias: |
  <<components/argocd/health.lua>>
resource.customizations.health.lambda.aws.m.upbound.io_EventSourceMapping: |
  <<components/argocd/health.lua>>
resource.customizations.health.lambda.aws.m.upbound.io_Function: |
  <<components/argocd/health.lua>>
resource.customizations.health.lambda.aws.m.upbound.io_FunctionURL: |
  <<components/argocd/health.lua>>
resource.customizations.health.lambda.aws.m.upbound.io_LayerVersion: |
  <<components/argocd/health.lua>>
resource.customizations.health.lambda.aws.m.upbound.io_Permission: |
  <<components/argocd/health.lua>>
resource.customizations.health.lambda.aws.upbound.io_Alias: |
  <<components/argocd/health.lua>>
resource.customizations.health.lambda.aws.upbound.io_EventSourceMapping: |
  <<components/argocd/health.lua>>
resource.customizations.health.lambda.aws.upbound.io_Function: |
  <<components/argocd/health.lua>>
resource.customizations.health.lambda.aws.upbound.io_FunctionURL: |
  <<components/argocd/health.lua>>
resource.customizations.health.lambda.aws.upbound.io_LayerVersion: |
  <<components/argocd/health.lua>>
resource.customizations.health.lambda.aws.upbound.io_Permission: |
  <<components/argocd/health.lua>>
resource.customizations.health.pkg.crossplane.io_Configuration: |
  <<components/argocd/health.lua>>
resource.customizations.health.pkg.crossplane.io_Function: |
  <<components/argocd/health.lua>>
resource.customizations.health.pkg.crossplane.io_Provider: |
  <<components/argocd/health.lua>>
resource.customizations.health.platform.example.com_PostgresInstance: |
  <<components/argocd/health.lua>>
resource.customizations.health.platform.io_Workload: |
  <<components/argocd/health.lua>>
resource.customizations.health.rds.aws.m.upbound.io_Cluster: |
  <<components/argocd/health.lua>>
resource.customizations.health.rds.aws.m.upbound.io_ClusterInstance: |
  <<components/argocd/health.lua>>
resource.customizations.health.rds.aws.m.upbound.io_ClusterParameterGroup: |
  <<components/argocd/health.lua>>
resource.customizations.health.rds.aws.m.upbound.io_Instance: |
  <<components/argocd/health.lua>>
resource.customizations.health.rds.aws.m.upbound.io_ParameterGroup: |
  <<components/argocd/health.lua>>
resource.customizations.health.rds.aws.m.upbound.io_SubnetGroup: |
  <<components/argocd/health.lua>>
resource.customizations.health.rds.aws.upbound.io_Cluster: |
  <<components/argocd/health.lua>>
resource.customizations.health.rds.aws.upbound.io_ClusterInstance: |
  <<components/argocd/health.lua>>
resource.customizations.health.rds.aws.upbound.io_ClusterParameterGroup: |
  <<components/argocd/health.lua>>
resource.customizations.health.rds.aws.upbound.io_Instance: |
  <<components/argocd/health.lua>>
resource.customizations.health.rds.aws.upbound.io_ParameterGroup: |
  <<components/argocd/health.lua>>
resource.customizations.health.rds.aws.upbound.io_SubnetGroup: |
  <<components/argocd/health.lua>>
resource.customizations.health.route53.aws.m.upbound.io_Record: |
  <<components/argocd/health.lua>>
resource.customizations.health.route53.aws.m.upbound.io_Zone: |
  <<components/argocd/health.lua>>
resource.customizations.health.route53.aws.upbound.io_Record: |
  <<components/argocd/health.lua>>
resource.customizations.health.route53.aws.upbound.io_Zone: |
  <<components/argocd/health.lua>>
resource.customizations.health.s3.aws.m.upbound.io_Bucket: |
  <<components/argocd/health.lua>>
resource.customizations.health.s3.aws.m.upbound.io_BucketACL: |
  <<components/argocd/health.lua>>
resource.customizations.health.s3.aws.m.upbound.io_BucketCorsConfiguration: |
  <<components/argocd/health.lua>>
resource.customizations.health.s3.aws.m.upbound.io_BucketLifecycleConfiguration: |
  <<components/argocd/health.lua>>
resource.customizations.health.s3.aws.m.upbound.io_BucketLogging: |
  <<components/argocd/health.lua>>
resource.customizations.health.s3.aws.m.upbound.io_BucketNotification: |
  <<components/argocd/health.lua>>
resource.customizations.health.s3.aws.m.upbound.io_BucketOwnershipControls: |
  <<components/argocd/health.lua>>
resource.customizations.health.s3.aws.m.upbound.io_BucketPolicy: |
  <<components/argocd/health.lua>>
resource.customizations.health.s3.aws.m.upbound.io_BucketPublicAccessBlock: |
  <<components/argocd/health.lua>>
resource.customizations.health.s3.aws.m.upbound.io_BucketServerSideEncryptionConfiguration: |
  <<components/argocd/health.lua>>
resource.customizations.health.s3.aws.m.upbound.io_BucketVersioning: |
  <<components/argocd/health.lua>>
resource.customizations.health.s3.aws.m.upbound.io_BucketWebsiteConfiguration: |
  <<components/argocd/health.lua>>
resource.customizations.health.s3.aws.m.upbound.io_Object: |
  <<components/argocd/health.lua>>
resource.customizations.health.s3.aws.upbound.io_Bucket: |
  <<components/argocd/health.lua>>
resource.customizations.health.s3.aws.upbound.io_BucketACL: |
  <<components/argocd/health.lua>>
resource.customizations.health.s3.aws.upbound.io_BucketCorsConfiguration: |
  <<components/argocd/health.lua>>
resource.customizations.health.s3.aws.upbound.io_BucketLifecycleConfiguration: |
  <<components/argocd/health.lua>>
resource.customizations.health.s3.aws.upbound.io_BucketLogging: |
  <<components/argocd/health.lua>>
resource.customizations.health.s3.aws.upbound.io_BucketNotification: |
  <<components/argocd/health.lua>>
resource.customizations.health.s3.aws.upbound.io_BucketOwnershipControls: |
  <<components/argocd/health.lua>>
resource.customizations.health.s3.aws.upbound.io_BucketPolicy: |
  <<components/argocd/health.lua>>
resource.customizations.health.s3.aws.upbound.io_BucketPublicAccessBlock: |
  <<components/argocd/health.lua>>
resource.customizations.health.s3.aws.upbound.io_BucketServerSideEncryptionConfiguration: |
  <<components/argocd/health.lua>>
resource.customizations.health.s3.aws.upbound.io_BucketVersioning: |
  <<components/argocd/health.lua>>
resource.customizations.health.s3.aws.upbound.io_BucketWebsiteConfiguration: |
  <<components/argocd/health.lua>>
resource.customizations.health.s3.aws.upbound.io_Object: |
  <<components/argocd/health.lua>>
resource.customizations.health.secretsmanager.aws.m.upbound.io_Secret: |
  <<components/argocd/health.lua>>
resource.customizations.health.secretsmanager.aws.m.upbound.io_SecretPolicy: |
  <<components/argocd/health.lua>>
resource.customizations.health.secretsmanager.aws.m.upbound.io_SecretVersion: |
  <<components/argocd/health.lua>>
resource.customizations.health.secretsmanager.aws.upbound.io_Secret: |
  <<components/argocd/health.lua>>
resource.customizations.health.secretsmanager.aws.upbound.io_SecretPolicy: |
  <<components/argocd/health.lua>>
resource.customizations.health.secretsmanager.aws.upbound.io_SecretVersion: |
  <<components/argocd/health.lua>>
resource.customizations.health.sfn.aws.m.upbound.io_StateMachine: |
  <<components/argocd/health.lua>>
resource.customizations.health.sfn.aws.upbound.io_StateMachine: |
  <<components/argocd/health.lua>>
resource.customizations.health.sns.aws.m.upbound.io_Topic: |
  <<components/argocd/health.lua>>
resource.customizations.health.sns.aws.m.upbound.io_TopicPolicy: |
  <<components/argocd/health.lua>>
resource.customizations.health.sns.aws.m.upbound.io_TopicSubscription: |
  <<components/argocd/health.lua>>
resource.customizations.health.sns.aws.upbound.io_Topic: |
  <<components/argocd/health.lua>>
resource.customizations.health.sns.aws.upbound.io_TopicPolicy: |
  <<components/argocd/health.lua>>
resource.customizations.health.sns.aws.upbound.io_TopicSubscription: |
  <<components/argocd/health.lua>>
resource.customizations.health.sqs.aws.m.upbound.io_Queue: |
  <<components/argocd/health.lua>>
resource.customizations.health.sqs.aws.m.upbound.io_QueuePolicy: |
  <<components/argocd/health.lua>>
resource.customizations.health.sqs.aws.m.upbound.io_QueueRedriveAllowPolicy: |
  <<components/argocd/health.lua>>
resource.customizations.health.sqs.aws.m.upbound.io_QueueRedrivePolicy: |
  <<components/argocd/health.lua>>
resource.customizations.health.sqs.aws.upbound.io_Queue: |
  <<components/argocd/health.lua>>
resource.customizations.health.sqs.aws.upbound.io_QueuePolicy: |
  <<components/argocd/health.lua>>
resource.customizations.health.sqs.aws.upbound.io_QueueRedriveAllowPolicy: |
  <<components/argocd/health.lua>>
resource.customizations.health.sqs.aws.upbound.io_QueueRedrivePolicy: |
  <<components/argocd/health.lua>>
resource.customizations.health.ssm.aws.m.upbound.io_Parameter: |
  <<components/argocd/health.lua>>
resource.customizations.health.ssm.aws.upbound.io_Parameter: |
  <<components/argocd/health.lua>>
resource.customizations.health.storage.platform.io_AppWorkloadBucket: |
  <<components/argocd/health.lua>>
resource.customizations.health.storage.platform.io_AppWorkloadCache: |
  <<components/argocd/health.lua>>
resource.customizations.health.storage.platform.io_AppWorkloadDatabase: |
  <<components/argocd/health.lua>>
