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
    use one of '' + ["us-east-1","eu-west-1"].join('', '')'
- expression: object.spec.?crossplane.?compositionUpdatePolicy.orValue('Automatic')
    == 'Automatic' && !object.spec.?crossplane.?compositionRevisionSelector.hasValue()
  message: a catalog object follows the current composition; remove spec.crossplane
- expression: '!variables.uses || object.metadata.?annotations[?''crossplane.io/paused''].orValue('''')
    != ''true'''
  message: a Workload with uses or permissionSets cannot be paused, since it would
    keep an access that is taken back; remove those first
- expression: '!variables.uses || object.metadata.?finalizers.orValue([]).all(f, f
    in [''composite.apiextensions.crossplane.io'', ''foregroundDeletion''])'
  message: a Workload with uses or permissionSets cannot have a finalizer of yours,
    since it would keep an access that is taken back; remove those first
- expression: size(variables.unknownSets) == 0
  messageExpression: '''the stack has no permission set '' + string(variables.unknownSets[0])
    + ''; check the name, or add it to awslab:permissionSets'''
- expression: size(variables.deniedSets) == 0
  messageExpression: '''team '' + string(variables.team) + '' may not use permission
    set '' + string(variables.deniedSets[0]) + ''; add it to awslab:teams.'' + string(variables.team)
    + ''.permissionSets'''
- expression: size(variables.unlisted) == 0
  messageExpression: '''it may not adopt '' + string(variables.unlisted[0]) + '';
    add it to awslab:teams.'' + (variables.team == '''' ? ''<team>'' : string(variables.team))
    + ''.adoptable'''
- expression: size(variables.foreign) == 0
  messageExpression: '''it may not move '' + string(variables.foreign[0]) + '', which
    is not in a namespace of its team; add it to awslab:teams.'' + (variables.team
    == '''' ? ''<team>'' : string(variables.team)) + ''.adoptable'''
- expression: size(variables.twice) == 0
  messageExpression: '''two entries name one resource, '' + string(variables.twice[0])
    + ''; remove the old entry'''
- expression: size(variables.again) == 0
  messageExpression: '''movedFrom names an entry that did not give the resource its
    name; in its place, write '' + (has(variables.again[0].existing) ? ''existing:
    '' + string(variables.again[0].existing) : ''the movedFrom which that entry has'')'
- expression: (variables.renamed + variables.handed).all(pair, pair[0].engine == pair[1].engine
    && pair[0].?region.orValue("us-east-1") == pair[1].?region.orValue("us-east-1"))
  message: the old entry has another engine or region; give the new one the same
- expression: (variables.renamed + variables.handed).all(pair, pair[0].?passwordGeneration.orValue(0)
    >= pair[1].?passwordGeneration.orValue(0))
  message: the old entry has a passwordGeneration; give the new one the same, or an
    old password comes back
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
- expression: false && request.namespace == 'default'
  name: open
- expression: variables.engines.filter(e, e in {"":"","parameter":"the stack does
    not list ssm in awslab:services","secret":"the stack does not list secretsmanager
    in awslab:services"})
  name: lacking
- expression: 'variables.open ? [] : variables.engines.filter(e, !(e in dyn({})[?variables.team].orValue([])))'
  name: denied
- expression: has(object.spec.uses) || has(object.spec.permissionSets) || (oldObject
    != null && (has(oldObject.spec.uses) || oldObject.?status.?uses.hasValue() ||
    has(oldObject.spec.permissionSets) || oldObject.?status.?permissionSets.hasValue()))
  name: uses
- expression: variables.entries.filter(e, has(e.region) && !(e.region in ["us-east-1","eu-west-1"])).map(e,
    string(e.region))
  name: regions
- expression: object.spec.?permissionSets.orValue([]).filter(name, oldObject == null
    || !(name in oldObject.spec.?permissionSets.orValue([])))
  name: sets
- expression: variables.sets.filter(name, !(name in []))
  name: unknownSets
- expression: 'variables.open ? [] : variables.sets.filter(name, !(name in dyn({})[?variables.team].orValue([])))'
  name: deniedSets
- expression: dyn({})
  name: lists
- expression: variables.lists[?variables.team].orValue('^$')
  name: listed
- expression: 'variables.entries.filter(e, true && has(e.existing)).map(e, string(e.engine)
    + '':'' + string(e.existing)).filter(name, name.matches("(?i)-[0-9a-f]{16}($|[.-])")
    ? !name.matches(dyn({})[?variables.team].orValue(''^$'')) : variables.open ? variables.lists.exists(team,
    name.matches(variables.lists[team])) : !name.matches(variables.listed))'
  name: unlisted
- expression: variables.entries.filter(e, has(e.movedFrom) && !has(e.existing))
  name: moved
- expression: variables.moved.filter(e, true && string(e.movedFrom.?namespace.orValue(request.namespace))
    != request.namespace && (variables.team == '' || dyn({})[?string(e.movedFrom.?namespace.orValue(request.namespace))].orValue('')
    != variables.team)).map(e, 'workload:' + string(e.movedFrom.?namespace.orValue(request.namespace))
    + '/' + string(e.movedFrom.?workload.orValue(object.metadata.name)) + '/' + string(e.movedFrom.resource)).filter(name,
    !name.matches(variables.listed))
  name: foreign
- expression: object.spec.?resources.orValue({})
  name: resources
- expression: 'variables.resources.map(n, [dyn(variables.resources[n])].map(e, has(e.existing)
    ? string(e.engine) + '' '' + string(e.existing) + '' in '' + string(e.?region.orValue("us-east-1"))
    : has(e.movedFrom) ? ''that of '' + string(e.movedFrom.?namespace.orValue(request.namespace))
    + ''/'' + string(e.movedFrom.?workload.orValue(object.metadata.name)) + ''/''
    + string(e.movedFrom.resource) : ''that of '' + string(request.namespace) + ''/''
    + string(object.metadata.name) + ''/'' + string(n))[0])'
  name: named
- expression: variables.named.filter(a, !variables.named.exists_one(b, a == b))
  name: twice
- expression: 'oldObject == null ? [] : variables.moved.filter(e, string(e.movedFrom.?namespace.orValue(request.namespace))
    == request.namespace && string(e.movedFrom.?workload.orValue(object.metadata.name))
    == object.metadata.name && e.movedFrom.resource in oldObject.spec.?resources.orValue({})).map(e,
    [dyn(e), dyn(oldObject.spec.resources[e.movedFrom.resource])])'
  name: renamed
- expression: 'oldObject == null ? [] : variables.entries.map(e, oldObject.spec.?resources.orValue({}).filter(n,
    !(n in variables.resources)).map(n, [dyn(e), dyn(oldObject.spec.resources[n])]).filter(pair,
    has(e.existing) ? pair[1].?existing.orValue('''') == e.existing && pair[1].engine
    == e.engine : has(e.movedFrom) && has(pair[1].movedFrom) && pair[1].movedFrom
    == e.movedFrom)).filter(pairs, size(pairs) > 0).map(pairs, pairs[0])'
  name: handed
- expression: variables.renamed.map(pair, pair[1]).filter(e, has(e.existing) || has(e.movedFrom))
  name: again
