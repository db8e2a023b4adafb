"""Writes programs of small cases from a seed, each with the pairs of accesses that race in it.

A case is a graph whose edges are the order that POSIX, C11 or OpenMP promises. Two accesses race if
they conflict and no path joins them, so the answer owes nothing to vector clocks. An access that
would race is thrown away, but half of the cases keep one.
"""

import collections
import random

Access = collections.namedtuple("Access", "event place begin end stores is_atomic")
TYPES = {1: "char", 2: "short", 4: "int", 8: "long"}


class Case:
    def __init__(self, name, chance, wants_race):
        self.name, self.chance, self.wants_race = name, chance, wants_race
        self.before = []  # For each event, all that precede it.
        self.accesses = []
        self.races = set()

    def event(self, *causes):
        self.before.append(set(causes).union(*(self.before[cause] for cause in causes)))
        return len(self.before) - 1

    def label(self, event):
        return f"{self.name}_{event}"

    def admits(self, new, may_race):
        """Adds the access, unless it would race where that is not wanted."""
        rivals = [old for old in self.accesses
                  if old.place == new.place and old.begin < new.end and new.begin < old.end
                  and (old.stores or new.stores) and not (old.is_atomic and new.is_atomic)
                  and old.event not in self.before[new.event]]
        if rivals and (self.races or not self.wants_race or not may_race):
            return False
        self.races |= {frozenset(map(self.label, (old.event, new.event))) for old in rivals}
        self.accesses.append(new)
        return True


