"""What SNS refuses."""
from . import ACCOUNT
from .calls import Refusal

from moto.sns.models import sns_backends

PROTOCOLS = {"application", "email", "email-json", "firehose", "http", "https", "lambda", "sms", "sqs"}


def pairs(fields, prefix, key, value):
    """Reads a map that the request has as numbered fields, such as Tags.member.1.Key and Tags.member.1.Value."""
    entries = [name.removesuffix(key) for name in fields if name.startswith(prefix) and name.endswith("." + key)]
    return {fields[entry + key]: fields.get(entry + value, "") for entry in entries}


def check(call, fields):
    if call.operation == "Publish" and not fields.get("Message"):
        raise Refusal("InvalidParameter", "Invalid parameter: Empty message")
    if call.operation == "Subscribe" and fields.get("Protocol") not in PROTOCOLS:
        raise Refusal("InvalidParameter", "Invalid parameter: Amazon SNS does not support this protocol")
    if call.operation == "CreateTopic":
        tags = pairs(fields, "Tags.", "Key", "Value")
        topics = sns_backends[ACCOUNT][call.region].topics.values()
        if tags and any(topic.name == fields.get("Name") and topic._tags != tags for topic in topics):
            raise Refusal("InvalidParameter", "Invalid parameter: Topic already exists with different tags")
