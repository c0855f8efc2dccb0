failurePolicy: Ignore
matchConditions:
- expression: '!request.userInfo.username.startsWith("system:serviceaccount:crossplane-system:provider-aws")'
  name: by-a-user
- expression: object.spec.forProvider != oldObject.spec.forProvider
  name: edited
- expression: oldObject.?status.?atProvider.?id.orValue('') != '' && !has(object.metadata.deletionTimestamp)
  name: exists
- expression: object.metadata.?annotations[?"crossplane.io/external-name"].orValue('')
    == oldObject.metadata.?annotations[?"crossplane.io/external-name"].orValue('')
  name: same-resource
- expression: object.spec.?managementPolicies.orValue(['*']).exists(p, p in ['*',
    'Update'])
  name: updates
matchConstraints:
  resourceRules:
  - apiGroups:
    - apigateway.aws.m.upbound.io
    - apigateway.aws.upbound.io
    - cloudwatch.aws.m.upbound.io
    - cloudwatch.aws.upbound.io
    - cloudwatchevents.aws.m.upbound.io
    - cloudwatchevents.aws.upbound.io
    - cloudwatchlogs.aws.m.upbound.io
    - cloudwatchlogs.aws.upbound.io
    - dynamodb.aws.m.upbound.io
    - dynamodb.aws.upbound.io
    - ec2.aws.m.upbound.io
    - ec2.aws.upbound.io
    - ecr.aws.m.upbound.io
    - ecr.aws.upbound.io
    - eks.aws.m.upbound.io
    - eks.aws.upbound.io
    - elasticache.aws.m.upbound.io
    - elasticache.aws.upbound.io
    - iam.aws.m.upbound.io
    - iam.aws.upbound.io
    - kinesis.aws.m.upbound.io
    - kinesis.aws.upbound.io
    - kms.aws.m.upbound.io
    - kms.aws.upbound.io
    - lambda.aws.m.upbound.io
    - lambda.aws.upbound.io
    - rds.aws.m.upbound.io
    - rds.aws.upbound.io
    - route53.aws.m.upbound.io
    - route53.aws.upbound.io
    - s3.aws.m.upbound.io
    - s3.aws.upbound.io
    - secretsmanager.aws.m.upbound.io
    - secretsmanager.aws.upbound.io
    - sfn.aws.m.upbound.io
    - sfn.aws.upbound.io
    - sns.aws.m.upbound.io
    - sns.aws.upbound.io
    - sqs.aws.m.upbound.io
    - sqs.aws.upbound.io
    - ssm.aws.m.upbound.io
    - ssm.aws.upbound.io
    apiVersions:
    - '*'
    operations:
    - UPDATE
    resources:
    - '*'
validations:
- expression: size(variables.values + variables.blocks) == 0
  messageExpression: '"spec.forProvider." + string((variables.values + variables.blocks)[0].path)
    + " cannot change: AWS would have to replace the resource, which the provider
    never does. Keep the old value, or add an object under another name, move the
    data, and then remove this one"'
- expression: '!(variables.kind == "dynamodb/Table" && dyn(variables.was.?attribute.orValue(null))
    != null && (dyn(variables.was.?attribute.orValue(null)) != null && dyn(variables.now.?attribute.orValue(null))
    != null && dyn(variables.was.?attribute.orValue(null)).exists(a, a.name in [variables.was.?hashKey.orValue(''''),
    variables.was.?rangeKey.orValue('''')] && dyn(variables.now.?attribute.orValue(null)).exists(b,
    b.name == a.name && b.type != a.type))) && (dyn(variables.seen.?attribute.orValue(null))
    != null && dyn(variables.now.?attribute.orValue(null)) != null && dyn(variables.seen.?attribute.orValue(null)).exists(a,
    a.name in [variables.seen.?hashKey.orValue(''''), variables.seen.?rangeKey.orValue('''')]
    && dyn(variables.now.?attribute.orValue(null)).exists(b, b.name == a.name && b.type
    != a.type))))'
  message: 'spec.forProvider.attribute cannot give a key of the table another type:
    AWS does not allow that. Keep the old value, or make a new resource'
- expression: '!(variables.kind == "dynamodb/Table" && dyn(variables.was.?attribute.orValue(null))
    != null && (dyn(variables.was.?attribute.orValue(null)) != null && dyn(variables.now.?attribute.orValue(null))
    != null && !variables.now.?tags[?''awslab-prefix''].hasValue() && dyn(variables.now.?attribute.orValue(null)).exists(b,
    !dyn(variables.was.?attribute.orValue(null)).exists(a, a.name == b.name) && variables.now.?globalSecondaryIndex.orValue([]).exists(i,
    b.name in [i.?hashKey.orValue(''''), i.?rangeKey.orValue('''')]))) && (dyn(variables.seen.?attribute.orValue(null))
    != null && dyn(variables.now.?attribute.orValue(null)) != null && !variables.now.?tags[?''awslab-prefix''].hasValue()
    && dyn(variables.now.?attribute.orValue(null)).exists(b, !dyn(variables.seen.?attribute.orValue(null)).exists(a,
    a.name == b.name) && variables.now.?globalSecondaryIndex.orValue([]).exists(i,
    b.name in [i.?hashKey.orValue(''''), i.?rangeKey.orValue('''')]))))'
  message: 'spec.forProvider.attribute cannot gain the key of a new index: the provider
    cannot make that change. Make this edit together with managementPolicies: [Observe],
    change the index with `aws dynamodb update-table`, and then put the policies back'
- expression: '!(variables.kind == "dynamodb/Table" && dyn(variables.was.?attribute.orValue(null))
    != null && (dyn(variables.was.?attribute.orValue(null)) != null && dyn(variables.now.?attribute.orValue(null))
    != null && !variables.now.?tags[?''awslab-prefix''].hasValue() && size(dyn(variables.now.?attribute.orValue(null)))
    < size(dyn(variables.was.?attribute.orValue(null))) && size(variables.was.?globalSecondaryIndex.orValue([]))
    > 0 && size(variables.now.?globalSecondaryIndex.orValue([])) == 0) && (dyn(variables.seen.?attribute.orValue(null))
    != null && dyn(variables.now.?attribute.orValue(null)) != null && !variables.now.?tags[?''awslab-prefix''].hasValue()
    && size(dyn(variables.now.?attribute.orValue(null))) < size(dyn(variables.seen.?attribute.orValue(null)))
    && size(variables.seen.?globalSecondaryIndex.orValue([])) > 0 && size(variables.now.?globalSecondaryIndex.orValue([]))
    == 0))'
  message: 'spec.forProvider.attribute cannot lose the key of the last index: the
    provider cannot make that change. Make this edit together with managementPolicies:
    [Observe], change the index with `aws dynamodb update-table`, and then put the
    policies back'
- expression: '!(variables.kind == "dynamodb/Table" && dyn(variables.was.?localSecondaryIndex.orValue(null))
    != null && (dyn(variables.was.?localSecondaryIndex.orValue(null)) != null && dyn(variables.now.?localSecondaryIndex.orValue(null))
    != null && dyn(variables.was.?localSecondaryIndex.orValue(null)).exists(a, dyn(variables.now.?localSecondaryIndex.orValue(null)).exists(b,
    b.name == a.name && (b.rangeKey != a.rangeKey || b.projectionType != a.projectionType))))
    && (dyn(variables.seen.?localSecondaryIndex.orValue(null)) != null && dyn(variables.now.?localSecondaryIndex.orValue(null))
    != null && dyn(variables.seen.?localSecondaryIndex.orValue(null)).exists(a, dyn(variables.now.?localSecondaryIndex.orValue(null)).exists(b,
    b.name == a.name && (b.rangeKey != a.rangeKey || b.projectionType != a.projectionType)))))'
  message: 'spec.forProvider.localSecondaryIndex cannot change an index: AWS does
    not allow that. Keep the old value, or make a new resource'
- expression: '!(variables.kind == "dynamodb/Table" && dyn(variables.was.?restoreSourceName.orValue(null))
    != null && (dyn(variables.now.?restoreSourceName.orValue(null)) != null && dyn(variables.now.?restoreSourceName.orValue(null))
    != dyn(variables.was.?restoreSourceName.orValue(null))) && (dyn(variables.now.?restoreSourceName.orValue(null))
    != null && dyn(variables.now.?restoreSourceName.orValue(null)) != dyn(variables.seen.?restoreSourceName.orValue(null))))'
  message: 'spec.forProvider.restoreSourceName cannot change: AWS would have to replace
    the resource, which the provider never does. Keep the old value, or add an object
    under another name, move the data, and then remove this one'
- expression: '!(variables.kind == "dynamodb/Table" && dyn(variables.was.?restoreSourceTableArn.orValue(null))
    != null && (dyn(variables.now.?restoreSourceTableArn.orValue(null)) != null &&
    dyn(variables.now.?restoreSourceTableArn.orValue(null)) != dyn(variables.was.?restoreSourceTableArn.orValue(null)))
    && (dyn(variables.now.?restoreSourceTableArn.orValue(null)) != null && dyn(variables.now.?restoreSourceTableArn.orValue(null))
    != dyn(variables.seen.?restoreSourceTableArn.orValue(null))))'
  message: 'spec.forProvider.restoreSourceTableArn cannot change: AWS would have to
    replace the resource, which the provider never does. Keep the old value, or add
    an object under another name, move the data, and then remove this one'
- expression: '!(variables.kind == "dynamodb/Table" && dyn(variables.was.?warmThroughput.optMap(block,
    type(block) == list ? block[0] : block).?readUnitsPerSecond.orValue(null)) !=
    null && (dyn(variables.was.?warmThroughput.optMap(block, type(block) == list ?
    block[0] : block).?readUnitsPerSecond.orValue(null)) != null && dyn(variables.now.?warmThroughput.optMap(block,
    type(block) == list ? block[0] : block).?readUnitsPerSecond.orValue(null)) !=
    null && dyn(variables.now.?warmThroughput.optMap(block, type(block) == list ?
    block[0] : block).?readUnitsPerSecond.orValue(null)) < dyn(variables.was.?warmThroughput.optMap(block,
    type(block) == list ? block[0] : block).?readUnitsPerSecond.orValue(null))) &&
    (dyn(variables.seen.?warmThroughput.optMap(block, type(block) == list ? block[0]
    : block).?readUnitsPerSecond.orValue(null)) != null && dyn(variables.now.?warmThroughput.optMap(block,
    type(block) == list ? block[0] : block).?readUnitsPerSecond.orValue(null)) !=
    null && dyn(variables.now.?warmThroughput.optMap(block, type(block) == list ?
    block[0] : block).?readUnitsPerSecond.orValue(null)) < dyn(variables.seen.?warmThroughput.optMap(block,
    type(block) == list ? block[0] : block).?readUnitsPerSecond.orValue(null))))'
  message: 'spec.forProvider.warmThroughput.readUnitsPerSecond cannot shrink: AWS
    would have to replace the resource, which the provider never does. Keep the old
    value, or add an object under another name, move the data, and then remove this
    one'
- expression: '!(variables.kind == "dynamodb/Table" && dyn(variables.was.?warmThroughput.optMap(block,
    type(block) == list ? block[0] : block).?writeUnitsPerSecond.orValue(null)) !=
    null && (dyn(variables.was.?warmThroughput.optMap(block, type(block) == list ?
    block[0] : block).?writeUnitsPerSecond.orValue(null)) != null && dyn(variables.now.?warmThroughput.optMap(block,
    type(block) == list ? block[0] : block).?writeUnitsPerSecond.orValue(null)) !=
    null && dyn(variables.now.?warmThroughput.optMap(block, type(block) == list ?
    block[0] : block).?writeUnitsPerSecond.orValue(null)) < dyn(variables.was.?warmThroughput.optMap(block,
    type(block) == list ? block[0] : block).?writeUnitsPerSecond.orValue(null))) &&
    (dyn(variables.seen.?warmThroughput.optMap(block, type(block) == list ? block[0]
    : block).?writeUnitsPerSecond.orValue(null)) != null && dyn(variables.now.?warmThroughput.optMap(block,
    type(block) == list ? block[0] : block).?writeUnitsPerSecond.orValue(null)) !=
    null && dyn(variables.now.?warmThroughput.optMap(block, type(block) == list ?
    block[0] : block).?writeUnitsPerSecond.orValue(null)) < dyn(variables.seen.?warmThroughput.optMap(block,
    type(block) == list ? block[0] : block).?writeUnitsPerSecond.orValue(null))))'
  message: 'spec.forProvider.warmThroughput.writeUnitsPerSecond cannot shrink: AWS
    would have to replace the resource, which the provider never does. Keep the old
    value, or add an object under another name, move the data, and then remove this
    one'
- expression: '!(variables.kind == "ec2/Instance" && dyn(variables.was.?enablePrimaryIpv6.orValue(null))
    != null && (dyn(variables.was.?enablePrimaryIpv6.orValue(null)) == true && dyn(variables.now.?enablePrimaryIpv6.orValue(null))
    == false) && (dyn(variables.seen.?enablePrimaryIpv6.orValue(null)) == true &&
    dyn(variables.now.?enablePrimaryIpv6.orValue(null)) == false))'
  message: 'spec.forProvider.enablePrimaryIpv6 cannot be turned off: AWS would have
    to replace the resource, which the provider never does. Keep the old value, or
    add an object under another name, move the data, and then remove this one'
