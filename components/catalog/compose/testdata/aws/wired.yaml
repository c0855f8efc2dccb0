---
apiVersion: iam.aws.m.upbound.io/v1beta1
kind: RolePolicy
metadata:
  annotations:
    crossplane.io/composition-resource-name: access
    crossplane.io/external-name: resources
    platform.io/spec: da144d3da086
  name: prod-app-5aea7e271812786f
  namespace: shop
spec:
  forProvider:
    policy: '{"Statement":[{"Action":["dynamodb:GetItem","dynamodb:BatchGetItem","dynamodb:Query","dynamodb:Scan","dynamodb:DescribeTable","dynamodb:ConditionCheckItem"],"Condition":{"Bool":{"aws:SecureTransport":"true"}},"Effect":"Allow","Resource":["arn:aws:dynamodb:us-east-1:012345678901:table/prod-app-carts-086821a0d418081d","arn:aws:dynamodb:us-east-1:012345678901:table/prod-app-carts-086821a0d418081d/index/*"]},{"Action":["s3:GetObject","s3:GetObjectVersion","s3:ListBucket","s3:GetBucketLocation","s3:GetBucketCORS","s3:GetLifecycleConfiguration"],"Condition":{"Bool":{"aws:SecureTransport":"true"},"StringEquals":{"s3:ResourceAccount":"012345678901"}},"Effect":"Allow","Resource":["arn:aws:s3:::prod-app-uploads-40e52deed7db2294","arn:aws:s3:::prod-app-uploads-40e52deed7db2294/*"]},{"Action":["sns:GetTopicAttributes","sns:ListSubscriptionsByTopic"],"Condition":{"Bool":{"aws:SecureTransport":"true"}},"Effect":"Allow","Resource":["arn:aws:sns:us-east-1:012345678901:prod-app-events-ba0a127ad9bf11ed"]},{"Action":["sqs:ReceiveMessage","sqs:DeleteMessage","sqs:ChangeMessageVisibility","sqs:GetQueueAttributes","sqs:GetQueueUrl"],"Condition":{"Bool":{"aws:SecureTransport":"true"}},"Effect":"Allow","Resource":["arn:aws:sqs:us-east-1:012345678901:prod-app-incoming-342f3c999d6d0db6","arn:aws:sqs:us-east-1:012345678901:prod-app-incoming-dlq-342f3c999d6d0db6","arn:aws:sqs:us-east-1:012345678901:prod-app-ordered-44d51f3c271a7181.fifo","arn:aws:sqs:us-east-1:012345678901:prod-app-ordered-dlq-44d51f3c271a7181.fifo"]}],"Version":"2012-10-17"}'
    role: prod-app-5aea7e271812786f
  managementPolicies:
  - Observe
  - Create
  - Update
  - Delete
---
apiVersion: v1
kind: ServiceAccount
metadata:
  annotations:
    crossplane.io/composition-resource-name: account-a172ce
    eks.amazonaws.com/role-arn: arn:aws:iam::012345678901:role/awslab/prod/prod-app-5aea7e271812786f
  name: app
  namespace: shop
---
apiVersion: dynamodb.aws.m.upbound.io/v1beta1
kind: Table
metadata:
  annotations:
    crossplane.io/composition-resource-name: carts.main
    crossplane.io/external-name: prod-app-carts-086821a0d418081d
    platform.io/spec: f17f9e2fc295
  labels:
    platform.io/expires: "true"
  name: prod-app-carts-086821a0d418081d
  namespace: shop
spec:
  forProvider:
    attribute:
    - name: id
      type: S
    - name: day
      type: S
    - name: userId
      type: S
    billingMode: PAY_PER_REQUEST
    globalSecondaryIndex:
    - hashKey: day
      name: byDay
      projectionType: ALL
      rangeKey: userId
    - hashKey: userId
      name: byUser
      projectionType: ALL
      rangeKey: id
    hashKey: id
    pointInTimeRecovery:
      enabled: true
    region: us-east-1
    serverSideEncryption:
      enabled: true
    tags:
      awslab-prefix: prod
      cost-center: "42"
      environment: prod
      namespace: shop
      team: retail
    ttl:
      attributeName: expiresAt
      enabled: true
  managementPolicies:
  - Observe
  - Create
  - Update
