"""What SNS refuses."""
import json

from . import ACCOUNT
from .calls import Refusal

from moto.sns.models import sns_backends

PROTOCOLS = {"application", "email", "email-json", "firehose", "http", "https", "lambda", "sms", "sqs"}


def pairs(fields, prefix, key, value):
    """Reads a map that the request has as numbered fields, such as Tags.member.1.Key and Tags.member.1.Value."""
    entries = [name.removesuffix(key) for name in fields if name.startswith(prefix) and name.endswith("." + key)]
    return {fields[entry + key]: fields.get(entry + value, "") for entry in entries}


def differ(asked, present):
    """Compares settings as text. moto keeps a switch as a bool, and has None for one that is unset."""
    texts = {name: json.dumps(value) if isinstance(value, bool) else value or "" for name, value in present.items()}
    return any(asked[name] != text for name, text in texts.items() if name in asked)


def check_same_topic(topic, fields):
    tags = pairs(fields, "Tags.", "Key", "Value")
    if tags and tags != topic._tags:
        raise Refusal("InvalidParameter", "Invalid parameter: Topic already exists with different tags")
    present = {"DisplayName": topic.display_name, "KmsMasterKeyId": topic.kms_master_key_id}
    if differ(pairs(fields, "Attributes.", "key", "value"), present):
        raise Refusal("InvalidParameter", "Invalid parameter: Topic already exists with different attributes")


def check_subscription(backend, fields):
    if fields.get("Protocol") not in PROTOCOLS:
        raise Refusal("InvalidParameter", "Invalid parameter: Amazon SNS does not support this protocol")
    same = backend._find_subscription(fields.get("TopicArn"), fields.get("Endpoint"), fields["Protocol"])
    if not same:
        return
    present = {name: same.attributes.get(name) for name in ("FilterPolicy", "RawMessageDelivery")}
    if differ(pairs(fields, "Attributes.", "key", "value"), present):
        raise Refusal("InvalidParameter", "Invalid parameter: Subscription already exists with different attributes")


def check(call, fields):
    backend = sns_backends[ACCOUNT][call.region]
    if call.operation == "Publish" and not fields.get("Message"):
        raise Refusal("InvalidParameter", "Invalid parameter: Empty message")
    if call.operation == "Subscribe":
        check_subscription(backend, fields)
    if call.operation == "CreateTopic":
        for topic in backend.topics.values():
            if topic.name == fields.get("Name"):
                check_same_topic(topic, fields)