- expression: '!(variables.kind == "ec2/Instance" && dyn(variables.was.?rootBlockDevice.optMap(block,
    type(block) == list ? block[0] : block).?volumeSize.orValue(null)) != null &&
    (dyn(variables.was.?rootBlockDevice.optMap(block, type(block) == list ? block[0]
    : block).?volumeSize.orValue(null)) != null && dyn(variables.now.?rootBlockDevice.optMap(block,
    type(block) == list ? block[0] : block).?volumeSize.orValue(null)) != null &&
    dyn(variables.now.?rootBlockDevice.optMap(block, type(block) == list ? block[0]
    : block).?volumeSize.orValue(null)) < dyn(variables.was.?rootBlockDevice.optMap(block,
    type(block) == list ? block[0] : block).?volumeSize.orValue(null))) && (dyn(variables.seen.?rootBlockDevice.optMap(block,
    type(block) == list ? block[0] : block).?volumeSize.orValue(null)) != null &&
    dyn(variables.now.?rootBlockDevice.optMap(block, type(block) == list ? block[0]
    : block).?volumeSize.orValue(null)) != null && dyn(variables.now.?rootBlockDevice.optMap(block,
    type(block) == list ? block[0] : block).?volumeSize.orValue(null)) < dyn(variables.seen.?rootBlockDevice.optMap(block,
    type(block) == list ? block[0] : block).?volumeSize.orValue(null))))'
  message: 'spec.forProvider.rootBlockDevice.volumeSize cannot shrink: AWS does not
    allow that. Keep the old value, or make a new resource'
- expression: '!(variables.kind == "ec2/Instance" && dyn(variables.was.?userData.orValue(null))
    != null && (dyn(variables.was.?userData.orValue(null)) != dyn(variables.now.?userData.orValue(null))
    && variables.now.?userDataReplaceOnChange.orValue(false)) && (dyn(variables.seen.?userData.orValue(null))
    != dyn(variables.now.?userData.orValue(null)) && variables.now.?userDataReplaceOnChange.orValue(false)))'
  message: 'spec.forProvider.userData cannot change while userDataReplaceOnChange
    is set: AWS would have to replace the resource, which the provider never does.
    Keep the old value, or add an object under another name, move the data, and then
    remove this one'
- expression: '!(variables.kind == "ec2/Instance" && dyn(variables.was.?userDataBase64.orValue(null))
    != null && (dyn(variables.now.?userDataBase64.orValue(null)) != null && dyn(variables.was.?userDataBase64.orValue(null))
    != dyn(variables.now.?userDataBase64.orValue(null)) && variables.now.?userDataReplaceOnChange.orValue(false))
    && (dyn(variables.now.?userDataBase64.orValue(null)) != null && dyn(variables.seen.?userDataBase64.orValue(null))
    != dyn(variables.now.?userDataBase64.orValue(null)) && variables.now.?userDataReplaceOnChange.orValue(false)))'
  message: 'spec.forProvider.userDataBase64 cannot change while userDataReplaceOnChange
    is set: AWS would have to replace the resource, which the provider never does.
    Keep the old value, or add an object under another name, move the data, and then
    remove this one'
- expression: '!(variables.kind == "ec2/Subnet" && dyn(variables.was.?ipv6CidrBlock.orValue(null))
    != null && (dyn(variables.was.?ipv6CidrBlock.orValue(null)) != null && dyn(variables.now.?ipv6CidrBlock.orValue(null))
    != null && dyn(variables.was.?ipv6CidrBlock.orValue(null)) != dyn(variables.now.?ipv6CidrBlock.orValue(null))
    && variables.was.?assignIpv6AddressOnCreation.orValue(false)) && (dyn(variables.seen.?ipv6CidrBlock.orValue(null))
    != null && dyn(variables.now.?ipv6CidrBlock.orValue(null)) != null && dyn(variables.seen.?ipv6CidrBlock.orValue(null))
    != dyn(variables.now.?ipv6CidrBlock.orValue(null)) && variables.seen.?assignIpv6AddressOnCreation.orValue(false)))'
  message: 'spec.forProvider.ipv6CidrBlock cannot change while assignIpv6AddressOnCreation
    is set: AWS would have to replace the resource, which the provider never does.
    Keep the old value, or add an object under another name, move the data, and then
    remove this one'
