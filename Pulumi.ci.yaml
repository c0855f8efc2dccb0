# The lab that .ci/run tests: quick to notice drift and to give up, and on a
# port that leaves yours alone.
config:
  # The default services, and what examples/own-platform and examples/orders need.
  awslab:services: [apigateway, dynamodb, ec2, iam, kinesis, kms, lambda, rds, s3, secretsmanager, sns, sqs, ssm]
  awslab:teams:
    shop: {namespaces: [shop], allowedEngines: [dynamodb, parameter, postgres, s3, secret, sns, sqs]}
    retail: {namespaces: [retail, retail-new], allowedEngines: [dynamodb, s3], adoptable: [acme-*]}
    bank: {namespaces: [bank], allowedEngines: [dynamodb, s3]}
  # The first is for examples/own-platform. Unit tests run all three, and skip unless a lab has built them.
  awslab:functions: [function-patch-and-transform, function-environment-configs, function-auto-ready]
  awslab:timeout: 5m
  awslab:provider: {poll: 30s}
  awslab:localstack:
    ingress: {port: 14566}
encryptionsalt: v1:N6awP+LWWtY=:v1:VAPTCVm6va2givEc:zBiLV2nX59SCz7RCHXPJswOANM3yLg==
