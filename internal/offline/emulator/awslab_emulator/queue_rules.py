"""What SQS refuses."""
import re

from . import ACCOUNT
from .calls import Refusal

from moto.sqs.models import sqs_backends

RANGES = {
    "DelaySeconds": (0, 900),
    "KmsDataKeyReusePeriodSeconds": (60, 86400),
    "MaximumMessageSize": (1024, 1 << 20),
    "MessageRetentionPeriod": (60, 14 * 86400),
    "ReceiveMessageWaitTimeSeconds": (0, 20),
    "VisibilityTimeout": (0, 43200),
}
OTHERS = {"FifoQueue", "KmsMasterKeyId", "Policy", "RedriveAllowPolicy", "RedrivePolicy", "SqsManagedSseEnabled"}
FIFO_ONLY = {"ContentBasedDeduplication", "DeduplicationScope", "FifoThroughputLimit"}
FORBIDDEN_CHARACTER = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def says_fifo(attributes):
    return str(attributes.get("FifoQueue")).lower() == "true"


def check_attributes(attributes, fifo):
    for name, value in attributes.items():
        if name in RANGES:
            least, most = RANGES[name]
            if not str(value).isdecimal() or not least <= int(value) <= most:
                raise Refusal("InvalidAttributeValue", "%s must be from %d to %d." % (name, least, most))
        elif name not in OTHERS and not (fifo and name in FIFO_ONLY):
            raise Refusal("InvalidAttributeName", "Unknown Attribute %s." % name)


def check_message(queue, message):
    body = message.get("MessageBody")
    if not body:
        raise Refusal("MissingParameter", "The request must contain the parameter MessageBody.")
    if FORBIDDEN_CHARACTER.search(body):
        raise Refusal("InvalidMessageContents", "The message has a character that SQS does not allow.")
    if len(body.encode()) > queue.maximum_message_size:
        raise Refusal("InvalidParameterValue", "Message must be shorter than %d bytes." % queue.maximum_message_size)
    if "MessageDeduplicationId" in message and not queue.fifo_queue:
        raise Refusal("InvalidParameterValue", "MessageDeduplicationId is not valid for this queue type.")


def check(call, fields):
    attributes = fields.get("Attributes") or {}
    if call.operation == "CreateQueue":
        if fields.get("QueueName", "").endswith(".fifo") and not says_fifo(attributes):
            raise Refusal("InvalidParameterValue", "Only the name of a FIFO queue can end in .fifo.")
        check_attributes(attributes, says_fifo(attributes))
        return
    queue = sqs_backends[ACCOUNT][call.region].queues.get(fields.get("QueueUrl", "").rpartition("/")[2])
    if not queue:
        return
    if call.operation == "SetQueueAttributes":
        check_attributes(attributes, queue.fifo_queue)
        if "FifoQueue" in attributes and says_fifo(attributes) != queue.fifo_queue:
            raise Refusal("InvalidAttributeValue", "Modifying queue type is not supported.")
    if call.operation == "SendMessage":
        check_message(queue, fields)
    if call.operation == "SendMessageBatch":
        for entry in fields.get("Entries") or []:
            check_message(queue, entry)
