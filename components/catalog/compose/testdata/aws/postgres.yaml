---
apiVersion: iam.aws.m.upbound.io/v1beta1
kind: RolePolicy
metadata:
  annotations:
    crossplane.io/composition-resource-name: access
    crossplane.io/external-name: resources
    platform.io/spec: 9a57d8668fd2
  name: prod-app-5aea7e271812786f
  namespace: shop
spec:
  forProvider:
    policy: '{"Statement":[{"Action":["rds-db:connect"],"Effect":"Allow","Resource":["arn:aws:rds-db:us-east-1:012345678901:dbuser:db-KNOWNAFTERCREATION/app_prod","arn:aws:rds-db:us-east-1:012345678901:dbuser:db-KNOWNAFTERCREATION/app"]}],"Version":"2012-10-17"}'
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
apiVersion: rds.aws.m.upbound.io/v1beta1
kind: Instance
metadata:
  annotations:
    crossplane.io/composition-resource-name: main-data.main
    crossplane.io/external-name: prod-app-main-data-681f41e8eaedf438
    platform.io/spec: bb1fe8c64e8e
  name: prod-app-main-data-681f41e8eaedf438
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
    dbSubnetGroupName: prod-app-main-data-681f41e8eaedf438
    deletionProtection: true
    engine: postgres
    engineVersion: "16"
    finalSnapshotIdentifier: prod-app-main-data-681f41e8eaedf438-final-33a6eed5
    iamDatabaseAuthenticationEnabled: true
    identifier: prod-app-main-data-681f41e8eaedf438
    instanceClass: db.t3.medium
    multiAz: false
    passwordSecretRef:
      key: password
      name: app-main-data-conn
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
    crossplane.io/composition-resource-name: main-data.secret
  name: app-main-data-conn
  namespace: shop
---
apiVersion: rds.aws.m.upbound.io/v1beta1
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
  MAIN_DATA_DB_HOST: known-after-creation
  MAIN_DATA_DB_IAM_USER: app_prod
  MAIN_DATA_DB_NAME: app
  MAIN_DATA_DB_PORT: "5432"
  MAIN_DATA_DB_SECRET: app-main-data-conn
kind: ConfigMap
metadata:
  annotations:
    crossplane.io/composition-resource-name: variables
  name: app-resources
  namespace: shop
