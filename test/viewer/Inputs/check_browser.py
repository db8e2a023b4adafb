"""Drives the page in Chromium as a user would, and checks what each view shows."""

import json
import re
from pathlib import Path

from browser import chromium
from pages import HOSTILE, expect, export, write_app, write_hostile
from profile_writer import Profile


def texts(selector):
    """What the matching elements show, each as one line."""
    found = browser.evaluate(f"[...document.querySelectorAll({json.dumps(selector)})]"
                             ".map(each => each.innerText ?? each.textContent)")
    return [" ".join(text.split()) for text in found]


def rows(table):
    return texts(f"[data-table={table}] tbody tr")


def box(selector, text):
    return browser.evaluate(
        f"[...document.querySelectorAll({json.dumps(selector)})]"
        f".find(each => each.innerText.startsWith({json.dumps(text)}))"
        ".getBoundingClientRect().toJSON()")


def point(selector, text, *events):
    at = box(selector, text)
    for event in "mouseMoved", *events:
        browser.call("Input.dispatchMouseEvent", type=event, x=at["x"] + 9, y=at["y"] + 9,
                     button="left" if events else "none", clickCount=1)
    browser.settle()


def click(selector, text):
    point(selector, text, "mousePressed", "mouseReleased")


def press(*keys):
    for key in keys:
        text = "\r" if key == "Enter" else key if len(key) == 1 else ""
        browser.call("Input.dispatchKeyEvent", type="keyDown", key=key, text=text)
    browser.settle()


def visit(fragment):
    browser.evaluate(f"location.hash = {json.dumps(fragment)}")
    browser.settle()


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
    assert "Nothing was pruned" in texts(".footnote")[0]
    click("a.finding", "#1")
    expect(texts("[data-access=earlier] li"), ["put app.c:2", "work app.c:5", "main app.c:10"])
    expect(texts("[data-access=later] li"), ["put app.c:2", "main app.c:11"])
    expect(texts(".blamed mark"), ["="])
    expect(box(".access", "dead")["top"], box(".access", "overwritten")["top"])
    click("[data-access=earlier] li a", "work")
    expect(texts("[data-access=earlier] .marked"), ["5 put(1);"])
    press("j")
    expect(texts(".blamed .marked"), ["12 std::fill();"])
    press("/", *"put")
    expect(texts("a.finding strong"), ["700 bytes dead in put"])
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

    # The link keeps the zoom, the analysis, the metric and the theme.
    light = browser.evaluate("getComputedStyle(document.body).backgroundColor")
    press("a", "m", "m", "t")
    browser.open(app, browser.evaluate("location.hash"))
    expect(texts(".node"), ["all 0.625", "main 0.625", "work 0.250", "put 0.250"])
    assert browser.evaluate("getComputedStyle(document.body).backgroundColor") != light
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
    browser.evaluate("history.back()")
    browser.settle()
    expect(texts("h1 .name"), ["put"])

    visit("view=source")
    expect(texts("[data-line='2'] .margin, [data-line='5'] .margin"),
           ["700 bytes 70% 2", "600 bytes 5"])
    expect(len(rows("partners")), 2)
    visit("view=objects")
    expect(rows("fields"), ["head 600 bytes 60%", "tail 100 bytes 10%"])
    press("j")
    expect(rows("accesses"), ["app.c:12 std::fill(); 300 bytes 30%"])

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
    browser.settle()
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


def check_hostile():
    write_hostile()
    browser.open(export("hostile", "--before=hostile.prof"))
    for _ in every_view():
        expect(texts("img, main script"), [])
    visit("view=source")
    expect(texts("[data-line='1'] code"), [HOSTILE.replace("\u202e", "\\u202e")])
    for view in set(re.findall(r"view=\w+", browser.evaluate("document.body.innerHTML"))):
        names = "analysis metric finding function object file line row zoom earlier of".split()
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


def check_empty():
    profile = Profile(command=[])
    profile.waste("dead-store")
    profile.write("empty.prof")
    browser.open(export("empty"))
    expect(texts(".empty"), ["No findings. CtxSan sees nothing worth fixing."])
    expect(len(list(every_view())), 8)


write_app()
app = export("app")
with chromium() as browser:
    browser.open(app)
    check_findings()
    check_flame()
    check_tables()
    if browser.evaluate("!!globalThis.d3"):
        check_d3()
        check_timeline()
    check_without_d3()
    check_diff()
    check_hostile()
    check_colours()
    check_empty()
    browser.open(export("real"))
    assert "clear_counts" in texts("a.finding")[0]
    expect(len(list(every_view())), 8)
    expect(browser.problems(), [])

    # The control: a request would have been noticed, and is refused.
    assert browser.evaluate("fetch('absent.txt').then(() => false, () => true)")
    assert browser.problems()
