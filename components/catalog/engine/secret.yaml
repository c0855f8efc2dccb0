summary: An encrypted secret in Secrets Manager. It starts empty; set its value outside Git.
kind: secret
service: secretsmanager
resources: [secrets]
optIn: true
maxName: 80
read: [secretsmanager:GetSecretValue, secretsmanager:DescribeSecret]
write: [secretsmanager:PutSecretValue]
writeOnly: [secretsmanager:PutSecretValue, secretsmanager:DescribeSecret]
actions: [secretsmanager:ListSecretVersionIds, secretsmanager:UpdateSecretVersionStage]
provisioner:
  # The provider may neither read nor write a value.
  - resources: ["arn:{partition}:secretsmanager:*:{account}:secret:{prefix}-*"]
    actions: [secretsmanager:CreateSecret, secretsmanager:DeleteSecret, secretsmanager:DescribeSecret, secretsmanager:GetResourcePolicy,
      secretsmanager:TagResource, secretsmanager:UntagResource]
notStored: [recoveryWindowInDays]
existingArns: ["arn:{partition}:secretsmanager:*:{account}:secret:{name}-??????"]
template: |
  # AWS ends a secret's ARN with six random characters.
  arns: [{{ toJson (printf "arn:%s:secretsmanager:%s:%s:secret:%s-??????" .partition .region .account .name) }}]
  env: {SECRET_NAME: {{ toJson .name }}}
  {{- if contains "already scheduled for deletion" (dig "status" "conditions" list .observed | toJson) }}
  conflict: {{ printf "a deleted secret of this name can still be recovered; run `aws secretsmanager restore-secret --region %s --secret-id %s`" .region .name | toJson }}
  {{- end }}
  parts:
    main:
      kind: Secret
      # Secrets Manager also finds a secret by its name, which is how a retained one is adopted.
      externalName: {{ toJson .name }}
      # A deleted secret holds on to its name until the recovery window ends, which would be in a lab's way.
      forProvider: {name: {{ toJson .name }}, recoveryWindowInDays: {{ ternary 0 30 .lab }}, tags: {{ toJson .tags }}}
