---
apiVersion: iam.aws.m.upbound.io/v1beta1
kind: RolePolicy
metadata:
  annotations:
    crossplane.io/composition-resource-name: access
    crossplane.io/external-name: resources
    platform.io/spec: 072fd1db822a
  name: lab-app-cc18fe64fb233480
  namespace: shop
spec:
  forProvider:
    policy: '{"Statement":[{"Action":["dynamodb:GetItem","dynamodb:BatchGetItem","dynamodb:Query","dynamodb:Scan","dynamodb:DescribeTable","dynamodb:ConditionCheckItem"],"Effect":"Allow","Resource":["arn:aws:dynamodb:us-east-1:000000000000:table/lab-app-carts-fd5644681ec66c78","arn:aws:dynamodb:us-east-1:000000000000:table/lab-app-carts-fd5644681ec66c78/index/*"]},{"Action":["s3:GetObject","s3:GetObjectVersion","s3:ListBucket","s3:GetBucketLocation","s3:GetBucketCORS","s3:GetLifecycleConfiguration"],"Condition":{"StringEquals":{"s3:ResourceAccount":"000000000000"}},"Effect":"Allow","Resource":["arn:aws:s3:::lab-app-uploads-8053a5466979e52f","arn:aws:s3:::lab-app-uploads-8053a5466979e52f/*"]},{"Action":["sns:GetTopicAttributes","sns:ListSubscriptionsByTopic"],"Effect":"Allow","Resource":["arn:aws:sns:us-east-1:000000000000:lab-app-events-8c148f3572c1436e"]},{"Action":["sqs:ReceiveMessage","sqs:DeleteMessage","sqs:ChangeMessageVisibility","sqs:GetQueueAttributes","sqs:GetQueueUrl"],"Effect":"Allow","Resource":["arn:aws:sqs:us-east-1:000000000000:lab-app-incoming-c5de162b6b3a8c31","arn:aws:sqs:us-east-1:000000000000:lab-app-incoming-dlq-c5de162b6b3a8c31","arn:aws:sqs:us-east-1:000000000000:lab-app-ordered-8d2bdb38ea95f15e.fifo","arn:aws:sqs:us-east-1:000000000000:lab-app-ordered-dlq-8d2bdb38ea95f15e.fifo"]}],"Version":"2012-10-17"}'
    role: lab-app-cc18fe64fb233480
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
    eks.amazonaws.com/role-arn: arn:aws:iam::000000000000:role/lab-app-cc18fe64fb233480
  name: app
  namespace: shop
---
apiVersion: dynamodb.aws.m.upbound.io/v1beta1
kind: Table
metadata:
  annotations:
    crossplane.io/composition-resource-name: carts.main
    crossplane.io/external-name: lab-app-carts-fd5644681ec66c78
    platform.io/spec: d7349d1bbdfa
  labels:
    platform.io/expires: "true"
  name: lab-app-carts-fd5644681ec66c78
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
      awslab-prefix: lab
      cost-center: "42"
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
apiVersion: v1
data:
  AWS_ACCESS_KEY_ID: cm9sZS5sYWItYXBwLWNjMThmZTY0ZmIyMzM0ODA=
  AWS_SECRET_ACCESS_KEY: dGVzdA==
kind: Secret
metadata:
  annotations:
    crossplane.io/composition-resource-name: credentials
  name: app-credentials
  namespace: shop
---
apiVersion: kms.aws.m.upbound.io/v1beta1
kind: Key
metadata:
  annotations:
    crossplane.io/composition-resource-name: events.key
    platform.io/spec: 7973032d4297
  name: lab-app-events-8c148f3572c1436e
  namespace: shop