- expression: '!(variables.kind == "ec2/VPC" && dyn(variables.was.?instanceTenancy.orValue(null))
    != null && (dyn(variables.now.?instanceTenancy.orValue(null)) == ''dedicated''
    && dyn(variables.was.?instanceTenancy.orValue(null)) != dyn(variables.now.?instanceTenancy.orValue(null)))
    && (dyn(variables.now.?instanceTenancy.orValue(null)) == ''dedicated'' && dyn(variables.seen.?instanceTenancy.orValue(null))
    != dyn(variables.now.?instanceTenancy.orValue(null))))'
  message: 'spec.forProvider.instanceTenancy cannot become dedicated: AWS would have
    to replace the resource, which the provider never does. Keep the old value, or
    add an object under another name, move the data, and then remove this one'
- expression: '!(variables.kind == "eks/Cluster" && dyn(variables.was.?computeConfig.optMap(block,
    type(block) == list ? block[0] : block).?nodeRoleArn.orValue(null)) != null &&
    (dyn(variables.was.?computeConfig.optMap(block, type(block) == list ? block[0]
    : block).?nodeRoleArn.orValue(null)) != null && dyn(variables.now.?computeConfig.optMap(block,
    type(block) == list ? block[0] : block).?nodeRoleArn.orValue(null)) != null &&
    dyn(variables.was.?computeConfig.optMap(block, type(block) == list ? block[0]
    : block).?nodeRoleArn.orValue(null)) != dyn(variables.now.?computeConfig.optMap(block,
    type(block) == list ? block[0] : block).?nodeRoleArn.orValue(null))) && (dyn(variables.seen.?computeConfig.optMap(block,
    type(block) == list ? block[0] : block).?nodeRoleArn.orValue(null)) != null &&
    dyn(variables.now.?computeConfig.optMap(block, type(block) == list ? block[0]
    : block).?nodeRoleArn.orValue(null)) != null && dyn(variables.seen.?computeConfig.optMap(block,
    type(block) == list ? block[0] : block).?nodeRoleArn.orValue(null)) != dyn(variables.now.?computeConfig.optMap(block,
    type(block) == list ? block[0] : block).?nodeRoleArn.orValue(null))))'
  message: 'spec.forProvider.computeConfig.nodeRoleArn cannot change: AWS would have
    to replace the resource, which the provider never does. Keep the old value, or
    add an object under another name, move the data, and then remove this one'
- expression: '!(variables.kind == "eks/Cluster" && dyn(variables.was.?encryptionConfig.orValue(null))
    != null && (dyn(variables.was.?encryptionConfig.orValue(null)) != null && dyn(variables.now.?encryptionConfig.orValue(null))
    == null) && (dyn(variables.seen.?encryptionConfig.orValue(null)) != null && dyn(variables.now.?encryptionConfig.orValue(null))
    == null))'
  message: 'spec.forProvider.encryptionConfig cannot be removed: AWS would have to
    replace the resource, which the provider never does. Keep the old value, or add
    an object under another name, move the data, and then remove this one'
- expression: '!(variables.kind == "eks/Cluster" && dyn(variables.was.?version.orValue(null))
    != null && (dyn(variables.was.?version.orValue(null)) != null && dyn(variables.now.?version.orValue(null))
    != null && [dyn(variables.was.?version.orValue(null)).split(''.'')].exists(o,
    [dyn(variables.now.?version.orValue(null)).split(''.'')].exists(n, [0, 1, 2].exists(i,
    i < size(o) && i < size(n) && (o[i] + ''.'' + n[i]).matches(''^[0-9]+[.][0-9]+$'')
    && int(n[i]) < int(o[i]) && [0, 1].all(j, j >= i || n[j] == o[j]))))) && (dyn(variables.seen.?version.orValue(null))
    != null && dyn(variables.now.?version.orValue(null)) != null && [dyn(variables.seen.?version.orValue(null)).split(''.'')].exists(o,
    [dyn(variables.now.?version.orValue(null)).split(''.'')].exists(n, [0, 1, 2].exists(i,
    i < size(o) && i < size(n) && (o[i] + ''.'' + n[i]).matches(''^[0-9]+[.][0-9]+$'')
    && int(n[i]) < int(o[i]) && [0, 1].all(j, j >= i || n[j] == o[j]))))))'
  message: 'spec.forProvider.version cannot go back to an older version: AWS does
    not allow that. Keep the old value, or make a new resource'
- expression: '!(variables.kind == "elasticache/ReplicationGroup" && dyn(variables.was.?engine.orValue(null))
    != null && (dyn(variables.was.?engine.orValue(null)) == ''valkey'' && dyn(variables.now.?engine.orValue(null))
    == ''redis'') && (dyn(variables.seen.?engine.orValue(null)) == ''valkey'' && dyn(variables.now.?engine.orValue(null))
    == ''redis''))'
  message: 'spec.forProvider.engine cannot go back to redis: AWS would have to replace
    the resource, which the provider never does. Keep the old value, or add an object
    under another name, move the data, and then remove this one'
- expression: '!(variables.kind == "elasticache/ReplicationGroup" && dyn(variables.was.?engineVersion.orValue(null))
    != null && (dyn(variables.was.?engineVersion.orValue(null)) != null && dyn(variables.now.?engineVersion.orValue(null))
    != null && [dyn(variables.was.?engineVersion.orValue(null)).split(''.'')].exists(o,
    [dyn(variables.now.?engineVersion.orValue(null)).split(''.'')].exists(n, [0, 1,
    2].exists(i, i < size(o) && i < size(n) && (o[i] + ''.'' + n[i]).matches(''^[0-9]+[.][0-9]+$'')
    && int(n[i]) < int(o[i]) && [0, 1].all(j, j >= i || n[j] == o[j]))))) && (dyn(variables.seen.?engineVersion.orValue(null))
    != null && dyn(variables.now.?engineVersion.orValue(null)) != null && [dyn(variables.seen.?engineVersion.orValue(null)).split(''.'')].exists(o,
    [dyn(variables.now.?engineVersion.orValue(null)).split(''.'')].exists(n, [0, 1,
    2].exists(i, i < size(o) && i < size(n) && (o[i] + ''.'' + n[i]).matches(''^[0-9]+[.][0-9]+$'')
    && int(n[i]) < int(o[i]) && [0, 1].all(j, j >= i || n[j] == o[j]))))))'
  message: 'spec.forProvider.engineVersion cannot go back to an older version: AWS
    would have to replace the resource, which the provider never does. Keep the old
    value, or add an object under another name, move the data, and then remove this
    one'