---
apiVersion: kms.aws.m.upbound.io/v1beta1
kind: Key
metadata:
  annotations:
    crossplane.io/composition-resource-name: events.key
    platform.io/spec: 9c5aa19698ef
  name: prod-app-events-ba0a127ad9bf11ed
  namespace: shop
spec:
  forProvider:
    bypassPolicyLockoutSafetyCheck: true
    deletionWindowInDays: 7
    description: For topic prod-app-events-ba0a127ad9bf11ed
    enableKeyRotation: true
    policy: '{"Statement":[{"Action":"kms:*","Effect":"Allow","Principal":{"AWS":"arn:aws:iam::012345678901:root"},"Resource":"*","Sid":"ManagedByIAM"},{"Action":["kms:GenerateDataKey*","kms:Decrypt"],"Condition":{"StringEquals":{"kms:CallerAccount":"012345678901","kms:ViaService":"sns.us-east-1.amazonaws.com"}},"Effect":"Allow","Principal":{"AWS":"*"},"Resource":"*","Sid":"ThroughSNS"},{"Action":["kms:GenerateDataKey*","kms:Decrypt"],"Condition":{"ArnEquals":{"aws:SourceArn":["arn:aws:s3:::prod-app-uploads-40e52deed7db2294"]},"StringEquals":{"aws:SourceAccount":"012345678901"}},"Effect":"Allow","Principal":{"Service":"s3.amazonaws.com"},"Resource":"*","Sid":"FromS3"}],"Version":"2012-10-17"}'
    region: us-east-1
    tags:
      awslab-catalog: prod
      awslab-prefix: prod
      cost-center: "42"
      environment: prod
      namespace: shop
      team: retail
  managementPolicies:
  - Observe
  - Create
  - Update
  - LateInitialize
---
apiVersion: sns.aws.m.upbound.io/v1beta1
kind: Topic
metadata:
  annotations:
    crossplane.io/composition-resource-name: events.main
    crossplane.io/external-name: prod-app-events-ba0a127ad9bf11ed
    platform.io/spec: cfdaaa13358f
  name: prod-app-events-ba0a127ad9bf11ed
  namespace: shop
spec:
  forProvider:
    kmsMasterKeyId: known-after-creation
    policy: '{"Statement":[{"Action":["sns:Publish","sns:Subscribe"],"Condition":{"Bool":{"aws:PrincipalIsAWSService":"false","aws:SecureTransport":"false"}},"Effect":"Deny","Principal":"*","Resource":["arn:aws:sns:us-east-1:012345678901:prod-app-events-ba0a127ad9bf11ed"],"Sid":"DenyPlainHTTP"},{"Action":["sns:Publish"],"Condition":{"ArnEquals":{"aws:SourceArn":["arn:aws:s3:::prod-app-uploads-40e52deed7db2294"]},"StringEquals":{"aws:SourceAccount":"012345678901"}},"Effect":"Allow","Principal":{"Service":"s3.amazonaws.com"},"Resource":["arn:aws:sns:us-east-1:012345678901:prod-app-events-ba0a127ad9bf11ed"],"Sid":"FromS3"}],"Version":"2012-10-17"}'
    region: us-east-1
    tags:
      awslab-key: known-after-creation
      awslab-prefix: prod
      cost-center: "42"
      environment: prod
      namespace: shop
      team: retail
  managementPolicies:
  - Observe
  - Create
  - Update
---
apiVersion: sns.aws.m.upbound.io/v1beta1
kind: TopicSubscription
metadata:
  annotations:
    crossplane.io/composition-resource-name: events.to-incoming
    platform.io/disposable: "true"
    platform.io/spec: 0c46c8a0d8f8
  name: prod-app-events-ba0a127ad9bf11ed-incoming
  namespace: shop
