matchConstraints:
  resourceRules:
  - apiGroups:
    - platform.io
    - storage.platform.io
    - platform.example.com
    apiVersions:
    - '*'
    operations:
    - DELETE
    resources:
    - workloads
    - appworkloadbuckets
    - postgresinstances
    - appworkloaddatabases
    - appworkloadcaches
validations:
- expression: has(oldObject.metadata.deletionTimestamp) || !oldObject.?status.?deletionPolicy.hasValue()
    || (oldObject.status.deletionPolicy == oldObject.spec.deletionPolicy && oldObject.spec.?resources.orValue({}).all(n,
    oldObject.spec.resources[n].?deletionPolicy.orValue('') == oldObject.status.?entryPolicies[?n].orValue('')))
  message: its deletionPolicy is not in force yet, since that or another edit is still
    being written; delete it once status.deletionPolicy says the same, and undo an
    edit that AWS refuses
- expression: '!(has(oldObject.spec.uses) || oldObject.?status.?uses.hasValue() ||
    has(oldObject.spec.permissionSets) || oldObject.?status.?permissionSets.hasValue())
    || !(dyn(request.options).?propagationPolicy.orValue('''') == ''Orphan'' || dyn(request.options).?orphanDependents.orValue(false))'
  message: a Workload with uses or permissionSets cannot leave its parts behind, since
    it would keep an access that is taken back; remove those first
