dynamodb/Table:
  billingMode: null
  deletionProtectionEnabled: null
  onDemandThroughput:
    maxReadRequestUnits: null
    maxWriteRequestUnits: null
  replica:
    consistencyMode: null
    deletionProtectionEnabled: null
    kmsKeyArn: null
    pointInTimeRecovery: null
    propagateTags: null
    regionName: null
  restoreSourceName: null
  restoreSourceTableArn: null
  streamEnabled: null
  tableClass: null
eks/PodIdentityAssociation:
  disableSessionTags: null
  targetRoleArn: null
elasticache/ReplicationGroup:
  authTokenUpdateStrategy: null
  automaticFailoverEnabled: null
  finalSnapshotIdentifier: null
  logDeliveryConfiguration:
    destination: null
    destinationType: null
    logFormat: null
    logType: null
  multiAzEnabled: null
  notificationTopicArn: null
  preferredCacheClusterAzs: null
  snapshotRetentionLimit: null
  userGroupIds: null
elasticache/SubnetGroup:
  description: null
iam/Policy:
  delayAfterPolicyCreationInMs: null
iam/Role:
  description: null
  forceDetachPolicies: null
  maxSessionDuration: null
  permissionsBoundary: null
kinesis/Stream:
  encryptionType: null
  enforceConsumerDeletion: null
  kmsKeyId: null
  retentionPeriod: null
  shardCount: null
  shardLevelMetrics: null
kms/Key:
  bypassPolicyLockoutSafetyCheck: null
  deletionWindowInDays: null
  enableKeyRotation: null
  isEnabled: null
rds/Instance:
  allowMajorVersionUpgrade: null
  applyImmediately: null
  autoMinorVersionUpgrade: null
  blueGreenUpdate:
    enabled: null
  copyTagsToSnapshot: null
  customerOwnedIpEnabled: null
  dedicatedLogVolume: null
  deleteAutomatedBackups: null
  deletionProtection: null
  domain: null
  domainAuthSecretArn: null
  domainDnsIps: null
  domainIamRoleName: null
  domainOu: null
  enabledCloudwatchLogsExports: null
  finalSnapshotIdentifier: null
  iamDatabaseAuthenticationEnabled: null
  manageMasterUserPassword: null
  maxAllocatedStorage: null
  monitoringInterval: null
  passwordWoVersion: null
  performanceInsightsEnabled: null
  publiclyAccessible: null
  replicateSourceDb: null
  skipFinalSnapshot: null
  upgradeStorageConfig: null
rds/SubnetGroup:
  description: null
s3/Bucket:
  forceDestroy: null
s3/BucketCorsConfiguration: {}
s3/BucketLifecycleConfiguration:
  rule:
    abortIncompleteMultipartUpload:
      daysAfterInitiation: null
    expiration:
      date: null
      days: null
      expiredObjectDeleteMarker: null
    filter:
      and:
        objectSizeGreaterThan: null
        objectSizeLessThan: null
        prefix: null
        tags: null
      objectSizeGreaterThan: null
      objectSizeLessThan: null
      prefix: null
      tag:
        key: null
        value: null
    id: null
    noncurrentVersionExpiration:
      newerNoncurrentVersions: null
      noncurrentDays: null
    noncurrentVersionTransition:
      newerNoncurrentVersions: null
      noncurrentDays: null
      storageClass: null
    prefix: null
    status: null
    transition:
      date: null
      days: null
      storageClass: null
  transitionDefaultMinimumObjectSize: null
s3/BucketNotification:
  eventbridge: null
  lambdaFunction:
    events: null
    filterPrefix: null
    filterSuffix: null
    id: null
    lambdaFunctionArn: null
  queue:
    events: null
    filterPrefix: null
    filterSuffix: null
    id: null
    queueArn: null
  topic:
    events: null
    filterPrefix: null
    filterSuffix: null
    id: null
    topicArn: null
s3/BucketPolicy: {}
s3/BucketPublicAccessBlock:
  blockPublicAcls: null
  blockPublicPolicy: null
  ignorePublicAcls: null
  restrictPublicBuckets: null
s3/BucketServerSideEncryptionConfiguration: {}
s3/BucketVersioning: {}
secretsmanager/Secret:
  description: null
  forceOverwriteReplicaSecret: null
  kmsKeyId: null
  recoveryWindowInDays: null
sns/Topic:
  applicationFailureFeedbackRoleArn: null
  applicationSuccessFeedbackRoleArn: null
  applicationSuccessFeedbackSampleRate: null
  archivePolicy: null
  contentBasedDeduplication: null
  deliveryPolicy: null
  displayName: null
  firehoseFailureFeedbackRoleArn: null
  firehoseSuccessFeedbackRoleArn: null
  firehoseSuccessFeedbackSampleRate: null
  httpFailureFeedbackRoleArn: null
  httpSuccessFeedbackRoleArn: null
  httpSuccessFeedbackSampleRate: null
  kmsMasterKeyId: null
  lambdaFailureFeedbackRoleArn: null
  lambdaSuccessFeedbackRoleArn: null
  lambdaSuccessFeedbackSampleRate: null
  sqsFailureFeedbackRoleArn: null
  sqsSuccessFeedbackRoleArn: null
  sqsSuccessFeedbackSampleRate: null
sns/TopicPolicy: {}
sns/TopicSubscription:
  confirmationTimeoutInMinutes: null
  deliveryPolicy: null
  endpointAutoConfirms: null
  filterPolicy: null
  filterPolicyScope: null
  rawMessageDelivery: null
  redrivePolicy: null
  replayPolicy: null
  subscriptionRoleArn: null
sqs/Queue:
  contentBasedDeduplication: null
  delaySeconds: null
  kmsMasterKeyId: null
  maxMessageSize: null
  messageRetentionSeconds: null
  receiveWaitTimeSeconds: null
  visibilityTimeoutSeconds: null
sqs/QueuePolicy: {}
sqs/QueueRedrivePolicy: {}
ssm/Parameter:
  allowedPattern: null
  description: null
  overwrite: null
  valueWoVersion: null