spec:
  forProvider:
    endpoint: arn:aws:sqs:us-east-1:012345678901:prod-app-incoming-342f3c999d6d0db6
    protocol: sqs
    rawMessageDelivery: true
    region: us-east-1
    topicArn: arn:aws:sns:us-east-1:012345678901:prod-app-events-ba0a127ad9bf11ed
  managementPolicies:
  - '*'
---
apiVersion: sqs.aws.m.upbound.io/v1beta1
kind: Queue
metadata:
  annotations:
    crossplane.io/composition-resource-name: incoming.dead
    crossplane.io/external-name: https://sqs.us-east-1.amazonaws.com/012345678901/prod-app-incoming-dlq-342f3c999d6d0db6
    platform.io/spec: e3a6c4bd6b1d
  name: prod-app-incoming-342f3c999d6d0db6-dlq
  namespace: shop
spec:
  forProvider:
    messageRetentionSeconds: 1209600
    name: prod-app-incoming-dlq-342f3c999d6d0db6
    redriveAllowPolicy: '{"redrivePermission":"byQueue","sourceQueueArns":["arn:aws:sqs:us-east-1:012345678901:prod-app-incoming-342f3c999d6d0db6"]}'
    region: us-east-1
    sqsManagedSseEnabled: true
    tags:
      awslab-prefix: prod
      cost-center: "42"
      environment: prod
      namespace: shop
      team: retail
  managementPolicies:
  - Observe
  - Create
  - Update
---
apiVersion: sqs.aws.m.upbound.io/v1beta1
kind: QueuePolicy
metadata:
  annotations:
    crossplane.io/composition-resource-name: incoming.dead-tls
    platform.io/spec: 6b01d4c529c6
  name: prod-app-incoming-342f3c999d6d0db6-dlq
  namespace: shop
spec:
  forProvider:
    policy: '{"Statement":[{"Action":["sqs:*"],"Condition":{"Bool":{"aws:SecureTransport":"false"}},"Effect":"Deny","Principal":"*","Resource":["arn:aws:sqs:us-east-1:012345678901:prod-app-incoming-dlq-342f3c999d6d0db6"],"Sid":"DenyPlainHTTP"}],"Version":"2012-10-17"}'
    queueUrl: https://sqs.us-east-1.amazonaws.com/012345678901/prod-app-incoming-dlq-342f3c999d6d0db6
    region: us-east-1
  managementPolicies:
  - Observe
  - Create
  - Update
  - LateInitialize
---
apiVersion: sqs.aws.m.upbound.io/v1beta1
kind: Queue
metadata:
  annotations:
    crossplane.io/composition-resource-name: incoming.main
    crossplane.io/external-name: https://sqs.us-east-1.amazonaws.com/012345678901/prod-app-incoming-342f3c999d6d0db6
    platform.io/spec: 4f38feb60189
  name: prod-app-incoming-342f3c999d6d0db6
  namespace: shop
spec:
  forProvider:
    name: prod-app-incoming-342f3c999d6d0db6
    region: us-east-1
    sqsManagedSseEnabled: true
    tags:
      awslab-prefix: prod
      cost-center: "42"
      environment: prod
      namespace: shop
      team: retail
    visibilityTimeoutSeconds: 30
  managementPolicies:
  - Observe
  - Create
  - Update
---
apiVersion: sqs.aws.m.upbound.io/v1beta1
kind: QueueRedrivePolicy
metadata:
  annotations:
    crossplane.io/composition-resource-name: incoming.redrive
    platform.io/disposable: "true"
    platform.io/spec: 5d26815c1d5e
  name: prod-app-incoming-342f3c999d6d0db6
  namespace: shop
