# A bucket, a role, a table, a REST API and a function. They name no provider config, so they use the stack's.
# On real AWS, names need the stack's prefix and a role needs its boundary, as in examples/gitops/overlays/prod.
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: Bucket
metadata:
  name: quickstart-files
spec:
  forProvider:
    region: us-east-1
    tags:
      example: quickstart
---
apiVersion: iam.aws.m.upbound.io/v1beta1
kind: Role
metadata:
  name: quickstart-function
spec:
  forProvider:
    assumeRolePolicy: |
      {
        "Version": "2012-10-17",
        "Statement": [{"Effect": "Allow", "Principal": {"Service": "lambda.amazonaws.com"}, "Action": "sts:AssumeRole"}]
      }
---
apiVersion: dynamodb.aws.m.upbound.io/v1beta1
kind: Table
metadata:
  name: quickstart-items
spec:
  forProvider:
    region: us-east-1
    billingMode: PAY_PER_REQUEST
    hashKey: id
    attribute:
      - {name: id, type: S}
---
apiVersion: apigateway.aws.m.upbound.io/v1beta1
kind: RestAPI
metadata:
  name: quickstart-api
spec:
  forProvider:
    region: us-east-1
    name: quickstart-api
---
# A function's code comes from S3. This is a zip of index.py:
#   def handler(event, context): return {"statusCode": 200, "body": "hello"}
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: Object
metadata:
  name: quickstart-code
spec:
  forProvider:
    region: us-east-1
    bucketRef: {name: quickstart-files}
    key: hello.zip
    contentBase64: UEsDBBQAAAAAAAAAIVA1K3wgSQAAAEkAAAAIAAAAaW5kZXgucHlkZWYgaGFuZGxlcihldmVudCwgY29udGV4dCk6IHJldHVybiB7InN0YXR1c0NvZGUiOiAyMDAsICJib2R5IjogImhlbGxvIn0KUEsBAhQDFAAAAAAAAAAhUDUrfCBJAAAASQAAAAgAAAAAAAAAAAAAAKQBAAAAAGluZGV4LnB5UEsFBgAAAAABAAEANgAAAG8AAAAAAA==
---
# A Function has no reference to an Object. If its create comes before the code, the provider repeats it after 30 seconds.
apiVersion: lambda.aws.m.upbound.io/v1beta1
kind: Function
metadata:
  name: quickstart-hello
spec:
  forProvider:
    region: us-east-1
    runtime: python3.12
    handler: index.handler
    roleRef: {name: quickstart-function}
    s3BucketRef: {name: quickstart-files}
    s3Key: hello.zip
