"""Drives the page as a user would, and checks what it shows.

The arguments name a browser, and a group of checks."""

import json
import re
import sys
from pathlib import Path

from browser import chromium
from firefox import firefox
from pages import HOSTILE, expect, export, write_app, write_hostile, write_random
from profile_writer import HEAP, Profile

LINKS_WITH_AMOUNTS = [
    f"{view} {kind}" for view, kinds in dict(
        overview="top card finding", findings="finding sites", diff="rows", flame="node",
        functions="functions callers callees lines card", paths="paths",
        source="hot margin partners owners touched claim", reuse="subjects",
        objects="objects accesses members holders", misses="subjects L1 L2",
    ).items() for kind in kinds.split()
]


def texts(selector):
    """What the matching elements show, each as one line."""
    found = browser.evaluate(f"[...document.querySelectorAll({json.dumps(selector)})]"
                             ".map(each => each.innerText ?? each.textContent)")
    return [" ".join(text.split()) for text in found]


def rows(table):
    return texts(f"[data-table={table}] tbody tr")


def element(selector, text):
    return (f"[...document.querySelectorAll({json.dumps(selector)})]"
            f".find(each => each.innerText.startsWith({json.dumps(text)}))")


def box(selector, text):
    return browser.evaluate(f"{element(selector, text)}.getBoundingClientRect().toJSON()")


def wait_for(condition):
    """Nothing here depends on how long the browser takes."""
    while not browser.evaluate(condition):
        browser.settle()


def settle():
    """The page notes each entry of the history as it draws it."""
    wait_for("history.state && !document.querySelector('.treemap:empty, .chart:empty')")


def point(selector, text, click=False):
    browser.evaluate(f"{element(selector, text)}.scrollIntoView({{block: 'nearest'}})")
    at = box(selector, text)
    browser.point(at["x"] + 7, at["y"] + 7, click)
    settle()


def click(selector, text):
    point(selector, text, click=True)


def press(*keys):
    for key in keys:
        browser.press(key)
        settle()


def visit(fragment):
    browser.evaluate(f"location.hash = {json.dumps(fragment)}")
    settle()


def back():
    browser.evaluate("new Promise(done => { addEventListener('hashchange', () => done(), "
                     "{once: true}); history.back(); })")
    settle()


def chosen(name):
    return browser.evaluate(f"document.querySelector('select[name={name}]').value")


def scrolled(selector):
    return f"document.querySelector({json.dumps(selector)}).scrollTop"


def every_view():
    """Yields the title of each, while it is shown."""
    for title in texts(".tabs a"):
        click(".tabs a", title)
        expect(texts(".tabs [aria-current]"), [title])
        [shown] = texts("main")
        assert shown and not re.search(r"NaN|undefined|Infinity|\[object", shown), shown
        yield title


def check_findings():
    expect(texts("a.total")[:2],
           ["dead-store 50% 1,000 bytes of 2,000 bytes stored", "mine 10 hits"])
    expect(texts("a.finding strong"), ["700 bytes dead in put", "300 bytes dead in main"])
    assert "Nothing was pruned" in texts(".page > .footnote")[0]
    click("a.finding", "#1")
    expect(texts("[data-access=earlier] li"), ["put app.c:2", "work app.c:5", "main app.c:10"])
    expect(texts("[data-access=later] li"), ["put app.c:2", "main app.c:11"])
    expect(texts(".blamed mark"), ["="])
    expect(box(".access", "dead")["top"], box(".access", "overwritten")["top"])
    click("[data-access=earlier] li a", "work")
    expect(texts("[data-access=earlier] .marked"), ["5 put(1);"])
    expect(texts(".blamed > h2 .place, .elsewhere > p"), ["app.c:2", "In its caller work"])
    press("j")
    expect((texts(".blamed .marked"), texts(".elsewhere")), (["12 std::fill();"], []))
    press("/", *"put")
    expect(texts("a.finding strong"), ["700 bytes dead in put"])
    press("x")
    expect(texts(".empty"), ['Nothing matches "putx".'])
    press("Escape")


