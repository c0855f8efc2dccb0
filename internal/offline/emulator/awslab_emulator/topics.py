"""Makes moto's SNS deliver as AWS does."""
import hashlib

from moto.sns.models import Subscription, Topic
from moto.sqs.exceptions import SQSException


def publish(topic, message, *args, deduplication_id=None, send=Topic.publish, **kwargs):
    """A FIFO topic can deduplicate by content, and its queues then go by the id that it made."""
    if topic.fifo_topic and not deduplication_id:
        deduplication_id = hashlib.sha256(message.encode()).hexdigest()
    return send(topic, message, *args, deduplication_id=deduplication_id, **kwargs)


def deliver(subscription, *args, message_attributes=None, send=Subscription.publish, **kwargs):
    """A queue that is gone, or refuses the message, is no fault of the publisher or of the other subscribers."""
    try:
        # moto's raw delivery fails on a message that has no attributes at all, as one from S3.
        send(subscription, *args, message_attributes=message_attributes or {}, **kwargs)
    except SQSException as error:
        print("cannot deliver to %s: %s" % (subscription.endpoint, error.message))


def apply():
    Topic.publish = publish
    Subscription.publish = deliver