- expression: '!(variables.kind == "elasticache/ReplicationGroup" && dyn(variables.was.?transitEncryptionEnabled.orValue(null))
    != null && (dyn(variables.now.?transitEncryptionEnabled.orValue(null)) != null
    && (dyn(variables.was.?transitEncryptionEnabled.orValue(null)) == true) != dyn(variables.now.?transitEncryptionEnabled.orValue(null))
    && variables.was.?engineVersion.orValue('''').matches(''^[1-6][.]'')) && (dyn(variables.now.?transitEncryptionEnabled.orValue(null))
    != null && (dyn(variables.seen.?transitEncryptionEnabled.orValue(null)) == true)
    != dyn(variables.now.?transitEncryptionEnabled.orValue(null)) && variables.seen.?engineVersion.orValue('''').matches(''^[1-6][.]'')))'
  message: 'spec.forProvider.transitEncryptionEnabled cannot change before version
    7: AWS would have to replace the resource, which the provider never does. Keep
    the old value, or add an object under another name, move the data, and then remove
    this one'
- expression: '!(variables.kind == "rds/Cluster" && dyn(variables.was.?engineVersion.orValue(null))
    != null && (dyn(variables.was.?engineVersion.orValue(null)) != null && dyn(variables.now.?engineVersion.orValue(null))
    != null && [dyn(variables.was.?engineVersion.orValue(null)).split(''.'')].exists(o,
    [dyn(variables.now.?engineVersion.orValue(null)).split(''.'')].exists(n, [0, 1,
    2].exists(i, i < size(o) && i < size(n) && (o[i] + ''.'' + n[i]).matches(''^[0-9]+[.][0-9]+$'')
    && int(n[i]) < int(o[i]) && [0, 1].all(j, j >= i || n[j] == o[j]))))) && (dyn(variables.seen.?engineVersion.orValue(null))
    != null && dyn(variables.now.?engineVersion.orValue(null)) != null && [dyn(variables.seen.?engineVersion.orValue(null)).split(''.'')].exists(o,
    [dyn(variables.now.?engineVersion.orValue(null)).split(''.'')].exists(n, [0, 1,
    2].exists(i, i < size(o) && i < size(n) && (o[i] + ''.'' + n[i]).matches(''^[0-9]+[.][0-9]+$'')
    && int(n[i]) < int(o[i]) && [0, 1].all(j, j >= i || n[j] == o[j]))))))'
  message: 'spec.forProvider.engineVersion cannot go back to an older version: AWS
    does not allow that. Keep the old value, or make a new resource'
- expression: '!(variables.kind == "rds/Cluster" && dyn(variables.was.?storageType.orValue(null))
    != null && (dyn(variables.was.?storageType.orValue(null)) != null && dyn(variables.now.?storageType.orValue(null))
    != null && dyn(variables.was.?storageType.orValue(null)) != dyn(variables.now.?storageType.orValue(null))
    && !variables.now.?engine.orValue('''').startsWith(''aurora'')) && (dyn(variables.seen.?storageType.orValue(null))
    != null && dyn(variables.now.?storageType.orValue(null)) != null && dyn(variables.seen.?storageType.orValue(null))
    != dyn(variables.now.?storageType.orValue(null)) && !variables.now.?engine.orValue('''').startsWith(''aurora'')))'
  message: 'spec.forProvider.storageType cannot change outside Aurora: AWS would have
    to replace the resource, which the provider never does. Keep the old value, or
    add an object under another name, move the data, and then remove this one'
- expression: '!(variables.kind == "rds/Instance" && dyn(variables.was.?allocatedStorage.orValue(null))
    != null && (dyn(variables.was.?allocatedStorage.orValue(null)) != null && dyn(variables.now.?allocatedStorage.orValue(null))
    != null && dyn(variables.now.?allocatedStorage.orValue(null)) < dyn(variables.was.?allocatedStorage.orValue(null))
    && variables.now.?maxAllocatedStorage.orValue(0) == 0) && (dyn(variables.seen.?allocatedStorage.orValue(null))
    != null && dyn(variables.now.?allocatedStorage.orValue(null)) != null && dyn(variables.now.?allocatedStorage.orValue(null))
    < dyn(variables.seen.?allocatedStorage.orValue(null)) && variables.now.?maxAllocatedStorage.orValue(0)
    == 0))'
  message: 'spec.forProvider.allocatedStorage cannot shrink: AWS does not allow that.
    Keep the old value, or make a new resource'
- expression: '!(variables.kind == "rds/Instance" && dyn(variables.was.?allocatedStorage.orValue(null))
    != null && (dyn(variables.was.?allocatedStorage.orValue(null)) != null && dyn(variables.now.?allocatedStorage.orValue(null))
    != null && dyn(variables.now.?allocatedStorage.orValue(null)) > dyn(variables.was.?allocatedStorage.orValue(null))
    && int(dyn(variables.now.?allocatedStorage.orValue(null))) * 10 < int(dyn(variables.was.?allocatedStorage.orValue(null)))
    * 11) && (dyn(variables.seen.?allocatedStorage.orValue(null)) != null && dyn(variables.now.?allocatedStorage.orValue(null))
    != null && dyn(variables.now.?allocatedStorage.orValue(null)) > dyn(variables.seen.?allocatedStorage.orValue(null))
    && int(dyn(variables.now.?allocatedStorage.orValue(null))) * 10 < int(dyn(variables.seen.?allocatedStorage.orValue(null)))
    * 11))'
  message: 'spec.forProvider.allocatedStorage cannot grow by less than 10%: AWS does
    not allow that. Keep the old value, or make a new resource'
- expression: '!(variables.kind == "rds/Instance" && dyn(variables.was.?engineVersion.orValue(null))
    != null && (dyn(variables.was.?engineVersion.orValue(null)) != null && dyn(variables.now.?engineVersion.orValue(null))
    != null && [dyn(variables.was.?engineVersion.orValue(null)).split(''.'')].exists(o,
    [dyn(variables.now.?engineVersion.orValue(null)).split(''.'')].exists(n, [0, 1,
    2].exists(i, i < size(o) && i < size(n) && (o[i] + ''.'' + n[i]).matches(''^[0-9]+[.][0-9]+$'')
    && int(n[i]) < int(o[i]) && [0, 1].all(j, j >= i || n[j] == o[j]))))) && (dyn(variables.seen.?engineVersion.orValue(null))
    != null && dyn(variables.now.?engineVersion.orValue(null)) != null && [dyn(variables.seen.?engineVersion.orValue(null)).split(''.'')].exists(o,
    [dyn(variables.now.?engineVersion.orValue(null)).split(''.'')].exists(n, [0, 1,
    2].exists(i, i < size(o) && i < size(n) && (o[i] + ''.'' + n[i]).matches(''^[0-9]+[.][0-9]+$'')
    && int(n[i]) < int(o[i]) && [0, 1].all(j, j >= i || n[j] == o[j]))))))'
  message: 'spec.forProvider.engineVersion cannot go back to an older version: AWS
    does not allow that. Keep the old value, or make a new resource'
- expression: '!(variables.kind == "s3/BucketVersioning" && dyn(variables.was.?versioningConfiguration.optMap(block,
    type(block) == list ? block[0] : block).?status.orValue(null)) != null && (dyn(variables.was.?versioningConfiguration.optMap(block,
    type(block) == list ? block[0] : block).?status.orValue(null)) in [''Enabled'',
    ''Suspended''] && dyn(variables.now.?versioningConfiguration.optMap(block, type(block)
    == list ? block[0] : block).?status.orValue(null)) == ''Disabled'') && (dyn(variables.seen.?versioningConfiguration.optMap(block,
    type(block) == list ? block[0] : block).?status.orValue(null)) in [''Enabled'',
    ''Suspended''] && dyn(variables.now.?versioningConfiguration.optMap(block, type(block)
    == list ? block[0] : block).?status.orValue(null)) == ''Disabled''))'
  message: 'spec.forProvider.versioningConfiguration.status cannot go back to Disabled,
    only to Suspended: AWS does not allow that. Keep the old value, or make a new
    resource'
- expression: '!(variables.kind == "ssm/Parameter" && dyn(variables.was.?tier.orValue(null))
    != null && (dyn(variables.was.?tier.orValue(null)) == ''Advanced'' && dyn(variables.now.?tier.orValue(null))
    == ''Standard'') && (dyn(variables.seen.?tier.orValue(null)) == ''Advanced'' &&
    dyn(variables.now.?tier.orValue(null)) == ''Standard''))'
  message: 'spec.forProvider.tier cannot go back to Standard: AWS would have to replace
    the resource, which the provider never does. Keep the old value, or add an object
    under another name, move the data, and then remove this one'
- expression: '!(variables.kind == "ec2/SecurityGroupEgressRule" && dyn(variables.was.?cidrIpv4.orValue(null))
    != null && (dyn(variables.was.?cidrIpv4.orValue(null)) != null && dyn(variables.now.?cidrIpv4.orValue(null))
    == null && [''cidrIpv4'', ''cidrIpv6'', ''prefixListId'', ''referencedSecurityGroupId''].exists(s,
    s in variables.now)) && (dyn(variables.seen.?cidrIpv4.orValue(null)) != null &&
    dyn(variables.now.?cidrIpv4.orValue(null)) == null && [''cidrIpv4'', ''cidrIpv6'',
    ''prefixListId'', ''referencedSecurityGroupId''].exists(s, s in variables.now)))'
  message: 'spec.forProvider.cidrIpv4 cannot give way to another sort of source: AWS
    would have to replace the resource, which the provider never does. Keep the old
    value, or add an object under another name, move the data, and then remove this
    one'
