"""Random programs whose accesses are known exactly, since each is volatile or fenced.

Each statement is written out on a line of its own, and returns a function that does the same to
the model. That takes the model, the callers' path and the variables, in which a pointer is a pair
of a Memory and an offset. Pointers are aligned to 16 bytes; offsets from them need not be.
"""

import collections
import random
import struct

from model import Memory, Model

ALIGNMENT = 16
SHORT, LONG = 128, 9216  # How far a function reaches from its pointers.
FILLER = 1  # What new memory holds, unless it is zeroed.
POINTERS = "abc"
STRUCT_SIZES = [3, 12, 16, 24, 40]

Type = collections.namedtuple("Type", "name element lane count size")
ELEMENTS = {"B": "uint8_t", "H": "uint16_t", "I": "uint32_t", "Q": "uint64_t"}
ELEMENTS.update(f="float", d="double")


def make_type(lane, size):
    count = size // struct.calcsize(lane)
    return Type(f"{ELEMENTS[lane].removesuffix('_t')}x{count}", ELEMENTS[lane], lane, count, size)


SCALARS = [make_type(lane, struct.calcsize(lane)) for lane in ELEMENTS]
INTEGERS = SCALARS[:4]
VECTORS = [make_type(lane, size) for lane in ELEMENTS for size in (8, 16, 32, 64)]
VECTORS = [vector for vector in VECTORS if vector.count > 1]

PROLOGUE = f"""\
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#define FENCED(statement) do {{ __asm__ volatile("" ::: "memory"); statement; \
__asm__ volatile("" ::: "memory"); }} while (0)
#define OPAQUE(value) ({{ uintptr_t word = (uintptr_t)(value); __asm__("" : "+r"(word)); word; }})
#define ACROSS(object, boundary, before) \
((char *)((OPAQUE(object) + (before) + (boundary) - 1) / (boundary) * (boundary) - (before)))
/* The address is inverted, so that no object is handed over and taken as read. */
__attribute__((noinline, disable_sanitizer_instrumentation))
void fill(uintptr_t inverted, size_t size) {{ memset((char *)~inverted, {FILLER}, size); }}
"""


