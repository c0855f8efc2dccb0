---
apiVersion: iam.aws.m.upbound.io/v1beta1
kind: Policy
metadata:
  annotations:
    crossplane.io/composition-resource-name: policy
    crossplane.io/external-name: prod-app-9c0138eb9a0b1e16
    platform.io/spec: e1d8362f0172
  name: prod-app-9c0138eb9a0b1e16
  namespace: shop
spec:
  forProvider:
    path: /awslab/prod/
    policy: '{"Statement":[{"Action":["rds-db:connect"],"Effect":"Allow","Resource":["arn:aws:rds-db:us-east-1:012345678901:dbuser:db-KNOWNAFTERCREATION/app_prod","arn:aws:rds-db:us-east-1:012345678901:dbuser:db-KNOWNAFTERCREATION/app"]}],"Version":"2012-10-17"}'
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
apiVersion: rds.aws.m.upbound.io/v1beta1
kind: Instance
metadata:
  annotations:
    crossplane.io/composition-resource-name: postgres.main
    crossplane.io/external-name: prod-app-9c0138eb9a0b1e16
    platform.io/spec: 6f9e58da3c68
  name: prod-app-9c0138eb9a0b1e16
  namespace: shop
spec:
  forProvider:
    allocatedStorage: 20
    allowMajorVersionUpgrade: true
    applyImmediately: true
    autoMinorVersionUpgrade: true
    backupRetentionPeriod: 7
    copyTagsToSnapshot: true
    dbName: app
    dbSubnetGroupName: prod-app-9c0138eb9a0b1e16
    deletionProtection: true
    engine: postgres
    engineVersion: "16"
    finalSnapshotIdentifier: prod-app-9c0138eb9a0b1e16-final-33a6eed5
    iamDatabaseAuthenticationEnabled: true
    identifier: prod-app-9c0138eb9a0b1e16
    instanceClass: db.m5.large
    multiAz: true
    passwordSecretRef:
      key: password
      name: app-conn
    publiclyAccessible: false
    region: us-east-1
    skipFinalSnapshot: false
    storageEncrypted: true
    storageType: gp3
    tags:
      awslab-prefix: prod
      cost-center: "42"
      environment: prod
      namespace: shop
      team: retail
    username: postgres
    vpcSecurityGroupIds:
    - sg-0000000a
  managementPolicies:
  - Observe
  - Create
  - Update
---
apiVersion: v1
data:
  database: YXBw
  host: a25vd24tYWZ0ZXItY3JlYXRpb24=
  password: Z2VuZXJhdGVkLWluLXRoZS1jbHVzdGVy
  port: NTQzMg==
  username: cG9zdGdyZXM=
kind: Secret
metadata:
  annotations:
    crossplane.io/composition-resource-name: postgres.secret
  name: app-conn
  namespace: shop
---
apiVersion: rds.aws.m.upbound.io/v1beta1
kind: SubnetGroup
metadata:
  annotations:
    crossplane.io/composition-resource-name: postgres.subnets
    crossplane.io/external-name: prod-app-9c0138eb9a0b1e16
    platform.io/spec: 3c4ad9eb4b3a
  name: prod-app-9c0138eb9a0b1e16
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