spec:
  forProvider:
    queueUrl: https://sqs.us-east-1.amazonaws.com/012345678901/prod-app-incoming-342f3c999d6d0db6
    redrivePolicy: '{"deadLetterTargetArn":"arn:aws:sqs:us-east-1:012345678901:prod-app-incoming-dlq-342f3c999d6d0db6","maxReceiveCount":3}'
    region: us-east-1
  managementPolicies:
  - '*'
---
apiVersion: sqs.aws.m.upbound.io/v1beta1
kind: QueuePolicy
metadata:
  annotations:
    crossplane.io/composition-resource-name: incoming.tls
    platform.io/spec: 99413654a8ab
  name: prod-app-incoming-342f3c999d6d0db6
  namespace: shop
spec:
  forProvider:
    policy: '{"Statement":[{"Action":["sqs:*"],"Condition":{"Bool":{"aws:PrincipalIsAWSService":"false","aws:SecureTransport":"false"}},"Effect":"Deny","Principal":"*","Resource":["arn:aws:sqs:us-east-1:012345678901:prod-app-incoming-342f3c999d6d0db6"],"Sid":"DenyPlainHTTP"},{"Action":["sqs:SendMessage"],"Condition":{"ArnEquals":{"aws:SourceArn":["arn:aws:s3:::prod-app-uploads-40e52deed7db2294"]},"StringEquals":{"aws:SourceAccount":"012345678901"}},"Effect":"Allow","Principal":{"Service":"s3.amazonaws.com"},"Resource":["arn:aws:sqs:us-east-1:012345678901:prod-app-incoming-342f3c999d6d0db6"],"Sid":"FromS3"},{"Action":["sqs:SendMessage"],"Condition":{"ArnEquals":{"aws:SourceArn":["arn:aws:sns:us-east-1:012345678901:prod-app-events-ba0a127ad9bf11ed"]},"StringEquals":{"aws:SourceAccount":"012345678901"}},"Effect":"Allow","Principal":{"Service":"sns.amazonaws.com"},"Resource":["arn:aws:sqs:us-east-1:012345678901:prod-app-incoming-342f3c999d6d0db6"],"Sid":"FromSNS"}],"Version":"2012-10-17"}'
    queueUrl: https://sqs.us-east-1.amazonaws.com/012345678901/prod-app-incoming-342f3c999d6d0db6
    region: us-east-1
  managementPolicies:
  - Observe
  - Create
  - Update
  - LateInitialize
---
apiVersion: sqs.aws.m.upbound.io/v1beta1
kind: Queue
metadata:
  annotations:
    crossplane.io/composition-resource-name: ordered.dead
    crossplane.io/external-name: https://sqs.us-east-1.amazonaws.com/012345678901/prod-app-ordered-dlq-44d51f3c271a7181.fifo
    platform.io/spec: 78e706624de1
  name: prod-app-ordered-44d51f3c271a7181-dlq
  namespace: shop
spec:
  forProvider:
    contentBasedDeduplication: true
    fifoQueue: true
    messageRetentionSeconds: 1209600
    name: prod-app-ordered-dlq-44d51f3c271a7181.fifo
    redriveAllowPolicy: '{"redrivePermission":"byQueue","sourceQueueArns":["arn:aws:sqs:us-east-1:012345678901:prod-app-ordered-44d51f3c271a7181.fifo"]}'
    region: us-east-1
    sqsManagedSseEnabled: true
    tags:
      awslab-prefix: prod
      cost-center: "42"
      environment: prod
      namespace: shop
      team: retail
  managementPolicies:
  - Observe
  - Create
  - Update
---
apiVersion: sqs.aws.m.upbound.io/v1beta1
kind: QueuePolicy
metadata:
  annotations:
    crossplane.io/composition-resource-name: ordered.dead-tls
    platform.io/spec: 478981a321a1
  name: prod-app-ordered-44d51f3c271a7181-dlq
  namespace: shop
