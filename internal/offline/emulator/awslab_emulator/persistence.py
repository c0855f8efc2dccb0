"""Keeps all that was acknowledged: the store has the state up to some step, and the journals the steps since then.

Journals are numbered. A save starts a new one, names it in the store, and then deletes those before it.
"""
import fcntl
import gc
import os
import sys
import time
import zlib

from . import LOCK, journal, objects, steps, store

from werkzeug.wrappers import Response

# A save is due when the journal would take this long to run again, or has this size. Both limits grow with the store,
# so that saving stays a fixed share of the work.
REPLAY_SECONDS, REPLAY_PER_SAVE = 5, 5
JOURNAL_BYTES = 32 << 20
# It is also due this long after a write, to free the files of deleted objects, and after a save that failed.
WRITE_SECONDS, RETRY_SECONDS = 300, 10
NEVER = float("inf")


class NotStored(Exception):
    """The disk has refused a step, which must not be acknowledged."""


def fingerprint(result):
    return (result.status_code, zlib.crc32(result.get_data())) if isinstance(result, Response) else None


class Persistence:
    def __init__(self, folder):
        os.makedirs(folder, exist_ok=True)
        # A saving process inherits this lock, so one that outlives a kill ends before the next server reads.
        self.lock = os.open(folder, os.O_RDONLY)
        fcntl.flock(self.lock, fcntl.LOCK_EX)
        self.folder, self.path = folder, os.path.join(folder, "store")
        self.journal, self.number = None, 0
        self.work, self.work_limit, self.size_limit, self.deadline = 0, REPLAY_SECONDS, JOURNAL_BYTES, NEVER
        self.save_failed = False

    def healthy(self):
        return not self.save_failed and not self.journal.refused

    def journal_path(self, number):
        return os.path.join(self.folder, "journal.%d" % number)

    def journal_numbers(self):
        parts = (name.partition(".") for name in os.listdir(self.folder))
        return sorted(int(number) for kind, _, number in parts if kind == "journal" and number.isdigit())

    def run(self, step, read_only):
        """Runs a step and records it. Reads are steps too, since moto makes things as they are first read."""
        try:
            self.journal.flush()
        except OSError as error:
            if read_only:
                return step.run()
            raise NotStored(error) from error
        began, result = time.thread_time(), None
        try:
            result = step.run()
            return result
        finally:
            # A step that fails may have changed something before that.
            self.work += time.thread_time() - began
            self.record(step, result, read_only)

    def record(self, step, result, read_only):
        try:
            self.journal.append((vars(step), None if read_only else fingerprint(result)), sync=not read_only)
        except OSError as error:
            print("cannot write %s: %r" % (self.journal_path(self.number), error), file=sys.stderr)
            if not read_only:
                raise NotStored(error) from error
        if not read_only:
            self.deadline = min(self.deadline, time.monotonic() + WRITE_SECONDS)

    def replay(self, path):
        for count, (fields, answered) in enumerate(journal.read(path), 1):
            try:
                result = steps.Step(**fields).run()
            except Exception as error:
                result = error
            if answered and answered != fingerprint(result):
                print("step %d of %s has another answer than it had: %r" % (count, path, result), file=sys.stderr)
            self.deadline = 0

    def recover(self):
        """Reads the store, runs the steps since then, and records all further steps."""
        path = self.path
        try:
            first, numbers = store.read(path), self.journal_numbers()
            if numbers and not first:
                raise ValueError("it is missing, or older than the journal beside it")
            self.number = max([first - 1, 0, *numbers])
            for number in range(first or 1, self.number + 1):
                path = self.journal_path(number)
                self.replay(path)
        except Exception as error:
            sys.exit("cannot read %s: %r. The file is kept as it is; `awslab reset` discards it." % (path, error))
        # No journal may lie beside a store of an older format, whose own release would open it without the journal.
        if not first and not self.write_store(1, objects.files()):
            sys.exit(1)
        self.next_journal()
        steps.run = self.run

    def next_journal(self):
        previous = self.journal
        if previous:
            previous.flush()
        self.journal = journal.Journal(self.journal_path(self.number + 1))
        self.number += 1
        if previous:
            previous.close()

    def write_store(self, next_number, files):
        """Saves the state, and deletes the journals and those of the files that it no longer needs."""
        try:
            store.write(self.path, next_number)
            objects.remove_unnamed(files)
            for number in self.journal_numbers():
                if number < next_number:
                    os.remove(self.journal_path(number))
            return True
        except Exception as error:
            print("cannot save %s: %r" % (self.path, error), file=sys.stderr, flush=True)
            return False

    def save_is_due(self):
        too_long = self.work > self.work_limit or self.journal.size > self.size_limit
        return time.monotonic() > self.deadline or too_long and not self.save_failed

    def start_saver(self):
        """Forks a process that saves the state as it is now, and returns its id."""
        # A file that is written from here on is none of that process's business.
        files = objects.files()
        with LOCK:
            self.next_journal()
            self.work, self.deadline = 0, NEVER
            child = os.fork()
        if child:
            return child
        try:
            # A collection would make it copy all memory, and an inherited pipe would hold up a function.
            gc.disable()
            os.closerange(self.lock + 1, os.sysconf("SC_OPEN_MAX"))
            os._exit(0 if self.write_store(self.number, files) else 1)
        finally:
            os._exit(1)

    def save(self):
        """Saves while requests go on."""
        try:
            _, status, usage = os.wait4(self.start_saver(), 0)
            self.work_limit = max(REPLAY_SECONDS, REPLAY_PER_SAVE * (usage.ru_utime + usage.ru_stime))
            self.size_limit = max(JOURNAL_BYTES, os.path.getsize(self.path))
            self.save_failed = status != 0
        except OSError as error:
            print("cannot save %s: %r" % (self.path, error), file=sys.stderr)
            self.save_failed = True
        if self.save_failed:
            self.deadline = time.monotonic() + RETRY_SECONDS

    def close(self):
        """Saves, so that the next start has no steps to run, and returns whether it could. No step may follow."""
        LOCK.acquire()
        return self.write_store(self.number + 1, objects.files())
