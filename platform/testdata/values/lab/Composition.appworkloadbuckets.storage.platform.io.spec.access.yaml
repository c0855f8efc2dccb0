actions:
  dynamodb:
    actions:
    - dynamodb:PartiQLSelect
    - dynamodb:PartiQLInsert
    - dynamodb:PartiQLUpdate
    - dynamodb:PartiQLDelete
    - dynamodb:UpdateItem
    - dynamodb:DeleteItem
    - dynamodb:DescribeTimeToLive
    read:
    - dynamodb:GetItem
    - dynamodb:BatchGetItem
    - dynamodb:Query
    - dynamodb:Scan
    - dynamodb:DescribeTable
    - dynamodb:ConditionCheckItem
    readwrite:
    - dynamodb:GetItem
    - dynamodb:BatchGetItem
    - dynamodb:Query
    - dynamodb:Scan
    - dynamodb:DescribeTable
    - dynamodb:ConditionCheckItem
    - dynamodb:PutItem
    - dynamodb:UpdateItem
    - dynamodb:DeleteItem
    - dynamodb:BatchWriteItem
    write:
    - dynamodb:PutItem
    - dynamodb:BatchWriteItem
    - dynamodb:DescribeTable
  kinesis:
    actions: []
    read:
    - kinesis:GetRecords
    - kinesis:GetShardIterator
    - kinesis:DescribeStream
    - kinesis:DescribeStreamSummary
    - kinesis:ListShards
    readwrite:
    - kinesis:GetRecords
    - kinesis:GetShardIterator
    - kinesis:DescribeStream
    - kinesis:DescribeStreamSummary
    - kinesis:ListShards
    - kinesis:PutRecord
    - kinesis:PutRecords
    write:
    - kinesis:PutRecord
    - kinesis:PutRecords
    - kinesis:DescribeStreamSummary
    - kinesis:ListShards
  parameter:
    actions:
    - ssm:GetParameterHistory
    read:
    - ssm:GetParameter
    - ssm:GetParameters
    readwrite:
    - ssm:GetParameter
    - ssm:GetParameters
    write: []
  postgres:
    actions: []
    read: []
    readwrite:
    - rds-db:connect
    write: []
  redis:
    actions: []
    read: []
    readwrite:
    - elasticache:DescribeReplicationGroups
    write: []
  s3:
    actions:
    - s3:GetObjectTagging
    - s3:PutObjectTagging
    - s3:DeleteObjectTagging
    - s3:GetObjectVersionTagging
    - s3:GetObjectAttributes
    - s3:ListBucketVersions
    - s3:ListBucketMultipartUploads
    - s3:DeleteObject
    - s3:DeleteObjectVersion
    - s3:RestoreObject
    - s3:ListBucket
    - s3:PutObjectVersionTagging
    - s3:DeleteObjectVersionTagging
    - s3:GetObjectVersionAttributes
    read:
    - s3:GetObject
    - s3:GetObjectVersion
    - s3:ListBucket
    - s3:GetBucketLocation
    - s3:GetBucketCORS
    - s3:GetLifecycleConfiguration
    readwrite:
    - s3:GetObject
    - s3:GetObjectVersion
    - s3:ListBucket
    - s3:GetBucketLocation
    - s3:GetBucketCORS
    - s3:GetLifecycleConfiguration
    - s3:PutObject
    - s3:DeleteObject
    - s3:AbortMultipartUpload
    - s3:ListMultipartUploadParts
    write:
    - s3:PutObject
    - s3:AbortMultipartUpload
    - s3:ListMultipartUploadParts
    - s3:GetBucketLocation
  secret:
    actions:
    - secretsmanager:ListSecretVersionIds
    - secretsmanager:UpdateSecretVersionStage
    read:
    - secretsmanager:GetSecretValue
    - secretsmanager:DescribeSecret
    readwrite:
    - secretsmanager:GetSecretValue
    - secretsmanager:DescribeSecret
    - secretsmanager:PutSecretValue
    write:
    - secretsmanager:PutSecretValue
    - secretsmanager:DescribeSecret
  sns:
    actions: []
    read:
    - sns:GetTopicAttributes
    - sns:ListSubscriptionsByTopic
    readwrite:
    - sns:GetTopicAttributes
    - sns:ListSubscriptionsByTopic
    - sns:Publish
    write:
    - sns:Publish
  sqs:
    actions:
    - sqs:PurgeQueue
    read:
    - sqs:ReceiveMessage
    - sqs:DeleteMessage
    - sqs:ChangeMessageVisibility
    - sqs:GetQueueAttributes
    - sqs:GetQueueUrl
    readwrite:
    - sqs:ReceiveMessage
    - sqs:DeleteMessage
    - sqs:ChangeMessageVisibility
    - sqs:GetQueueAttributes
    - sqs:GetQueueUrl
    - sqs:SendMessage
    - sqs:StartMessageMoveTask
    - sqs:ListMessageMoveTasks
    - sqs:CancelMessageMoveTask
    write:
    - sqs:SendMessage
    - sqs:GetQueueAttributes
    - sqs:GetQueueUrl
anySet: false
attached: 10
noRoom: IAM attaches at most 10 policies to a role, and that Workload's has as many;
  remove workloadRef, or make this an entry of the Workload
policySize: 10240
sets: {}
setsFor: {}
