---
apiVersion: iam.aws.m.upbound.io/v1beta1
kind: RolePolicy
metadata:
  annotations:
    crossplane.io/composition-resource-name: access
    crossplane.io/external-name: resources
    platform.io/spec: 862b03f93f3c
  name: prod-app-5aea7e271812786f
  namespace: shop
spec:
  forProvider:
    policy: '{"Statement":[{"Action":["sqs:ReceiveMessage","sqs:DeleteMessage","sqs:ChangeMessageVisibility","sqs:GetQueueAttributes","sqs:GetQueueUrl"],"Condition":{"Bool":{"aws:SecureTransport":"true"}},"Effect":"Allow","Resource":["arn:aws:sqs:eu-west-1:012345678901:prod-app-jobs-0fb2f84995266e77.fifo"]}],"Version":"2012-10-17"}'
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
apiVersion: sqs.aws.m.upbound.io/v1beta1
kind: Queue
metadata:
  annotations:
    crossplane.io/composition-resource-name: jobs.main
    crossplane.io/external-name: https://sqs.eu-west-1.amazonaws.com/012345678901/prod-app-jobs-0fb2f84995266e77.fifo
    platform.io/spec: bf1148bfdf20
  name: prod-app-jobs-0fb2f84995266e77
  namespace: shop
spec:
  forProvider:
    contentBasedDeduplication: true
    fifoQueue: true
    name: prod-app-jobs-0fb2f84995266e77.fifo
    region: eu-west-1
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
  - Delete
---
apiVersion: sqs.aws.m.upbound.io/v1beta1
kind: QueuePolicy
metadata:
  annotations:
    crossplane.io/composition-resource-name: jobs.tls
    platform.io/spec: ec4aa504682a
  name: prod-app-jobs-0fb2f84995266e77
  namespace: shop
spec:
  forProvider:
    policy: '{"Statement":[{"Action":["sqs:*"],"Condition":{"Bool":{"aws:SecureTransport":"false"}},"Effect":"Deny","Principal":"*","Resource":["arn:aws:sqs:eu-west-1:012345678901:prod-app-jobs-0fb2f84995266e77.fifo"],"Sid":"DenyPlainHTTP"}],"Version":"2012-10-17"}'
    queueUrl: https://sqs.eu-west-1.amazonaws.com/012345678901/prod-app-jobs-0fb2f84995266e77.fifo
    region: eu-west-1
  managementPolicies:
  - '*'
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
apiVersion: v1
data:
  AWS_DEFAULT_REGION: us-east-1
  AWS_REGION: us-east-1
  JOBS_AWS_REGION: eu-west-1
  JOBS_QUEUE_ARN: arn:aws:sqs:eu-west-1:012345678901:prod-app-jobs-0fb2f84995266e77.fifo
  JOBS_QUEUE_URL: https://sqs.eu-west-1.amazonaws.com/012345678901/prod-app-jobs-0fb2f84995266e77.fifo
kind: ConfigMap
metadata:
  annotations:
    crossplane.io/composition-resource-name: variables
  name: app-resources
  namespace: shop