def check_flame():
    press("3")
    expect(texts(".node"), ["all 1,000 bytes", "main 1,000 bytes", "work 600 bytes", "put",
                            "put 600 bytes"])
    expect(round(box(".node", "work")["width"] / box(".node", "all")["width"], 2), 0.6)
    point(".node", "work")
    expect(texts(".tip dd"), ["600 bytes, 60% of all", "75%"])
    press("/", *"PUT")
    expect((len(texts(".found")), texts("output")), (2, ["Matches hold 70% of all"]))
    press("Escape", "ArrowDown", "ArrowDown", "ArrowDown", "Enter")
    expect(texts(".steps a"), ["all", "main", "work"])
    expect(box(".node", "work")["width"], box(".node", "all")["width"])

    # The link keeps the zoom, the analysis and the metric.
    press("a", "m", "m")
    browser.open(app, browser.evaluate("location.hash"))
    expect(texts(".node"), ["all 0.625", "main 0.625", "work 0.250", "put 0.250"])
    press("Escape", "m")
    expect(texts(".node")[:4], ["all 9", "main 9", "walk 9", "work 7"])
    visit("view=flame&from=leaves")
    expect(texts(".node")[1:4], ["put 700 bytes", "main 300 bytes", "work 600 bytes"])


def check_tables():
    visit("view=functions&analysis=mine&metric=touched")
    expect(rows("functions")[0], "put app.c 150 bytes 94% 150 bytes 94%")
    expect(rows("callers"), ["work app.c 100 bytes 63%", "main app.c 100 bytes 63%"])
    click("[data-table=callers] tr", "work")
    expect(rows("callees"), ["put app.c 100 bytes 63%"])
    back()
    expect(texts("h1 .name"), ["put"])

    visit("view=source")
    expect(texts("[data-line='2'] .margin, [data-line='5'] .margin"),
           ["700 bytes 70% 2", "600 bytes 5"])
    expect(rows("partners"), ["this line 700 bytes 70%"])
    expect(rows("touched"), ["heap from main app.c:12 700 bytes 70%"])
    visit("view=objects")
    expect(rows("fields"), ["head 600 bytes 60%", "tail 100 bytes 10%"])
    press("j")
    expect(rows("accesses"), ["app.c:12 std::fill(); 300 bytes 30%"])
    visit("view=objects&metric=bytes")
    expect(rows("objects"), ["(no object) 2,000 bytes 100%"])
    visit("view=objects&by=field")
    expect(rows("members"),
           ["head 600 bytes 60%", "(no field) 300 bytes 30%", "tail 100 bytes 10%"])

    visit("view=reuse")
    expect(rows("bins"), ["0 50 50%", "1 20 20% 64 B 50%", "2 to 3 10 10% 128 B 30%",
                          "4 to 7 10 10% 256 B 20%", "8 to 15 0 0% 512 B 10%", "cold 10 10%"])
    visit("view=misses")
    expect(rows("L1"), ["cold 2 20%", "conflict 8 80%"])
    press("j")
    expect(rows("L1"), ["cold 0 0%", "conflict 8 100%"])
    press("?")
    assert "zoom out" in texts("dialog")[0]
    click("dialog", "Keys")


def check_d3():
    visit("view=treemap")
    put, main = (box(".node", name) for name in ("put", "main"))
    expect(round(put["width"] * put["height"] / (main["width"] * main["height"]), 1), 2.3)
    click(".node", "put")
    click(".node", "line 2")
    expect(texts(".marked .n"), ["2"])
    visit("view=reuse")
    expect((len(texts("rect.mark")), len(texts("circle.mark"))), (6, 4))
    assert "Redistribution and use" in app.read_text(encoding="utf-8")


def check_timeline():
    """Each address is loaded once, so the axis of reuse ends at 1 and has fractions below."""
    browser.open(export("traced"), "#view=timeline")
    settle()
    expect(texts(".columns + .columns .chart svg > text[text-anchor=end]"),
           ["0", "0.2", "0.4", "0.6", "0.8", "1"])


def check_without_d3():
    text = re.sub(r"<script>\n// https://d3js.*?</script>", "", app.read_text("utf-8"), flags=re.S)
    Path("plain.html").write_text(text, encoding="utf-8")
    browser.open(Path("plain.html"))
    expect([title for title in every_view() if "node-d3-hierarchy" in texts("main")[0]],
           ["Treemap", "Reuse"])


