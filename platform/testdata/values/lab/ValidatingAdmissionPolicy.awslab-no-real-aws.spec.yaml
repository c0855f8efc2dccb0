matchConditions:
- expression: oldObject == null || object.spec != oldObject.spec
  name: changed
matchConstraints:
  resourceRules:
  - apiGroups:
    - aws.upbound.io
    - aws.m.upbound.io
    apiVersions:
    - '*'
    operations:
    - CREATE
    - UPDATE
    resources:
    - providerconfigs
    - clusterproviderconfigs
validations:
- expression: object.spec.?endpoint.?url.?type.orValue('') == 'Static' && !object.spec.endpoint.url.?static.orValue('').matches('^$|(?i)amazonaws[.]|[.]api[.]aws')
  message: this is a lab, and a config with no endpoint of type Static outside AWS
    leads to real AWS; remove the config from what you apply to the lab, and list
    its name in awslab:providerConfigs
- expression: request.?options.?fieldManager.orValue('').startsWith('pulumi-kubernetes')
    || ['apigateway', 'dynamodb', 'iam', 'kinesis', 'kms', 'lambda', 'logs', 's3',
    's3control', 'sns', 'sqs', 'sts'].all(key, key in object.spec.?endpoint.?services.orValue([]))
  message: this is a lab, and a service that endpoint.services lacks goes to real
    AWS; it needs apigateway, dynamodb, iam, kinesis, kms, lambda, logs, s3, s3control,
    sns, sqs, sts; remove the config from what you apply to the lab, and list its
    name in awslab:providerConfigs
