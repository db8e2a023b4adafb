"""Writes profiles from docs/profile-format.md alone, so that tests of the report can choose their
counts, and so that the reader is checked against a second implementation."""

import struct
import zlib

UNINSTRUMENTED, UNOPTIMIZED, LTO = 1, 2, 4
INLINED, LOOP, VECTORIZED, FLOAT, VECTOR, VOLATILE, ATOMIC = (1 << bit for bit in range(7))
INVARIANT, READ_ONLY, CONSTANT, ZERO, SEARCH = (1 << bit for bit in range(7, 12))
SUM, MAXIMUM, RATIO, UNION = range(4)
STATIC, HEAP = 1, 2
TIME = 32
BASE = BLAMES_EARLIER = SAME_ITERATION = 1


def numbers(*values):
    encoded = bytearray()
    for value in values:
        while value >= 0x80:
            encoded.append(value & 0x7F | 0x80)
            value >>= 7
        encoded.append(value)
    return bytes(encoded)


def delta(value, previous):
    return 2 * (value - previous) if value >= previous else 2 * (previous - value) - 1


def optional(value, near):
    return 0 if not value else 2 * (near - value) + 1 if value <= near else 2 * (value - near)


def table(entries):
    return numbers(len(entries), *(value for entry in entries for value in entry))


def seal(sections, version=1):
    body = b"".join(numbers(tag, len(payload)) + payload for tag, payload in sections)
    data = b"\x89CTXSAN\n" + struct.pack("<IQ", version, len(body) + 24) + body
    return data + struct.pack("<I", zlib.crc32(data))


class Analysis:
    def __init__(self, profile, name, flags):
        self.profile, self.name, self.flags = profile, profile.string(name), flags
        self.names, self.metrics, self.rows = [], [], []

    def metric(self, name, unit="", combine=SUM, flags=0, ratio=(0, 0)):
        self.names.append(name)
        self.metrics.append((*map(self.profile.string, (name, unit, "")), combine, flags, *ratio))
        return self

    def row(self, context, earlier=0, thread=0, object=0, scope=0, flags=0, **values):
        assert set(values) <= set(self.names), values
        values = [values.get(name, 0) for name in self.names]
        self.rows.append((thread, context, earlier, object, scope, flags, *values))

    def encode(self):
        rows = [
            (delta(row[0], last[0]), delta(row[1], last[1]), optional(row[2], row[1]), row[3])
            + (optional(row[4], row[1]), *row[5:])
            for last, row in zip([(0, 0)] + self.rows, self.rows)
        ]
        return numbers(self.name, 0, self.flags) + table(self.metrics) + table(rows)


class Profile:
    def __init__(self, command=("./app",), threads=1, sample=1):
        self.strings, self.functions = {b"": 0}, {}
        self.contexts, self.objects, self.sets, self.analyses = [], [], [], []
        self.types, self.losses, self.blind_spots = [], [], []
        self.run = (1, threads, sample, len(command), *map(self.string, command), 0)

    def string(self, text):
        text = text if isinstance(text, bytes) else text.encode()
        return self.strings.setdefault(text, len(self.strings))

    def frame(self, parent, function, line, column=1, file="app.c", *, flags=0, loop=0, note="",
              instructions=0, built=0, module="", home=""):
        """`home` is the function's file, if the line is in another."""
        key = (self.string(function), self.string(home or file), 1, self.string(module), built)
        function = self.functions.setdefault(key, len(self.functions) + 1)
        self.contexts.append((parent, function, self.string(file), line, column, flags, loop,
                              self.string(note), instructions))
        return len(self.contexts)

    def object(self, kind, name="", field="", allocated=0, type=""):
        self.objects.append((kind, self.string(name), self.string(field), allocated))
        self.types.append(self.string(type))
        return len(self.objects)

    def set(self, *bounds):
        """The begin and the end of each range, in order."""
        steps = (bound - last for last, bound in zip((0, *bounds), bounds))
        self.sets.append((len(bounds) // 2, *steps))
        return len(self.sets)

    def analysis(self, name, flags=0):
        self.analyses.append(Analysis(self, name, flags))
        return self.analyses[-1]

    def waste(self, name):
        """One of the three default analyses."""
        dead = name == "dead-store"
        analysis = self.analysis(name, BLAMES_EARLIER if dead else 0)
        analysis.metric("bytes", "bytes", flags=BASE).metric("wasted", "bytes")
        return analysis.metric("unread" if dead else "approx", "bytes")

    def sections(self):
        contexts = [
            (*map(delta, this[:4], last), *this[4:6], optional(this[6], index + 1), *this[7:])
            for index, (last, this) in enumerate(zip([(0,) * 4] + self.contexts, self.contexts))
        ]
        payloads = [
            numbers(len(self.strings) - 1) + b"".join(s + b"\0" for s in list(self.strings)[1:]),
            numbers(*self.run),
            table(self.functions),
            table(contexts),
            table(self.objects) + numbers(*self.types if any(self.types) else ()),
            table(self.sets),
            numbers(len(self.analyses)) + b"".join(a.encode() for a in self.analyses),
            table([(self.string(n), self.string(text), count) for n, text, count in self.losses]),
            table([(self.string(name), calls) for name, calls in self.blind_spots]),
        ]
        if payloads[0].count(b"\0") < len(self.strings) - 1:  # The last tables added strings.
            return self.sections()
        return list(enumerate(payloads, 1))

    def write(self, path):
        with open(path, "wb") as file:
            file.write(seal(self.sections()))
