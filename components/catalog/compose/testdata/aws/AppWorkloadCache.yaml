---
apiVersion: elasticache.aws.m.upbound.io/v1beta1
kind: ReplicationGroup
metadata:
  annotations:
    crossplane.io/composition-resource-name: redis.main
    crossplane.io/external-name: prod-app-f535564060c5efda
    platform.io/spec: d55ef9a6aeac
  name: prod-app-f535564060c5efda
  namespace: shop
spec:
  forProvider:
    applyImmediately: true
    atRestEncryptionEnabled: "true"
    authTokenSecretRef:
      key: password
      name: app-conn
    automaticFailoverEnabled: true
    description: prod-app-f535564060c5efda
    engine: redis
    engineVersion: "7.1"
    finalSnapshotIdentifier: prod-app-f535564060c5efda-final-33a6eed5
    multiAzEnabled: true
    nodeType: cache.t4g.small
    numCacheClusters: 2
    region: us-east-1
    securityGroupIds:
    - sg-0000000a
    snapshotRetentionLimit: 7
    subnetGroupName: prod-app-f535564060c5efda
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
    crossplane.io/composition-resource-name: redis.secret
  name: app-conn
  namespace: shop
---
apiVersion: elasticache.aws.m.upbound.io/v1beta1
kind: SubnetGroup
metadata:
  annotations:
    crossplane.io/composition-resource-name: redis.subnets
    crossplane.io/external-name: prod-app-f535564060c5efda
    platform.io/spec: 3c4ad9eb4b3a
  name: prod-app-f535564060c5efda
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
