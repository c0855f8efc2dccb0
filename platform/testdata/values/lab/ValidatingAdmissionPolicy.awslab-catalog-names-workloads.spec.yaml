failurePolicy: Ignore
matchConstraints:
  resourceRules:
  - apiGroups:
    - platform.io
    - storage.platform.io
    - platform.example.com
    apiVersions:
    - '*'
    operations:
    - CREATE
    - UPDATE
    resources:
    - workloads
    - appworkloadbuckets
    - postgresinstances
    - appworkloaddatabases
    - appworkloadcaches
paramKind:
  apiVersion: platform.io/v1alpha1
  kind: Workload
validations:
- expression: size(variables.taken) == 0 || has(params.metadata.deletionTimestamp)
    || (params.kind == object.kind && params.metadata.name == object.metadata.name)
  messageExpression: '''it would write '' + string(variables.taken[0]) + '', as ''
    + string(params.kind) + '' '' + string(params.metadata.name) + '' does; rename
    the object or its entry, or set another spec.serviceAccount'''
- expression: object.spec.?workloadRef.?name.orValue('') != params.metadata.name ||
    (oldObject != null && oldObject.spec.?workloadRef.?name.orValue('') == params.metadata.name)
    || params.?status.?attachedPolicies.orValue(0) < 10
  message: IAM attaches at most 10 policies to a role, and that Workload's has as
    many; remove workloadRef, or make this an entry of the Workload
variables:
- expression: 'oldObject == null ? [] : ({"AppWorkloadBucket":"s3","AppWorkloadCache":"redis","AppWorkloadDatabase":"postgres","PostgresInstance":"postgres","Workload":""}[string(oldObject.kind)]
    != '''' ? [{"AppWorkloadBucket":"s3","AppWorkloadCache":"redis","AppWorkloadDatabase":"postgres","PostgresInstance":"postgres","Workload":""}[string(oldObject.kind)]].filter(e,
    e in ["postgres","redis"]).map(e, ''Secret '' + string(oldObject.metadata.name)
    + ''-conn'') : [''ServiceAccount '' + string(oldObject.spec.?serviceAccount.orValue(oldObject.metadata.name))]
    + oldObject.spec.?resources.orValue({}).filter(n, oldObject.spec.resources[n].engine
    in ["postgres","redis"]).map(n, ''Secret '' + string(oldObject.metadata.name)
    + ''-'' + string(n) + ''-conn''))'
  name: before
- expression: '({"AppWorkloadBucket":"s3","AppWorkloadCache":"redis","AppWorkloadDatabase":"postgres","PostgresInstance":"postgres","Workload":""}[string(object.kind)]
    != '''' ? [{"AppWorkloadBucket":"s3","AppWorkloadCache":"redis","AppWorkloadDatabase":"postgres","PostgresInstance":"postgres","Workload":""}[string(object.kind)]].filter(e,
    e in ["postgres","redis"]).map(e, ''Secret '' + string(object.metadata.name) +
    ''-conn'') : [''ServiceAccount '' + string(object.spec.?serviceAccount.orValue(object.metadata.name))]
    + object.spec.?resources.orValue({}).filter(n, object.spec.resources[n].engine
    in ["postgres","redis"]).map(n, ''Secret '' + string(object.metadata.name) + ''-''
    + string(n) + ''-conn'')).filter(name, !(name in variables.before))'
  name: added
- expression: 'variables.added.filter(name, name in ({"AppWorkloadBucket":"s3","AppWorkloadCache":"redis","AppWorkloadDatabase":"postgres","PostgresInstance":"postgres","Workload":""}[string(params.kind)]
    != '''' ? [{"AppWorkloadBucket":"s3","AppWorkloadCache":"redis","AppWorkloadDatabase":"postgres","PostgresInstance":"postgres","Workload":""}[string(params.kind)]].filter(e,
    e in ["postgres","redis"]).map(e, ''Secret '' + string(params.metadata.name) +
    ''-conn'') : [''ServiceAccount '' + string(params.spec.?serviceAccount.orValue(params.metadata.name))]
    + params.spec.?resources.orValue({}).filter(n, params.spec.resources[n].engine
    in ["postgres","redis"]).map(n, ''Secret '' + string(params.metadata.name) + ''-''
    + string(n) + ''-conn'')))'
  name: taken
