"""random_ranks.py COUNT: writes in/0.prof and on, with every kind of metric, and rows that only
some have. It also writes expected.json: what each process had of each function's `count`."""

import json
import os
import random
import sys

from profile_writer import HEAP, MAXIMUM, RATIO, UNION, Profile

FUNCTIONS = ["a", "b", "c", "d", "e"]
ranks = int(sys.argv[1])
expected = {name: [0] * ranks for name in FUNCTIONS}
os.mkdir("in")
for rank in range(ranks):
    draw = random.Random(rank)
    p = Profile(threads=2)
    p.run = (*p.run[:-1], 1, p.string("rank"), p.string(str(rank)))
    dead = p.waste("dead-store")
    mine = p.analysis("mine").metric("count").metric("hits").metric("peak", combine=MAXIMUM)
    mine.metric("rate", combine=RATIO, ratio=(1, 0)).metric("span", combine=UNION)
    contexts, frames, block = [], {}, p.object(HEAP, allocated=p.frame(0, "make", 90))
    for _ in range(12):
        path = draw.choices(FUNCTIONS, k=draw.randint(1, 3))
        context = 0
        for name in path:
            line = 10 * FUNCTIONS.index(name) + draw.randint(1, 2)
            key = (context, name, line)
            context = frames[key] = frames.get(key) or p.frame(*key)
        contexts.append(context)
        count, begin = draw.randint(1, 9), draw.randrange(100)
        expected[path[-1]][rank] += count
        thread, span = draw.randrange(2), p.set(begin, begin + 20)
        mine.row(context, thread=thread, count=count, hits=1, peak=begin, span=span)
        dead.row(context, draw.choice(contexts), object=block, bytes=16, wasted=count)
    p.write(f"in/{rank}.prof")
with open("expected.json", "w", encoding="utf-8") as file:
    json.dump(expected, file)
