---
apiVersion: rds.aws.m.upbound.io/v1beta1
kind: Instance
metadata:
  annotations:
    crossplane.io/composition-resource-name: postgres.main
    crossplane.io/external-name: prod-app-ee4dc519e141dca6
    platform.io/spec: cbc275c25a30
  name: prod-app-ee4dc519e141dca6
  namespace: shop
spec:
  forProvider:
    allocatedStorage: 1000
    allowMajorVersionUpgrade: true
    applyImmediately: true
    autoMinorVersionUpgrade: true
    backupRetentionPeriod: 7
    copyTagsToSnapshot: true
    dbName: app
    dbSubnetGroupName: prod-app-ee4dc519e141dca6
    deletionProtection: false
    engine: postgres
    engineVersion: "15"
    finalSnapshotIdentifier: prod-app-ee4dc519e141dca6-final-33a6eed5
    iamDatabaseAuthenticationEnabled: false
    identifier: prod-app-ee4dc519e141dca6
    instanceClass: db.m5.2xlarge
    iops: 12000
    multiAz: false
    passwordSecretRef:
      key: password
      name: app-conn
    publiclyAccessible: false
    region: us-east-1
    skipFinalSnapshot: false
    storageEncrypted: true
    storageThroughput: 500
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
  - Delete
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
    crossplane.io/external-name: prod-app-ee4dc519e141dca6
    platform.io/spec: 6d37bd5dfdb3
  name: prod-app-ee4dc519e141dca6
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
  - Delete
