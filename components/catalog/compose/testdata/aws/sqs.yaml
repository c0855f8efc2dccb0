---
apiVersion: iam.aws.m.upbound.io/v1beta1
kind: RolePolicy
metadata:
  annotations:
    crossplane.io/composition-resource-name: access
    crossplane.io/external-name: resources
    platform.io/spec: 56fc7716db77
  name: prod-app-5aea7e271812786f
  namespace: shop
spec:
  forProvider:
    policy: '{"Statement":[{"Action":["sqs:ReceiveMessage","sqs:DeleteMessage","sqs:ChangeMessageVisibility","sqs:GetQueueAttributes","sqs:GetQueueUrl","sqs:SendMessage"],"Condition":{"Bool":{"aws:SecureTransport":"true"}},"Effect":"Allow","Resource":["arn:aws:sqs:us-east-1:012345678901:prod-app-main-data-681f41e8eaedf438"]}],"Version":"2012-10-17"}'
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
    crossplane.io/composition-resource-name: main-data.main
    crossplane.io/external-name: https://sqs.us-east-1.amazonaws.com/012345678901/prod-app-main-data-681f41e8eaedf438
    platform.io/spec: bfcf5d7ffa7e
  name: prod-app-main-data-681f41e8eaedf438
  namespace: shop
spec:
  forProvider:
    name: prod-app-main-data-681f41e8eaedf438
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
kind: QueuePolicy
metadata:
  annotations:
    crossplane.io/composition-resource-name: main-data.tls
    platform.io/spec: c2556129f1e7
  name: prod-app-main-data-681f41e8eaedf438
  namespace: shop
spec:
  forProvider:
    policy: '{"Statement":[{"Action":["sqs:*"],"Condition":{"Bool":{"aws:SecureTransport":"false"}},"Effect":"Deny","Principal":"*","Resource":["arn:aws:sqs:us-east-1:012345678901:prod-app-main-data-681f41e8eaedf438"],"Sid":"DenyPlainHTTP"}],"Version":"2012-10-17"}'
    queueUrl: https://sqs.us-east-1.amazonaws.com/012345678901/prod-app-main-data-681f41e8eaedf438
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
apiVersion: v1
data:
  AWS_DEFAULT_REGION: us-east-1
  AWS_REGION: us-east-1
  MAIN_DATA_QUEUE_ARN: arn:aws:sqs:us-east-1:012345678901:prod-app-main-data-681f41e8eaedf438
  MAIN_DATA_QUEUE_URL: https://sqs.us-east-1.amazonaws.com/012345678901/prod-app-main-data-681f41e8eaedf438
kind: ConfigMap
metadata:
  annotations:
    crossplane.io/composition-resource-name: variables
  name: app-resources
  namespace: shop