class Threads(Case):
    """Threads take their steps in a fixed order, by turns that order nothing."""

    FLAGS = []
    HEADER = """
#include <semaphore.h>
#include <unistd.h>
long global[2], flags[2], *heap;
pthread_t threads[4];
pthread_mutex_t mutexes[2];
pthread_rwlock_t rwlock;
pthread_barrier_t barrier;
pthread_once_t once = PTHREAD_ONCE_INIT;
sem_t semaphore;
int ends[2];
void *(*volatile fill)(void *, int, size_t) = memset;
static void nothing(void) {}
static void prepare(void) {
  heap = calloc(2, sizeof *heap);
  REQUIRE(!pthread_mutex_init(&mutexes[0], NULL) && !pthread_mutex_init(&mutexes[1], NULL));
  REQUIRE(!pthread_rwlock_init(&rwlock, NULL) && !pthread_barrier_init(&barrier, NULL, 2));
  REQUIRE(!sem_init(&semaphore, 0, 0) && !pipe(ends));
}
"""
    STEPS = 60

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.last = {0: self.event()}  # Of each thread that runs.
        self.code = {0: []}
        self.turn = 0
        self.released = collections.defaultdict(list)
        self.holders = collections.defaultdict(dict)  # Of each lock, and whether they only read.
        self.units = collections.Counter()
        self.fence, self.seen = {}, collections.defaultdict(list)
        self.gone = set()
        self.has_fences = False
        ways = [self.mutex, self.rwlock, self.semaphore, self.pipe, self.barrier, self.once,
                self.atomic, self.fenced]
        steps = self.chance.sample(ways, 3) * 3 + [self.access] * 10 + [self.spawn, self.join]
        self.spawn(0)
        while self.turn < self.STEPS:
            ending = [self.end_object] * 2 if self.turn > self.STEPS - 15 else []
            self.chance.choice(steps + ending)(self.chance.choice(list(self.last)))

    def emit(self, thread, text, event):
        self.last[thread] = event
        self.code[thread] += [f"await({self.turn});", f"{text} // @{self.label(event)}", "pass();"]
        self.turn += 1
        return event

    def step(self, thread, text, *causes):
        return self.emit(thread, text, self.event(self.last[thread], *causes))

    def touch(self, thread, text, place, *details):
        """Whether the step was taken. A race is planted late, when there is much order."""
        event = self.event(self.last[thread])
        may_race = self.turn > self.STEPS // 2 and self.chance.random() < 0.5
        if place in self.gone or not self.admits(Access(event, place, *details), may_race):
            return False
        self.emit(thread, text, event)
        return True

    def access(self, thread):
        place, size = self.chance.choice(["global", "heap"]), self.chance.choice(list(TYPES))
        begin = self.chance.randrange(0, 16, size)
        address = f"(volatile {TYPES[size]} *)((char *){place} + {begin})"
        length = self.chance.randint(1, 16 - begin)
        text, size, stores, is_atomic = self.chance.choice([
            (f"(void)*{address};", size, False, False),
            (f"(void)*{address};", size, False, False),
            (f"*{address} = 1;", size, True, False),
            (f"__atomic_load_n({address}, __ATOMIC_RELAXED);", size, False, True),
            (f"__atomic_store_n({address}, 2, __ATOMIC_RELAXED);", size, True, True),
            (f"fill((char *){place} + {begin}, 3, {length});", length, True, False)])
        # With fences, those two would order threads too.
        if not (is_atomic and (self.fence or self.has_fences)):
            self.touch(thread, text, place, begin, begin + size, stores, is_atomic)

    def end_object(self, thread):
        index = self.chance.randrange(2)
        text, place = self.chance.choice([
            ("free(heap);", "heap"), (f"pthread_mutex_destroy(&mutexes[{index}]);", index)])
        if not self.holders[place] and self.touch(thread, text, place, 0, 16, True, False):
            self.gone.add(place)

    def spawn(self, thread):
        new = len(self.code)
        if new < 4:
            self.last[new] = self.step(thread, f"threads[{new}] = spawn({self.name}_thread{new});")
            self.code[new] = []
            self.released["creator", new] = thread

    def join(self, thread):
        for other in self.last:
            is_free = not any(other in holders for holders in self.holders.values())
            if other and self.released["creator", other] == thread and is_free \
                    and (len(self.last) > 2 or len(self.code) < 4):
                self.step(thread, f"join(threads[{other}]);", self.last.pop(other))
                return

    def mutex(self, thread):
        index = self.chance.randrange(2)
        holders, lock = self.holders[index], f"(&mutexes[{index}]);"
        use = index, 0, 1, False, True  # As an atomic load, which only its end conflicts with.
        if thread in holders:
            self.touch(thread, "pthread_mutex_unlock" + lock, *use)
            self.released[index].append(self.last[thread])
            holders.clear()
        elif not holders and self.touch(thread, "pthread_mutex_lock" + lock, *use):
            self.last[thread] = self.event(self.last[thread], *self.released[index])
            holders[thread] = False

    def rwlock(self, thread):
        holders, reads = self.holders["rwlock"], self.chance.random() < 0.5
        if thread in holders:
            event = self.step(thread, "pthread_rwlock_unlock(&rwlock);")
            self.released["rwlock", holders.pop(thread)].append(event)
        elif not holders or reads and all(holders.values()):
            readers = [] if reads else self.released["rwlock", True]
            causes = self.released["rwlock", False] + readers
            self.step(thread, f"pthread_rwlock_{'rd' if reads else 'wr'}lock(&rwlock);", *causes)
            holders[thread] = reads

    def hand_over(self, thread, name, give, take):
        if self.units[name] and self.chance.random() < 0.7:
            self.step(thread, take, *self.released[name])
            self.units[name] -= 1
        else:
            self.released[name].append(self.step(thread, give))
            self.units[name] += 1

    def semaphore(self, thread):
        self.hand_over(thread, "semaphore", "sem_post(&semaphore);", "sem_wait(&semaphore);")

    def pipe(self, thread):
        self.hand_over(thread, "pipe", 'REQUIRE(write(ends[1], "", 1) == 1);',
                       "REQUIRE(read(ends[0], &(char){0}, 1) == 1);")

    def barrier(self, thread):
        """The same two threads always meet there, and the next turn waits until both have left."""
        if 1 not in self.last or thread > 1:
            return
        event = self.event(self.last[0], self.last[1])
        for each in 0, 1:
            self.code[each].append(f"await({self.turn}), pthread_barrier_wait(&barrier), pass();")
            self.last[each] = event
        self.turn += 2

    def once(self, thread):
        event = self.step(thread, "pthread_once(&once, nothing);", *self.released["once"])
        self.released["once"] = self.released["once"] or [event]

    def atomic(self, thread):
        """An update continues a release sequence, and a store with release begins another."""
        flag = f"&flags[{self.chance.randrange(2)}]"
        order = self.chance.choice(["RELAXED", "ACQUIRE", "RELEASE", "ACQ_REL", "SEQ_CST"])
        acquires = order not in ("RELAXED", "RELEASE")
        releases = order not in ("RELAXED", "ACQUIRE")
        heads = self.released[flag]
        kind = self.chance.choice(["update", "load", "store"])
        if kind == "store" and order in ("RELEASE", "SEQ_CST"):
            heads[:] = [self.step(thread, f"__atomic_store_n({flag}, 1, __ATOMIC_{order});")]
            return
        loads = kind == "load" and order in ("RELAXED", "ACQUIRE", "SEQ_CST")
        call = f"__atomic_load_n({flag}" if loads else f"__atomic_fetch_add({flag}, 1"
        event = self.step(thread, f"{call}, __ATOMIC_{order});", *(heads if acquires else []))
        self.seen[thread] += heads
        if not loads:
            heads += [event] if releases else self.fence.get(thread, [])

    def fenced(self, thread):
        if any(access.is_atomic and access.place in ("global", "heap") for access in self.accesses):
            return
        self.has_fences = True
        if self.chance.random() < 0.5:
            self.fence[thread] = [self.step(thread, "__atomic_thread_fence(__ATOMIC_RELEASE);")]
            self.step(thread, "__atomic_fetch_add(&flags[0], 1, __ATOMIC_RELAXED);")
            self.released["&flags[0]"] += self.fence[thread]
        else:
            self.step(thread, "__atomic_load_n(&flags[0], __ATOMIC_RELAXED);")
            self.step(thread, "__atomic_thread_fence(__ATOMIC_ACQUIRE);",
                      *self.seen[thread], *self.released["&flags[0]"])

    def lines(self):
        for thread in sorted(self.code, reverse=True)[:-1]:
            yield from [f"static void {self.name}_thread{thread}(void) {{", *self.code[thread], "}"]
        yield from [f"CASE({self.name}) {{", "prepare();", *self.code[0]]
        yield from [f"await({self.turn});", "}"]


