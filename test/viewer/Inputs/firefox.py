"""Headless Firefox, driven by its Marionette protocol, with the methods of bench/browser.py."""

import json
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from browser import TWO_FRAMES

PATIENCE_MS = 600_000
PREFERENCES = {
    "marionette.port": 0,  # Any free one, which it then writes to a file.
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "dom.navigation.navigationRateLimit.count": 0,
    "dom.navigation.locationChangeRateLimit.count": 0,
    "dom.max_script_run_time": 0,
    "general.smoothScroll": False,
    # Each process that it does not start saves seconds on a busy machine.
    "browser.newtab.preload": False,
    "browser.newtabpage.enabled": False,
    "dom.ipc.processPrelaunch.enabled": False,
    "extensions.webextensions.remote": False,
    "network.process.enabled": False,
    "ui.prefersReducedMotion": 1,
}
KEYS = {"Enter": "\ue006", "Escape": "\ue00c", "PageDown": "\ue00f", "ArrowRight": "\ue014",
        "ArrowDown": "\ue015"}
# Marionette sees a page's elements, but not its variables.
WATCH = b"""<head><script>
    for (const kind of ["error", "securitypolicyviolation"])
        addEventListener(kind, event =>
            document.documentElement.dataset.problem ??= event.message ?? event.blockedURI);
    </script>"""


class Firefox:
    def __init__(self, stream):
        self._stream, self._problems, self._openings = stream, [], 0
        self._receive()
        limits = {"script": PATIENCE_MS, "pageLoad": PATIENCE_MS}
        self.call("WebDriver:NewSession", timeouts=limits, unhandledPromptBehavior="ignore")
        self.call("WebDriver:SetWindowRect", width=1500, height=1100)
        self.resize(1400, 900)

    def _receive(self):
        length = b""
        while not length.endswith(b":"):
            length += (more := self._stream.read(1))
            if not more:
                raise OSError("Firefox has stopped")
        return json.loads(self._stream.read(int(length[:-1])))

    def call(self, command, **parameters):
        text = json.dumps([0, 0, command, parameters]).encode()
        self._stream.write(b"%d:%s" % (len(text), text))
        self._stream.flush()
        error, result = self._receive()[2:]
        if error:
            raise OSError(f"{command} {parameters}: {error['message']}")
        return result

    def evaluate(self, script):
        return self.call("WebDriver:ExecuteScript", script=f"return ({script}\n)", args=[])["value"]

    def settle(self):
        """Firefox may stop drawing a page that it takes to be hidden."""
        self.evaluate(f"Promise.race([{TWO_FRAMES}, new Promise(done => setTimeout(done, 5000))])")

    def resize(self, width, height):
        """A window is never as narrow as a phone, so this sizes the page inside it."""
        style = f"max-width: {width}px; max-height: {height}px"
        self.call("Marionette:SetContext", value="chrome")
        self.evaluate(f"gBrowser.selectedBrowser.style.cssText = '{style}'")
        self.call("Marionette:SetContext", value="content")
        while self.evaluate("[innerWidth, innerHeight]") != [width, height]:
            self.settle()

    def _act(self, kind, *actions):
        self.call("WebDriver:PerformActions", actions=[dict(type=kind, id=kind, actions=actions)])

    def point(self, x, y, click):
        buttons = [dict(type=kind, button=0) for kind in ("pointerDown", "pointerUp")]
        self._act("pointer", dict(type="pointerMove", x=round(x), y=round(y)), *buttons * click)

    def press(self, key):
        value = KEYS.get(key, key)
        self._act("key", dict(type="keyDown", value=value), dict(type="keyUp", value=value))

    def open(self, page, fragment=""):
        self.problems()
        self._openings += 1  # Under the same name, a fragment would not load it afresh.
        copy = Path(f"opened-{self._openings}.html")
        copy.write_bytes(page.read_bytes().replace(b"<head>", WATCH, 1))
        self.call("WebDriver:Navigate", url=copy.absolute().as_uri() + fragment)
        while not self.evaluate(f"location.pathname.endsWith('/{copy}')"):
            time.sleep(0.1)
        self.settle()

    def problems(self):
        """Of each page, the first error or refusal by its policy."""
        if problem := self.evaluate("document.documentElement.dataset.problem"):
            self._problems.append(problem)
        return self._problems


@contextmanager
def firefox():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        Path(folder, "user.js").write_text("".join(
            f"user_pref({json.dumps(name)}, {json.dumps(value)});\n"
            for name, value in PREFERENCES.items()))
        command = ["env", f"HOME={folder}", "firefox-esr", "--headless", "--no-remote",
                   "--marionette", "--remote-allow-system-access", "--profile", folder]
        quiet = subprocess.DEVNULL
        with subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet) as process:
            try:
                port = Path(folder, "MarionetteActivePort")
                while not (port.exists() and port.read_text()):
                    if process.poll() is not None:
                        raise OSError("Firefox did not start")
                    time.sleep(0.1)
                with socket.create_connection(("127.0.0.1", int(port.read_text()))) as connection:
                    yield Firefox(connection.makefile("rwb"))
            finally:
                process.kill()
