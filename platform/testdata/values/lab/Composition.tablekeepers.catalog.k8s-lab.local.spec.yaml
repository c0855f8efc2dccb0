compositeTypeRef:
  apiVersion: catalog.k8s-lab.local/v1alpha1
  kind: TableKeeper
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
        {{- $resets := fromJson
          billingMode: null
          deletionProtectionEnabled: null
          onDemandThroughput: {"maxReadRequestUnits":null,"maxWriteRequestUnits":null}
          replica: {"consistencyMode":null,"deletionProtectionEnabled":null,"kmsKeyArn":null,"pointInTimeRecovery":null,"propagateTags":null,"regionName":null}
          restoreSourceName: null
          restoreSourceTableArn: null
          streamEnabled: null
          tableClass: null }}
        <<components/catalog/compose/template/others.tmpl>>
        <<components/catalog/compose/keeper.tmpl>>
    kind: GoTemplate
    source: Inline
  step: compose