- expression: '!(variables.kind == "ec2/SecurityGroupEgressRule" && dyn(variables.was.?cidrIpv6.orValue(null))
    != null && (dyn(variables.was.?cidrIpv6.orValue(null)) != null && dyn(variables.now.?cidrIpv6.orValue(null))
    == null && [''cidrIpv4'', ''cidrIpv6'', ''prefixListId'', ''referencedSecurityGroupId''].exists(s,
    s in variables.now)) && (dyn(variables.seen.?cidrIpv6.orValue(null)) != null &&
    dyn(variables.now.?cidrIpv6.orValue(null)) == null && [''cidrIpv4'', ''cidrIpv6'',
    ''prefixListId'', ''referencedSecurityGroupId''].exists(s, s in variables.now)))'
  message: 'spec.forProvider.cidrIpv6 cannot give way to another sort of source: AWS
    would have to replace the resource, which the provider never does. Keep the old
    value, or add an object under another name, move the data, and then remove this
    one'
- expression: '!(variables.kind == "ec2/SecurityGroupEgressRule" && dyn(variables.was.?prefixListId.orValue(null))
    != null && (dyn(variables.was.?prefixListId.orValue(null)) != null && dyn(variables.now.?prefixListId.orValue(null))
    == null && [''cidrIpv4'', ''cidrIpv6'', ''prefixListId'', ''referencedSecurityGroupId''].exists(s,
    s in variables.now)) && (dyn(variables.seen.?prefixListId.orValue(null)) != null
    && dyn(variables.now.?prefixListId.orValue(null)) == null && [''cidrIpv4'', ''cidrIpv6'',
    ''prefixListId'', ''referencedSecurityGroupId''].exists(s, s in variables.now)))'
  message: 'spec.forProvider.prefixListId cannot give way to another sort of source:
    AWS would have to replace the resource, which the provider never does. Keep the
    old value, or add an object under another name, move the data, and then remove
    this one'
- expression: '!(variables.kind == "ec2/SecurityGroupEgressRule" && dyn(variables.was.?referencedSecurityGroupId.orValue(null))
    != null && (dyn(variables.was.?referencedSecurityGroupId.orValue(null)) != null
    && dyn(variables.now.?referencedSecurityGroupId.orValue(null)) == null && [''cidrIpv4'',
    ''cidrIpv6'', ''prefixListId'', ''referencedSecurityGroupId''].exists(s, s in
    variables.now)) && (dyn(variables.seen.?referencedSecurityGroupId.orValue(null))
    != null && dyn(variables.now.?referencedSecurityGroupId.orValue(null)) == null
    && [''cidrIpv4'', ''cidrIpv6'', ''prefixListId'', ''referencedSecurityGroupId''].exists(s,
    s in variables.now)))'
  message: 'spec.forProvider.referencedSecurityGroupId cannot give way to another
    sort of source: AWS would have to replace the resource, which the provider never
    does. Keep the old value, or add an object under another name, move the data,
    and then remove this one'
- expression: '!(variables.kind == "ec2/SecurityGroupIngressRule" && dyn(variables.was.?cidrIpv4.orValue(null))
    != null && (dyn(variables.was.?cidrIpv4.orValue(null)) != null && dyn(variables.now.?cidrIpv4.orValue(null))
    == null && [''cidrIpv4'', ''cidrIpv6'', ''prefixListId'', ''referencedSecurityGroupId''].exists(s,
    s in variables.now)) && (dyn(variables.seen.?cidrIpv4.orValue(null)) != null &&
    dyn(variables.now.?cidrIpv4.orValue(null)) == null && [''cidrIpv4'', ''cidrIpv6'',
    ''prefixListId'', ''referencedSecurityGroupId''].exists(s, s in variables.now)))'
  message: 'spec.forProvider.cidrIpv4 cannot give way to another sort of source: AWS
    would have to replace the resource, which the provider never does. Keep the old
    value, or add an object under another name, move the data, and then remove this
    one'
- expression: '!(variables.kind == "ec2/SecurityGroupIngressRule" && dyn(variables.was.?cidrIpv6.orValue(null))
    != null && (dyn(variables.was.?cidrIpv6.orValue(null)) != null && dyn(variables.now.?cidrIpv6.orValue(null))
    == null && [''cidrIpv4'', ''cidrIpv6'', ''prefixListId'', ''referencedSecurityGroupId''].exists(s,
    s in variables.now)) && (dyn(variables.seen.?cidrIpv6.orValue(null)) != null &&
    dyn(variables.now.?cidrIpv6.orValue(null)) == null && [''cidrIpv4'', ''cidrIpv6'',
    ''prefixListId'', ''referencedSecurityGroupId''].exists(s, s in variables.now)))'
  message: 'spec.forProvider.cidrIpv6 cannot give way to another sort of source: AWS
    would have to replace the resource, which the provider never does. Keep the old
    value, or add an object under another name, move the data, and then remove this
    one'
- expression: '!(variables.kind == "ec2/SecurityGroupIngressRule" && dyn(variables.was.?prefixListId.orValue(null))
    != null && (dyn(variables.was.?prefixListId.orValue(null)) != null && dyn(variables.now.?prefixListId.orValue(null))
    == null && [''cidrIpv4'', ''cidrIpv6'', ''prefixListId'', ''referencedSecurityGroupId''].exists(s,
    s in variables.now)) && (dyn(variables.seen.?prefixListId.orValue(null)) != null
    && dyn(variables.now.?prefixListId.orValue(null)) == null && [''cidrIpv4'', ''cidrIpv6'',
    ''prefixListId'', ''referencedSecurityGroupId''].exists(s, s in variables.now)))'
  message: 'spec.forProvider.prefixListId cannot give way to another sort of source:
    AWS would have to replace the resource, which the provider never does. Keep the
    old value, or add an object under another name, move the data, and then remove
    this one'
- expression: '!(variables.kind == "ec2/SecurityGroupIngressRule" && dyn(variables.was.?referencedSecurityGroupId.orValue(null))
    != null && (dyn(variables.was.?referencedSecurityGroupId.orValue(null)) != null
    && dyn(variables.now.?referencedSecurityGroupId.orValue(null)) == null && [''cidrIpv4'',
    ''cidrIpv6'', ''prefixListId'', ''referencedSecurityGroupId''].exists(s, s in
    variables.now)) && (dyn(variables.seen.?referencedSecurityGroupId.orValue(null))
    != null && dyn(variables.now.?referencedSecurityGroupId.orValue(null)) == null
    && [''cidrIpv4'', ''cidrIpv6'', ''prefixListId'', ''referencedSecurityGroupId''].exists(s,
    s in variables.now)))'
  message: 'spec.forProvider.referencedSecurityGroupId cannot give way to another
    sort of source: AWS would have to replace the resource, which the provider never
    does. Keep the old value, or add an object under another name, move the data,
    and then remove this one'
variables:
- expression: request.kind.group.split('.')[0] + '/' + request.kind.kind
  name: kind
- expression: dyn(oldObject.spec.forProvider)
  name: was
- expression: dyn(object.spec.forProvider)
  name: now
- expression: dyn(oldObject.status.atProvider)
  name: seen
