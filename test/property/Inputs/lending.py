"""Random programs that share linked objects with an uninstrumented library, library.c.

Each program runs on two models. In one, a byte is read only if the library really reads it. In
the other, all lent memory is taken as read at each call out, as the manual says.
"""

import random

from model import Memory, Model

LINKS = (0, 8, 19)  # Where an object's pointers lie, as in library.c. The last is misaligned.
DATA, SLOTS, VARIABLES = 32, 3, 8
SIZES = [48, 64, 200, 1500, 40000]
KINDS = ["static", "named", "thread", "stack", "malloc", "malloc", "mmap", "library"]

PROLOGUE = """\
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
typedef volatile uint64_t word __attribute__((aligned(1), may_alias));
#define OPAQUE(value) ({ uintptr_t w = (uintptr_t)(value); __asm__ volatile("" : "+r"(w)); w; })
#define FENCED(statement) do { __asm__ volatile("" ::: "memory"); statement; \
__asm__ volatile("" ::: "memory"); } while (0)
void keep(int slot, char *object), join(int from, int link, int to), ask(int slot, char *(*)(void));
char *make(size_t size);
unsigned long read_all(void);
char named[64];
static char *volatile answer;
char *give(void) { return answer; }
"""


class Object:
    def __init__(self, size, kind):
        self.size, self.kind = size, kind
        self.memories = Memory(bytes(size)), Memory(bytes(size))
        self.links = dict.fromkeys(LINKS)
        self.is_lent = kind in ("named", "library")


def reachable(roots):
    found = [root for root in dict.fromkeys(roots) if root]
    for each in found:
        found += [to for to in dict.fromkeys(each.links.values()) if to and to not in found]
    return found


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.lines = PROLOGUE.splitlines()
        self.truth, self.manual = self.models = Model(), Model()
        self.objects, self.kept = {}, [None] * SLOTS
        self.has_named = False

    def emit(self, text):
        self.lines.append(f"  {text};")
        return (("main", len(self.lines)),)

    def store(self, path, object, at, size):
        for model, memory in zip(self.models, object.memories):
            model.store(path, memory, at, bytes(size))

    def call_out(self, text, *handed):
        path = self.emit(text)
        lent = [each for each in self.objects.values() if each.is_lent]
        for each in reachable([*handed, *lent]):
            each.is_lent = True
            each.memories[1].unread = [False] * each.size
        return path

    def pick(self):
        return self.random.choice(list(self.objects.items()))

    def set_link(self, name, at, target):
        forms = [f"*(word *)({name} + {at}) = (uintptr_t){target or 0}"]
        if target:
            byte = f"((volatile char *){name})[{at} + i] = (uintptr_t){target} >> 8 * i"
            forms.append(f"for (int i = 0; i < 8; i++) {byte}")
        self.store(self.emit(self.random.choice(forms)), self.objects[name], at, 8)
        self.objects[name].links[at] = self.objects.get(target)

    def begin(self):
        name, size = f"o{len(self.lines)}", self.random.choice(SIZES)
        kind = self.random.choice([k for k in KINDS if k != "named" or not self.has_named])
        if kind == "named":
            self.has_named, size = True, 64
        declaration = {
            "static": f"static char {name}_[{size}]; char *{name} = (char *)OPAQUE({name}_)",
            "thread": f"static _Thread_local char {name}_[{size}]; "
            f"char *{name} = (char *)OPAQUE({name}_)",
            "stack": f"char {name}_[{size}]; char *{name} = (char *)OPAQUE({name}_)",
            "named": f"char *{name} = named",
            "malloc": f"char *{name} = (char *)OPAQUE(malloc({size}))",
            "mmap": f"char *{name} = mmap(0, {size}, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)",
            "library": f"char *{name} = make({size})",
        }[kind]
        (self.call_out if kind == "library" else self.emit)(declaration)
        self.objects[name] = Object(size, kind)
        for at in LINKS:
            self.set_link(name, at, None)

    def end(self):
        name, object = self.pick()
        if object.kind not in ("malloc", "library"):
            return
        for holder, each in self.objects.items():
            for at in [at for at, to in each.links.items() if to is object]:
                self.set_link(holder, at, None)
        for slot in [slot for slot, each in enumerate(self.kept) if each is object]:
            self.call_out(f"keep({slot}, 0)")
            self.kept[slot] = None
        path = self.emit(f"FENCED(free({name}))")
        for model, memory in zip(self.models, object.memories):
            model.free(path, memory)
        del self.objects[name]

    def place(self, object):
        size = self.random.choice([1, 4, 8])
        return self.random.choice([DATA, DATA + 8, object.size - 8]), size, f"uint{8 * size}_t"

    def write(self):
        name, object = self.pick()
        at, size, type = self.place(object)
        self.store(self.emit(f"*(volatile {type} *)({name} + {at}) = 7"), object, at, size)

    def read(self):
        name, object = self.pick()
        at, size, type = self.place(object)
        path = self.emit(f"(void)*(volatile {type} *)({name} + {at})")
        for model, memory in zip(self.models, object.memories):
            model.load(path, memory, at, size)

    def link(self):
        target = self.pick()[0] if self.random.random() < 0.6 else None
        self.set_link(self.pick()[0], self.random.choice(LINKS), target)

    def keep(self):
        slot, (name, object) = self.random.randrange(SLOTS), self.pick()
        if self.random.random() < 0.7:
            self.call_out(f"keep({slot}, {name})", object)
        else:
            self.call_out(f"answer = {name}; ask({slot}, give)", object)
        self.kept[slot] = object

    def join(self):
        holder, target = self.random.randrange(SLOTS), self.random.randrange(SLOTS)
        link = self.random.randrange(len(LINKS))
        if self.kept[holder]:
            self.call_out(f"join({holder}, {link}, {target})")
            self.kept[holder].links[LINKS[link]] = self.kept[target]

    def read_all(self):
        self.call_out("read_all()")
        named = [each for each in self.objects.values() if each.kind == "named"]
        for each in reachable(self.kept + named):
            each.memories[0].unread = [False] * each.size

    def program(self):
        self.lines.append("int main(void) {")
        steps = [self.write] * 24 + [self.read] * 2 + [self.link] * 2 + [self.read_all] * 3
        steps += [self.keep, self.join, self.end, self.end]
        for _ in range(900):
            is_short = len(self.objects) < VARIABLES or self.random.random() < 0.03
            (self.begin if is_short else self.random.choice(steps))()
        self.lines.append("}")


def generate(seed):
    """Returns a program, the dead bytes that it must report, and those that are truly dead."""
    generator = Generator(seed)
    generator.program()
    dead = [
        {key: n for key, n in model.counts.items() if key[0] == "dead-store" and key[1] != "bytes"}
        for model in (generator.manual, generator.truth)
    ]
    return "\n".join(generator.lines) + "\n", *dead
