compositeTypeRef:
  apiVersion: storage.platform.io/v1alpha1
  kind: AppWorkloadCache
mode: Pipeline
pipeline:
- credentials:
  - name: seed
    secretRef:
      name: awslab-catalog-seed
      namespace: crossplane-system
    source: Secret
  functionRef:
    name: function-go-templating
  input:
    apiVersion: gotemplating.fn.crossplane.io/v1beta1
    inline:
      template: |
        {{- define "engine/redis" }}
        <<the template in components/catalog/engine/redis.yaml>>
        {{ end }}
        {{- $cfg := fromJson
          access: values/lab/Composition.appworkloadbuckets.storage.platform.io.spec.access.yaml, sha256 e74863ab8c34
          accountId: "012345678901"
          adoptable: {}
          clusterName: "main"
          defaultTags: {"environment":"prod"}
          domain: "amazonaws.com"
          endpoint: ""
          namePrefix: "prod"
          oidcIssuer: "oidc.example.com/id/A"
          owners: {"shop":"shop"}
          partition: "aws"
          permissionsBoundaryArn: "arn:aws:iam::012345678901:policy/boundary"
          podIdentity: false
          region: "us-east-1"
          resets: {"eks/PodIdentityAssociation":{"disableSessionTags":null,"targetRoleArn":null},"elasticache/ReplicationGroup":{"authTokenUpdateStrategy":null,"automaticFailoverEnabled":null,"finalSnapshotIdentifier":null,"logDeliveryConfiguration":{"destination":null,"destinationType":null,"logFormat":null,"logType":null},"multiAzEnabled":null,"notificationTopicArn":null,"preferredCacheClusterAzs":null,"snapshotRetentionLimit":null,"userGroupIds":null},"elasticache/SubnetGroup":{"description":null},"iam/Policy":{"delayAfterPolicyCreationInMs":null},"iam/Role":{"description":null,"forceDetachPolicies":null,"maxSessionDuration":null,"permissionsBoundary":null}}
          securityGroupIds: ["sg-0000000a"]
          stackId: "random"
          storageClass: ""
          subnetIds: ["subnet-0000000a","subnet-0000000b"] }}
        {{- $kind := fromJson
          engine: "redis"
          fixed: {}
          name: "AppWorkloadCache"
          policy: false }}
        {{- $engines := fromJson
          redis: {"arn":"","defaults":{"highAvailability":false,"size":"small"},"holdsData":false,"images":{"valkey":"docker.io/valkey/valkey:9.1.0"},"mainKind":"ReplicationGroup","maxName":40,"network":true,"notStored":["applyImmediately","finalSnapshotIdentifier","authTokenUpdateStrategy"],"secret":true,"serverOnly":false,"service":"elasticache"} }}
        <<components/catalog/compose/template/access.tmpl>>
        <<components/catalog/compose/template/adoption.tmpl>>
        <<components/catalog/compose/template/databases.tmpl>>
        <<components/catalog/compose/template/drift.tmpl>>
        <<components/catalog/compose/template/entries.tmpl>>
        <<components/catalog/compose/template/gone.tmpl>>
        <<components/catalog/compose/template/helpers.tmpl>>
        <<components/catalog/compose/template/identity.tmpl>>
        <<components/catalog/compose/template/leaving.tmpl>>
        <<components/catalog/compose/template/main.tmpl>>
        <<components/catalog/compose/template/others.tmpl>>
        <<components/catalog/compose/template/owners.tmpl>>
        <<components/catalog/compose/template/parts.tmpl>>
        <<components/catalog/compose/template/pods.tmpl>>
        <<components/catalog/compose/template/postgres.tmpl>>
        <<components/catalog/compose/template/role.tmpl>>
        <<components/catalog/compose/template/server.tmpl>>
        <<components/catalog/compose/template/uses.tmpl>>
        <<components/catalog/compose/template/writes.tmpl>>
    kind: GoTemplate
    source: Inline
  step: compose
