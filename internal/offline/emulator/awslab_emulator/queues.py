"""Serves queues from a backlog. moto would go through all of a queue's messages several times for each call."""
import collections
import copy

from .backlog import Backlog

from moto.core.utils import unix_time_millis
from moto.sqs import models
from moto.sqs.constants import MAXIMUM_VISIBILITY_TIMEOUT
from moto.sqs.exceptions import InvalidParameterValue, ReceiptHandleIsInvalid
from moto.sqs.models import Queue, SQSBackend

# AWS's sequence numbers have twenty digits.
FIRST_SEQUENCE = 10**19


def backlog(queue):
    """A queue that is new, purged or read from the store has its messages in moto's list."""
    if "_messages" in vars(queue):
        queue.backlog = Backlog(queue.fifo_queue, vars(queue).pop("_messages"))
    return queue.backlog


def stored_form(queue):
    """The store has only moto's list, from which the backlog can be made again."""
    messages = list(backlog(queue))
    in_flight = {message for message in messages if not message.visible}
    fields = {**vars(queue), "_messages": messages, "_pending_messages": in_flight}
    del fields["backlog"]
    return fields


def deduplication_key(queue, message):
    group = message.group_id if queue.deduplication_scope == "messageGroup" else None
    return group, message.deduplication_id


def is_repeat(queue, message):
    """Notes a FIFO queue's message, and says if it had one like it in the last five minutes, deleted or not."""
    if not hasattr(queue, "recently_sent"):
        times = ((deduplication_key(queue, other), other.sent_timestamp) for other in backlog(queue))
        queue.recently_sent = collections.OrderedDict(times)
    recent = queue.recently_sent
    since = message.sent_timestamp - models.DEDUPLICATION_TIME_IN_SECONDS * 1000
    while recent and next(iter(recent.values())) <= since:
        recent.popitem(last=False)
    key = deduplication_key(queue, message)
    if recent.get(key, 0) > since:
        return True
    recent[key] = message.sent_timestamp
    return False


def add_message(queue, message):
    if queue.fifo_queue:
        # The number grows even if the clock does not. moto's is random, or missing.
        queue.sequence = max(getattr(queue, "sequence", 0) + 1, FIRST_SEQUENCE + message.sent_timestamp * 1000)
        message.sequence_number = str(queue.sequence)
        if is_repeat(queue, message):
            return
    # This is where it goes back to from a dead-letter queue.
    message.first_queue = queue.queue_arn
    backlog(queue).add(message)


def expiry(queue):
    """Returns the time of sending up to which a queue's messages have expired."""
    return unix_time_millis() - queue.message_retention_period * 1000


def set_aside(queue, message):
    """Removes a message that has expired or has been received too often, and returns whether it did."""
    if message.sent_timestamp <= expiry(queue):
        backlog(queue).remove(message)
        return True
    dead = queue.dead_letter_queue
    if dead in (None, queue) or not queue.redrive_policy:
        return False
    if message.approximate_receive_count < queue.redrive_policy["maxReceiveCount"]:
        return False
    backlog(queue).remove(message)
    backlog(dead).add(message)
    return True


def is_asked_for(name, patterns):
    """A caller names all of a message's attributes, one of them, or those with a prefix, as in "order.*"."""
    prefixes = tuple(pattern.removesuffix(".*") for pattern in patterns if pattern.endswith(".*"))
    return "All" in patterns or "*" in patterns or name in patterns or name.startswith(prefixes)


def receive(queue, count, visibility_timeout, attribute_names):
    """Returns copies of the messages that are due, without waiting for any."""
    while True:
        offered = backlog(queue).oldest_due(count)
        messages = [message for message in offered if not set_aside(queue, message)]
        if messages == offered:
            break
    for message in messages:
        message.mark_received(visibility_timeout)
        message.received_at = unix_time_millis()
        backlog(queue).update(message)
    copies = copy.deepcopy(messages)
    for message in copies:
        attributes = message.message_attributes.items()
        message.message_attributes = {name: value for name, value in attributes if is_asked_for(name, attribute_names)}
    return copies


def message_of(queue, receipt):
    message = backlog(queue).by_receipt.get(receipt)
    if not message:
        raise ReceiptHandleIsInvalid()
    return message


def delete_message(queue, receipt):
    if receipt in queue.deleted_messages:
        return
    message = message_of(queue, receipt)
    backlog(queue).remove(message)
    queue.deleted_messages.update(message.all_receipt_handles)


def change_visibility(backend, queue_name, receipt_handle, visibility_timeout):
    queue = backend.get_queue(queue_name)
    message = message_of(queue, receipt_handle)
    hidden_seconds = (unix_time_millis() - getattr(message, "received_at", message.sent_timestamp)) / 1000
    if hidden_seconds + int(visibility_timeout) > MAXIMUM_VISIBILITY_TIMEOUT:
        raise InvalidParameterValue(
            "Value %s for parameter VisibilityTimeout is invalid. Reason: Total VisibilityTimeout for the message is "
            "beyond the limit [%d seconds]" % (visibility_timeout, MAXIMUM_VISIBILITY_TIMEOUT))
    message.change_visibility(visibility_timeout)
    backlog(queue).update(message)


def purge(backend, queue_name, empty=SQSBackend.purge_queue):
    empty(backend, queue_name)
    backend.get_queue(queue_name).recently_sent = collections.OrderedDict()


def with_counts(backend, queue_name, names, get=SQSBackend.get_queue_attributes):
    """Counts the messages only for a caller who asks. moto reads all attributes at each send."""
    attributes = get(backend, queue_name, names)
    wanted = [name for name in attributes if name.startswith("ApproximateNumberOfMessages")]
    if not wanted:
        return attributes
    queue = backend.get_queue(queue_name)
    now, expired = unix_time_millis(), expiry(queue)
    counts = collections.Counter()
    for message in backlog(queue):
        if message.sent_timestamp <= expired:
            continue
        if now < message.delayed_until:
            counts["ApproximateNumberOfMessagesDelayed"] += 1
        elif now <= message.visible_at:
            counts["ApproximateNumberOfMessagesNotVisible"] += 1
        else:
            counts["ApproximateNumberOfMessages"] += 1
    return attributes | {name: counts[name] for name in wanted}


def apply():
    Queue.__getstate__ = stored_form
    Queue.add_message = add_message
    Queue.delete_message = delete_message
    Queue.approximate_number_of_messages = 0
    Queue.approximate_number_of_messages_delayed = 0
    Queue.approximate_number_of_messages_not_visible = 0
    SQSBackend.get_queue_attributes = with_counts
    SQSBackend.change_message_visibility = change_visibility
    SQSBackend.purge_queue = purge
