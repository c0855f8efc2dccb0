"""Calls functions for their queues' messages, and for the events that wait for them, as Lambda does.

moto would call a function once for each send.
"""
import base64
import functools
import json
import threading
import time
import traceback

from . import LOCK, functions, queues, steps

from moto.awslambda.models import LambdaBackend, lambda_backends
from moto.events.models import EventPattern
from moto.sqs.models import Queue, sqs_backends

POLL_SECONDS = 0.2


def attribute(value):
    binary = value.get("BinaryValue")
    fields = {"stringValue": value.get("StringValue"), "binaryValue": base64.b64encode(binary).decode() if isinstance(binary, bytes) else binary}
    return {"dataType": value["DataType"], "stringListValues": [], "binaryListValues": [], **{k: v for k, v in fields.items() if v}}


def record(queue, message):
    attributes = {
        "ApproximateReceiveCount": message.approximate_receive_count, "SentTimestamp": message.sent_timestamp,
        "SenderId": message.sender_id, "ApproximateFirstReceiveTimestamp": message.approximate_first_receive_timestamp,
        "MessageGroupId": message.group_id, "MessageDeduplicationId": message.deduplication_id, "SequenceNumber": message.sequence_number,
    }
    return {
        "messageId": message.id, "receiptHandle": message.receipt_handle, "body": message.body, "md5OfBody": message.body_md5,
        "attributes": {name: str(value) for name, value in attributes.items() if value},
        "messageAttributes": {name: attribute(value) for name, value in message.message_attributes.items()},
        "eventSource": "aws:sqs", "eventSourceARN": queue.queue_arn, "awsRegion": queue.region,
    }


def wanted(mapping, event):
    """A filter sees a body that is JSON as its fields."""
    filters = (mapping.filter_criteria or {}).get("Filters")
    if not filters:
        return True
    try:
        event = {**event, "body": json.loads(event["body"])}
    except ValueError:
        pass
    return any(EventPattern.load(f["Pattern"]).matches_event(event) for f in filters)


def failures(mapping, records, result, failed):
    """Returns the ids of the messages that stay in the queue. An answer that cannot be read fails them all."""
    ids = {r["messageId"] for r in records}
    if failed or "ReportBatchItemFailures" not in (mapping.function_response_types or []):
        return ids if failed else set()
    try:
        named = {item["itemIdentifier"] for item in (json.loads(result) or {}).get("batchItemFailures") or []}
    except (AttributeError, KeyError, TypeError):
        return ids
    return named if named <= ids else ids


def queue_of(mapping):
    if mapping.enabled and ":sqs:" in mapping.event_source_arn:
        return sqs_backends[mapping.account_id][mapping.region].queues.get(mapping.event_source_arn.rpartition(":")[2])


@steps.step
def receive_batch(account, region, name, size):
    queue = sqs_backends[account][region].get_queue(name)
    return queues.receive(queue, size, queue.visibility_timeout, ["All"])


@steps.step
def delete_batch(account, region, name, receipts):
    for receipt in receipts:
        sqs_backends[account][region].delete_message(name, receipt)


def deliver(backend, mapping):
    """Calls the function with one batch, and returns whether there was one. A message that fails stays hidden for the queue's timeout."""
    queue = queue_of(mapping)
    if not queue or not backend.get_event_source_mapping(mapping.uuid):
        return False
    function = backend.get_function(mapping.function_arn)
    messages = receive_batch(mapping.account_id, mapping.region, queue.name, mapping.batch_size)
    records = [r for r in (record(queue, m) for m in messages) if wanted(mapping, r)]
    kept = failures(mapping, records, *function._invoke_lambda({"Records": records})[:2]) if records else set()
    # Others have had the queue meanwhile, and may have emptied it.
    present = queues.backlog(queue).by_receipt
    receipts = [m.receipt_handle for m in messages if m.receipt_handle in present and m.id not in kept]
    if receipts and queue_of(mapping) is queue:
        delete_batch(mapping.account_id, mapping.region, queue.name, receipts)
    return bool(messages) and not kept


def drain(call):
    more = True
    while more:
        with LOCK:
            try:
                more = call()
            except Exception:
                traceback.print_exc(limit=-1)
                more = None
        # Requests get their turn between calls. After an error, such as a missing function, it waits longer.
        time.sleep(10 if more is None else 0.001)


def due_calls():
    """Yields a key for each source that has work, and what calls its function once and says whether there is more."""
    for account, region, backend in lambda_backends.iter_backends():
        for name in functions.waiting_calls(backend):
            yield (account, region, name), functools.partial(functions.make_waiting_call, backend, name)
        for mapping in backend.list_event_source_mappings(None, None):
            if (queue := queue_of(mapping)) and queues.backlog(queue).has_any_due():
                yield mapping.uuid, functools.partial(deliver, backend, mapping)


def poll():
    """Each source that has work gets a thread, so that a slow function holds up no other."""
    workers = {}
    while True:
        time.sleep(POLL_SECONDS)
        workers = {key: worker for key, worker in workers.items() if worker.is_alive()}
        with LOCK:
            for key, call in due_calls():
                if key not in workers:
                    workers[key] = threading.Thread(target=drain, args=(call,), daemon=True)
                    workers[key].start()


def list_mappings(backend, source_arn, function, list_all=LambdaBackend.list_event_source_mappings):
    """moto finds a function only by the spelling that made the mapping. AWS takes its name, or its ARN in whole or part."""
    wanted = (function or "").rpartition("function:")[2]
    names = lambda mapping: (name := mapping.function_arn.rpartition("function:")[2], name.partition(":")[0], "")
    return [mapping for mapping in list_all(backend, source_arn, None) if wanted in names(mapping)]


def apply():
    # moto would keep a second list of a queue's mappings here.
    Queue.lambda_event_source_mappings = property(lambda _: {}, lambda *_: None)
    LambdaBackend.list_event_source_mappings = list_mappings