def check_diff():
    write_app("old", through_work=200, filled=0)
    write_app("new", through_work=0, filled=500)
    browser.open(export("new", "--before=old.prof"), "#view=diff")
    expect(texts("a.total")[0], "dead-store +100% wasted: 300 bytes → 600 bytes")
    expect([row.split()[:3] for row in rows("changes")],
           [["shrank", "dead-store", "put"], ["new", "dead-store", "main"]])
    click(".toggle a", "By line")
    expect(rows("rows")[0], "main app.c:12 std::fill(); 0 bytes 500 bytes +500 bytes new")
    assert rows("rows")[1].endswith("300 bytes 100 bytes −200 bytes −67%")
    press("a")
    expect(texts(".empty"), ["Nothing changed."])
    press("/", "x")
    expect(texts(".empty"), ['Nothing matches "x".'] * 2)


def check_hostile():
    write_hostile()
    browser.open(export("hostile", "--before=hostile.prof"))
    for _ in every_view():
        expect(texts("img, main script"), [])
    visit("view=source")
    expect(texts("[data-line='1'] code"), [HOSTILE.replace("\u202e", "\\u202e")])
    for view in set(re.findall(r"view=\w+", browser.evaluate("document.body.innerHTML"))):
        names = "analysis metric finding function object file line row zoom earlier via".split()
        visit("&".join([view, *(f"{name}=99999" for name in names)]))
        assert texts("main")[0]


def check_colours():
    """Each language has its own comments, and in the other they are operators."""
    for name, comment in ("a.c", "// b ! c"), ("a.F90", "! c"):
        Path(name).write_text("x = a // b ! c\n")
        profile = Profile()
        site = profile.frame(0, "main", 1, file=name)
        profile.waste("dead-store").row(site, site, wasted=8)
        profile.write("colours.prof")
        browser.open(export("colours"), "#view=source")
        expect(texts(".listing [data-line] .comment"), [comment])


def check_names():
    """A search sees what the user sees, and a library's frame has its source."""
    Path("include/c++").mkdir(parents=True, exist_ok=True)
    library = str(Path("include/c++/vector").absolute())
    Path(library).write_text("void push_back() {}\n")
    profile = Profile()
    name = "a_container_with_a_very_long_name_indeed_that_fits_no_list_or_column_of_the_page"
    site = profile.frame(0, f"{name}<std::basic_string<char, traits>>::insert(int)", 2)
    inner = profile.frame(site, "std::push_back", 1, file=library)
    thing = profile.object(HEAP, field="next", allocated=site, type="Node")
    profile.waste("dead-store").row(inner, inner, object=thing, wasted=8)
    profile.write("names.prof")
    Path("rules").write_text("# A comment.\ndead-store:absent\n")
    browser.open(export("names", "--suppressions=rules"))
    expect(texts(".warning"), ["rules:2: The suppression 'dead-store:absent' matched nothing."])
    visit("view=functions")
    cell, scope, own = box(".list td", name), box(".long > *", name), box(".long > *", "::")
    assert scope["right"] <= own["left"] + 1 and own["width"] > 50 and own["right"] < cell["right"]
    for word, share in ("string", "0%"), ("insert", "100%"):
        visit(f"view=flame&q={word}")
        expect(texts("output"), [f"Matches hold {share} of all"])
    visit("view=objects&by=field")
    expect(rows("members"), ["Node.next 8 bytes 100%"])
    visit("view=paths")
    click("[data-access=later] .frame", "std::")
    expect(texts("[data-access=later] .marked"), ["1 void push_back() {}"])


def random_page():
    write_random("older", 1)
    write_random("random", 2)
    return export("random", "--all", "--before=older.prof")