spec:
  forProvider:
    bypassPolicyLockoutSafetyCheck: true
    deletionWindowInDays: 7
    description: For topic lab-app-events-8c148f3572c1436e
    enableKeyRotation: true
    policy: '{"Statement":[{"Action":"kms:*","Effect":"Allow","Principal":{"AWS":"arn:aws:iam::000000000000:root"},"Resource":"*","Sid":"ManagedByIAM"},{"Action":["kms:GenerateDataKey*","kms:Decrypt"],"Condition":{"StringEquals":{"kms:CallerAccount":"000000000000","kms:ViaService":"sns.us-east-1.amazonaws.com"}},"Effect":"Allow","Principal":{"AWS":"*"},"Resource":"*","Sid":"ThroughSNS"},{"Action":["kms:GenerateDataKey*","kms:Decrypt"],"Condition":{"ArnEquals":{"aws:SourceArn":["arn:aws:s3:::lab-app-uploads-8053a5466979e52f"]},"StringEquals":{"aws:SourceAccount":"000000000000"}},"Effect":"Allow","Principal":{"Service":"s3.amazonaws.com"},"Resource":"*","Sid":"FromS3"}],"Version":"2012-10-17"}'
    region: us-east-1
    tags:
      awslab-catalog: lab
      awslab-prefix: lab
      cost-center: "42"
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
    crossplane.io/external-name: lab-app-events-8c148f3572c1436e
    platform.io/spec: 5000f21a6617
  name: lab-app-events-8c148f3572c1436e
  namespace: shop
spec:
  forProvider:
    kmsMasterKeyId: known-after-creation
    region: us-east-1
    tags:
      awslab-key: known-after-creation
      awslab-prefix: lab
      cost-center: "42"
      namespace: shop
      team: retail
  managementPolicies:
  - Observe
  - Create
  - Update
---
apiVersion: sns.aws.m.upbound.io/v1beta1
kind: TopicPolicy
metadata:
  annotations:
    crossplane.io/composition-resource-name: events.senders
    platform.io/disposable: "true"
    platform.io/spec: 1b68c8beb3c7
  name: lab-app-events-8c148f3572c1436e
  namespace: shop
spec:
  forProvider:
    arn: arn:aws:sns:us-east-1:000000000000:lab-app-events-8c148f3572c1436e
    policy: '{"Statement":[{"Action":["sns:Publish"],"Condition":{"ArnEquals":{"aws:SourceArn":["arn:aws:s3:::lab-app-uploads-8053a5466979e52f"]},"StringEquals":{"aws:SourceAccount":"000000000000"}},"Effect":"Allow","Principal":{"Service":"s3.amazonaws.com"},"Resource":["arn:aws:sns:us-east-1:000000000000:lab-app-events-8c148f3572c1436e"],"Sid":"FromS3"}],"Version":"2012-10-17"}'
    region: us-east-1
  managementPolicies:
  - '*'
---
apiVersion: sns.aws.m.upbound.io/v1beta1
kind: TopicSubscription
metadata:
  annotations:
    crossplane.io/composition-resource-name: events.to-incoming
    platform.io/disposable: "true"
    platform.io/spec: c3d1c283eece
  name: lab-app-events-8c148f3572c1436e-incoming
  namespace: shop
spec:
  forProvider:
    endpoint: arn:aws:sqs:us-east-1:000000000000:lab-app-incoming-c5de162b6b3a8c31
    protocol: sqs
    rawMessageDelivery: true
    region: us-east-1
    topicArn: arn:aws:sns:us-east-1:000000000000:lab-app-events-8c148f3572c1436e
  managementPolicies:
  - '*'
---
apiVersion: sqs.aws.m.upbound.io/v1beta1
kind: Queue
metadata:
  annotations:
    crossplane.io/composition-resource-name: incoming.dead
    crossplane.io/external-name: http://localstack.localstack.svc.cluster.local:4566/000000000000/lab-app-incoming-dlq-c5de162b6b3a8c31
    platform.io/spec: 9d749c860752
  name: lab-app-incoming-c5de162b6b3a8c31-dlq
  namespace: shop
