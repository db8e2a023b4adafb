"""Profiles with chosen counts, and their pages."""

import json
import random
import re
import subprocess
from pathlib import Path

import profile_writer as w

HOSTILE = '</script><img src=x onerror="alert(1)"><!--<script>&amp;\u202e'
SOURCE = f"""\
void put(long value) {{
\t cell = value; /* {HOSTILE} */
}}
void work(void) {{
  put(1);
}}
void walk(void) {{ walk();
  tally();
}}
int main(void) {{ work();
  put(2);
  std::fill();
  walk();
}}
"""


def expect(actual, expected):
    assert actual == expected, f"\n     got {actual!r}\nexpected {expected!r}"


def export(name, *options):
    subprocess.run(["ctxsan", "export", "--to=html", "-o", f"{name}.html", f"{name}.prof",
                    *options], check=True)
    return Path(f"{name}.html")


def sections(page):
    found = re.findall(r'<script type="application/json" id="data-(\w+)">(.*?)</script>',
                       page.read_text(encoding="utf-8"), re.DOTALL)
    return {name: json.loads(text) for name, text in found}


def write_app(name="app", through_work=600, filled=300):
    """main calls put directly and through work, std::fill, and walk, which calls itself."""
    Path("app.c").write_text(SOURCE, encoding="utf-8")
    p = w.Profile()
    p.run = (*p.run[:-1], 1, p.string("cache_line"), p.string("64"))
    first = p.frame(p.frame(p.frame(0, "main", 10), "work", 5), "put", 2, 8)
    second = p.frame(p.frame(0, "main", 11), "put", 2, 8)
    allocated = p.frame(0, "main", 12)
    fill = p.frame(allocated, "std::fill", 40, file="/usr/include/c++/0/algorithm")
    outer = p.frame(p.frame(0, "main", 13), "walk", 7)
    inner = p.frame(outer, "walk", 8)
    head, tail = (p.object(w.HEAP, field=field, allocated=allocated) for field in ("head", "tail"))

    dead = p.waste("dead-store")
    for context, stored in (first, 800), (second, 200), (fill, 1000):
        dead.row(context, bytes=stored)
    dead.row(second, first, object=head, wasted=through_work)
    dead.row(second, second, object=tail, wasted=100)
    dead.row(fill, fill, object=p.object(w.STATIC, "table"), wasted=filled)

    mine = p.analysis("mine").metric("hits").metric("tries").metric("rate", "", w.RATIO, 0, (0, 1))
    mine.metric("deepest", "", w.MAXIMUM).metric("touched", "bytes", w.UNION)
    mine.row(first, hits=1, tries=4, deepest=7, touched=p.set(0, 100))
    mine.row(second, hits=3, tries=4, deepest=5, touched=p.set(50, 150))
    mine.row(outer, hits=2, tries=4)
    mine.row(inner, hits=4, tries=4, deepest=9, touched=p.set(1000, 1010))

    reuse = p.analysis("reuse").metric("cold")
    for distance in 0, 1, 2, 4, 8, 16:
        reuse.metric(f"distance_{distance}")
    reuse.row(first, cold=10, distance_0=50, distance_1=20)
    reuse.row(inner, distance_2=10, distance_4=10)

    cache = p.analysis("cache").metric("accesses", "accesses", flags=w.BASE)
    for metric in "l1_misses", "l1_cold", "l1_conflict":
        cache.metric(metric, "misses")
    cache.row(first, accesses=60, l1_misses=8, l1_conflict=8)
    cache.row(inner, accesses=40, l1_misses=2, l1_cold=2)
    p.write(f"{name}.prof")


