"""The CtxSan under test, the stock compiler behind it, and the machine."""

import hashlib
import os
import platform
import re
from pathlib import Path

from commands import Error, output_of


def digest(*files: Path) -> str:
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:16]


def machine() -> str:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return (
        f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} cores, "
        f"{memory / 2**30:.0f} GB, Linux {platform.release()}"
    )


class Toolchain:
    def __init__(self, prefix: Path) -> None:
        def find(name: str) -> Path:
            if not (prefix / name).exists():
                raise Error(f"{prefix} is not a build or an installation of CtxSan: no {name}")
            return prefix / name

        self.ctxsan = find("bin/ctxsan")
        driver = find("libexec/ctxsan/clang")
        self._parts = [driver, find("lib/ctxsan/ctxsan-pass.so"), find("lib/ctxsan/libctxsan.a")]
        stock = re.search(r"^InstalledDir: (.*)", output_of(driver, "--version"), re.MULTILINE)
        if not stock:
            raise Error(f"{driver} --version does not say where clang is")
        self.compilers = driver.parent
        self.stock_compilers = Path(stock[1])
        self.stock_version = output_of(self.stock_compilers / "clang", "--version").splitlines()[0]
        self.version = output_of(self.ctxsan, "--version").strip()
        self.fingerprint = digest(*self._parts)

    def check_unchanged(self) -> None:
        if digest(*self._parts) != self.fingerprint:
            raise Error("CtxSan was rebuilt while the benchmark was building with it; run it again")
