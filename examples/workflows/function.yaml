# A function whose code is in S3. To ship new code, upload it and change s3Key.
# Call it with: aws lambda invoke --function-name example-function /dev/stdout
apiVersion: iam.aws.m.upbound.io/v1beta1
kind: Role
metadata:
  name: example-function
spec:
  forProvider:
    assumeRolePolicy: |
      {
        "Version": "2012-10-17",
        "Statement": [{"Effect": "Allow", "Principal": {"Service": "lambda.amazonaws.com"}, "Action": "sts:AssumeRole"}]
      }
---
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: Bucket
metadata:
  name: example-function
spec:
  forProvider:
    region: us-east-1
---
# This is a zip of index.py:
#   def handler(event, context):
#       return {"version": 1, "event": event}
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: Object
metadata:
  name: example-function
spec:
  forProvider:
    region: us-east-1
    bucketRef: {name: example-function}
    key: v1.zip
    contentBase64: UEsDBBQAAAAAAAAAIVAjkQg0RwAAAEcAAAAIAAAAaW5kZXgucHlkZWYgaGFuZGxlcihldmVudCwgY29udGV4dCk6CiAgICByZXR1cm4geyJ2ZXJzaW9uIjogMSwgImV2ZW50IjogZXZlbnR9ClBLAQIUAxQAAAAAAAAAIVAjkQg0RwAAAEcAAAAIAAAAAAAAAAAAAACkAQAAAABpbmRleC5weVBLBQYAAAAAAQABADYAAABtAAAAAAA=
---
apiVersion: lambda.aws.m.upbound.io/v1beta1
kind: Function
metadata:
  name: example-function
spec:
  forProvider:
    region: us-east-1
    runtime: python3.12
    handler: index.handler
    timeout: 30
    roleRef: {name: example-function}
    s3BucketRef: {name: example-function}
    s3Key: v1.zip
