---
apiVersion: iam.aws.m.upbound.io/v1beta1
kind: RolePolicy
metadata:
  annotations:
    crossplane.io/composition-resource-name: access
    crossplane.io/external-name: resources
    platform.io/spec: b062549d365f
  name: lab-app-cc18fe64fb233480
  namespace: shop
spec:
  forProvider:
    policy: '{"Statement":[{"Action":["sqs:ReceiveMessage","sqs:DeleteMessage","sqs:ChangeMessageVisibility","sqs:GetQueueAttributes","sqs:GetQueueUrl","sqs:SendMessage"],"Effect":"Allow","Resource":["arn:aws:sqs:us-east-1:000000000000:lab-app-main-data-6e8e99455a3cd10d"]}],"Version":"2012-10-17"}'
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
    crossplane.io/composition-resource-name: main-data.main
    crossplane.io/external-name: http://localstack.localstack.svc.cluster.local:4566/000000000000/lab-app-main-data-6e8e99455a3cd10d
    platform.io/spec: 26845893db64
  name: lab-app-main-data-6e8e99455a3cd10d
  namespace: shop
spec:
  forProvider:
    name: lab-app-main-data-6e8e99455a3cd10d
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
  MAIN_DATA_QUEUE_ARN: arn:aws:sqs:us-east-1:000000000000:lab-app-main-data-6e8e99455a3cd10d
  MAIN_DATA_QUEUE_URL: http://localstack.localstack.svc.cluster.local:4566/000000000000/lab-app-main-data-6e8e99455a3cd10d
kind: ConfigMap
metadata:
  annotations:
    crossplane.io/composition-resource-name: variables
  name: app-resources
  namespace: shop
