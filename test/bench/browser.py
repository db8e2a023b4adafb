"""Headless Chromium, driven by the DevTools protocol over a pipe. The tests use it too."""

import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --disable-dev-shm-usage --remote-debugging-pipe "
    "--disable-ipc-flooding-protection --disable-smooth-scrolling"
).split() + ["--host-resolver-rules=MAP * ~NOTFOUND"]
TWO_FRAMES = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
KEY_CODES = {"Enter": 13, "PageDown": 34, "ArrowDown": 40}  # Those that it acts on by itself.
PROBLEMS = ("Runtime.exceptionThrown", "Log.entryAdded", "Page.javascriptDialogOpening")


class Browser:
    def __init__(self, commands: IO[bytes], replies: IO[bytes]) -> None:
        self.events: list[dict[str, Any]] = []
        self._commands, self._replies, self._unread, self._sent = commands, replies, b"", 0
        self._session: dict[str, str] = {}
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in "Page", "Runtime", "Log", "Network":
            self.call(f"{domain}.enable")
        self.resize(1400, 900)

    def _receive(self) -> dict[str, Any]:
        while b"\0" not in self._unread:
            more = self._replies.read(1 << 20)
            if not more:
                raise OSError("Chromium has stopped")
            self._unread += more
        text, self._unread = self._unread.split(b"\0", 1)
        message: dict[str, Any] = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method: str, **parameters: Any) -> Any:
        self._sent += 1
        command = {"id": self._sent, "method": method, "params": parameters, **self._session}
        self._commands.write(json.dumps(command).encode() + b"\0")
        self._commands.flush()
        while (reply := self._receive()).get("id") != self._sent:
            pass
        if "error" in reply:
            raise OSError(f"{method}: {reply['error']}")
        return reply["result"]

    def evaluate(self, script: str) -> Any:
        done = self.call("Runtime.evaluate", expression=script, returnByValue=True,
                         awaitPromise=True)
        if "exceptionDetails" in done:
            raise OSError(f"{script}: {done['result'].get('description')}")
        return done["result"].get("value")

    def settle(self) -> None:
        """Waits until the page has been drawn."""
        self.evaluate(TWO_FRAMES)

    def resize(self, width: int, height: int) -> None:
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height,
                  deviceScaleFactor=1, mobile=False)

    def point(self, x: float, y: float, click: bool) -> None:
        for event in "mouseMoved", *["mousePressed", "mouseReleased"] * click:
            self.call("Input.dispatchMouseEvent", type=event, x=x, y=y, clickCount=1,
                      button="left" if click else "none")

    def press(self, key: str) -> None:
        text = "\r" if key == "Enter" else key if len(key) == 1 else ""
        self.call("Input.dispatchKeyEvent", type="keyDown", key=key, text=text,
                  windowsVirtualKeyCode=KEY_CODES.get(key, 0))

    def open(self, page: Path, fragment: str = "") -> float:
        """Loads a page afresh, and returns the seconds until it was drawn."""
        for url in "about:blank", page.absolute().as_uri() + fragment:
            seen = len(self.events)
            self.call("Page.navigate", url=url)
            while all(event["method"] != "Page.loadEventFired" for event in self.events[seen:]):
                self._receive()
        return float(self.evaluate(f"{TWO_FRAMES}.then(() => performance.now() / 1000)"))

    def problems(self) -> list[dict[str, Any]]:
        """Errors, dialogs, refusals by the page's policy, and requests for anything but a page."""
        return [
            event for event in self.events
            if event["method"] in PROBLEMS
            or event["method"] == "Network.requestWillBeSent"
            and not event["params"]["request"]["url"].startswith("data:")
            and not (event["params"]["type"] == "Document"
                     and event["params"]["request"]["url"].startswith("file:"))
        ]


@contextmanager
def chromium() -> Iterator[Browser]:
    program = shutil.which("chromium")
    if not program:
        raise OSError("chromium is not installed")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        flags = [*FLAGS, f"--user-data-dir={folder}", *["--no-sandbox"] * (os.geteuid() == 0)]
        # It reads commands from descriptor 3, and replies on 4.
        command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh", program, *flags]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0,
                              stderr=subprocess.DEVNULL) as process:
            assert process.stdin and process.stdout
            try:
                yield Browser(process.stdin, process.stdout)
            finally:
                process.terminate()
