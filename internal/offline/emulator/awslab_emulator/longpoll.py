"""Waits for a queue's messages between steps. moto would wait inside one, whose clock stands still."""
import time

from . import queues, unlocked

from moto.sqs.models import SQSBackend

# The queue that the last receive found empty, and for how many seconds its caller would wait.
wanted = None


def receive_now(backend, queue_name, count, seconds, *args):
    global wanted
    queue = backend.get_queue(queue_name)
    messages = queues.receive(queue, count, *args)
    if seconds and not messages:
        wanted = queue, seconds
    return messages


def pause():
    with unlocked():
        time.sleep(0.05)


def repeat(ask):
    """Asks again as messages arrive, until the answer has one or its caller's time is up."""
    global wanted
    began = time.monotonic()
    while True:
        wanted = None
        answer = ask()
        if not wanted:
            return answer
        queue, seconds = wanted
        pause()
        while not queues.backlog(queue).has_any_due() and time.monotonic() < began + seconds:
            pause()
        if time.monotonic() >= began + seconds:
            return answer


def apply():
    SQSBackend.receive_message = receive_now
