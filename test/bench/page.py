"""The size of a profile's HTML page, and how long Chromium takes to show it."""

from pathlib import Path

from browser import chromium
from commands import output_of

OPENINGS = 3


def measure(ctxsan: Path, profile: Path) -> tuple[int, float]:
    """Bytes, and the seconds of the slowest opening, in a browser that is already running."""
    page = profile.with_suffix(".html")
    output_of(ctxsan, "export", "--to=html", "-o", page, profile)
    with chromium() as browser:
        return page.stat().st_size, max(browser.open(page) for _ in range(OPENINGS))
