---
apiVersion: iam.aws.m.upbound.io/v1beta1
kind: RolePolicy
metadata:
  annotations:
    crossplane.io/composition-resource-name: access
    crossplane.io/external-name: resources
    platform.io/spec: b58da4ad7104
  name: lab-app-cc18fe64fb233480
  namespace: shop
spec:
  forProvider:
    policy: '{"Statement":[{"Action":["sqs:ReceiveMessage","sqs:DeleteMessage","sqs:ChangeMessageVisibility","sqs:GetQueueAttributes","sqs:GetQueueUrl"],"Effect":"Allow","Resource":["arn:aws:sqs:eu-west-1:000000000000:lab-app-jobs-4f622e8c4b5e28b8.fifo"]}],"Version":"2012-10-17"}'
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
apiVersion: sqs.aws.m.upbound.io/v1beta1
kind: Queue
metadata:
  annotations:
    crossplane.io/composition-resource-name: jobs.main
    crossplane.io/external-name: http://localstack.localstack.svc.cluster.local:4566/000000000000/lab-app-jobs-4f622e8c4b5e28b8.fifo
    platform.io/spec: 0ef9be4d8ca9
  name: lab-app-jobs-4f622e8c4b5e28b8
  namespace: shop
spec:
  forProvider:
    contentBasedDeduplication: true
    fifoQueue: true
    name: lab-app-jobs-4f622e8c4b5e28b8.fifo
    region: eu-west-1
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
  - Delete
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
apiVersion: v1
data:
  AWS_DEFAULT_REGION: us-east-1
  AWS_ENDPOINT_URL: http://localstack.localstack.svc.cluster.local:4566
  AWS_REGION: us-east-1
  JOBS_AWS_REGION: eu-west-1
  JOBS_QUEUE_ARN: arn:aws:sqs:eu-west-1:000000000000:lab-app-jobs-4f622e8c4b5e28b8.fifo
  JOBS_QUEUE_URL: http://localstack.localstack.svc.cluster.local:4566/000000000000/lab-app-jobs-4f622e8c4b5e28b8.fifo
kind: ConfigMap
metadata:
  annotations:
    crossplane.io/composition-resource-name: variables
  name: app-resources
  namespace: shop
