"""Checks the sections of JSON in the page, with no browser."""

import re
import subprocess
from pathlib import Path

import profile_writer as w
from pages import HOSTILE, SOURCE, expect, export, sections, write_app, write_hostile


def by_name(data, table):
    return {data["names"]["functions"][row[0]][0]: row[1:3] for row in table["rows"]}


def check_counts():
    write_app()
    data = sections(export("app"))
    dead, mine = data["analyses"][:2]
    expect(dead["totals"], [2000, 1000])
    # Inclusive, then self. A dead store counts where it was stored, and std::fill in its caller.
    expect(by_name(data, dead["functions"]), {
        "main": [[2000, 1000], [1000, 300]], "put": [[1000, 700]] * 2, "work": [[800, 600], []]})
    # Sums add, ratios are left to the page, and maxima, unions and recursion count once.
    expect(by_name(data, mine["functions"]), {
        "main": [[10, 16, 0, 9, 160], []], "work": [[1, 4, 0, 7, 100], []],
        "put": [[4, 8, 0, 7, 150]] * 2, "walk": [[6, 8, 0, 9, 10]] * 2})
    expect([finding["waste"] for finding in data["findings"]["rows"]], [700, 300])
    expect(data["sources"][0]["lines"], [1, *SOURCE.splitlines()])

    filtered = sections(export("app", "--focus=walk"))
    expect((data["run"]["isFiltered"], filtered["run"]["isFiltered"]), (0, 1))
    expect(filtered["analyses"][1]["totals"], [6, 8, 0, 9, 10])

    Path("rules").write_text("dead-store:work\n")
    data = sections(export("app", "--analysis=dead-store", "--suppressions=rules", "--top=1"))
    [dead] = data["analyses"]
    expect(dead["totals"], [2000, 400])
    expect([row["values"] for row in dead["pairs"]["rows"]], [[0, 300], [0, 100]])
    expect((len(data["findings"]["rows"]), data["findings"]["count"]), (1, 2))


def check_numbers():
    """A finding keeps its number, however many of the better ones are shown."""
    p = w.Profile()
    dead, silent = p.waste("dead-store"), p.waste("silent-store")
    for line, analysis in enumerate([dead] * 5 + [silent], 1):
        site = p.frame(0, f"function_{line}", line)
        analysis.row(site, site, bytes=1000 - line, wasted=1000 - line)
    p.write("many.prof")
    text = subprocess.check_output(["ctxsan", "report", "many.prof"], text=True)
    shown = re.findall(r"^#(\d+) (\S+):", text, re.M)
    rows = sections(export("many"))["findings"]["rows"]
    on_page = [(str(each["number"]), ("dead-store", "silent-store")[each["analysis"]])
               for each in rows]
    expect((len(shown), len(on_page), set(shown) - set(on_page)), (4, 6, set()))
    expect(shown[-1], ("6", "silent-store"))


def check_spread():
    write_app("light", through_work=0)
    subprocess.run(["ctxsan", "merge", "-o", "both.prof", "app.prof", "light.prof"], check=True)
    expect(sections(export("both"))["analyses"][0]["spread"],
           {"metric": 1, "minimum": 400, "maximum": 1000, "mean": 700})


def check_sources():
    Path("app.c").rename("moved.c")
    source = sections(export("app"))["sources"][0]
    expect((source["lines"], bool(source["error"])), ([], True))
    expect(sections(export("app", "--remap=app.c=moved.c"))["sources"][0]["lineCount"], 14)
    page = export("app", "--remap=app.c=moved.c", "--no-source")
    assert "cell = value" not in page.read_text(encoding="utf-8")

    write_hostile()
    page = export("hostile")
    assert "<img" not in page.read_text(encoding="utf-8")
    expect(sections(page)["sources"][0]["lines"], [1, HOSTILE, "\ufffd\xff</SCRIPT >"])


def check_pruning(count=40000, depth=5000):
    """Function n wastes n bytes, on a line of its own. A chain of frames wastes one more."""
    Path("large.c").write_text(("x" * 200 + "\n") * count)
    p = w.Profile()
    dead, main = p.waste("dead-store"), p.frame(0, "main", 1, file="large.c")
    for n in range(1, count + 1):
        site = p.frame(main, f"function_{n}", n, file="large.c")
        dead.row(site, site, bytes=n, wasted=n)
    for _ in range(depth):
        main = p.frame(main, "again", 1, file="large.c")
    dead.row(main, main, bytes=10**6, wasted=10**6)
    p.write("large.prof")
    total = count * (count + 1) // 2 + 10**6

    page = export("large")
    assert page.stat().st_size < 10**7
    data = sections(page)
    [dead] = data["analyses"]
    functions, kept = by_name(data, dead["functions"]), len(dead["functions"]["rows"]) - 2
    assert 1000 < kept < count
    expect(dead["functions"]["count"], count + 2)
    expect(functions.pop("main")[0], [total, total])
    expect(set(functions), {"again"} | {f"function_{count - i}" for i in range(kept)})
    expect(dead["functions"]["largestPruned"], round((count - kept) / total, 9))
    assert all(row[3] <= i for i, row in enumerate(dead["tree"]["rows"]))  # Parents come first.
    expect((dead["cutAtDepth"], len(dead["paths"]["rows"][0]["path"])), (200, 64 + 1 + 16))
    assert 1000 < len(data["sources"][0]["lines"]) < count

    data = sections(export("large", "--all"))
    expect(len(data["analyses"][0]["functions"]["rows"]), count + 2)
    expect(len(data["sources"][0]["lines"]), 1 + count)


check_counts()
check_numbers()
check_spread()
check_sources()
check_pruning()