spec:
  forProvider:
    messageRetentionSeconds: 1209600
    name: lab-app-incoming-dlq-c5de162b6b3a8c31
    redriveAllowPolicy: '{"redrivePermission":"byQueue","sourceQueueArns":["arn:aws:sqs:us-east-1:000000000000:lab-app-incoming-c5de162b6b3a8c31"]}'
    region: us-east-1
    sqsManagedSseEnabled: true
    tags:
      awslab-prefix: lab
      cost-center: "42"
      namespace: shop
      team: retail
  managementPolicies:
  - Observe
  - Create
  - Update
---
apiVersion: sqs.aws.m.upbound.io/v1beta1
kind: Queue
metadata:
  annotations:
    crossplane.io/composition-resource-name: incoming.main
    crossplane.io/external-name: http://localstack.localstack.svc.cluster.local:4566/000000000000/lab-app-incoming-c5de162b6b3a8c31
    platform.io/spec: d2a0da6937d6
  name: lab-app-incoming-c5de162b6b3a8c31
  namespace: shop
spec:
  forProvider:
    name: lab-app-incoming-c5de162b6b3a8c31
    region: us-east-1
    sqsManagedSseEnabled: true
    tags:
      awslab-prefix: lab
      cost-center: "42"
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
    platform.io/spec: 741b4978c160
  name: lab-app-incoming-c5de162b6b3a8c31
  namespace: shop
spec:
  forProvider:
    queueUrl: http://localstack.localstack.svc.cluster.local:4566/000000000000/lab-app-incoming-c5de162b6b3a8c31
    redrivePolicy: '{"deadLetterTargetArn":"arn:aws:sqs:us-east-1:000000000000:lab-app-incoming-dlq-c5de162b6b3a8c31","maxReceiveCount":3}'
    region: us-east-1
  managementPolicies:
  - '*'
---
apiVersion: sqs.aws.m.upbound.io/v1beta1
kind: QueuePolicy
metadata:
  annotations:
    crossplane.io/composition-resource-name: incoming.tls
    platform.io/disposable: "true"
    platform.io/spec: 12cb04d19869
  name: lab-app-incoming-c5de162b6b3a8c31
  namespace: shop
spec:
  forProvider:
    policy: '{"Statement":[{"Action":["sqs:SendMessage"],"Condition":{"ArnEquals":{"aws:SourceArn":["arn:aws:s3:::lab-app-uploads-8053a5466979e52f"]},"StringEquals":{"aws:SourceAccount":"000000000000"}},"Effect":"Allow","Principal":{"Service":"s3.amazonaws.com"},"Resource":["arn:aws:sqs:us-east-1:000000000000:lab-app-incoming-c5de162b6b3a8c31"],"Sid":"FromS3"},{"Action":["sqs:SendMessage"],"Condition":{"ArnEquals":{"aws:SourceArn":["arn:aws:sns:us-east-1:000000000000:lab-app-events-8c148f3572c1436e"]},"StringEquals":{"aws:SourceAccount":"000000000000"}},"Effect":"Allow","Principal":{"Service":"sns.amazonaws.com"},"Resource":["arn:aws:sqs:us-east-1:000000000000:lab-app-incoming-c5de162b6b3a8c31"],"Sid":"FromSNS"}],"Version":"2012-10-17"}'
    queueUrl: http://localstack.localstack.svc.cluster.local:4566/000000000000/lab-app-incoming-c5de162b6b3a8c31
    region: us-east-1
  managementPolicies:
  - '*'
---
apiVersion: sqs.aws.m.upbound.io/v1beta1
kind: Queue
metadata:
  annotations:
    crossplane.io/composition-resource-name: ordered.dead
    crossplane.io/external-name: http://localstack.localstack.svc.cluster.local:4566/000000000000/lab-app-ordered-dlq-8d2bdb38ea95f15e.fifo
    platform.io/spec: 00ab73ae14ca
  name: lab-app-ordered-8d2bdb38ea95f15e-dlq
  namespace: shop
