summary: An encrypted secret in Secrets Manager. It starts empty; set its value outside Git.
kind: secret
service: secretsmanager
resources: [secrets]
optIn: true
maxName: 80
read: [secretsmanager:GetSecretValue, secretsmanager:DescribeSecret]
write: [secretsmanager:PutSecretValue]
provisioner:
  # The provider may neither read nor write a value.
  - resources: ["arn:{partition}:secretsmanager:*:{account}:secret:{prefix}-*"]
    actions: [secretsmanager:CreateSecret, secretsmanager:DeleteSecret, secretsmanager:DescribeSecret, secretsmanager:GetResourcePolicy,
      secretsmanager:TagResource, secretsmanager:UntagResource]
template: |
  # AWS ends a secret's ARN with six random characters.
  arns: [{{ toJson (printf "arn:%s:secretsmanager:%s:%s:secret:%s-??????" .partition .region .account .name) }}]
  env: {SECRET_NAME: {{ toJson .name }}}
  parts:
    main:
      kind: Secret
      # Secrets Manager also finds a secret by its name, which is how a retained one is adopted.
      externalName: {{ toJson .name }}
      # With a recovery window, the name of a deleted secret could not be used again until it ends.
      forProvider: {name: {{ toJson .name }}, recoveryWindowInDays: 0, tags: {{ toJson .tags }}}
