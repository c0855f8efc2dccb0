"""Makes random calls to queues, and compares each answer with that of a plain list that follows AWS's rules."""
import dataclasses
import io
import pickle
import random
import time

from awslab_emulator import ACCOUNT, longpoll, patches, steps, store

from moto.sqs.models import sqs_backends

RETENTION, MAX_RECEIVES = 600, 3
now = 1e9
steps.set_clock()
time.time = lambda: now


@dataclasses.dataclass
class Entry:
    body: str
    group: str
    sent: float
    due: float
    receipts: list = dataclasses.field(default_factory=list)


class Trial:
    def __init__(self, seed, fifo):
        self.dice, self.fifo = random.Random(seed), fifo
        self.sqs = sqs_backends[ACCOUNT]["us-east-1"]
        self.name, self.dead_name = ("%s%d%s" % (kind, seed, ".fifo" * fifo) for kind in ("q", "dead"))
        arn = self.sqs.create_queue(self.dead_name, FifoQueue=fifo).queue_arn
        redrive = {"deadLetterTargetArn": arn, "maxReceiveCount": MAX_RECEIVES}
        self.sqs.create_queue(self.name, FifoQueue=fifo, MessageRetentionPeriod=RETENTION, RedrivePolicy=redrive)
        self.entries, self.dead, self.sent = [], [], {}

    def send(self):
        body = str(self.dice.randrange(150))
        if not self.fifo:
            delay = self.dice.choice([0, 0, 20])
            message = self.sqs.send_message(self.name, body, delay_seconds=delay)
            self.entries.append(Entry(body, message.id, now, now + delay))
            return
        group = self.dice.choice("aaabc")
        self.sqs.send_message(self.name, body, group_id=group, deduplication_id=body)
        if self.sent.get(body, 0) <= now - 300:
            self.sent[body] = now
            self.entries.append(Entry(body, group, now, now))

    def receive(self):
        count, timeout = self.dice.choice([1, 3, 10]), self.dice.choice([0, 5, 30])
        busy = {entry.group for entry in self.entries if entry.due >= now}
        wanted = []
        for entry in [entry for entry in self.entries if entry.group not in busy]:
            if len(wanted) == count:
                break
            if entry.sent <= now - RETENTION:
                self.entries.remove(entry)
            elif len(entry.receipts) == MAX_RECEIVES:
                self.entries.remove(entry)
                self.dead.append(entry)
            else:
                wanted.append(entry)
        messages = self.sqs.receive_message(self.name, count, 0, timeout, [])
        assert [message.body for message in messages] == [entry.body for entry in wanted]
        for entry, message in zip(wanted, messages):
            entry.due = now + timeout
            entry.receipts.append(message.receipt_handle)

    def received(self):
        entries = [entry for entry in self.entries if entry.receipts]
        return self.dice.sample(entries, min(2, len(entries)))

    def delete(self):
        for entry in self.received():
            self.sqs.delete_message(self.name, self.dice.choice(entry.receipts))
            self.entries.remove(entry)

    def change_visibility(self):
        for entry in self.received():
            timeout = self.dice.choice([0, 60])
            self.sqs.change_message_visibility(self.name, entry.receipts[-1], timeout)
            entry.due = now + timeout

    def count(self):
        kept = [entry for entry in self.entries if entry.sent > now - RETENTION]
        hidden = [entry for entry in kept if entry.due >= now]
        delayed = [entry for entry in hidden if not entry.receipts]
        counts = self.sqs.get_queue_attributes(self.name, ["All"])
        assert counts["ApproximateNumberOfMessages"] == len(kept) - len(hidden)
        assert counts["ApproximateNumberOfMessagesDelayed"] == len(delayed)
        assert counts["ApproximateNumberOfMessagesNotVisible"] == len(hidden) - len(delayed)
        assert self.sqs.get_queue_attributes(self.dead_name, ["All"])["ApproximateNumberOfMessages"] == len(self.dead)

    def save_and_read(self):
        file = io.BytesIO()
        store.Pickler(file).dump(self.sqs.queues)
        assert b"Backlog" not in file.getvalue(), "the store's format has changed"
        self.sqs.queues = pickle.loads(file.getvalue())


patches.apply()
longpoll.apply()
dead_letters = 0
for seed in range(8):
    trial = Trial(seed, fifo=seed % 2 == 1)
    trial.sqs.queues = {name: trial.sqs.queues[name] for name in (trial.name, trial.dead_name)}
    calls = [trial.send, trial.receive, trial.delete, trial.change_visibility, trial.count, trial.save_and_read]
    for call in trial.dice.choices(calls, weights=[40, 25, 15, 5, 10, 2], k=500):
        # No two times are a whole number of seconds apart.
        now += trial.dice.choices([0, 4, 400], weights=[70, 29, 1])[0] + 1 / 1024
        call()
    dead_letters += len(trial.dead)
assert dead_letters