spec:
  forProvider:
    policy: '{"Statement":[{"Action":["sqs:*"],"Condition":{"Bool":{"aws:SecureTransport":"false"}},"Effect":"Deny","Principal":"*","Resource":["arn:aws:sqs:us-east-1:012345678901:prod-app-ordered-dlq-44d51f3c271a7181.fifo"],"Sid":"DenyPlainHTTP"}],"Version":"2012-10-17"}'
    queueUrl: https://sqs.us-east-1.amazonaws.com/012345678901/prod-app-ordered-dlq-44d51f3c271a7181.fifo
    region: us-east-1
  managementPolicies:
  - Observe
  - Create
  - Update
  - LateInitialize
---
apiVersion: sqs.aws.m.upbound.io/v1beta1
kind: Queue
metadata:
  annotations:
    crossplane.io/composition-resource-name: ordered.main
    crossplane.io/external-name: https://sqs.us-east-1.amazonaws.com/012345678901/prod-app-ordered-44d51f3c271a7181.fifo
    platform.io/spec: d1fddb31bca3
  name: prod-app-ordered-44d51f3c271a7181
  namespace: shop
spec:
  forProvider:
    contentBasedDeduplication: true
    fifoQueue: true
    name: prod-app-ordered-44d51f3c271a7181.fifo
    region: us-east-1
    sqsManagedSseEnabled: true
    tags:
      awslab-prefix: prod
      cost-center: "42"
      environment: prod
      namespace: shop
      team: retail
    visibilityTimeoutSeconds: 30
  managementPolicies:
  - Observe
  - Create
  - Update
---
apiVersion: sqs.aws.m.upbound.io/v1beta1
kind: QueueRedrivePolicy
metadata:
  annotations:
    crossplane.io/composition-resource-name: ordered.redrive
    platform.io/disposable: "true"
    platform.io/spec: c24b25725ba9
  name: prod-app-ordered-44d51f3c271a7181
  namespace: shop
spec:
  forProvider:
    queueUrl: https://sqs.us-east-1.amazonaws.com/012345678901/prod-app-ordered-44d51f3c271a7181.fifo
    redrivePolicy: '{"deadLetterTargetArn":"arn:aws:sqs:us-east-1:012345678901:prod-app-ordered-dlq-44d51f3c271a7181.fifo","maxReceiveCount":5}'
    region: us-east-1
  managementPolicies:
  - '*'
---
apiVersion: sqs.aws.m.upbound.io/v1beta1
kind: QueuePolicy
metadata:
  annotations:
    crossplane.io/composition-resource-name: ordered.tls
    platform.io/spec: 74f73f661243
  name: prod-app-ordered-44d51f3c271a7181
  namespace: shop
spec:
  forProvider:
    policy: '{"Statement":[{"Action":["sqs:*"],"Condition":{"Bool":{"aws:SecureTransport":"false"}},"Effect":"Deny","Principal":"*","Resource":["arn:aws:sqs:us-east-1:012345678901:prod-app-ordered-44d51f3c271a7181.fifo"],"Sid":"DenyPlainHTTP"}],"Version":"2012-10-17"}'
    queueUrl: https://sqs.us-east-1.amazonaws.com/012345678901/prod-app-ordered-44d51f3c271a7181.fifo
    region: us-east-1
  managementPolicies:
  - Observe
  - Create
  - Update
  - LateInitialize
---
apiVersion: iam.aws.m.upbound.io/v1beta1
kind: Role
metadata:
  annotations:
    crossplane.io/composition-resource-name: role
    crossplane.io/external-name: prod-app-5aea7e271812786f
    platform.io/spec: 8997111a7057
  name: prod-app-5aea7e271812786f
  namespace: shop
