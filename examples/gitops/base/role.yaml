apiVersion: iam.aws.m.upbound.io/v1beta1
kind: Role
metadata:
  name: gitops-hello
spec:
  forProvider:
    assumeRolePolicy: |
      {
        "Version": "2012-10-17",
        "Statement": [{"Effect": "Allow", "Principal": {"Service": "lambda.amazonaws.com"}, "Action": "sts:AssumeRole"}]
      }
