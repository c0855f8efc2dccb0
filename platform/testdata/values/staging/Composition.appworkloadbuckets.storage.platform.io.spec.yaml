compositeTypeRef:
  apiVersion: storage.platform.io/v1alpha1
  kind: AppWorkloadBucket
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
        {{- define "engine/s3" }}
        <<the template in components/catalog/engine/s3.yaml>>
        {{ end }}
        {{- $cfg := fromJson
          access: values/lab/Composition.appworkloadbuckets.storage.platform.io.spec.access.yaml, sha256 e74863ab8c34
          accountId: "012345678901"
          adoptable: {}
          clusterName: "main"
          defaultTags: {"environment":"prod"}
          domain: "amazonaws.com"
          endpoint: ""
          namePrefix: "staging"
          oidcIssuer: "oidc.example.com/id/A"
          owners: {}
          partition: "aws"
          permissionsBoundaryArn: "arn:aws:iam::012345678901:policy/boundary"
          podIdentity: true
          region: "us-east-1"
          resets: values/lab/Composition.appworkloadbuckets.storage.platform.io.spec.resets.yaml, sha256 745c85a060e4
          securityGroupIds: ["sg-0000000a"]
          stackId: "random"
          storageClass: ""
          subnetIds: ["subnet-0000000a","subnet-0000000b"] }}
        {{- $kind := fromJson
          engine: "s3"
          fixed: {}
          name: "AppWorkloadBucket"
          policy: true }}
        {{- $engines := fromJson
          s3: {"arn":"arn:aws:s3:::{name}","defaults":{},"holdsData":true,"mainKind":"Bucket","maxName":63,"network":false,"notStored":["forceDestroy"],"secret":false,"sends":{"key":"to","option":"notify","service":"s3.amazonaws.com","to":["sqs","sns"]},"serverOnly":false,"service":"s3"} }}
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
