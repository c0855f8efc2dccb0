"""Makes calls that AWS refuses, each beside one that it takes, and checks what else moto alone would get wrong.

    refused.py URL
"""
import json
import sys

import boto3
from botocore.config import Config
from botocore.exceptions import ClientError

session = boto3.Session("test", "test", region_name="us-east-1")
config = Config(retries={"total_max_attempts": 1}, ignore_configured_endpoint_urls=True)
kms, s3, sns, sqs = (
    session.client(name, endpoint_url=sys.argv[1], config=config) for name in ("kms", "s3", "sns", "sqs"))
QUEUE_ARN = "arn:aws:sqs:us-east-1:000000000000:"


def refused(code, call, **arguments):
    try:
        call(**arguments)
    except ClientError as error:
        assert error.response["Error"]["Code"] == code, error
        return
    raise AssertionError("%s was taken: %r" % (call.__name__, arguments))


def new_queue(name, **attributes):
    return sqs.create_queue(QueueName=name, Attributes=attributes)["QueueUrl"]


def receive(queue, **arguments):
    return sqs.receive_message(QueueUrl=queue, MaxNumberOfMessages=10, VisibilityTimeout=0, **arguments)["Messages"]


def queues():
    refused("InvalidParameterValue", new_queue, name="q.fifo")
    refused("InvalidAttributeName", new_queue, name="q", ContentBasedDeduplication="true")
    refused("InvalidAttributeValue", new_queue, name="q", VisibilityTimeout="43201")
    queue = new_queue("q", VisibilityTimeout="43200", MaximumMessageSize="1024")
    refused("InvalidAttributeValue", sqs.set_queue_attributes, QueueUrl=queue, Attributes={"FifoQueue": "true"})
    refused("InvalidAttributeValue", sqs.set_queue_attributes, QueueUrl=queue, Attributes={"DelaySeconds": "-1"})
    refused("MissingParameter", sqs.send_message, QueueUrl=queue, MessageBody="")
    refused("InvalidParameterValue", sqs.send_message, QueueUrl=queue, MessageBody="é" * 513)
    refused("InvalidParameterValue", sqs.send_message, QueueUrl=queue, MessageBody="a", MessageDeduplicationId="a")
    refused("InvalidMessageContents", sqs.send_message_batch, QueueUrl=queue, Entries=[dict(Id="a", MessageBody="\0")])

    attributes = dict.fromkeys(["order.id", "user"], {"DataType": "String", "StringValue": "1"})
    sqs.send_message(QueueUrl=queue, MessageBody="é" * 400 + "\t\r\n😀", MessageAttributes=attributes)
    for pattern, names in {".*": ["order.id", "user"], "order.*": ["order.id"], "user": ["user"]}.items():
        (message,) = receive(queue, MessageAttributeNames=[pattern])
        assert sorted(message["MessageAttributes"]) == names, pattern

    fifo = new_queue("q.fifo", FifoQueue="true", DeduplicationScope="messageGroup")
    sent = [
        sqs.send_message(QueueUrl=fifo, MessageBody="a", MessageGroupId=group, MessageDeduplicationId="same")
        for group in "abcdef"]
    numbers = [int(answer["SequenceNumber"]) for answer in sent]
    assert numbers == sorted(set(numbers))
    assert len(receive(fifo)) == len(sent)


def topics():
    settings = {"FifoTopic": "true", "ContentBasedDeduplication": "true"}
    tags = [{"Key": "team", "Value": "shop"}]
    for _ in range(2):
        topic = sns.create_topic(Name="t.fifo", Attributes=settings, Tags=tags)["TopicArn"]
    refused("InvalidParameter", sns.create_topic, Name="t.fifo", Attributes=settings, Tags=[dict(Key="a", Value="b")])
    refused("InvalidParameter", sns.create_topic, Name="t.fifo", Attributes={**settings, "DisplayName": "a"})
    refused("InvalidParameter", sns.subscribe, TopicArn=topic, Protocol="smtp", Endpoint="a")
    refused("InvalidParameter", sns.publish, TopicArn=topic, Message="", MessageGroupId="a")

    queue = new_queue("there.fifo", FifoQueue="true")
    for name in ("gone.fifo", "there.fifo"):
        sns.subscribe(TopicArn=topic, Protocol="sqs", Endpoint=QUEUE_ARN + name)
    again = dict(TopicArn=topic, Protocol="sqs", Endpoint=QUEUE_ARN + "there.fifo")
    refused("InvalidParameter", sns.subscribe, **again, Attributes={"RawMessageDelivery": "true"})
    sns.subscribe(**again, Attributes={"RawMessageDelivery": "false"})
    for text in "aab":
        sns.publish(TopicArn=topic, Message=text, MessageGroupId="a")
    assert [json.loads(message["Body"])["Message"] for message in receive(queue)] == ["a", "b"]


def keys():
    key, other = (kms.create_key()["KeyMetadata"]["Arn"] for _ in range(2))
    assert kms.describe_key(KeyId=key)["KeyMetadata"]["KeyUsage"] == "ENCRYPT_DECRYPT"
    refused("NotAuthorizedException", kms.create_alias, AliasName="alias/aws/mine", TargetKeyId=key)
    kms.create_alias(AliasName="alias/mine", TargetKeyId=key)
    sealed = kms.encrypt(KeyId=key, Plaintext=b"a")["CiphertextBlob"]
    refused("IncorrectKeyException", kms.decrypt, CiphertextBlob=sealed, KeyId=other)
    kms.disable_key(KeyId=key)
    refused("DisabledException", kms.decrypt, CiphertextBlob=sealed)
    refused("DisabledException", kms.generate_data_key, KeyId="alias/mine", KeySpec="AES_256")
    refused("ValidationException", kms.schedule_key_deletion, KeyId=key, PendingWindowInDays=6)
    kms.schedule_key_deletion(KeyId=key, PendingWindowInDays=7)
    refused("KMSInvalidStateException", kms.enable_key, KeyId=key)
    kms.cancel_key_deletion(KeyId=key)
    kms.enable_key(KeyId=key)
    assert kms.decrypt(CiphertextBlob=sealed, KeyId="alias/mine")["Plaintext"] == b"a"
    assert kms.describe_key(KeyId="alias/aws/sns")["KeyMetadata"]["KeyManager"] == "AWS"


def buckets():
    for name in ("Capital", "under_score", "two..dots", "10.0.0.1"):
        refused("InvalidBucketName", s3.create_bucket, Bucket=name)
    s3.create_bucket(Bucket="a.b-1")
    refused("KeyTooLongError", s3.put_object, Bucket="files", Key="é" * 513)
    refused("BadDigest", s3.put_object, Bucket="files", Key="a", Body=b"a", ChecksumCRC32="AAAAAA==")
    refused("BadDigest", s3.put_object, Bucket="files", Key="a", Body=b"b", ContentMD5="DMF1ucDxtqgxw5niaXcmYQ==")
    s3.put_object(Bucket="files", Key="é" * 512, Body=b"a", ContentMD5="DMF1ucDxtqgxw5niaXcmYQ==")
    refused("MalformedPolicy", s3.put_bucket_policy, Bucket="files", Policy="{")

    notify = s3.put_bucket_notification_configuration
    targets = {"QueueConfigurations": [{"QueueArn": QUEUE_ARN + "late", "Events": ["s3:ObjectCreated:*"]}]}
    refused("InvalidArgument", notify, Bucket="files", NotificationConfiguration=targets)
    new_queue("late")
    notify(Bucket="files", NotificationConfiguration=targets)


for check in (queues, topics, keys, buckets):
    check()