spec:
  forProvider:
    assumeRolePolicy: '{"Statement":[{"Action":"sts:AssumeRoleWithWebIdentity","Condition":{"StringEquals":{"oidc.example.com/id/A:aud":"sts.amazonaws.com","oidc.example.com/id/A:sub":"system:serviceaccount:shop:app"}},"Effect":"Allow","Principal":{"Federated":"arn:aws:iam::012345678901:oidc-provider/oidc.example.com/id/A"}}],"Version":"2012-10-17"}'
    forceDetachPolicies: true
    path: /awslab/prod/
    permissionsBoundary: arn:aws:iam::012345678901:policy/boundary
    tags:
      awslab-prefix: prod
      cost-center: "42"
      environment: prod
      namespace: shop
      team: retail
  managementPolicies:
  - Observe
  - Create
  - Update
  - Delete
---
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: BucketServerSideEncryptionConfiguration
metadata:
  annotations:
    crossplane.io/composition-resource-name: uploads.encryption
    platform.io/spec: 49d1ca219789
  name: prod-app-uploads-40e52deed7db2294
  namespace: shop
spec:
  forProvider:
    bucket: prod-app-uploads-40e52deed7db2294
    region: us-east-1
    rule:
    - applyServerSideEncryptionByDefault:
        sseAlgorithm: AES256
      blockedEncryptionTypes:
      - SSE-C
  managementPolicies:
  - Observe
  - Create
  - Update
  - LateInitialize
---
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: BucketLifecycleConfiguration
metadata:
  annotations:
    crossplane.io/composition-resource-name: uploads.lifecycle
    platform.io/spec: dbd93bdb0ab3
  name: prod-app-uploads-40e52deed7db2294
  namespace: shop
spec:
  forProvider:
    bucket: prod-app-uploads-40e52deed7db2294
    region: us-east-1
    rule:
    - abortIncompleteMultipartUpload:
      - daysAfterInitiation: 7
      filter:
      - prefix: ""
      id: abandoned-uploads
      status: Enabled
  managementPolicies:
  - Observe
  - Create
  - Update
  - LateInitialize
---
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: Bucket
metadata:
  annotations:
    crossplane.io/composition-resource-name: uploads.main
    crossplane.io/external-name: prod-app-uploads-40e52deed7db2294
    platform.io/spec: 4ed10753a50f
  name: prod-app-uploads-40e52deed7db2294
  namespace: shop
spec:
  forProvider:
    forceDestroy: true
    region: us-east-1
    tags:
      awslab-prefix: prod
      cost-center: "42"
      environment: prod
      namespace: shop
      team: retail
  managementPolicies:
  - Observe
  - Create
  - Update
---
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: BucketNotification
metadata:
  annotations:
    crossplane.io/composition-resource-name: uploads.notify
    platform.io/disposable: "true"
    platform.io/spec: fd3ea7326496
  name: prod-app-uploads-40e52deed7db2294
  namespace: shop
spec:
  forProvider:
    bucket: prod-app-uploads-40e52deed7db2294
    queue:
    - events:
      - s3:ObjectCreated:*
      filterPrefix: new/
      id: incoming-0
      queueArn: arn:aws:sqs:us-east-1:012345678901:prod-app-incoming-342f3c999d6d0db6
    region: us-east-1
    topic:
    - events:
      - s3:ObjectCreated:*
      filterPrefix: old/
      filterSuffix: .csv
      id: events-1
      topicArn: arn:aws:sns:us-east-1:012345678901:prod-app-events-ba0a127ad9bf11ed
  managementPolicies:
  - '*'
---
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: BucketPublicAccessBlock
metadata:
  annotations:
    crossplane.io/composition-resource-name: uploads.private
    platform.io/spec: d6538f2e6715
  name: prod-app-uploads-40e52deed7db2294
  namespace: shop
spec:
  forProvider:
    blockPublicAcls: true
    blockPublicPolicy: true
    bucket: prod-app-uploads-40e52deed7db2294
    ignorePublicAcls: true
    region: us-east-1
    restrictPublicBuckets: true
  managementPolicies:
  - Observe
  - Create
  - Update
  - LateInitialize
---
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: BucketPolicy
metadata:
  annotations:
    crossplane.io/composition-resource-name: uploads.tls
    platform.io/spec: 99b9f5b1e78c
  name: prod-app-uploads-40e52deed7db2294
  namespace: shop
