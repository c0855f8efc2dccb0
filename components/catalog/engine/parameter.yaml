summary: A plain-text parameter in Systems Manager, whose value comes from the manifest.
kind: parameter
service: ssm
resources: [parameters]
optIn: true
maxName: 80
read: [ssm:GetParameter, ssm:GetParameters]
actions: [ssm:GetParameterHistory]
options:
  value:
    description: Its value, which is required and is not secret. It cannot have "{{" or "${".
    type: string
    minLength: 1
    maxLength: 4096
    x-kubernetes-validations:
      # SSM refuses the first, and the provider would evaluate the second.
      - {rule: '!self.contains("{{") && !self.contains("${")', message: 'a value cannot have "{{" or "${"; remove or encode it'}
      - {rule: size(bytes(self)) <= 4096, message: SSM takes 4096 bytes; shorten it}
rules:
  - {rule: "self.engine != 'parameter' || has(self.value)", message: 'a parameter needs a value; add one, such as value: dark'}
existingName: '^([A-Za-z0-9_.-]+|(/[A-Za-z0-9_.-]+)+)$'
provisioner:
  - resources: ["arn:{partition}:ssm:*:{account}:parameter/catalog/{prefix}-*"]
    actions: [ssm:PutParameter, ssm:GetParameter, ssm:GetParameters, ssm:DeleteParameter, ssm:ListTagsForResource, ssm:AddTagsToResource,
      ssm:RemoveTagsFromResource]
  - resources: ["*"]
    actions: [ssm:DescribeParameters]
existingArns: ["arn:{partition}:ssm:*:{account}:parameter/{name}"]
template: |
  {{- /* SSM refuses a name that starts with "aws" or "ssm", as a stack's prefix may. */}}
  {{- $name := ternary .name (print "/catalog/" .name) .existing }}
  {{- $type := dig "status" "atProvider" "type" "String" .observed }}
  {{- /* The provider fails to read a SecureString for a spec that has insecureValue, and so neither shows nor writes it. */}}
  {{- if or (eq $type "SecureString") (contains "cannot set type = SecureString" (dig "status" "conditions" list .observed | toJson)) }}
  conflict: it is a SecureString, whose value must not be in a manifest; remove the entry, and read the parameter with a permission set
  arns: []
  {{- else }}
  arns: [{{ toJson (printf "arn:%s:ssm:%s:%s:parameter/%s" .partition .region .account (trimPrefix "/" $name)) }}]
  {{- end }}
  env: {PARAMETER_NAME: {{ toJson $name }}}
  parts:
    main:
      kind: Parameter
      externalName: {{ toJson $name }}
      forProvider: {type: {{ ternary "StringList" "String" (and .existing (eq $type "StringList")) }}, insecureValue: {{ toJson .spec.value }}, tags: {{ toJson .tags }}}
