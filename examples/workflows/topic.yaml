# A topic feeds a queue, which triggers a function that stores each message in a table.
apiVersion: sns.aws.m.upbound.io/v1beta1
kind: Topic
metadata:
  name: example-events
spec:
  forProvider:
    region: us-east-1
---
apiVersion: sqs.aws.m.upbound.io/v1beta1
kind: Queue
metadata:
  name: example-events
spec:
  forProvider:
    region: us-east-1
    name: example-events
---
apiVersion: sqs.aws.m.upbound.io/v1beta1
kind: QueuePolicy
metadata:
  name: example-events
spec:
  forProvider:
    region: us-east-1
    queueUrlRef: {name: example-events}
    policy: |
      {
        "Version": "2012-10-17",
        "Statement": [{
          "Effect": "Allow", "Principal": {"Service": "sns.amazonaws.com"}, "Action": "sqs:SendMessage",
          "Resource": "arn:aws:sqs:us-east-1:000000000000:example-events",
          "Condition": {"ArnEquals": {"aws:SourceArn": "arn:aws:sns:us-east-1:000000000000:example-events"}}
        }]
      }
---
apiVersion: sns.aws.m.upbound.io/v1beta1
kind: TopicSubscription
metadata:
  name: example-events
spec:
  forProvider:
    region: us-east-1
    protocol: sqs
    rawMessageDelivery: true
    topicArnRef: {name: example-events}
    endpointRef: {name: example-events}
---
apiVersion: dynamodb.aws.m.upbound.io/v1beta1
kind: Table
metadata:
  name: example-events
spec:
  forProvider:
    region: us-east-1
    billingMode: PAY_PER_REQUEST
    hashKey: id
    attribute:
      - {name: id, type: S}
---
apiVersion: iam.aws.m.upbound.io/v1beta1
kind: Role
metadata:
  name: example-events
spec:
  forProvider:
    assumeRolePolicy: |
      {
        "Version": "2012-10-17",
        "Statement": [{"Effect": "Allow", "Principal": {"Service": "lambda.amazonaws.com"}, "Action": "sts:AssumeRole"}]
      }
    inlinePolicy:
      - name: store-messages
        policy: |
          {
            "Version": "2012-10-17",
            "Statement": [
              {
                "Effect": "Allow", "Action": ["sqs:ReceiveMessage", "sqs:DeleteMessage", "sqs:GetQueueAttributes"],
                "Resource": "arn:aws:sqs:us-east-1:*:example-events"
              },
              {"Effect": "Allow", "Action": "dynamodb:PutItem", "Resource": "arn:aws:dynamodb:us-east-1:*:table/example-events"}
            ]
          }
---
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: Bucket
metadata:
  name: example-events
spec:
  forProvider:
    region: us-east-1
---
# This is a zip of index.py:
#   import boto3, os
#   def handler(event, context):
#       for record in event["Records"]:
#           boto3.client("dynamodb").put_item(TableName=os.environ["TABLE"], Item={"id": {"S": record["body"]}})
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: Object
metadata:
  name: example-events
spec:
  forProvider:
    region: us-east-1
    bucketRef: {name: example-events}
    key: v1.zip
    contentBase64: UEsDBBQAAAAAAAAAIVCvy+QwvwAAAL8AAAAIAAAAaW5kZXgucHlpbXBvcnQgYm90bzMsIG9zCmRlZiBoYW5kbGVyKGV2ZW50LCBjb250ZXh0KToKICAgIGZvciByZWNvcmQgaW4gZXZlbnRbIlJlY29yZHMiXToKICAgICAgICBib3RvMy5jbGllbnQoImR5bmFtb2RiIikucHV0X2l0ZW0oVGFibGVOYW1lPW9zLmVudmlyb25bIlRBQkxFIl0sIEl0ZW09eyJpZCI6IHsiUyI6IHJlY29yZFsiYm9keSJdfX0pClBLAQIUAxQAAAAAAAAAIVCvy+QwvwAAAL8AAAAIAAAAAAAAAAAAAACkAQAAAABpbmRleC5weVBLBQYAAAAAAQABADYAAADlAAAAAAA=
---
apiVersion: lambda.aws.m.upbound.io/v1beta1
kind: Function
metadata:
  name: example-events
spec:
  forProvider:
    region: us-east-1
    runtime: python3.12
    handler: index.handler
    timeout: 30
    roleRef: {name: example-events}
    s3BucketRef: {name: example-events}
    s3Key: v1.zip
    environment:
      variables: {TABLE: example-events}
---
apiVersion: lambda.aws.m.upbound.io/v1beta1
kind: EventSourceMapping
metadata:
  name: example-events
spec:
  forProvider:
    region: us-east-1
    functionNameRef: {name: example-events}
    # This field takes no reference.
    eventSourceArn: arn:aws:sqs:us-east-1:000000000000:example-events