- expression: '{"apigateway/Deployment.triggers": dyn(null), "apigateway/Deployment.variables":
    dyn(null), "apigateway/Integration.credentials": dyn(""), "apigateway/Integration.integrationHttpMethod":
    dyn(""), "apigateway/Integration.type": dyn(""), "apigateway/Method.httpMethod":
    dyn(""), "apigateway/Stage.stageName": dyn(""), "cloudwatchevents/Bus.eventSourceName":
    dyn(""), "cloudwatchlogs/SubscriptionFilter.logGroupName": dyn(""), "cloudwatchlogs/SubscriptionFilter.name":
    dyn(""), "dynamodb/Table.importTable": dyn(null), "dynamodb/Table.localSecondaryIndex":
    dyn(null), "dynamodb/Table.localSecondaryIndex.name": dyn(""), "dynamodb/Table.rangeKey":
    dyn(""), "dynamodb/Table.restoreDateTime": dyn(""), "dynamodb/Table.restoreToLatestTime":
    dyn(false), "dynamodb/TableItem.hashKey": dyn(""), "dynamodb/TableItem.rangeKey":
    dyn(""), "ec2/EIP.address": dyn(""), "ec2/Instance.hibernation": dyn(false), "ec2/Instance.launchTemplate":
    dyn(null), "ec2/Instance.launchTemplate.version": dyn("$Default"), "ec2/NATGateway.connectivityType":
    dyn("public"), "ec2/Route.destinationCidrBlock": dyn(""), "ec2/Route.destinationIpv6CidrBlock":
    dyn(""), "ec2/Route.destinationPrefixListId": dyn(""), "ec2/SecurityGroup.description":
    dyn("Managed by Terraform"), "ec2/SecurityGroupRule.fromPort": dyn(0), "ec2/SecurityGroupRule.prefixListIds":
    dyn(null), "ec2/SecurityGroupRule.protocol": dyn(""), "ec2/SecurityGroupRule.self":
    dyn(false), "ec2/SecurityGroupRule.toPort": dyn(0), "ec2/SecurityGroupRule.type":
    dyn(""), "ec2/Subnet.ipv4IpamPoolId": dyn(""), "ec2/Subnet.ipv4NetmaskLength":
    dyn(0), "ec2/Subnet.ipv6IpamPoolId": dyn(""), "ec2/Subnet.ipv6Native": dyn(false),
    "ec2/Subnet.ipv6NetmaskLength": dyn(0), "ec2/Subnet.outpostArn": dyn(""), "ec2/VPC.ipv4IpamPoolId":
    dyn(""), "ec2/VPC.ipv4NetmaskLength": dyn(0), "ec2/VPCEndpoint.resourceConfigurationArn":
    dyn(""), "ec2/VPCEndpoint.serviceName": dyn(""), "ec2/VPCEndpoint.serviceNetworkArn":
    dyn(""), "ec2/VPCEndpoint.vpcEndpointType": dyn("Gateway"), "eks/Cluster.bootstrapSelfManagedAddons":
    dyn(true), "eks/Cluster.outpostConfig": dyn(null), "eks/Cluster.outpostConfig.controlPlaneInstanceType":
    dyn(""), "eks/Cluster.outpostConfig.controlPlanePlacement": dyn(null), "eks/Cluster.outpostConfig.controlPlanePlacement.groupName":
    dyn(""), "eks/NodeGroup.remoteAccess": dyn(null), "eks/NodeGroup.remoteAccess.ec2SshKey":
    dyn(""), "eks/PodIdentityAssociation.namespace": dyn(""), "eks/PodIdentityAssociation.serviceAccount":
    dyn(""), "elasticache/ReplicationGroup.port": dyn(6379), "elasticache/ReplicationGroup.snapshotArns":
    dyn(null), "elasticache/ReplicationGroup.snapshotName": dyn(""), "iam/AccessKey.pgpKey":
    dyn(""), "iam/InstanceProfile.path": dyn("/"), "iam/OpenIDConnectProvider.url":
    dyn(""), "iam/Policy.description": dyn(""), "iam/Policy.path": dyn("/"), "iam/Role.path":
    dyn("/"), "kms/Key.customKeyStoreId": dyn(""), "kms/Key.customerMasterKeySpec":
    dyn("SYMMETRIC_DEFAULT"), "kms/Key.keyUsage": dyn("ENCRYPT_DECRYPT"), "kms/Key.xksKeyId":
    dyn(""), "lambda/EventSourceMapping.eventSourceArn": dyn(""), "lambda/EventSourceMapping.queues":
    dyn(null), "lambda/EventSourceMapping.selfManagedEventSource": dyn(null), "lambda/EventSourceMapping.selfManagedEventSource.endpoints":
    dyn(null), "lambda/EventSourceMapping.startingPosition": dyn(""), "lambda/EventSourceMapping.startingPositionTimestamp":
    dyn(""), "lambda/EventSourceMapping.topics": dyn(null), "lambda/Function.durableConfig":
    dyn(null), "lambda/Function.packageType": dyn("Zip"), "lambda/Function.tenancyConfig":
    dyn(null), "lambda/FunctionURL.qualifier": dyn(""), "lambda/LayerVersion.compatibleArchitectures":
    dyn(null), "lambda/LayerVersion.compatibleRuntimes": dyn(null), "lambda/LayerVersion.description":
    dyn(""), "lambda/LayerVersion.filename": dyn(""), "lambda/LayerVersion.layerName":
    dyn(""), "lambda/LayerVersion.licenseInfo": dyn(""), "lambda/LayerVersion.s3ObjectVersion":
    dyn(""), "lambda/LayerVersion.skipDestroy": dyn(false), "lambda/Permission.action":
    dyn(""), "lambda/Permission.eventSourceToken": dyn(""), "lambda/Permission.functionUrlAuthType":
    dyn(""), "lambda/Permission.invokedViaFunctionUrl": dyn(false), "lambda/Permission.principal":
    dyn(""), "lambda/Permission.principalOrgId": dyn(""), "lambda/Permission.sourceAccount":
    dyn(""), "lambda/Permission.sourceArn": dyn(""), "rds/Cluster.engine": dyn(""),
    "rds/Cluster.engineMode": dyn("provisioned"), "rds/Cluster.restoreToPointInTime":
    dyn(null), "rds/Cluster.restoreToPointInTime.restoreToTime": dyn(""), "rds/Cluster.restoreToPointInTime.restoreType":
    dyn(""), "rds/Cluster.restoreToPointInTime.sourceClusterResourceId": dyn(""),
    "rds/Cluster.restoreToPointInTime.useLatestRestorableTime": dyn(false), "rds/Cluster.s3Import":
    dyn(null), "rds/Cluster.s3Import.bucketPrefix": dyn(""), "rds/Cluster.s3Import.ingestionRole":
    dyn(""), "rds/Cluster.s3Import.sourceEngine": dyn(""), "rds/Cluster.s3Import.sourceEngineVersion":
    dyn(""), "rds/Cluster.sourceRegion": dyn(""), "rds/ClusterInstance.customIamInstanceProfile":
    dyn(""), "rds/ClusterInstance.engine": dyn(""), "rds/ClusterParameterGroup.description":
    dyn("Managed by Terraform"), "rds/ClusterParameterGroup.family": dyn(""), "rds/Instance.customIamInstanceProfile":
    dyn(""), "rds/Instance.restoreToPointInTime": dyn(null), "rds/Instance.s3Import":
    dyn(null), "rds/Instance.s3Import.bucketName": dyn(""), "rds/Instance.s3Import.bucketPrefix":
    dyn(""), "rds/Instance.s3Import.ingestionRole": dyn(""), "rds/Instance.s3Import.sourceEngine":
    dyn(""), "rds/Instance.s3Import.sourceEngineVersion": dyn(""), "rds/Instance.storageEncrypted":
    dyn(false), "rds/ParameterGroup.description": dyn("Managed by Terraform"), "rds/ParameterGroup.family":
    dyn(""), "route53/Record.name": dyn(""), "route53/Record.type": dyn(""), "route53/Zone.delegationSetId":
    dyn(""), "route53/Zone.name": dyn(""), "s3/BucketACL.expectedBucketOwner": dyn(""),
    "s3/BucketCorsConfiguration.expectedBucketOwner": dyn(""), "s3/BucketLogging.expectedBucketOwner":
    dyn(""), "s3/BucketServerSideEncryptionConfiguration.expectedBucketOwner": dyn(""),
    "s3/BucketVersioning.expectedBucketOwner": dyn(""), "s3/BucketWebsiteConfiguration.expectedBucketOwner":
    dyn(""), "s3/Object.key": dyn(""), "secretsmanager/SecretVersion.secretStringWoVersion":
    dyn(0), "sfn/StateMachine.type": dyn("STANDARD"), "sns/Topic.fifoTopic": dyn(false),
    "sns/TopicSubscription.protocol": dyn(""), "sqs/Queue.fifoQueue": dyn(false)}'
  name: unset
