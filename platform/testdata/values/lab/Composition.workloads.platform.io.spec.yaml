compositeTypeRef:
  apiVersion: platform.io/v1alpha1
  kind: Workload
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
        {{- define "engine/dynamodb" }}
        <<the template in components/catalog/engine/dynamodb.yaml>>
        {{ end }}
        {{- define "engine/kinesis" }}
        <<the template in components/catalog/engine/kinesis.yaml>>
        {{ end }}
        {{- define "engine/parameter" }}
        <<the template in components/catalog/engine/parameter.yaml>>
        {{ end }}
        {{- define "engine/postgres" }}
        <<the template in components/catalog/engine/postgres.yaml>>
        {{ end }}
        {{- define "engine/redis" }}
        <<the template in components/catalog/engine/redis.yaml>>
        {{ end }}
        {{- define "engine/s3" }}
        <<the template in components/catalog/engine/s3.yaml>>
        {{ end }}
        {{- define "engine/secret" }}
        <<the template in components/catalog/engine/secret.yaml>>
        {{ end }}
        {{- define "engine/sns" }}
        <<the template in components/catalog/engine/sns.yaml>>
        {{ end }}
        {{- define "engine/sqs" }}
        <<the template in components/catalog/engine/sqs.yaml>>
        {{ end }}
        {{- $cfg := fromJson
          access: values/lab/Composition.appworkloadbuckets.storage.platform.io.spec.access.yaml, sha256 e74863ab8c34
          accountId: "000000000000"
          adoptable: {}
          clusterName: ""
          defaultTags: {}
          domain: "amazonaws.com"
          endpoint: "http://localstack.localstack.svc.cluster.local:4566"
          namePrefix: "lab"
          oidcIssuer: "oidc.k8s-lab.local"
          owners: {}
          partition: "aws"
          permissionsBoundaryArn: ""
          podIdentity: false
          region: "us-east-1"
          resets: values/lab/Composition.workloads.platform.io.spec.resets.yaml, sha256 5f085a6f1220
          securityGroupIds: null
          stackId: "random"
          storageClass: ""
          subnetIds: null }}
        {{- $kind := fromJson
          engine: ""
          fixed: {}
          name: "Workload"
          policy: false }}
        {{- $engines := fromJson
          dynamodb: {"arn":"","defaults":{"partitionKey":"id"},"holdsData":true,"mainKind":"Table","maxName":80,"network":false,"secret":false,"serverOnly":false,"service":"dynamodb"}
          kinesis: {"arn":"","defaults":{"retentionHours":24},"holdsData":false,"mainKind":"Stream","maxName":80,"network":false,"secret":false,"serverOnly":false,"service":"kinesis"}
          parameter: {"arn":"","defaults":{},"holdsData":false,"mainKind":"Parameter","maxName":80,"network":false,"secret":false,"serverOnly":false,"service":"ssm"}
          postgres: {"arn":"","defaults":{"highAvailability":false,"size":"small","storageGB":20,"version":"16"},"extensions":["amcheck","autoinc","bloom","dblink","earthdistance","insert_username","intagg","moddatetime","pg_buffercache","pg_freespacemap","pg_prewarm","pg_stat_statements","pg_visibility","pgrowlocks","pgstattuple","postgres_fdw","refint","sslinfo"],"holdsData":true,"images":{"15":"docker.io/library/postgres:15.18","16":"docker.io/library/postgres:16.14","17":"docker.io/library/postgres:17.10","18":"docker.io/library/postgres:18.4"},"job":true,"mainKind":"Instance","maxName":63,"network":true,"notStored":["allowMajorVersionUpgrade","applyImmediately","skipFinalSnapshot","finalSnapshotIdentifier","snapshotIdentifier","passwordWoVersion","manageMasterUserPassword"],"secret":true,"serverOnly":true,"service":"rds"}
          redis: {"arn":"","defaults":{"highAvailability":false,"size":"small"},"holdsData":false,"images":{"valkey":"docker.io/valkey/valkey:9.1.0"},"mainKind":"ReplicationGroup","maxName":40,"network":true,"notStored":["applyImmediately","finalSnapshotIdentifier","authTokenUpdateStrategy"],"secret":true,"serverOnly":true,"service":"elasticache"}
          s3: {"arn":"arn:aws:s3:::{name}","defaults":{},"holdsData":true,"mainKind":"Bucket","maxName":63,"network":false,"notStored":["forceDestroy"],"secret":false,"sends":{"key":"to","option":"notify","service":"s3.amazonaws.com","to":["sqs","sns"]},"serverOnly":false,"service":"s3"}
          secret: {"arn":"","defaults":{},"holdsData":false,"mainKind":"Secret","maxName":80,"network":false,"notStored":["recoveryWindowInDays"],"secret":false,"serverOnly":false,"service":"secretsmanager"}
          sns: {"arn":"arn:aws:sns:{region}:000000000000:{name}","defaults":{},"holdsData":false,"mainKind":"Topic","maxName":80,"network":false,"secret":false,"sends":{"key":"","option":"subscribers","service":"sns.amazonaws.com","to":["sqs"]},"serverOnly":false,"service":"sns"}
          sqs: {"arn":"arn:aws:sqs:{region}:000000000000:{name}","defaults":{"fifo":false,"visibilityTimeoutSeconds":30},"holdsData":false,"mainKind":"Queue","maxName":75,"network":false,"secret":false,"serverOnly":false,"service":"sqs"} }}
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
