"""What the counts mean, a byte at a time and with no thought for speed."""

import collections
import math
import struct

PIECE = 8
TOLERANCE = 0.01


class Memory:
    """An object, or the part of it that a program uses. It begins with no history."""

    def __init__(self, data, calloc=None):
        self.data = bytearray(data)
        self.stored_by = [calloc] * len(data)
        self.unread = [False] * len(data)
        self.loaded_by = [None] * len(data)
        self.seen = bytearray(len(data))


def is_near(old, new, lane):
    """`lane` is a format of the struct module."""
    if lane not in "fd":
        return False
    size = struct.calcsize(lane)
    for at in range(0, len(old), size):
        (a,), (b,) = struct.unpack_from(lane, old, at), struct.unpack_from(lane, new, at)
        if old[at : at + size] == new[at : at + size] or a == b:
            continue
        if not math.isfinite(a - b) or not abs(a - b) / max(abs(a), abs(b)) < TOLERANCE:
            return False
    return True


class Model:
    def __init__(self):
        # (analysis, metric, path, earlier path) -> bytes
        self.counts = collections.Counter()

    def compare(self, analysis, path, partners, old, new, lane):
        self.counts[analysis, "bytes", path, None] += len(new)
        for at in range(0, len(new), PIECE):
            piece = slice(at, at + PIECE)
            if None in partners[piece]:
                continue
            if old[piece] == new[piece]:
                metric = "wasted"
            elif is_near(old[piece], new[piece], lane):
                metric = "approx"
            else:
                continue
            for earlier in partners[piece]:
                self.counts[analysis, metric, path, earlier] += 1

    def load(self, path, memory, at, size, lane="B"):
        span = slice(at, at + size)
        value = bytes(memory.data[span])
        assert at >= 0 and len(value) == size
        self.compare("redundant-load", path, memory.loaded_by[span], memory.seen[span], value, lane)
        memory.loaded_by[span] = [path] * size
        memory.seen[span] = value
        memory.unread[span] = [False] * size
        return value

    def store(self, path, memory, at, value, lane="B"):
        size = len(value)
        span = slice(at, at + size)
        assert at >= 0 and at + size <= len(memory.data)
        self.compare("silent-store", path, memory.stored_by[span], memory.data[span], value, lane)
        self.counts["dead-store", "bytes", path, None] += size
        self.blame_unread("wasted", path, memory, span)
        memory.stored_by[span] = [path] * size
        memory.data[span] = value
        memory.unread[span] = [True] * size

    def free(self, path, memory):
        self.blame_unread("unread", path, memory, slice(None))

    def blame_unread(self, metric, path, memory, span):
        for unread, earlier in zip(memory.unread[span], memory.stored_by[span]):
            if unread:
                self.counts["dead-store", metric, path, earlier] += 1
