# The lab of the live workflow.
config:
  # The default services, and what examples/own-platform and examples/orders need.
  awslab:services: [apigateway, dynamodb, ec2, iam, kinesis, kms, lambda, s3, secretsmanager, sns, sqs, ssm]
  awslab:teams:
    shop: {namespaces: [shop], allowedEngines: [dynamodb, parameter, postgres, s3, secret, sns, sqs]}
    retail: {namespaces: [retail, retail-new], allowedEngines: [dynamodb, s3], adoptable: [acme-*]}
    bank: {namespaces: [bank], allowedEngines: [dynamodb, s3]}
  awslab:functions: [function-patch-and-transform]
  # The real provider logs a resource's errors only with debug.
  awslab:provider: {poll: 30s, debug: true}
  awslab:localstack:
    networkPolicy: true
encryptionsalt: v1:N6awP+LWWtY=:v1:VAPTCVm6va2givEc:zBiLV2nX59SCz7RCHXPJswOANM3yLg==