def check_selection():
    browser.open(random_page())
    expect([title.split(" in all")[0][:19] for title in texts("h2")[:2]],
           ["Where the time goes", "What can be saved e"])
    visit("view=diff")
    assert texts("a.total")[0].startswith("time")

    # A finding's links have its analysis, and the tabs its line.
    visit("view=findings&analysis=cache&q=silent")
    [place] = texts(".blamed > h2 .place")
    click(".frames .place", "")
    expect((chosen("analysis"), chosen("metric")), ("silent-store", "wasted"))
    back()
    click(".tabs a", "Source")
    expect(texts(".list .chosen .name"), [place])

    # The level and the line go from Misses to Source, and back.
    visit("view=misses&by=line")
    click(".toggle a", "L2")
    press("j", "j")
    [place] = texts("h1 .name")
    click(".tabs a", "Source")
    expect((chosen("metric"), texts(".list .chosen .name")), ("l2_misses", [place]))
    click(".tabs a", "Misses")
    expect(texts("h1 .name, .toggle [aria-current]"), ["Lines", "L2", place])

    # A line is under its own file, and a template's lines are whole.
    visit("view=treemap&analysis=time")
    if browser.evaluate("!!globalThis.d3"):
        click(".node", "steps.inc")
        expect(texts(".node > .name")[:2], ["steps.inc", "emit"])
        press("Escape")
        click(".node", "b.h")
        expect(len([name for name in texts(".node > .name") if name.startswith("sum")]), 1)

    # One key enters the details. Back returns to the scrolling, and keeps the theme.
    browser.resize(1000, 320)
    visit("view=findings")
    press("j", "Enter", "PageDown")
    wait_for(f"{scrolled('.details')} > 50")
    press("Escape")
    expect(browser.evaluate("document.activeElement.matches('.finding[aria-current]')"), True)
    browser.evaluate(f"{scrolled('.details')} = 40")
    press("1", "t")
    theme = browser.evaluate("document.documentElement.dataset.theme")
    back()
    expect(browser.evaluate(f"[{scrolled('.details')}, document.documentElement.dataset.theme]"),
           [40, theme])
    browser.resize(1400, 900)

    profile, frame = Profile(), 0
    for depth in range(40):
        frame = profile.frame(frame, f"level{depth}", 1)
    profile.waste("dead-store").row(frame, frame, wasted=8)
    profile.write("deep.prof")
    browser.open(export("deep"), "#view=paths")
    click(".frame", "level0")
    expect(texts(".frames [aria-current]"), ["level0", "level39"])
    assert browser.evaluate(scrolled(".frames")) > 300


def check_properties():
    """The amount beside any link is the amount at its target, and no texts overlap."""
    browser.open(random_page())
    browser.evaluate(Path(__file__).with_name("properties.js").read_text().rstrip(";\n"))
    browser.resize(600, 300)  # Little to paint.
    kinds = LINKS_WITH_AMOUNTS + ["treemap node"] * browser.evaluate("!!globalThis.d3")
    expect(browser.evaluate(f"properties.walk(7, {kinds}, 4)"), {"faults": [], "missing": []})
    for width in 390, 900:
        browser.resize(width, 800)
        for title in every_view():
            expect((width, title, browser.evaluate("properties.overlaps()")), (width, title, []))
    browser.resize(1400, 900)

    # The controls: each property can fail.
    visit("view=overview")
    browser.evaluate("document.querySelector('.command').style.marginLeft = '-50px'")
    assert browser.evaluate("properties.overlaps()")
    browser.evaluate("document.querySelector('a.total .amount').textContent += '0'")
    expect(len(browser.evaluate("properties.check(document.querySelector('a.total'))")), 1)


def check_empty():
    profile = Profile(command=[])
    profile.waste("dead-store")
    profile.write("empty.prof")
    browser.open(export("empty"))
    expect(texts(".empty"), ["No findings. CtxSan sees nothing worth fixing."])
    expect(len(list(every_view())), 8)


def check_views():
    browser.open(app)
    check_findings()
    check_flame()
    check_tables()
    if browser.evaluate("!!globalThis.d3"):
        check_d3()
        check_timeline()
    check_diff()


def check_inputs():
    check_without_d3()
    check_hostile()
    check_colours()
    check_empty()
    check_names()
    browser.open(export("real"))
    assert "clear_counts" in texts("a.finding")[0]
    expect(len(list(every_view())), 8)


write_app()
app = export("app")
with {"chromium": chromium, "firefox": firefox}[sys.argv[1]]() as browser:
    globals()[f"check_{sys.argv[2]}"]()
    expect(browser.problems(), [])

    # The control: a request would have been noticed, and is refused.
    browser.evaluate("document.body.appendChild(document.createElement('script')).text = "
                     "'for (const url of [`absent.txt`, `data:,`]) fetch(url).catch(() => {})'")
    assert any(browser.settle() or browser.problems() for _ in range(300))
