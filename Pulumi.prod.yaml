# Real AWS. Fill in every <placeholder>; docs/environments.md has the steps.
config:
  awslab:kubeContext: <context of the prod cluster>
  awslab:production: true
  awslab:region: us-east-1
  awslab:namePrefix: prod
  awslab:aws:
    accountId: "<twelve digits>"
    identity: irsa
    oidcIssuer: <the cluster's OIDC issuer>
    roleArn: <ARN of the provider's role>
    permissionsBoundaryArn: <ARN of the policy that awslab iam boundary prints>
    defaultTags:
      environment: prod
  awslab:teams:
    shop:
      namespaces: [shop]
      allowedEngines: [s3, sqs, sns, dynamodb]
