"""Replaces the measurements in a results.json with figures whose means are known."""

import json
import sys

# For the programs `first` and `second`.
CPU = {
    "native": (1, 2), "asan": (2, 16), "tsan": (4, 32), "exact": (8, 4), "dead-store": (1, 32),
    "calls": (1, 8), "sampled": (1, 4.5), "stopped": (3, 6),
    "long-native": (10, 20), "long-exact": (80, 160),
}
MEGABYTES = {"native": (1, 2), "tsan": (2, 16), "exact": (8, 16)}
PROFILE_SIZE = {"exact": (100, 100), "long-exact": (100, 121)}
BUILD_CPU = {"native": (1, 2), "default": (1, 8)}
# One letter is a row. Sixth place in the exact list and eleventh in the sampled one do not count.
TOP_ROWS = {"long-exact": ("abcdef", "abcde"), "long-sampled": ("edcba", "uvwxyzabcde")}

with open(sys.argv[1], encoding="utf-8") as file:
    results = json.load(file)
runs = results["runs"]
for i, program in enumerate(("first", "second")):
    for key, table, unit in ("cpu", CPU, 1), ("peak", MEGABYTES, 2**20):
        for setup, values in table.items():
            runs[f"{program}/{setup}"][key] = values[i] * unit
    for setup, values in PROFILE_SIZE.items():
        runs[f"{program}/{setup}"]["profile_size"] = values[i]
    for build, values in BUILD_CPU.items():
        results["builds"][f"{program}/{build}"]["cpu"] = values[i]
    for setup, values in TOP_ROWS.items():
        for kinds in runs[f"{program}/{setup}"]["top_rows"].values():
            kinds.update(dict.fromkeys(kinds, list(values[i])))
for program, findings, changes in (
    ("first", "edcba", {"dead-store.bytes": 110, "silent-store.wasted": 50}),
    ("second", "xabc", {"redundant-load.bytes": 80}),
):
    exact, sampled = runs[f"{program}/exact"], runs[f"{program}/sampled"]
    exact["totals"] = dict.fromkeys(exact["totals"], 100)
    sampled["totals"] = exact["totals"] | changes
    exact["findings"], sampled["findings"] = list("abcdex"), list(findings)
runs["@mixed-heap/native"], runs["@mixed-heap/exact"] = {"peak": 2}, {"peak": 12}
for shape, megabytes, seconds in ("narrow", 300, 2.5), ("wide", 600, 1):
    runs[f"@{shape}-explosion/exact"] = {"peak": megabytes * 2**20, "exit_time": seconds}
for probe, native, default in ("@huge", 1, 2), ("@tenfold", 10, 50):
    for build, cpu in ("native", native), ("default", default):
        results["builds"][f"{probe}/{build}"] = {"cpu": cpu, "recipe": "", "jobs": 1}
for probe, tsan, exact in ("@one-reader", 2, 4), ("@two-readers", 3, 5):
    runs[f"{probe}/tsan"], runs[f"{probe}/exact"] = {"cpu": tsan}, {"cpu": exact}
runs["@accounts/tsan"], runs["@accounts/race"] = {"cpu": 4}, {"cpu": 5}
runs["first/race"], runs["second/race"] = {"cpu": 1}, {"cpu": 96}
runs["@empty/native"]["elapsed"], runs["@empty/exact"]["elapsed"] = 0.001, 0.007
for probe, native, exact in ("@one-thread", 1, 10), ("@two-threads", 2, 21):
    runs[f"{probe}/native"], runs[f"{probe}/exact"] = {"cpu": native}, {"cpu": exact}
runs["@working-set/native"], runs["@working-set/exact"] = {"peak": 2}, {"peak": 9}
with open(sys.argv[1], "w", encoding="utf-8") as file:
    json.dump(results, file)
