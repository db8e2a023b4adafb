"""Writes the profiles that every format is tried on: kinds.prof, odd.prof and empty.prof."""

import os

from profile_writer import HEAP, MAXIMUM, RATIO, UNION, Profile

p = Profile(threads=2)


def frame(parent, function, line):
    return p.frame(parent, function, line, file=os.path.abspath("app.c"))


first_call, second_call = frame(0, "main", 10), frame(0, "main", 11)
first_put, second_put = frame(first_call, "put", 3), frame(second_call, "put", 3)
walk = frame(frame(0, "main", 12), "walk", 6)
deep_put = frame(frame(walk, "walk", 7), "put", 3)  # Under a recursive call.

dead = p.waste("dead-store")  # bytes=1000 wasted=170
dead.row(first_put, bytes=1000)
dead.row(second_put, first_put, wasted=100, object=p.object(HEAP, "", "next", first_call))
dead.row(second_put, first_put, thread=1, wasted=20)
dead.row(deep_put, walk, wasted=43)
dead.row(walk, deep_put, wasted=7)

calls = p.analysis("calls").metric("calls").metric("instructions")  # calls=8 instructions=90
calls.row(first_put, calls=3, instructions=30)
calls.row(second_put, calls=5, instructions=60)

touched = p.analysis("touched").metric("footprint", "bytes", UNION)  # 150, of 0 to 150.
touched.row(first_put, footprint=p.set(0, 100))
touched.row(walk, footprint=p.set(60, 150))
touched.row(deep_put, footprint=p.set(50, 70))

peaks = p.analysis("peaks").metric("peak", combine=MAXIMUM)  # 9
peaks.row(first_put, peak=4)
peaks.row(second_put, peak=9)
peaks.row(deep_put, peak=5)

rates = p.analysis("rates").metric("rate", combine=RATIO, ratio=(1, 2))  # 3 of 12
rates.metric("hits").metric("tries").row(walk, hits=3, tries=12)
p.write("kinds.prof")

p = Profile(command=("./a\n\"b", "c d"))
names = [b'say "a;b"', b"two\nlines\\", b"caf\xc3\xa9 \xff", b"(7) {x} &lt;", b""]
contexts = [0]
for line, name in enumerate(names):
    contexts.append(p.frame(contexts[-1], name, line, file=b'/a b/"%\n\xfe.c' if name else ""))
odd = p.analysis("my check").metric("wasted").metric('a "b" c')
odd.row(contexts[-1], contexts[2], wasted=5)
odd.row(0, wasted=2)  # It has no path.
p.write("odd.prof")

p = Profile(command=())
p.waste("dead-store")
p.write("empty.prof")
