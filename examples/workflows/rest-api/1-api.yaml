# GET /hello, answered by a function. Apply 2-stage.yaml once all of this is Ready.
apiVersion: iam.aws.m.upbound.io/v1beta1
kind: Role
metadata:
  name: example-api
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
  name: example-api
spec:
  forProvider:
    region: us-east-1
---
# This is a zip of index.py:
#   import os
#   def handler(event, context):
#       return {"statusCode": 200, "body": os.environ["GREETING"] + ", " + event["queryStringParameters"]["name"]}
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: Object
metadata:
  name: example-api
spec:
  forProvider:
    region: us-east-1
    bucketRef: {name: example-api}
    key: v1.zip
    contentBase64: UEsDBBQAAAAAAAAAIVAM6smrlgAAAJYAAAAIAAAAaW5kZXgucHlpbXBvcnQgb3MKZGVmIGhhbmRsZXIoZXZlbnQsIGNvbnRleHQpOgogICAgcmV0dXJuIHsic3RhdHVzQ29kZSI6IDIwMCwgImJvZHkiOiBvcy5lbnZpcm9uWyJHUkVFVElORyJdICsgIiwgIiArIGV2ZW50WyJxdWVyeVN0cmluZ1BhcmFtZXRlcnMiXVsibmFtZSJdfQpQSwECFAMUAAAAAAAAACFQDOrJq5YAAACWAAAACAAAAAAAAAAAAAAApAEAAAAAaW5kZXgucHlQSwUGAAAAAAEAAQA2AAAAvAAAAAAA
---
apiVersion: lambda.aws.m.upbound.io/v1beta1
kind: Function
metadata:
  name: example-api
spec:
  forProvider:
    region: us-east-1
    runtime: python3.12
    handler: index.handler
    timeout: 30
    roleRef: {name: example-api}
    s3BucketRef: {name: example-api}
    s3Key: v1.zip
    environment:
      variables: {GREETING: Hello}
---
apiVersion: lambda.aws.m.upbound.io/v1beta1
kind: Permission
metadata:
  name: example-api
spec:
  forProvider:
    region: us-east-1
    functionNameRef: {name: example-api}
    action: lambda:InvokeFunction
    principal: apigateway.amazonaws.com
    statementId: api
---
apiVersion: apigateway.aws.m.upbound.io/v1beta1
kind: RestAPI
metadata:
  name: example-api
spec:
  forProvider:
    region: us-east-1
    name: example-api
    description: Greets its caller
---
apiVersion: apigateway.aws.m.upbound.io/v1beta1
kind: Resource
metadata:
  name: example-api
spec:
  forProvider:
    region: us-east-1
    restApiIdRef: {name: example-api}
    parentIdRef: {name: example-api}
    pathPart: hello
---
apiVersion: apigateway.aws.m.upbound.io/v1beta1
kind: Method
metadata:
  name: example-api
spec:
  forProvider:
    region: us-east-1
    restApiIdRef: {name: example-api}
    resourceIdRef: {name: example-api}
    httpMethod: GET
    authorization: NONE
---
apiVersion: apigateway.aws.m.upbound.io/v1beta1
kind: Integration
metadata:
  name: example-api
spec:
  forProvider:
    region: us-east-1
    restApiIdRef: {name: example-api}
    resourceIdRef: {name: example-api}
    httpMethodRef: {name: example-api}
    type: AWS_PROXY
    integrationHttpMethod: POST
    uriRef: {name: example-api}
