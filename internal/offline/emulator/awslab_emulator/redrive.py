"""Moves the messages of a dead-letter queue back, which moto lacks. A task is over by the time that it is answered."""
import json
import time
import uuid

from . import backlog, queues

from moto.core.responses import ActionResult
from moto.sqs.exceptions import SQSException
from moto.sqs.responses import SQSResponse


def queue_at(backend, arn, what):
    queue = backend.queues.get(arn.rpartition(":")[2])
    if not queue or queue.queue_arn != arn:
        raise SQSException("ResourceNotFoundException", "There is no queue at the %s." % what)
    return queue


def start(response):
    backend, asked = response.sqs_backend, json.loads(response.body)
    dead = queue_at(backend, asked["SourceArn"], "SourceArn")
    sources = {queue.queue_arn: queue for queue in backend.list_dead_letter_source_queues(dead.name)}
    if not sources:
        raise SQSException("InvalidParameterValue", "Source queue must be configured as a Dead Letter Queue.")
    chosen = asked.get("DestinationArn") and queue_at(backend, asked["DestinationArn"], "DestinationArn")
    if chosen and chosen.fifo_queue != dead.fifo_queue:
        raise SQSException("InvalidParameterValue", "The two queues must both be FIFO, or both standard.")

    waiting = list(filter(backlog.is_visible, queues.backlog(dead)))
    task = {**asked, "Status": "COMPLETED", "StartedTimestamp": int(time.time() * 1000),
            "ApproximateNumberOfMessagesToMove": len(waiting), "ApproximateNumberOfMessagesMoved": 0}
    for message in waiting:
        target = chosen or sources.get(getattr(message, "first_queue", None))
        if not target:
            task.update(Status="FAILED", FailureReason="CouldNotDetermineMessageSource")
            continue
        # It arrives as a new message, which a FIFO queue must not take for a repeat of the old one.
        backend.send_message(target.name, message.body, message.message_attributes, group_id=message.group_id,
                             deduplication_id=message.id if target.fifo_queue else None)
        queues.backlog(dead).remove(message)
        task["ApproximateNumberOfMessagesMoved"] += 1
    dead.move_tasks = [task] + getattr(dead, "move_tasks", [])[:9]
    return ActionResult({"TaskHandle": str(uuid.uuid4())})


def list_tasks(response):
    asked = json.loads(response.body)
    dead = queue_at(response.sqs_backend, asked["SourceArn"], "SourceArn")
    return ActionResult({"Results": getattr(dead, "move_tasks", [])[:asked.get("MaxResults", 1)]})


def cancel(_response):
    raise SQSException("ResourceNotFoundException", "No task with that handle is running.")


def apply():
    SQSResponse.start_message_move_task = start
    SQSResponse.list_message_move_tasks = list_tasks
    SQSResponse.cancel_message_move_task = cancel
