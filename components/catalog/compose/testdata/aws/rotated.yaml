---
apiVersion: iam.aws.m.upbound.io/v1beta1
kind: RolePolicy
metadata:
  annotations:
    crossplane.io/composition-resource-name: access
    crossplane.io/external-name: resources
    platform.io/spec: f0d499defeee
  name: prod-app-5aea7e271812786f
  namespace: shop
spec:
  forProvider:
    policy: '{"Statement":[{"Action":["elasticache:DescribeReplicationGroups"],"Effect":"Allow","Resource":["arn:aws:elasticache:us-east-1:012345678901:replicationgroup:prod-app-cache-b8dad75cc1c0c758"]},{"Action":["rds-db:connect"],"Effect":"Allow","Resource":["arn:aws:rds-db:us-east-1:012345678901:dbuser:db-KNOWNAFTERCREATION/app_prod","arn:aws:rds-db:us-east-1:012345678901:dbuser:db-KNOWNAFTERCREATION/app"]}],"Version":"2012-10-17"}'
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
apiVersion: elasticache.aws.m.upbound.io/v1beta1
kind: ReplicationGroup
metadata:
  annotations:
    crossplane.io/composition-resource-name: cache.main
    crossplane.io/external-name: prod-app-cache-b8dad75cc1c0c758
    platform.io/spec: 6a1d96e21bbb
  name: prod-app-cache-b8dad75cc1c0c758
  namespace: shop
spec:
  forProvider:
    applyImmediately: true
    atRestEncryptionEnabled: "true"
    authTokenSecretRef:
      key: password
      name: app-cache-conn
    authTokenUpdateStrategy: ROTATE
    automaticFailoverEnabled: false
    description: prod-app-cache-b8dad75cc1c0c758
    engine: redis
    engineVersion: "7.1"
    finalSnapshotIdentifier: prod-app-cache-b8dad75cc1c0c758-final-33a6eed5
    multiAzEnabled: false
    nodeType: cache.t4g.small
    numCacheClusters: 1
    region: us-east-1
    securityGroupIds:
    - sg-0000000a
    snapshotRetentionLimit: 7
    subnetGroupName: prod-app-cache-b8dad75cc1c0c758
    tags:
      awslab-prefix: prod
      cost-center: "42"
      environment: prod
      namespace: shop
      password-generation: "2"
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
kind: Secret
metadata:
  annotations:
    crossplane.io/composition-resource-name: cache.secret
    platform.io/password-generation: "2"
  name: app-cache-conn
  namespace: shop
---
apiVersion: elasticache.aws.m.upbound.io/v1beta1
kind: SubnetGroup
metadata:
  annotations:
    crossplane.io/composition-resource-name: cache.subnets
    crossplane.io/external-name: prod-app-cache-b8dad75cc1c0c758
    platform.io/spec: 3c4ad9eb4b3a
  name: prod-app-cache-b8dad75cc1c0c758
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
apiVersion: rds.aws.m.upbound.io/v1beta1
kind: Instance
metadata:
  annotations:
    crossplane.io/composition-resource-name: db.main
    crossplane.io/external-name: prod-app-db-d1f4bc18636f7d14
    platform.io/spec: 1bdbe16623c2
  name: prod-app-db-d1f4bc18636f7d14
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
    dbSubnetGroupName: prod-app-db-d1f4bc18636f7d14
    deletionProtection: true
    engine: postgres
    engineVersion: "16"
    finalSnapshotIdentifier: prod-app-db-d1f4bc18636f7d14-final-33a6eed5
    iamDatabaseAuthenticationEnabled: true
    identifier: prod-app-db-d1f4bc18636f7d14
    instanceClass: db.t3.medium
    multiAz: false
    passwordSecretRef:
      key: password
      name: app-db-conn
    passwordWoSecretRef:
      key: password
      name: app-db-conn
    passwordWoVersion: 2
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
      password-generation: "2"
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
    crossplane.io/composition-resource-name: db.secret
    platform.io/password-generation: "2"
  name: app-db-conn
  namespace: shop
---
apiVersion: rds.aws.m.upbound.io/v1beta1
kind: SubnetGroup
metadata:
  annotations:
    crossplane.io/composition-resource-name: db.subnets
    crossplane.io/external-name: prod-app-db-d1f4bc18636f7d14
    platform.io/spec: 3c4ad9eb4b3a
  name: prod-app-db-d1f4bc18636f7d14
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
  CACHE_CACHE_HOST: known-after-creation
  CACHE_CACHE_PORT: "6379"
  CACHE_CACHE_SECRET: app-cache-conn
  DB_DB_HOST: known-after-creation
  DB_DB_IAM_USER: app_prod
  DB_DB_NAME: app
  DB_DB_PORT: "5432"
  DB_DB_SECRET: app-db-conn
kind: ConfigMap
metadata:
  annotations:
    crossplane.io/composition-resource-name: variables
  name: app-resources
  namespace: shop