spec:
  forProvider:
    bucket: prod-app-uploads-40e52deed7db2294
    policy: '{"Statement":[{"Action":["s3:*"],"Condition":{"Bool":{"aws:SecureTransport":"false"}},"Effect":"Deny","Principal":"*","Resource":["arn:aws:s3:::prod-app-uploads-40e52deed7db2294","arn:aws:s3:::prod-app-uploads-40e52deed7db2294/*"],"Sid":"DenyPlainHTTP"},{"Action":["s3:*"],"Condition":{"StringEquals":{"aws:PrincipalTag/awslab-prefix":["prod-app","prod-app-uploads"]}},"Effect":"Deny","Principal":"*","Resource":["arn:aws:s3:::prod-app-uploads-40e52deed7db2294","arn:aws:s3:::prod-app-uploads-40e52deed7db2294/*"],"Sid":"DenyOtherStacksByTag"},{"Action":["s3:*"],"Condition":{"ArnLike":{"aws:PrincipalArn":["arn:aws:iam::012345678901:role/awslab/prod-app/*","arn:aws:iam::012345678901:role/awslab/prod-app-uploads/*"]}},"Effect":"Deny","Principal":"*","Resource":["arn:aws:s3:::prod-app-uploads-40e52deed7db2294","arn:aws:s3:::prod-app-uploads-40e52deed7db2294/*"],"Sid":"DenyOtherStacksByPath"}],"Version":"2012-10-17"}'
    region: us-east-1
  managementPolicies:
  - Observe
  - Create
  - Update
  - LateInitialize
---
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: BucketVersioning
metadata:
  annotations:
    crossplane.io/composition-resource-name: uploads.versioning
    platform.io/spec: 26bde17060a1
  name: prod-app-uploads-40e52deed7db2294
  namespace: shop
spec:
  forProvider:
    bucket: prod-app-uploads-40e52deed7db2294
    region: us-east-1
    versioningConfiguration:
      status: Enabled
  managementPolicies:
  - Observe
  - Create
  - Update
  - LateInitialize
---
apiVersion: v1
data:
  AWS_DEFAULT_REGION: us-east-1
  AWS_REGION: us-east-1
  CARTS_TABLE_NAME: prod-app-carts-086821a0d418081d
  EVENTS_TOPIC_ARN: arn:aws:sns:us-east-1:012345678901:prod-app-events-ba0a127ad9bf11ed
  INCOMING_DLQ_ARN: arn:aws:sqs:us-east-1:012345678901:prod-app-incoming-dlq-342f3c999d6d0db6
  INCOMING_DLQ_URL: https://sqs.us-east-1.amazonaws.com/012345678901/prod-app-incoming-dlq-342f3c999d6d0db6
  INCOMING_QUEUE_ARN: arn:aws:sqs:us-east-1:012345678901:prod-app-incoming-342f3c999d6d0db6
  INCOMING_QUEUE_URL: https://sqs.us-east-1.amazonaws.com/012345678901/prod-app-incoming-342f3c999d6d0db6
  ORDERED_DLQ_ARN: arn:aws:sqs:us-east-1:012345678901:prod-app-ordered-dlq-44d51f3c271a7181.fifo
  ORDERED_DLQ_URL: https://sqs.us-east-1.amazonaws.com/012345678901/prod-app-ordered-dlq-44d51f3c271a7181.fifo
  ORDERED_QUEUE_ARN: arn:aws:sqs:us-east-1:012345678901:prod-app-ordered-44d51f3c271a7181.fifo
  ORDERED_QUEUE_URL: https://sqs.us-east-1.amazonaws.com/012345678901/prod-app-ordered-44d51f3c271a7181.fifo
  UPLOADS_BUCKET_NAME: prod-app-uploads-40e52deed7db2294
kind: ConfigMap
metadata:
  annotations:
    crossplane.io/composition-resource-name: variables
  name: app-resources
  namespace: shop