spec:
  forProvider:
    contentBasedDeduplication: true
    fifoQueue: true
    messageRetentionSeconds: 1209600
    name: lab-app-ordered-dlq-8d2bdb38ea95f15e.fifo
    redriveAllowPolicy: '{"redrivePermission":"byQueue","sourceQueueArns":["arn:aws:sqs:us-east-1:000000000000:lab-app-ordered-8d2bdb38ea95f15e.fifo"]}'
    region: us-east-1
    sqsManagedSseEnabled: true
    tags:
      awslab-prefix: lab
      cost-center: "42"
      namespace: shop
      team: retail
  managementPolicies:
  - Observe
  - Create
  - Update
---
apiVersion: sqs.aws.m.upbound.io/v1beta1
kind: Queue
metadata:
  annotations:
    crossplane.io/composition-resource-name: ordered.main
    crossplane.io/external-name: http://localstack.localstack.svc.cluster.local:4566/000000000000/lab-app-ordered-8d2bdb38ea95f15e.fifo
    platform.io/spec: d92d056851f0
  name: lab-app-ordered-8d2bdb38ea95f15e
  namespace: shop
spec:
  forProvider:
    contentBasedDeduplication: true
    fifoQueue: true
    name: lab-app-ordered-8d2bdb38ea95f15e.fifo
    region: us-east-1
    sqsManagedSseEnabled: true
    tags:
      awslab-prefix: lab
      cost-center: "42"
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
    platform.io/spec: 4426791563eb
  name: lab-app-ordered-8d2bdb38ea95f15e
  namespace: shop
spec:
  forProvider:
    queueUrl: http://localstack.localstack.svc.cluster.local:4566/000000000000/lab-app-ordered-8d2bdb38ea95f15e.fifo
    redrivePolicy: '{"deadLetterTargetArn":"arn:aws:sqs:us-east-1:000000000000:lab-app-ordered-dlq-8d2bdb38ea95f15e.fifo","maxReceiveCount":5}'
    region: us-east-1
  managementPolicies:
  - '*'
---
apiVersion: iam.aws.m.upbound.io/v1beta1
kind: Role
metadata:
  annotations:
    crossplane.io/composition-resource-name: role
    crossplane.io/external-name: lab-app-cc18fe64fb233480
    platform.io/spec: db9ffd51737a
  name: lab-app-cc18fe64fb233480
  namespace: shop
spec:
  forProvider:
    assumeRolePolicy: '{"Statement":[{"Action":"sts:AssumeRoleWithWebIdentity","Condition":{"StringEquals":{"oidc.k8s-lab.local:aud":"sts.amazonaws.com","oidc.k8s-lab.local:sub":"system:serviceaccount:shop:app"}},"Effect":"Allow","Principal":{"Federated":"arn:aws:iam::000000000000:oidc-provider/oidc.k8s-lab.local"}}],"Version":"2012-10-17"}'
    forceDetachPolicies: true
    tags:
      awslab-prefix: lab
      cost-center: "42"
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
    platform.io/spec: 2c9202a49d32
  name: lab-app-uploads-8053a5466979e52f
  namespace: shop
spec:
  forProvider:
    bucket: lab-app-uploads-8053a5466979e52f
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
    platform.io/spec: f5e2bb956442
  name: lab-app-uploads-8053a5466979e52f
  namespace: shop
spec:
  forProvider:
    bucket: lab-app-uploads-8053a5466979e52f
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
    crossplane.io/external-name: lab-app-uploads-8053a5466979e52f
    platform.io/spec: 5dd570802ba4
  name: lab-app-uploads-8053a5466979e52f
  namespace: shop
spec:
  forProvider:
    forceDestroy: true
    region: us-east-1
    tags:
      awslab-prefix: lab
      cost-center: "42"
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
    platform.io/spec: 13af63a99270
  name: lab-app-uploads-8053a5466979e52f
  namespace: shop