class Tasks(Case):
    """A tree of OpenMP tasks. In half of the cases, one of the two threads runs them all."""

    FLAGS = ["-fopenmp"]
    HEADER = "#include <omp.h>\nvolatile long cells[6];\nchar keys[2];\n"
    KINDS = ["access"] * 4 + ["task"] * 3 + ["taskwait", "taskgroup"]
    has_fences = False

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.tasks_left = 8
        self.is_alone = self.chance.random() < 0.5
        self.code = []
        self.body(self.event(), 0, [])

    def body(self, last, depth, group):
        """Returns the last event. `group` collects those of the innermost taskgroup."""
        children, depending = [], collections.defaultdict(list)

        def steps(last, count, group):
            for _ in range(count):
                kind = self.chance.choice(self.KINDS)
                if kind == "access":
                    last = self.access(last)
                elif kind == "task" and self.tasks_left and depth < 3:
                    last = task(last, group)
                elif kind == "taskwait":
                    self.code.append("#pragma omp taskwait")
                    last = self.event(last, *children)
                elif kind == "taskgroup" and count > 2:
                    self.code += ["#pragma omp taskgroup", "{"]
                    members = []
                    last = self.event(steps(last, 2, members), *members)
                    self.code.append("}")
            return last

        def task(last, group):
            self.tasks_left -= 1
            key, mode = self.chance.randrange(2), self.chance.choice(["", "in", "out", "inout"])
            causes = [end for end, other in depending[key] if mode and {mode, other} != {"in"}]
            is_undeferred = self.chance.random() < 0.15
            clauses = f" depend({mode} : keys[{key}])" * bool(mode) + " if (0)" * is_undeferred
            self.code += ["#pragma omp task" + clauses, "{"]
            end = self.body(self.event(last, *causes), depth + 1, group)
            self.code.append("}")
            children.append(end)
            group.append(end)
            depending[key] += [(end, mode)] if mode else []
            return end if is_undeferred else last

        return steps(last, 4 if depth else 16, group)

    def access(self, last):
        event, cell, stores = self.event(last), self.chance.randrange(6), self.chance.random() < 0.5
        is_busy = sum(access.place == cell for access in self.accesses) == 5
        if not is_busy and self.admits(Access(event, cell, 0, 8, stores, False), True):
            text = f"cells[{cell}] = 1;" if stores else f"(void)cells[{cell}];"
            self.code.append(f"{text} // @{self.label(event)}")
        return event

    def lines(self):
        yield from [f"CASE({self.name}) {{", "#pragma omp parallel num_threads(2)",
                    "if (omp_get_thread_num()) {", f"await({int(self.is_alone)});", "} else {",
                    "#pragma omp taskgroup", "{", *self.code, "}", "pass();", "}", "}"]


def program(family, seed, count):
    """The text, and the cases."""
    chance = random.Random(seed)
    cases = []
    while len(cases) < count:
        case = family(f"case{len(cases)}", chance, len(cases) % 2 == 1)
        if bool(case.races) == case.wants_race:
            cases.append(case)
    lines = (line for case in cases for line in case.lines())
    return "\n".join(['#include "cases.h"', family.HEADER, *lines, ""]), cases
