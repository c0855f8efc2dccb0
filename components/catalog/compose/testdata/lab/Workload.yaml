---
apiVersion: v1
kind: ServiceAccount
metadata:
  annotations:
    crossplane.io/composition-resource-name: account-527aa9
    eks.amazonaws.com/role-arn: arn:aws:iam::000000000000:role/lab-app-cc18fe64fb233480
  name: runner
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
apiVersion: iam.aws.m.upbound.io/v1beta1
kind: Role
metadata:
  annotations:
    crossplane.io/composition-resource-name: role
    crossplane.io/external-name: lab-app-cc18fe64fb233480
    platform.io/spec: 59cdac4e1fe4
  name: lab-app-cc18fe64fb233480
  namespace: shop
spec:
  forProvider:
    assumeRolePolicy: '{"Statement":[{"Action":"sts:AssumeRoleWithWebIdentity","Condition":{"StringEquals":{"oidc.k8s-lab.local:aud":"sts.amazonaws.com","oidc.k8s-lab.local:sub":"system:serviceaccount:shop:runner"}},"Effect":"Allow","Principal":{"Federated":"arn:aws:iam::000000000000:oidc-provider/oidc.k8s-lab.local"}}],"Version":"2012-10-17"}'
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
kind: ConfigMap
metadata:
  annotations:
    crossplane.io/composition-resource-name: variables
  name: app-resources
  namespace: shop