def write_hostile():
    """Every string that a profile can hold is markup."""
    file = HOSTILE.replace("/", "")
    Path(file).write_bytes(f"{HOSTILE}\n\0\xff</SCRIPT >\n".encode())
    p = w.Profile(command=[HOSTILE])
    p.run = (*p.run[:-1], 1, p.string(HOSTILE), p.string(HOSTILE))
    caller = p.frame(0, b"\xff__proto__", 2, file=file)
    loop = p.frame(caller, HOSTILE, 1, file=file, flags=w.LOOP, note=HOSTILE)
    site = p.frame(caller, HOSTILE, 1, 3, file=file, loop=loop, note=HOSTILE)
    analysis = p.analysis(HOSTILE).metric("wasted", HOSTILE).metric(HOSTILE)
    thing = p.object(w.HEAP, HOSTILE, HOSTILE, site)
    analysis.row(site, site, object=thing, scope=loop, wasted=8, **{HOSTILE: 1})
    p.losses.append((HOSTILE, HOSTILE, 1))
    p.blind_spots.append((HOSTILE, 1))
    p.write("hostile.prof")


def write_random(name, seed):
    """Every kind of frame, object and metric, with counts so varied that few are alike."""
    dice = random.Random(seed)
    for file in "a.cpp", "b.h", "steps.inc":
        Path(file).write_text("".join(f"  cell[{n}] = compute({n}) + something_else(of, {n});\n"
                                      for n in range(120)))
    p = w.Profile()
    scope = "some_long_namespace::a_container_of_things<int>::"
    # A name, a file and a first line. Two are a template's, and one has lines in another file.
    functions = [("parse", "a.cpp", 10), ("emit", "a.cpp", 20), ("emit", "steps.inc", 20),
                 ("sum<int>", "b.h", 30), ("sum<long>", "b.h", 30), (f"{scope}insert", "b.h", 40),
                 ("std::copy", "/usr/include/c++/0/algorithm", 50)]
    frames = [p.frame(0, "main", line, file="a.cpp") for line in (1, 2)]
    for _ in range(40):
        function, file, line = dice.choice(functions)
        frames.append(p.frame(dice.choice(frames), function, line + dice.randrange(3),
                              dice.choice((3, 13)), file, home="a.cpp" * (function == "emit")))
    things = [0, p.object(w.STATIC, "table"), p.object(w.STATIC, "table", "size")]
    things += [p.object(w.HEAP, field=field, allocated=at, type=field and "Node")
               for at in frames[2:5] for field in ("", "next", "key")]

    cache = p.analysis("cache").metric("accesses", "accesses", flags=w.BASE)
    classes = [f"l{level}_{kind}" for level in (1, 2) for kind in ("cold", "conflict")]
    for metric in "l1_misses", "l2_misses", *classes:
        cache.metric(metric, "misses")
    reuse, bins = p.analysis("reuse"), ["cold", *(f"distance_{n}" for n in (0, 1, 512, 1024))]
    for metric in bins:
        reuse.metric(metric)
    mine = p.analysis("mine").metric("hits").metric("tries").metric("rate", "", w.RATIO, 0, (0, 1))
    mine.metric("deepest", "", w.MAXIMUM).metric("touched", "bytes", w.UNION)
    time = p.analysis("time", w.TIME).metric("nanoseconds", "nanoseconds")
    wastes = [p.waste("dead-store"), p.waste("silent-store")]

    def some(*names):
        return {each: dice.randrange(1, 400) for each in names}

    for frame in frames:
        time.row(frame, **some("nanoseconds"))
        for waste in wastes:
            waste.row(frame, object=dice.choice(things), bytes=dice.randrange(2000, 3000))
            waste.row(frame, dice.choice(frames), object=dice.choice(things), **some("wasted"))
        counts = some(*classes)
        misses = {f"l{n}_misses": counts[f"l{n}_cold"] + counts[f"l{n}_conflict"] for n in (1, 2)}
        cache.row(frame, object=dice.choice(things), accesses=1000, **counts, **misses)
        reuse.row(frame, object=dice.choice(things), **some(*bins))
        begin = dice.randrange(900)
        mine.row(frame, object=dice.choice(things), tries=500, **some("hits", "deepest"),
                 touched=p.set(begin, begin + dice.randrange(1, 99)))
    p.write(f"{name}.prof")
