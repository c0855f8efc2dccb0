---
apiVersion: v1
kind: ServiceAccount
metadata:
  annotations:
    crossplane.io/composition-resource-name: account-527aa9
    eks.amazonaws.com/role-arn: arn:aws:iam::012345678901:role/awslab/prod/prod-app-5aea7e271812786f
  name: runner
  namespace: shop
---
apiVersion: iam.aws.m.upbound.io/v1beta1
kind: Role
metadata:
  annotations:
    crossplane.io/composition-resource-name: role
    crossplane.io/external-name: prod-app-5aea7e271812786f
    platform.io/spec: 6e7a2252e9d5
  name: prod-app-5aea7e271812786f
  namespace: shop
spec:
  forProvider:
    assumeRolePolicy: '{"Statement":[{"Action":"sts:AssumeRoleWithWebIdentity","Condition":{"StringEquals":{"oidc.example.com/id/A:aud":"sts.amazonaws.com","oidc.example.com/id/A:sub":"system:serviceaccount:shop:runner"}},"Effect":"Allow","Principal":{"Federated":"arn:aws:iam::012345678901:oidc-provider/oidc.example.com/id/A"}}],"Version":"2012-10-17"}'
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
kind: ConfigMap
metadata:
  annotations:
    crossplane.io/composition-resource-name: variables
  name: app-resources
  namespace: shop
