"""Keeps a queue's messages so that no send, receive or delete has to look at the others."""
import bisect
import collections
import heapq
import itertools

from moto.core.utils import unix_time_millis

# A receive takes at most this many messages, so no others of a group can be in flight.
BATCH = 10


class Backlog:
    """A group of messages is received in order, and not at all while one of them is in flight.

    In a standard queue, each message is a group of its own.
    """

    def __init__(self, fifo, messages):
        self.fifo = fifo
        # Messages are numbered as they arrive.
        self.counter = itertools.count()
        self.numbers = {}
        self.by_receipt = {}
        self.groups = collections.defaultdict(collections.deque)
        # Each group has one entry, in one of two sorted lists.
        # It is (time, first number, name) until the group is found to be due, and then (first number, name).
        self.entries = {}
        self.hidden, self.due = [], []
        for message in messages:
            self.add(message)

    def __iter__(self):
        return iter(self.numbers)

    def group_name(self, message):
        return message.group_id if self.fifo else message.id

    def add(self, message):
        self.numbers[message] = next(self.counter)
        self.groups[self.group_name(message)].append(message)
        self.update(message)

    def update(self, message):
        """Notes a message's new receipt, or the new time at which it is visible."""
        for receipt in filter(None, message.all_receipt_handles):
            self.by_receipt[receipt] = message
        self.schedule(self.group_name(message))

    def remove(self, message):
        del self.numbers[message]
        for receipt in filter(None, message.all_receipt_handles):
            del self.by_receipt[receipt]
        self.groups[self.group_name(message)].remove(message)
        self.schedule(self.group_name(message))

    def schedule(self, name):
        if name in self.entries:
            where, entry = self.entries.pop(name)
            del where[bisect.bisect_left(where, entry)]
        group = self.groups[name]
        if not group:
            del self.groups[name]
            return
        first = group[0]
        in_flight_until = max(message.visible_at for message in itertools.islice(group, BATCH))
        self.enter(self.hidden, name, (max(first.delayed_until, in_flight_until), self.numbers[first], name))

    def enter(self, where, name, entry):
        bisect.insort(where, entry)
        self.entries[name] = where, entry

    def count_newly_due(self):
        return bisect.bisect_left(self.hidden, (unix_time_millis(),))

    def has_any_due(self):
        return bool(self.due or self.count_newly_due())

    def oldest_due(self, count):
        """Returns the first messages that may be received now."""
        newly_due = self.count_newly_due()
        for _, number, name in self.hidden[:newly_due]:
            self.enter(self.due, name, (number, name))
        del self.hidden[:newly_due]
        groups = [itertools.takewhile(is_visible, self.groups[name]) for _, name in self.due[:count]]
        return list(itertools.islice(heapq.merge(*groups, key=self.numbers.get), count))


def is_visible(message):
    return message.visible and not message.delayed