spec:
  forProvider:
    bucket: lab-app-uploads-8053a5466979e52f
    queue:
    - events:
      - s3:ObjectCreated:*
      filterPrefix: new/
      id: incoming-0
      queueArn: arn:aws:sqs:us-east-1:000000000000:lab-app-incoming-c5de162b6b3a8c31
    region: us-east-1
    topic:
    - events:
      - s3:ObjectCreated:*
      filterPrefix: old/
      filterSuffix: .csv
      id: events-1
      topicArn: arn:aws:sns:us-east-1:000000000000:lab-app-events-8c148f3572c1436e
  managementPolicies:
  - '*'
---
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: BucketPublicAccessBlock
metadata:
  annotations:
    crossplane.io/composition-resource-name: uploads.private
    platform.io/spec: b92d7e8c9f5d
  name: lab-app-uploads-8053a5466979e52f
  namespace: shop
spec:
  forProvider:
    blockPublicAcls: true
    blockPublicPolicy: true
    bucket: lab-app-uploads-8053a5466979e52f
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
    platform.io/spec: 5fb610554967
  name: lab-app-uploads-8053a5466979e52f
  namespace: shop
spec:
  forProvider:
    bucket: lab-app-uploads-8053a5466979e52f
    policy: '{"Statement":[{"Action":["s3:*"],"Condition":{"Bool":{"aws:SecureTransport":"false"}},"Effect":"Deny","Principal":"*","Resource":["arn:aws:s3:::lab-app-uploads-8053a5466979e52f/.awslab-unused"],"Sid":"DenyPlainHTTP"}],"Version":"2012-10-17"}'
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
    platform.io/spec: 5cefea67db44
  name: lab-app-uploads-8053a5466979e52f
  namespace: shop
spec:
  forProvider:
    bucket: lab-app-uploads-8053a5466979e52f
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
  AWS_ENDPOINT_URL: http://localstack.localstack.svc.cluster.local:4566
  AWS_REGION: us-east-1
  CARTS_TABLE_NAME: lab-app-carts-fd5644681ec66c78
  EVENTS_TOPIC_ARN: arn:aws:sns:us-east-1:000000000000:lab-app-events-8c148f3572c1436e
  INCOMING_DLQ_ARN: arn:aws:sqs:us-east-1:000000000000:lab-app-incoming-dlq-c5de162b6b3a8c31
  INCOMING_DLQ_URL: http://localstack.localstack.svc.cluster.local:4566/000000000000/lab-app-incoming-dlq-c5de162b6b3a8c31
  INCOMING_QUEUE_ARN: arn:aws:sqs:us-east-1:000000000000:lab-app-incoming-c5de162b6b3a8c31
  INCOMING_QUEUE_URL: http://localstack.localstack.svc.cluster.local:4566/000000000000/lab-app-incoming-c5de162b6b3a8c31
  ORDERED_DLQ_ARN: arn:aws:sqs:us-east-1:000000000000:lab-app-ordered-dlq-8d2bdb38ea95f15e.fifo
  ORDERED_DLQ_URL: http://localstack.localstack.svc.cluster.local:4566/000000000000/lab-app-ordered-dlq-8d2bdb38ea95f15e.fifo
  ORDERED_QUEUE_ARN: arn:aws:sqs:us-east-1:000000000000:lab-app-ordered-8d2bdb38ea95f15e.fifo
  ORDERED_QUEUE_URL: http://localstack.localstack.svc.cluster.local:4566/000000000000/lab-app-ordered-8d2bdb38ea95f15e.fifo
  UPLOADS_BUCKET_NAME: lab-app-uploads-8053a5466979e52f
kind: ConfigMap
metadata:
  annotations:
    crossplane.io/composition-resource-name: variables
  name: app-resources
  namespace: shop
