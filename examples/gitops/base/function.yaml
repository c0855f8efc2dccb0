# Each wave waits until the one before it is Ready and Synced.
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: Bucket
metadata:
  name: gitops-hello
spec:
  forProvider:
    region: us-east-1
---
# This is a zip of index.py:
#   def handler(event, context):
#       return "hello"
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: Object
metadata:
  name: gitops-hello
  annotations:
    argocd.argoproj.io/sync-wave: "1"
spec:
  forProvider:
    region: us-east-1
    bucketRef: {name: gitops-hello}
    key: v1.zip
    contentBase64: UEsDBBQAAAAAAAAAIVCDPgQ9MAAAADAAAAAIAAAAaW5kZXgucHlkZWYgaGFuZGxlcihldmVudCwgY29udGV4dCk6CiAgICByZXR1cm4gImhlbGxvIgpQSwECFAMUAAAAAAAAACFQgz4EPTAAAAAwAAAACAAAAAAAAAAAAAAApAEAAAAAaW5kZXgucHlQSwUGAAAAAAEAAQA2AAAAVgAAAAAA
---
apiVersion: lambda.aws.m.upbound.io/v1beta1
kind: Function
metadata:
  name: gitops-hello
  annotations:
    argocd.argoproj.io/sync-wave: "2"
spec:
  forProvider:
    region: us-east-1
    runtime: python3.12
    handler: index.handler
    timeout: 30
    roleRef: {name: gitops-hello}
    s3BucketRef: {name: gitops-hello}
    s3Key: v1.zip
