summary: A plain-text parameter in Systems Manager, whose value comes from the manifest.
kind: parameter
service: ssm
resources: [parameters]
optIn: true
maxName: 80
read: [ssm:GetParameter, ssm:GetParameters]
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
provisioner:
  - resources: ["arn:{partition}:ssm:*:{account}:parameter/catalog/{prefix}-*"]
    actions: [ssm:PutParameter, ssm:GetParameter, ssm:GetParameters, ssm:DeleteParameter, ssm:ListTagsForResource, ssm:AddTagsToResource,
      ssm:RemoveTagsFromResource]
  - resources: ["*"]
    actions: [ssm:DescribeParameters]
template: |
  {{- /* SSM refuses a name that starts with "aws" or "ssm", as a stack's prefix may. */}}
  {{- $name := print "/catalog/" .name }}
  arns: [{{ toJson (printf "arn:%s:ssm:%s:%s:parameter%s" .partition .region .account $name) }}]
  env: {PARAMETER_NAME: {{ toJson $name }}}
  parts:
    main:
      kind: Parameter
      externalName: {{ toJson $name }}
      forProvider: {type: String, insecureValue: {{ toJson .spec.value }}, tags: {{ toJson .tags }}}
