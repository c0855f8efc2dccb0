"""Polls the queues that trigger functions, as Lambda does. moto would call a function once for each send."""
import base64
import json
import threading
import time
import traceback

from . import LOCK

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


def deliver(backend, mapping, state):
    """Calls the function with one batch, and returns whether there was one. A message that fails stays hidden for the queue's timeout."""
    queue, sqs = queue_of(mapping), sqs_backends[mapping.account_id][mapping.region]
    if not queue or not backend.get_event_source_mapping(mapping.uuid):
        return False
    function = backend.get_function(mapping.function_arn)
    messages = sqs.receive_message(queue.name, mapping.batch_size, 0, queue.visibility_timeout, ["All"])
    state.dirty = True
    records = [r for r in (record(queue, m) for m in messages) if wanted(mapping, r)]
    kept = failures(mapping, records, *function._invoke_lambda({"Records": records})[:2]) if records else set()
    # Others have had the queue meanwhile, and may have emptied it.
    present = {m.id for m in queue._messages} - kept
    for message in messages:
        if message.id in present and queue_of(mapping) is queue:
            sqs.delete_message(queue.name, message.receipt_handle)
    state.dirty = True
    return bool(messages) and not kept


def drain(backend, mapping, state):
    more = True
    while more:
        with LOCK:
            try:
                more = deliver(backend, mapping, state)
            except Exception:
                traceback.print_exc(limit=-1)
                more = None
        # Requests get their turn between batches. After an error, such as a missing function, it waits longer.
        time.sleep(10 if more is None else 0.001)


def poll(state):
    """Each mapping that has messages gets a thread, so that a slow function holds up no other."""
    workers = {}
    while True:
        time.sleep(POLL_SECONDS)
        workers = {uuid: worker for uuid, worker in workers.items() if worker.is_alive()}
        with LOCK:
            for _, _, backend in lambda_backends.iter_backends():
                for mapping in backend.list_event_source_mappings(None, None):
                    if mapping.uuid not in workers and (queue := queue_of(mapping)) and queue.messages:
                        workers[mapping.uuid] = threading.Thread(target=drain, args=(backend, mapping, state), daemon=True)
                        workers[mapping.uuid].start()


def list_mappings(backend, source_arn, function, list_all=LambdaBackend.list_event_source_mappings):
    """moto finds a function only by the spelling that made the mapping. AWS takes its name, or its ARN in whole or part."""
    wanted = (function or "").rpartition("function:")[2]
    names = lambda mapping: (name := mapping.function_arn.rpartition("function:")[2], name.partition(":")[0], "")
    return [mapping for mapping in list_all(backend, source_arn, None) if wanted in names(mapping)]


def apply():
    # This is where moto looks for the functions to call at a send.
    Queue.lambda_event_source_mappings = property(lambda _: {}, lambda *_: None)
    LambdaBackend.list_event_source_mappings = list_mappings