- expression: '{"apigateway/Deployment":["region","restApiId","triggers","variables"],"apigateway/Integration":["credentials","httpMethod","integrationHttpMethod","passthroughBehavior","region","resourceId","restApiId","type"],"apigateway/Method":["httpMethod","region","resourceId","restApiId"],"apigateway/Resource":["region","restApiId"],"apigateway/RestAPI":["region"],"apigateway/Stage":["region","restApiId","stageName"],"cloudwatch/MetricAlarm":["region"],"cloudwatchevents/Bus":["eventSourceName","region"],"cloudwatchevents/Rule":["eventBusName","region"],"cloudwatchevents/Target":["eventBusName","region","rule","targetId"],"cloudwatchlogs/Group":["logGroupClass","region"],"cloudwatchlogs/SubscriptionFilter":["destinationArn","logGroupName","name","region"],"dynamodb/GlobalTable":["region"],"dynamodb/Table":["hashKey","localSecondaryIndex.name","rangeKey","region","restoreDateTime","restoreToLatestTime"],"dynamodb/TableItem":["hashKey","rangeKey","region","tableName"],"ec2/EIP":["address","domain","ipamPoolId","networkBorderGroup","publicIpv4Pool","region"],"ec2/Instance":["ami","associatePublicIpAddress","availabilityZone","cpuOptions.amdSevSnp","ebsBlockDevice.deviceName","ebsBlockDevice.snapshotId","ebsOptimized","enclaveOptions.enabled","hibernation","hostId","instanceMarketOptions.marketType","instanceMarketOptions.spotOptions.instanceInterruptionBehavior","instanceMarketOptions.spotOptions.maxPrice","instanceMarketOptions.spotOptions.spotInstanceType","instanceMarketOptions.spotOptions.validUntil","ipv6Addresses","keyName","launchTemplate.id","launchTemplate.name","launchTemplate.version","networkInterface.deleteOnTermination","networkInterface.deviceIndex","networkInterface.networkCardIndex","networkInterface.networkInterfaceId","placementGroup","placementGroupId","placementPartitionNumber","primaryNetworkInterface.networkInterfaceId","privateIp","region","rootBlockDevice.encrypted","rootBlockDevice.kmsKeyId","secondaryNetworkInterface.deleteOnTermination","secondaryNetworkInterface.deviceIndex","secondaryNetworkInterface.interfaceType","secondaryNetworkInterface.networkCardIndex","secondaryNetworkInterface.privateIpAddressCount","secondaryNetworkInterface.secondarySubnetId","subnetId","tenancy"],"ec2/InternetGateway":["region"],"ec2/MainRouteTableAssociation":["region"],"ec2/NATGateway":["allocationId","availabilityMode","connectivityType","privateIp","region","secondaryPrivateIpAddressCount","subnetId","vpcId"],"ec2/Route":["destinationCidrBlock","destinationIpv6CidrBlock","destinationPrefixListId","region","routeTableId"],"ec2/RouteTable":["region","vpcId"],"ec2/RouteTableAssociation":["gatewayId","region","subnetId"],"ec2/SecurityGroup":["description","name","region","vpcId"],"ec2/SecurityGroupEgressRule":["region","securityGroupId"],"ec2/SecurityGroupIngressRule":["region","securityGroupId"],"ec2/SecurityGroupRule":["cidrBlocks","fromPort","ipv6CidrBlocks","prefixListIds","protocol","region","securityGroupId","self","sourceSecurityGroupId","toPort","type"],"ec2/Subnet":["availabilityZone","availabilityZoneId","cidrBlock","ipv4IpamPoolId","ipv4NetmaskLength","ipv6IpamPoolId","ipv6Native","ipv6NetmaskLength","outpostArn","region","vpcId"],"ec2/VPC":["cidrBlock","ipv4IpamPoolId","ipv4NetmaskLength","region"],"ec2/VPCEndpoint":["dnsOptions.privateDnsPreference","dnsOptions.privateDnsSpecifiedDomains","privateDnsEnabled","region","resourceConfigurationArn","serviceName","serviceNetworkArn","serviceRegion","vpcEndpointType","vpcId"],"ecr/LifecyclePolicy":["region","repository"],"ecr/Repository":["encryptionConfiguration.encryptionType","encryptionConfiguration.kmsKey","region"],"ecr/RepositoryPolicy":["region","repository"],"eks/Cluster":["accessConfig.bootstrapClusterCreatorAdminPermissions","bootstrapSelfManagedAddons","kubernetesNetworkConfig.ipFamily","kubernetesNetworkConfig.serviceIpv4Cidr","outpostConfig.controlPlaneInstanceType","outpostConfig.controlPlanePlacement.groupName","region","roleArn"],"eks/NodeGroup":["amiType","capacityType","clusterName","diskSize","instanceTypes","launchTemplate.id","launchTemplate.name","nodeRoleArn","region","remoteAccess.ec2SshKey","remoteAccess.sourceSecurityGroupIds","subnetIds"],"eks/PodIdentityAssociation":["clusterName","namespace","region","serviceAccount"],"elasticache/ReplicationGroup":["atRestEncryptionEnabled","dataTieringEnabled","globalReplicationGroupId","kmsKeyId","networkType","port","region","securityGroupNames","snapshotArns","snapshotName","subnetGroupName"],"elasticache/SubnetGroup":["region"],"iam/AccessKey":["pgpKey","user"],"iam/InstanceProfile":["path"],"iam/OpenIDConnectProvider":["url"],"iam/Policy":["description","path"],"iam/Role":["path"],"iam/RolePolicy":["role"],"iam/RolePolicyAttachment":["policyArn","role"],"iam/UserPolicyAttachment":["policyArn","user"],"kinesis/Stream":["region"],"kms/Alias":["region"],"kms/Key":["customKeyStoreId","customerMasterKeySpec","keyUsage","multiRegion","region","xksKeyId"],"lambda/Alias":["functionName","region"],"lambda/EventSourceMapping":["amazonManagedKafkaEventSourceConfig.consumerGroupId","amazonManagedKafkaEventSourceConfig.schemaRegistryConfig.accessConfig.type","amazonManagedKafkaEventSourceConfig.schemaRegistryConfig.accessConfig.uri","amazonManagedKafkaEventSourceConfig.schemaRegistryConfig.eventRecordFormat","amazonManagedKafkaEventSourceConfig.schemaRegistryConfig.schemaRegistryUri","amazonManagedKafkaEventSourceConfig.schemaRegistryConfig.schemaValidationConfig.attribute","eventSourceArn","queues","region","selfManagedEventSource.endpoints","selfManagedKafkaEventSourceConfig.consumerGroupId","selfManagedKafkaEventSourceConfig.schemaRegistryConfig.accessConfig.type","selfManagedKafkaEventSourceConfig.schemaRegistryConfig.accessConfig.uri","selfManagedKafkaEventSourceConfig.schemaRegistryConfig.eventRecordFormat","selfManagedKafkaEventSourceConfig.schemaRegistryConfig.schemaRegistryUri","selfManagedKafkaEventSourceConfig.schemaRegistryConfig.schemaValidationConfig.attribute","startingPosition","startingPositionTimestamp","topics"],"lambda/Function":["packageType","region"],"lambda/FunctionURL":["functionName","qualifier","region"],"lambda/LayerVersion":["compatibleArchitectures","compatibleRuntimes","description","filename","layerName","licenseInfo","region","s3Bucket","s3Key","s3ObjectVersion","skipDestroy","sourceCodeHash"],"lambda/Permission":["action","eventSourceToken","functionName","functionUrlAuthType","invokedViaFunctionUrl","principal","principalOrgId","qualifier","region","sourceAccount","sourceArn","statementId","statementIdPrefix"],"rds/Cluster":["availabilityZones","clusterScalabilityType","databaseName","dbSubnetGroupName","dbSystemId","engine","engineMode","kmsKeyId","masterUsername","region","restoreToPointInTime.restoreToTime","restoreToPointInTime.restoreType","restoreToPointInTime.sourceClusterIdentifier","restoreToPointInTime.sourceClusterResourceId","restoreToPointInTime.useLatestRestorableTime","s3Import.bucketName","s3Import.bucketPrefix","s3Import.ingestionRole","s3Import.sourceEngine","s3Import.sourceEngineVersion","snapshotIdentifier","sourceRegion","storageEncrypted"],"rds/ClusterInstance":["availabilityZone","clusterIdentifier","customIamInstanceProfile","dbSubnetGroupName","engine","region"],"rds/ClusterParameterGroup":["description","family","region"],"rds/Instance":["availabilityZone","backupTarget","characterSetName","customIamInstanceProfile","dbName","engine","kmsKeyId","ncharCharacterSetName","region","s3Import.bucketName","s3Import.bucketPrefix","s3Import.ingestionRole","s3Import.sourceEngine","s3Import.sourceEngineVersion","snapshotIdentifier","storageEncrypted","timezone","username"],"rds/ParameterGroup":["description","family","region"],"rds/SubnetGroup":["region"],"route53/Record":["name","type","zoneId"],"route53/Zone":["delegationSetId","name"],"s3/Bucket":["objectLockEnabled","region"],"s3/BucketACL":["bucket","expectedBucketOwner","region"],"s3/BucketCorsConfiguration":["bucket","expectedBucketOwner","region"],"s3/BucketLifecycleConfiguration":["bucket","expectedBucketOwner","region"],"s3/BucketLogging":["bucket","expectedBucketOwner","region"],"s3/BucketNotification":["bucket","region"],"s3/BucketOwnershipControls":["bucket","region"],"s3/BucketPolicy":["bucket","region"],"s3/BucketPublicAccessBlock":["bucket","region"],"s3/BucketServerSideEncryptionConfiguration":["bucket","expectedBucketOwner","region"],"s3/BucketVersioning":["bucket","expectedBucketOwner","region"],"s3/BucketWebsiteConfiguration":["bucket","expectedBucketOwner","region"],"s3/Object":["bucket","key","region"],"secretsmanager/Secret":["name","region"],"secretsmanager/SecretPolicy":["region","secretArn"],"secretsmanager/SecretVersion":["region","secretId","secretStringWoVersion"],"sfn/StateMachine":["region","type"],"sns/Topic":["fifoTopic","region"],"sns/TopicPolicy":["arn","region"],"sns/TopicSubscription":["endpoint","protocol","region","topicArn"],"sqs/Queue":["fifoQueue","name","region"],"sqs/QueuePolicy":["queueUrl","region"],"sqs/QueueRedriveAllowPolicy":["queueUrl","region"],"sqs/QueueRedrivePolicy":["queueUrl","region"],"ssm/Parameter":["dataType","region"]}[?variables.kind].orValue([]).map(p,
    p.split(''.'')).filter(p, variables.was[?p[0]].orValue(null) != variables.now[?p[0]].orValue(null)).map(p,
    {''path'': dyn(p.join(''.'')), ''key'': dyn(variables.kind + ''.'' + p.join(''.'')),
    ''was'': dyn((size(p) <= 0 ? [variables.was] : !(p[0] in variables.was) ? [] :
    type(variables.was[p[0]]) == list ? variables.was[p[0]] : [variables.was[p[0]]]).map(x0,
    (size(p) <= 1 ? [x0] : !(p[1] in x0) ? [] : type(x0[p[1]]) == list ? x0[p[1]]
    : [x0[p[1]]]).map(x1, (size(p) <= 2 ? [x1] : !(p[2] in x1) ? [] : type(x1[p[2]])
    == list ? x1[p[2]] : [x1[p[2]]]).map(x2, (size(p) <= 3 ? [x2] : !(p[3] in x2)
    ? [] : type(x2[p[3]]) == list ? x2[p[3]] : [x2[p[3]]]))))), ''now'': dyn((size(p)
    <= 0 ? [variables.now] : !(p[0] in variables.now) ? [] : type(variables.now[p[0]])
    == list ? variables.now[p[0]] : [variables.now[p[0]]]).map(x0, (size(p) <= 1 ?
    [x0] : !(p[1] in x0) ? [] : type(x0[p[1]]) == list ? x0[p[1]] : [x0[p[1]]]).map(x1,
    (size(p) <= 2 ? [x1] : !(p[2] in x1) ? [] : type(x1[p[2]]) == list ? x1[p[2]]
    : [x1[p[2]]]).map(x2, (size(p) <= 3 ? [x2] : !(p[3] in x2) ? [] : type(x2[p[3]])
    == list ? x2[p[3]] : [x2[p[3]]]))))), ''seen'': dyn((size(p) <= 0 ? [variables.seen]
    : !(p[0] in variables.seen) ? [] : type(variables.seen[p[0]]) == list ? variables.seen[p[0]]
    : [variables.seen[p[0]]]).map(x0, (size(p) <= 1 ? [x0] : !(p[1] in x0) ? [] :
    type(x0[p[1]]) == list ? x0[p[1]] : [x0[p[1]]]).map(x1, (size(p) <= 2 ? [x1] :
    !(p[2] in x1) ? [] : type(x1[p[2]]) == list ? x1[p[2]] : [x1[p[2]]]).map(x2, (size(p)
    <= 3 ? [x2] : !(p[3] in x2) ? [] : type(x2[p[3]]) == list ? x2[p[3]] : [x2[p[3]]])))))}).filter(e,
    e.was.exists(v1, v1.exists(v2, v2.exists(v3, v3.exists(v, v != '''')))) && (e.now.exists(v1,
    v1.exists(v2, v2.exists(v3, v3.exists(v, true)))) ? (e.now.exists(v1, v1.exists(v2,
    v2.exists(v3, v3.exists(v, !e.was.exists(w1, w1.exists(w2, w2.exists(w3, w3.exists(w,
    v == w)))))))) || e.was.exists(v1, v1.exists(v2, v2.exists(v3, v3.exists(v, !e.now.exists(w1,
    w1.exists(w2, w2.exists(w3, w3.exists(w, v == w))))))))) && (e.now.exists(v1,
    v1.exists(v2, v2.exists(v3, v3.exists(v, !e.seen.exists(w1, w1.exists(w2, w2.exists(w3,
    w3.exists(w, v == w)))))))) || e.seen.exists(v1, v1.exists(v2, v2.exists(v3, v3.exists(v,
    !e.now.exists(w1, w1.exists(w2, w2.exists(w3, w3.exists(w, v == w))))))))) : e.key
    in variables.unset && !variables.now.exists(k, k.matches(''^'' + string(e.path)
    + ''?s?(Refs?|Selector)$'')) && e.was.exists(v1, v1.exists(v2, v2.exists(v3, v3.exists(v,
    v != variables.unset[e.key])))) && e.seen.exists(v1, v1.exists(v2, v2.exists(v3,
    v3.exists(v, v != variables.unset[e.key]))))))'
  name: values
- expression: '{"dynamodb/Table":["importTable","localSecondaryIndex"],"ec2/Instance":["ebsBlockDevice","ephemeralBlockDevice","instanceMarketOptions","launchTemplate","networkInterface","primaryNetworkInterface","privateDnsNameOptions","secondaryNetworkInterface"],"ec2/VPCEndpoint":["dnsOptions"],"ecr/Repository":["encryptionConfiguration"],"eks/Cluster":["kubernetesNetworkConfig","outpostConfig"],"eks/NodeGroup":["remoteAccess"],"elasticache/ReplicationGroup":["nodeGroupConfiguration"],"lambda/EventSourceMapping":["amazonManagedKafkaEventSourceConfig","selfManagedEventSource","selfManagedKafkaEventSourceConfig"],"lambda/Function":["durableConfig","tenancyConfig"],"rds/Cluster":["restoreToPointInTime","s3Import"],"rds/Instance":["restoreToPointInTime","s3Import"]}[?variables.kind].orValue([]).map(p,
    p.split(''.'')).filter(p, variables.was[?p[0]].orValue(null) != variables.now[?p[0]].orValue(null)).map(p,
    {''path'': dyn(p.join(''.'')), ''key'': dyn(variables.kind + ''.'' + p.join(''.'')),
    ''was'': dyn((size(p) <= 0 ? [variables.was] : !(p[0] in variables.was) ? [] :
    type(variables.was[p[0]]) == list ? variables.was[p[0]] : [variables.was[p[0]]]).map(x0,
    (size(p) <= 1 ? [x0] : !(p[1] in x0) ? [] : type(x0[p[1]]) == list ? x0[p[1]]
    : [x0[p[1]]]).map(x1, (size(p) <= 2 ? [x1] : !(p[2] in x1) ? [] : type(x1[p[2]])
    == list ? x1[p[2]] : [x1[p[2]]]).map(x2, (size(p) <= 3 ? [x2] : !(p[3] in x2)
    ? [] : type(x2[p[3]]) == list ? x2[p[3]] : [x2[p[3]]]))))), ''now'': dyn((size(p)
    <= 0 ? [variables.now] : !(p[0] in variables.now) ? [] : type(variables.now[p[0]])
    == list ? variables.now[p[0]] : [variables.now[p[0]]]).map(x0, (size(p) <= 1 ?
    [x0] : !(p[1] in x0) ? [] : type(x0[p[1]]) == list ? x0[p[1]] : [x0[p[1]]]).map(x1,
    (size(p) <= 2 ? [x1] : !(p[2] in x1) ? [] : type(x1[p[2]]) == list ? x1[p[2]]
    : [x1[p[2]]]).map(x2, (size(p) <= 3 ? [x2] : !(p[3] in x2) ? [] : type(x2[p[3]])
    == list ? x2[p[3]] : [x2[p[3]]]))))), ''seen'': dyn((size(p) <= 0 ? [variables.seen]
    : !(p[0] in variables.seen) ? [] : type(variables.seen[p[0]]) == list ? variables.seen[p[0]]
    : [variables.seen[p[0]]]).map(x0, (size(p) <= 1 ? [x0] : !(p[1] in x0) ? [] :
    type(x0[p[1]]) == list ? x0[p[1]] : [x0[p[1]]]).map(x1, (size(p) <= 2 ? [x1] :
    !(p[2] in x1) ? [] : type(x1[p[2]]) == list ? x1[p[2]] : [x1[p[2]]]).map(x2, (size(p)
    <= 3 ? [x2] : !(p[3] in x2) ? [] : type(x2[p[3]]) == list ? x2[p[3]] : [x2[p[3]]])))))}).filter(e,
    size(e.was) > 0 && size(e.now) != size(e.was) && size(e.now) != size(e.seen) &&
    (size(e.now) > 0 || e.key in variables.unset))'
  name: blocks
