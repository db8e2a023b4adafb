"""Builds and runs the programs of some seeds, and compares every count with what it must be."""

import argparse
import collections
import os
import random
import re
import subprocess
import sys

import accesses
import kernels
import lending
from reports import report_of

THREE = ("dead-store", "silent-store", "redundant-load")
WIDTHS = [f"vector_bytes={width}" for width in (16, 32, 64)]
FOR_DEAD_STORES = "-fsanitize-ctx-analyses=dead-store"
FOR_SCOPE = "-fsanitize-ctx-analyses=scope"


def output_of(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, **options).stdout


def write(name, text):
    with open(name, "w", encoding="utf-8") as file:
        file.write(text)


def profile(program, options, fields):
    """Returns the counts of a run, in the model's form, and what it printed."""
    environment = {**os.environ, "CTXSAN_OPTIONS": f"output=run.prof:top=0:{options}"}
    printed = output_of(f"./{program}", env=environment)
    report = report_of("run.prof")
    assert not report["losses"], report["losses"]

    def path(frames):
        return tuple(tuple(frame[field] for field in fields) for frame in frames or ()) or None

    counts = collections.Counter()
    for name, analysis in report["analyses"].items():
        if name not in (*THREE, "calls"):  # The others have no model here.
            continue
        for metric, total in analysis["totals"].items():
            counts[name, metric, "total", None] = total
        for row in analysis["rows"]:
            for metric, value in row["metrics"].items():
                if metric != "bytes":
                    counts[name, metric, path(row["path"]), path(row.get("earlier"))] += value
    return +counts, printed


def require_equal(what, found, expected, analyses):
    expected = {key: value for key, value in expected.items() if key[0] in analyses}
    wrong = [key for key in {*found, *expected} if found[key] != expected.get(key, 0)]
    for key in sorted(wrong, key=str)[:12]:
        print(f"{key}: {found[key]}, and should be {expected.get(key, 0)}")
    if wrong:
        sys.exit(f"{what}: {len(wrong)} of {len(expected)} counts differ; see {os.getcwd()}")


def check_add_ons(seed, check, compile, *flags):
    """They split rows, and change no total and no pair's count."""
    check("default", "analyses=objects", THREE)
    check("dead-store", "analyses=objects", THREE[:1])
    compile("scope", "-fsanitize=ctx", FOR_SCOPE, *flags, "program.c")
    check("scope", WIDTHS[seed % 3], THREE)
    check("scope", "analyses=scope,objects", THREE)
    check("scope", "analyses=dead-store,scope", THREE[:1])


def against_model(seed, compile):
    source, counts = accesses.generate(seed)
    write("program.c", source)
    expected = collections.Counter()
    for (analysis, metric, path, earlier), value in counts.items():
        expected[analysis, metric, "total", None] += value
        if metric != "bytes":
            expected[analysis, metric, path, earlier] = value

    def check(program, options, analyses):
        found, _ = profile(program, options, ("function", "line"))
        require_equal(f"seed {seed}, {program} {options}", found, expected, analyses)

    compile("default", "-fsanitize=ctx", "-fno-builtin", "program.c")
    for width in WIDTHS:
        check("default", width, THREE)
    check("default", "analyses=dead-store", THREE[:1])
    compile("dead-store", "-fsanitize=ctx", FOR_DEAD_STORES, "-fno-builtin", "program.c")
    check("dead-store", WIDTHS[seed % 3], THREE[:1])
    check_add_ons(seed, check, compile, "-fno-builtin")

    # The pass may treat volatile accesses apart, so they also reach it as ordinary ones.
    text = compile("-", "-fno-builtin", "-gline-tables-only", "-S", "-emit-llvm", "program.c")
    write("program.ll", re.sub(r"\b(load|store) volatile\b", r"\1", text.decode()))
    compile("not-volatile", "-fsanitize=ctx", "-O0", "program.ll")
    check("not-volatile", "", THREE)
    return expected


def against_plain_hooks(seed, compile):
    write("program.c", kernels.generate(seed))
    fields, four = ("function", "line", "column"), (*THREE, "calls")
    every = "analyses=" + ",".join(four)
    compile("plain", "-fsanitize=ctx", "-mllvm", "-ctxsan-optimize=false", "program.c")
    expected, checksum = profile("plain", f"{every}:vector_bytes=16", fields)

    def check(program, options, analyses):
        found, printed = profile(program, options, fields)
        require_equal(f"seed {seed}, {program} {options}", found, expected, analyses)
        assert printed == checksum, f"seed {seed}, {program} {options}: the output differs"

    compile("default", "-fsanitize=ctx", "program.c")
    for width in WIDTHS:
        check("default", width, THREE)
    check("default", every, four)
    check("default", "analyses=dead-store", THREE[:1])
    compile("dead-store", "-fsanitize=ctx", FOR_DEAD_STORES, "program.c")
    check("dead-store", WIDTHS[seed % 3], THREE[:1])
    check_add_ons(seed, check, compile)
    return expected


def against_library(seed, compile):
    source, expected, truly_dead = lending.generate(seed)
    write("program.c", source)
    library = os.path.join(os.path.dirname(__file__), "library.c")
    compile("library.so", "-shared", "-fPIC", library)
    for flags in [], [FOR_DEAD_STORES]:
        compile("program", "-fsanitize=ctx", *flags, "program.c", "./library.so")
        counts, _ = profile("program", "", ("function", "line"))
        found = collections.Counter(
            {key: n for key, n in counts.items() if key[0] == "dead-store" and key[2] != "total"}
        )
        live = {key: n for key, n in found.items() if n > truly_dead.get(key, 0)}
        assert not live, f"seed {seed}: the library read {live}"
        require_equal(f"seed {seed}, {flags}", found, expected, THREE[:1])
    assert len(truly_dead) > len(expected), "nothing was taken as read"
    return expected


def main():
    references = {"model": against_model, "plain-hooks": against_plain_hooks}
    references["library"] = against_library
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reference", choices=references)
    parser.add_argument("compiler", help="the masquerading clang")
    parser.add_argument("seeds", help="N or FIRST-LAST")
    parser.add_argument("--targets", default="", help="the -m flags that this machine can run")
    arguments = parser.parse_args()

    first, _, last = arguments.seeds.partition("-")
    met = set()
    for seed in range(int(first), int(last or first) + 1):
        choose = random.Random(seed)
        flags = [choose.choice(["-O1", "-O2", "-O2", "-O3"]), "-w"]
        flags += choose.choice([[], *([flag] for flag in arguments.targets.split())])

        def compile(output, *more):
            return output_of(arguments.compiler, *flags, *more, "-o", output)

        expected = references[arguments.reference](seed, compile)
        print(f"seed {seed} {' '.join(flags)}: {len(expected)} counts agree", flush=True)
        met |= {key[:2] for key in expected}
    compared = THREE[:1] if arguments.reference == "library" else THREE
    missing = {(analysis, "wasted") for analysis in compared} - met
    assert not missing, f"the programs have no {missing} to compare"


if __name__ == "__main__":
    main()