def run_all(statements):
    def run(model, callers, variables):
        for statement in statements:
            statement(model, callers, variables)

    return run


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.lines = PROLOGUE.splitlines()
        self.functions = []
        self.name, self.reach, self.trips, self.types = None, 0, 0, []

    def emit(self, text):
        """Returns the frame of the new line, as a path."""
        self.lines.append(text)
        return ((self.name, len(self.lines)),)

    def chance(self, probability):
        return self.random.random() < probability

    # ---- Operands: each is its text, and a function of the variables ----

    def place(self, size, aligned=False, pointer=None):
        """Also returns whether the place is aligned to its size, or to ALIGNMENT."""
        pointer = pointer or self.random.choice(POINTERS)
        natural = min(size & -size, ALIGNMENT) or 1
        unit = natural if aligned or self.chance(0.7) else self.random.choice([1, 1, 2, 4, 8])
        room, stride, index, last = self.reach - size, 0, "0", 0
        if self.trips and self.chance(0.8):
            stride = self.random.choice([size, size, size, 2 * size, unit, 3 * unit])
            index, last = "i", self.trips - 1
            while stride * last > room:
                last = (1 << last.bit_length() - 1) - 1
                index = f"(i & {last})"
        mask = -1 if index == "i" else last
        room -= stride * last
        first = self.random.randrange(min(room, 48) + 1 if self.chance(0.7) else room + 1)
        first -= first % unit
        if self.chance(0.2):
            first, stride = first + stride * last, -stride

        def locate(variables):
            memory, at = variables[pointer]
            return memory, at + first + stride * (variables.get("i", 0) & mask)

        text = f"{pointer} + {first} + {stride} * {index}" if stride else f"{pointer} + {first}"
        return text, locate, (first | stride) % natural == 0

    def lvalue(self, type, aligned=False):
        text, locate, is_aligned = self.place(type.size, aligned)
        suffix = "" if aligned or (is_aligned and self.chance(0.8)) else "_unaligned"
        return f"*(volatile {type.name}{suffix} *)({text})", locate

    def constant(self, type):
        if type.lane in "fd":
            choices = [1.0, 1.004] * 4 + [0.0, 0.0, 0.993, 1.5, -1.0]
        else:
            choices = [0, 0, 0, 1, 256**8 // 255 % 256 ** struct.calcsize(type.lane)]
        lanes = [self.random.choice(choices)] * type.count
        if self.chance(0.5):
            lanes[self.random.randrange(type.count)] = self.random.choice(choices)
        text = f"({type.name}){{{', '.join(map(str, lanes))}}}"
        return text, struct.pack(f"{type.count}{type.lane}", *lanes)

    def value(self, type):
        text, first = self.constant(type)
        if not self.trips or self.chance(0.5):
            return text, lambda variables: first
        other, second = self.constant(type)
        bit = 1 << self.random.randrange(4)
        return f"(i & {bit} ? {text} : {other})", lambda v: first if v["i"] & bit else second

    # ---- Statements ----

    def statement(self, text, act):
        frame = self.emit(f"  {text};")
        return lambda model, callers, variables: act(model, frame + callers, variables)

    def load(self):
        type = self.random.choice(self.types)
        text, at = self.lvalue(type)
        return self.statement(
            f"(void){text}", lambda m, path, v: m.load(path, *at(v), type.size, type.lane)
        )

    def store(self):
        type = self.random.choice(self.types)
        (text, at), (source, value) = self.lvalue(type), self.value(type)
        return self.statement(
            f"{text} = {source}", lambda m, path, v: m.store(path, *at(v), value(v), type.lane)
        )

    def assign(self):
        type = self.random.choice(self.types)
        target, to = self.lvalue(type)
        source, at = (target, to) if self.chance(0.3) else self.lvalue(type)
        flips = type in INTEGERS and self.chance(0.5)

        def act(model, path, variables):
            value = model.load(path, *at(variables), type.size, type.lane)
            model.store(path, *to(variables), bytes([value[0] ^ flips]) + value[1:], type.lane)

        return self.statement(f"{target} = {source}{' ^ 1' * flips}", act)

    def atomic(self):
        type = self.random.choice(INTEGERS)
        text, at = self.lvalue(type, aligned=True)
        (new_text, new), (old_text, expected) = self.constant(type), self.constant(type)
        # The builtin, its other arguments, and what it stores after finding a value.
        builtin, arguments, update = self.random.choice(
            [
                ("__atomic_load_n", "0", lambda old: None),
                ("__atomic_store_n", f"{new_text}, 0", lambda old: new),
                ("__atomic_exchange_n", f"{new_text}, 0", lambda old: new),
                (
                    "__atomic_fetch_xor",
                    f"{new_text}, 0",
                    lambda old: bytes(x ^ y for x, y in zip(old, new)),
                ),
                (
                    "__sync_val_compare_and_swap",
                    f"{old_text}, {new_text}",
                    lambda old: new if old == expected else None,
                ),
            ]
        )

        def act(model, path, variables):
            old = None if "store" in builtin else model.load(path, *at(variables), type.size)
            if update(old):
                model.store(path, *at(variables), update(old))

        return self.statement(f"{builtin}(&{text}, {arguments})", act)

    def copy(self, text, to, at, size):
        return self.statement(
            text, lambda m, path, v: m.store(path, *to(v), m.load(path, *at(v), size))
        )

    def apart(self, size):
        """Two places that do not overlap, in either order."""
        gap = size + self.random.choice([0, 1, -size % 8])
        text, low, _ = self.place(gap + size)
        places = [(text, low), (f"{text} + {gap}", lambda v: (low(v)[0], low(v)[1] + gap))]
        self.random.shuffle(places)
        return places

    def copy_struct(self):
        size = self.random.choice(STRUCT_SIZES)
        (target, to), (source, at) = self.apart(size)
        cast = f"*(volatile struct bytes{size} *)"
        return self.copy(f"{cast}({target}) = {cast}({source})", to, at, size)

    def bulk(self):
        most = self.random.choice([9, 33, 56 if self.trips else self.reach // 2 - 8])
        size = self.random.randrange(most)
        size -= size % 8 if self.chance(0.4) else 0
        length = f"OPAQUE({size})" if self.chance(0.5) else size
        # With -fno-builtin, the plain name is a call to libc.
        prefix = self.random.choice(["__builtin_", "__builtin_", ""])
        name = self.random.choice(["memset", "memcpy", "memmove"])
        if name == "memset":
            (target, to, _), byte = self.place(size), self.random.choice([0, 0, 1])
            return self.statement(
                f"FENCED({prefix}memset({target}, {byte}, {length}))",
                lambda m, path, v: m.store(path, *to(v), bytes([byte]) * size),
            )
        (target, to), (source, at) = self.apart(size)
        if name == "memmove":
            (target, to, _), (source, at, _) = self.place(size), self.place(size)
            source = f"(char *)OPAQUE({source})"  # Or a copy onto itself would be removed.
        return self.copy(f"FENCED({prefix}{name}({target}, {source}, {length}))", to, at, size)

    def access(self, quiet=False):
        kinds = [self.load] * 4 + [self.store] * 5 + [self.assign] * 2 + [self.copy_struct]
        return self.random.choice(kinds if quiet else kinds + [self.bulk] * 3 + [self.atomic])()

    def conditional(self, quiet):
        pattern = self.random.getrandbits(64)
        self.emit(f"  if ({pattern}u >> (i & 63) & 1)")
        body = self.access(quiet)
        return lambda m, callers, v: pattern >> (v["i"] & 63) & 1 and body(m, callers, v)

    def loop(self):
        trips = self.random.choice([0, 1, 2, 3, 5, 8, 17] + [70, 300] * (self.reach == LONG))
        rounds = self.random.choice([1, 1, 2, 3] if trips < 70 else [1])
        if rounds > 1:
            self.emit(f"  for (long round = OPAQUE({rounds}); round; round--)")
        count = f"OPAQUE({trips})" if self.chance(0.8) else trips
        self.emit(f"  for (long i = 0, n = {count}; i < n; i++) {{")
        self.trips, quiet = max(trips, 1), self.chance(0.8)
        body = [
            (self.conditional if self.chance(0.2) else self.access)(quiet)
            for _ in range(self.random.randint(1, 6))
        ]
        self.trips = 0
        self.emit("  }")

        def run(model, callers, variables):
            for i in list(range(trips)) * rounds:
                run_all(body)(model, callers, {**variables, "i": i})

        return run

    def call(self, windows):
        """`windows` gives the bytes that each pointer in scope may reach."""
        fitting = [f for f in self.functions if f[1] <= max(windows.values())]
        name, reach, body = self.random.choice(fitting)
        arguments = []
        for _ in POINTERS:
            pointer = self.random.choice([p for p, size in windows.items() if size >= reach])
            room = windows[pointer] - reach
            offset = self.random.randrange(min(room, 64) + 1 if self.chance(0.8) else room + 1)
            arguments.append((pointer, offset - offset % ALIGNMENT))

        def act(model, path, variables):
            passed = [(variables[p][0], variables[p][1] + offset) for p, offset in arguments]
            body(model, path, dict(zip(POINTERS, passed)))

        return self.statement(f"{name}({', '.join(f'{p} + {n}' for p, n in arguments)})", act)

    def function(self, reach):
        self.name, self.reach = f"f{len(self.functions)}", reach
        # A function with one or two types stays on the fast paths; one with many splits units.
        self.types = [
            self.random.choice(SCALARS if self.chance(0.6) else VECTORS)
            for _ in range(self.random.choice([1, 2, 12]))
        ]
        if len(self.functions) % 3 == 0:  # Near values meet only among floats of one kind.
            lane = self.random.choice("fd")
            self.types = [type for type in SCALARS * 2 + VECTORS if type.lane == lane]
        kind = "static inline __attribute__((always_inline))"
        kind = kind if self.chance(0.2) else "__attribute__((noinline))"
        self.emit(f"{kind} void {self.name}(char *a, char *b, char *c) {{")
        body = [self.loop() if self.chance(0.2) else self.access() for _ in range(8)]
        if self.functions and self.chance(0.5):
            body.append(self.call(dict.fromkeys(POINTERS, reach)))
        self.emit("}")
        self.functions.append((self.name, reach, run_all(body)))

    # ---- Objects ----

    def begin(self, pointer, kind, size):
        """Points `pointer` at `size` bytes of a new object, most often across a boundary."""
        boundary = self.random.choice([ALIGNMENT, ALIGNMENT, 512, 4096, 4 << 20])
        if kind == "stack" and pointer != "p":  # Two of the largest would overflow it.
            boundary = min(boundary, 4096)
        before = 0 if boundary == ALIGNMENT else ALIGNMENT * self.random.randint(1, 5)
        whole, block = size + (boundary if before else 0), f"{pointer}_block"
        declaration = {
            "static": f"static _Alignas(16) char {block}[{whole}]",
            "stack": f"_Alignas(16) char {block}[{whole}]",
            "malloc": f"char *{block} = malloc({whole})",
            "calloc": f"char *{block} = calloc({whole}, 1)",
            "mmap": f"char *{block} = mmap(0, {whole}, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)",
        }[kind]
        byte = FILLER if kind in ("stack", "malloc") else 0
        text = f"{declaration}; char *{pointer} = ACROSS({block}, {boundary}, {before})"
        text += f"; FENCED(fill(~(uintptr_t){pointer}, {size}))" if byte else ""
        static = Memory(bytes(size)) if kind == "static" else None

        def create(model, path, variables):
            memory = static or Memory([byte] * size, path if kind == "calloc" else None)
            variables[pointer] = memory, 0

        def end():
            if kind == "mmap":
                self.emit(f"  munmap({block}, {whole});")
            if kind not in ("malloc", "calloc"):
                return run_all([])
            return self.statement(
                f"FENCED(free({block}))", lambda m, path, v: m.free(path, v[pointer][0])
            )

        return self.statement(text, create), end

    def episode(self, name):
        """A function that makes objects, hands them to the others, and ends them."""
        self.name = name
        self.emit(f"__attribute__((noinline)) void {name}(void) {{")
        kinds = ["static", "stack", "stack", "malloc", "malloc", "calloc", "calloc", "mmap"]
        windows = {p: self.random.choice([SHORT, SHORT + 64, LONG + 64]) for p in "pq"}
        objects = [self.begin(p, self.random.choice(kinds), size) for p, size in windows.items()]
        body = [create for create, _ in objects] + [self.call(windows) for _ in range(5)]
        body += [end() for _, end in objects]
        self.emit("}")
        return run_all(body)

    def program(self):
        for type in SCALARS + VECTORS:
            vector = f"vector_size({type.size}), " if type.count > 1 else ""
            for suffix, alignment in ("", min(type.size, ALIGNMENT)), ("_unaligned", 1):
                attributes = f"__attribute__(({vector}aligned({alignment}), may_alias))"
                self.emit(f"typedef {type.element} {type.name}{suffix} {attributes};")
        for size in STRUCT_SIZES:
            self.emit(f"struct __attribute__((may_alias)) bytes{size} {{ char bytes[{size}]; }};")
        for reach in [SHORT] * 7 + [LONG] * 3:
            self.function(reach)
        episodes = [(f"episode{n}", self.episode(f"episode{n}")) for n in range(6)]
        self.name = "main"
        self.emit("int main(void) {")
        body = [self.statement(f"{name}()", run) for name, run in episodes * 2]
        self.emit("}")
        return run_all(body)


def generate(seed):
    """Returns a program, and the counts that its run must give."""
    generator, model = Generator(seed), Model()
    generator.program()(model, (), {})
    return "\n".join(generator.lines) + "\n", +model.counts
