compositeTypeRef:
  apiVersion: storage.platform.io/v1alpha1
  kind: AppWorkloadDatabase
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
        {{- define "engine/postgres" }}
        <<the template in components/catalog/engine/postgres.yaml>>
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
          owners: {"shop":"shop"}
          partition: "aws"
          permissionsBoundaryArn: ""
          podIdentity: false
          region: "us-east-1"
          resets: values/lab/Composition.appworkloaddatabases.storage.platform.io.spec.resets.yaml, sha256 2335e972bf10
          securityGroupIds: null
          stackId: "random"
          storageClass: ""
          subnetIds: null }}
        {{- $kind := fromJson
          engine: "postgres"
          fixed: {"highAvailability":true}
          name: "AppWorkloadDatabase"
          policy: true }}
        {{- $engines := fromJson
          postgres: {"arn":"","defaults":{"highAvailability":false,"size":"small","storageGB":20,"version":"16"},"extensions":["amcheck","autoinc","bloom","dblink","earthdistance","insert_username","intagg","moddatetime","pg_buffercache","pg_freespacemap","pg_prewarm","pg_stat_statements","pg_visibility","pgrowlocks","pgstattuple","postgres_fdw","refint","sslinfo"],"holdsData":true,"images":{"15":"mirror.example.com/library/postgres:15.18","16":"mirror.example.com/library/postgres:16.14","17":"mirror.example.com/library/postgres:17.10","18":"mirror.example.com/library/postgres:18.4"},"job":true,"mainKind":"Instance","maxName":63,"network":true,"notStored":["allowMajorVersionUpgrade","applyImmediately","skipFinalSnapshot","finalSnapshotIdentifier","snapshotIdentifier","passwordWoVersion","manageMasterUserPassword"],"secret":true,"serverOnly":false,"service":"rds"} }}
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
