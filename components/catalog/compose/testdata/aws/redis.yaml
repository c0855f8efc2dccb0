---
apiVersion: iam.aws.m.upbound.io/v1beta1
kind: RolePolicy
metadata:
  annotations:
    crossplane.io/composition-resource-name: access
    crossplane.io/external-name: resources
    platform.io/spec: 54aef5ea969e
  name: prod-app-5aea7e271812786f
  namespace: shop
spec:
  forProvider:
    policy: '{"Statement":[{"Action":["elasticache:DescribeReplicationGroups"],"Effect":"Allow","Resource":["arn:aws:elasticache:us-east-1:012345678901:replicationgroup:prod-app-main-data-681f41e8eaedf438"]}],"Version":"2012-10-17"}'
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
apiVersion: v1
data:
  MAIN_DATA_CACHE_PASSWORD: Z2VuZXJhdGVkLWluLXRoZS1jbHVzdGVy
  MAIN_DATA_CACHE_URL: cmVkaXNzOi8vZGVmYXVsdDpnZW5lcmF0ZWQtaW4tdGhlLWNsdXN0ZXJAa25vd24tYWZ0ZXItY3JlYXRpb246NjM3OQ==
kind: Secret
metadata:
  annotations:
    crossplane.io/composition-resource-name: credentials
  name: app-credentials
  namespace: shop
---
apiVersion: elasticache.aws.m.upbound.io/v1beta1
kind: ReplicationGroup
metadata:
  annotations:
    crossplane.io/composition-resource-name: main-data.main
    crossplane.io/external-name: prod-app-main-data-681f41e8eaedf438
    platform.io/spec: bc5929c22e8c
  name: prod-app-main-data-681f41e8eaedf438
  namespace: shop
spec:
  forProvider:
    applyImmediately: true
    atRestEncryptionEnabled: "true"
    authTokenSecretRef:
      key: password
      name: app-main-data-conn
    automaticFailoverEnabled: false
    description: prod-app-main-data-681f41e8eaedf438
    engine: redis
    engineVersion: "7.1"
    finalSnapshotIdentifier: prod-app-main-data-681f41e8eaedf438-final-33a6eed5
    multiAzEnabled: false
    nodeType: cache.t4g.small
    numCacheClusters: 1
    region: us-east-1
    securityGroupIds:
    - sg-0000000a
    snapshotRetentionLimit: 7
    subnetGroupName: prod-app-main-data-681f41e8eaedf438
    tags:
      awslab-prefix: prod
      cost-center: "42"
      environment: prod
      namespace: shop
      team: retail
    transitEncryptionEnabled: true
  managementPolicies:
  - Observe
  - Create
  - Update
---
apiVersion: v1
data:
  host: a25vd24tYWZ0ZXItY3JlYXRpb24=
  password: Z2VuZXJhdGVkLWluLXRoZS1jbHVzdGVy
  port: NjM3OQ==
  url: cmVkaXNzOi8vZGVmYXVsdDpnZW5lcmF0ZWQtaW4tdGhlLWNsdXN0ZXJAa25vd24tYWZ0ZXItY3JlYXRpb246NjM3OQ==
kind: Secret
metadata:
  annotations:
    crossplane.io/composition-resource-name: main-data.secret
  name: app-main-data-conn
  namespace: shop
---
apiVersion: elasticache.aws.m.upbound.io/v1beta1
kind: SubnetGroup
metadata:
  annotations:
    crossplane.io/composition-resource-name: main-data.subnets
    crossplane.io/external-name: prod-app-main-data-681f41e8eaedf438
    platform.io/spec: 3c4ad9eb4b3a
  name: prod-app-main-data-681f41e8eaedf438
  namespace: shop
spec:
  forProvider:
    region: us-east-1
    subnetIds:
    - subnet-0000000a
    - subnet-0000000b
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
  MAIN_DATA_CACHE_HOST: known-after-creation
  MAIN_DATA_CACHE_PORT: "6379"
  MAIN_DATA_CACHE_SECRET: app-main-data-conn
  MAIN_DATA_CACHE_TLS: "true"
kind: ConfigMap
metadata:
  annotations:
    crossplane.io/composition-resource-name: variables
  name: app-resources
  namespace: shop
