"""Prints each link of the manual, and each mention of a page in the source, that leads nowhere."""
import re
import sys
from pathlib import Path


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text())


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


checkout = Path(sys.argv[1])
pages = [checkout / "README.md", *sorted(checkout.glob("docs/*.md"))]
for page in pages:
    for link in re.findall(r"\]\((?!https:)([^)]+)\)", prose(page)):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or anchor and anchor not in anchors(target):
            print(f"{page.name}: {link}")

for page in pages[1:]:
    if f"(docs/{page.name})" not in prose(pages[0]):
        print(f"README.md does not list {page.name}")

for folder in "include", "llvm-pass", "runtime", "test", "tools":
    for source in sorted((checkout / folder).rglob("*")):
        text = source.read_text(errors="replace") if source.is_file() else ""
        for name in re.findall(r"docs/[\w-]+\.md", text):
            if not (checkout / name).exists():
                print(f"{source.name}: {name}")
