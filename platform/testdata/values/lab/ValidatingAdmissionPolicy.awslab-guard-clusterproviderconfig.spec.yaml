failurePolicy: Ignore
matchConstraints:
  resourceRules:
  - apiGroups:
    - ""
    apiVersions:
    - '*'
    operations:
    - DELETE
    resourceNames:
    - awslab-guard
    resources:
    - configmaps
paramKind:
  apiVersion: aws.m.upbound.io/v1beta1
  kind: ClusterProviderConfig
validations:
- expression: params.?status.?users.orValue(0) == 0
  messageExpression: '''AWS resources are still in use: '' + string(params.status.users)
    + '' through ClusterProviderConfig '' + params.metadata.name + (variables.names
    == '''' ? '''' : '', such as '' + variables.names) + ''. Nothing was removed.
    List them with "kubectl get managed -A", and delete them or run "awslab down"'''
- expression: variables.elsewhere == ''
  messageExpression: '''AWS resources are still in use: '' + variables.elsewhere +
    ''. Nothing was removed. List them with "kubectl get managed -A", and delete them
    or run "awslab down"'''
variables:
- expression: oldObject.metadata.annotations[?'k8s-lab.local/in-use'].orValue('')
  name: names
- expression: oldObject.metadata.annotations[?'k8s-lab.local/in-use-elsewhere'].orValue('')
  name: elsewhere
