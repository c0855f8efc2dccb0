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
validations:
- expression: oldObject != null || variables.open || variables.team != ''
  messageExpression: '''namespace '' + string(request.namespace) + '' belongs to no
    team; add it to awslab:teams.<team>.namespaces'''
- expression: size(variables.lacking) == 0
  messageExpression: '''engine '' + string(variables.lacking[0]) + '' is not available,
    because '' + {"":"","parameter":"the stack does not list ssm in awslab:services","secret":"the
    stack does not list secretsmanager in awslab:services"}[string(variables.lacking[0])]'
- expression: size(variables.denied) == 0
  messageExpression: '''team '' + string(variables.team) + '' may not use engine ''
    + string(variables.denied[0]) + ''; add it to awslab:teams.'' + string(variables.team)
    + ''.allowedEngines'''
- expression: size(variables.regions) == 0
  messageExpression: '''region '' + string(variables.regions[0]) + '' is not allowed;
    use one of AWS\''s regions, such as us-east-1'''
- expression: object.spec.?crossplane.?compositionUpdatePolicy.orValue('Automatic')
    == 'Automatic' && !object.spec.?crossplane.?compositionRevisionSelector.hasValue()
  message: a catalog object follows the current composition; remove spec.crossplane
- expression: '!variables.uses || object.metadata.?annotations[?''crossplane.io/paused''].orValue('''')
    != ''true'''
  message: a Workload with uses cannot be paused, since it would keep an access that
    its owner takes back; remove uses first
- expression: '!variables.uses || object.metadata.?finalizers.orValue([]).all(f, f
    in [''composite.apiextensions.crossplane.io'', ''foregroundDeletion''])'
  message: a Workload with uses cannot have a finalizer of yours, since it would keep
    an access that its owner takes back; remove uses first
variables:
- expression: '{"AppWorkloadBucket":"s3","AppWorkloadCache":"redis","AppWorkloadDatabase":"postgres","PostgresInstance":"postgres","Workload":""}[string(object.kind)]'
  name: view
- expression: 'variables.view != '''' ? (oldObject == null ? [dyn(object.spec)] :
    []) : !has(object.spec.resources) ? [] : object.spec.resources.filter(n, oldObject
    == null || !has(oldObject.spec.resources) || !(n in oldObject.spec.resources)).map(n,
    dyn(object.spec.resources[n]))'
  name: entries
- expression: 'variables.entries.map(e, variables.view != '''' ? variables.view :
    string(e.engine))'
  name: engines
- expression: dyn({})[?request.namespace].orValue('')
  name: team
- expression: true && request.namespace == 'default'
  name: open
- expression: variables.engines.filter(e, e in {"":"","parameter":"the stack does
    not list ssm in awslab:services","secret":"the stack does not list secretsmanager
    in awslab:services"})
  name: lacking
- expression: 'variables.open ? [] : variables.engines.filter(e, !(e in dyn({})[?variables.team].orValue([])))'
  name: denied
- expression: has(object.spec.uses) || (oldObject != null && (has(oldObject.spec.uses)
    || oldObject.?status.?uses.hasValue()))
  name: uses
- expression: variables.entries.filter(e, has(e.region) && !(e.region in ["af-south-1","ap-east-1","ap-east-2","ap-northeast-1","ap-northeast-2","ap-northeast-3","ap-south-1","ap-south-2","ap-southeast-1","ap-southeast-2","ap-southeast-3","ap-southeast-4","ap-southeast-5","ap-southeast-6","ap-southeast-7","ca-central-1","ca-west-1","cn-north-1","cn-northwest-1","eu-central-1","eu-central-2","eu-north-1","eu-south-1","eu-south-2","eu-west-1","eu-west-2","eu-west-3","il-central-1","me-central-1","me-south-1","mx-central-1","sa-east-1","us-east-1","us-east-2","us-gov-east-1","us-gov-west-1","us-west-1","us-west-2"])).map(e,
    string(e.region))
  name: regions
