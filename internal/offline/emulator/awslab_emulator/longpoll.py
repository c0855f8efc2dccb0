"""Waits for a queue's messages between steps. moto would wait inside one, whose clock stands still."""
import time

from . import unlocked

from moto.sqs.models import SQSBackend

# The queue that the last receive found empty, and for how many seconds its caller would wait.
wanted = None


def receive_now(backend, queue_name, count, seconds, *args, receive=SQSBackend.receive_message, **kwargs):
    global wanted
    messages = receive(backend, queue_name, count, 0, *args, **kwargs)
    if seconds and not messages:
        wanted = backend.get_queue(queue_name), seconds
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
        while not queue.messages and time.monotonic() < began + seconds:
            pause()
        if time.monotonic() >= began + seconds:
            return answer


def apply():
    SQSBackend.receive_message = receive_now
