---
apiVersion: v1
kind: ServiceAccount
metadata:
  annotations:
    crossplane.io/composition-resource-name: account-527aa9
  name: runner
  namespace: shop
---
apiVersion: eks.aws.m.upbound.io/v1beta1
kind: PodIdentityAssociation
metadata:
  annotations:
    crossplane.io/composition-resource-name: prod-app-5aea7e271812786f-527aa9
    platform.io/spec: 62a86d9d7d48
  name: prod-app-5aea7e271812786f-527aa9
  namespace: shop
spec:
  forProvider:
    clusterName: main
    namespace: shop
    region: us-east-1
    roleArn: arn:aws:iam::012345678901:role/awslab/prod/prod-app-5aea7e271812786f
    serviceAccount: runner
    tags:
      awslab-prefix: prod
      cost-center: "42"
      environment: prod
      namespace: shop
      team: retail
  managementPolicies:
  - '*'
---
apiVersion: iam.aws.m.upbound.io/v1beta1
kind: Role
metadata:
  annotations:
    crossplane.io/composition-resource-name: role
    crossplane.io/external-name: prod-app-5aea7e271812786f
    platform.io/spec: 2881e16c8553
  name: prod-app-5aea7e271812786f
  namespace: shop
spec:
  forProvider:
    assumeRolePolicy: '{"Statement":[{"Action":["sts:AssumeRole","sts:TagSession"],"Condition":{"StringEquals":{"aws:RequestTag/eks-cluster-name":"main","aws:RequestTag/kubernetes-namespace":"shop","aws:RequestTag/kubernetes-service-account":"runner"}},"Effect":"Allow","Principal":{"Service":"pods.eks.amazonaws.com"}}],"Version":"2012-10-17"}'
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
