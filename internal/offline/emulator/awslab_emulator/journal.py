"""A file of records that only grows. A kill can tear the last record, and no other."""
import os
import pickle
import struct
import types
import zlib

from . import store

# A record starts with its content's size and checksum, and then a checksum of those two.
FIELDS, CHECK = struct.Struct(">QI"), struct.Struct(">I")


def encode(value):
    """Returns a record in pieces, so that a large body is not copied."""
    pieces, checksum = [], 0
    store.Pickler(types.SimpleNamespace(write=pieces.append)).dump(value)
    for piece in pieces:
        checksum = zlib.crc32(piece, checksum)
    fields = FIELDS.pack(sum(map(len, pieces)), checksum)
    return [fields + CHECK.pack(zlib.crc32(fields)), *pieces]


def read_content(file):
    """Returns the next record's content, or None if it is not whole."""
    fields, check = file.read(FIELDS.size), file.read(CHECK.size)
    if len(fields) < FIELDS.size or check != CHECK.pack(zlib.crc32(fields)):
        return None
    size, checksum = FIELDS.unpack(fields)
    content = file.read(size)
    return content if len(content) == size and zlib.crc32(content) == checksum else None


def read(path):
    """Yields the values in a journal. A torn record was never acknowledged, and is left out."""
    with open(path, "rb") as file:
        while content := read_content(file):
            value = pickle.loads(content)
            del content
            yield value
        # After a power cut, a file can end in zeros.
        if file.read().strip(b"\0"):
            raise ValueError("a record before its last is damaged")


class Journal:
    def __init__(self, path):
        self.descriptor = os.open(path, os.O_WRONLY | os.O_CREAT, 0o666)
        store.sync_folder(os.path.dirname(path))
        self.size = 0
        # refused is the record that the disk has not taken. No other may come before it.
        self.refused = None

    def append(self, value, sync):
        self.write(encode(value), sync)

    def flush(self):
        if self.refused:
            self.write(self.refused, sync=True)

    def write(self, record, sync):
        end = self.size
        try:
            for piece in map(memoryview, record):
                while piece:
                    count = os.pwrite(self.descriptor, piece, end)
                    piece, end = piece[count:], end + count
            if sync:
                os.fdatasync(self.descriptor)
        except OSError:
            self.refused = record
            raise
        self.size, self.refused = end, None

    def close(self):
        os.fdatasync(self.descriptor)
        os.close(self.descriptor)
