"""Running other commands, and telling the user how it goes."""

import json
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple


class Error(Exception):
    """A problem that ends the benchmark, with a message for the user."""


def progress(message: str) -> None:
    sys.stderr.write(message + "\n")


def output_of(*command: str | Path) -> str:
    words = [str(word) for word in command]
    try:
        done = subprocess.run(
            words, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace"
        )
    except OSError as error:
        raise Error(f"cannot run {words[0]}: {error.strerror}") from error
    if done.returncode:
        raise Error(f"{shlex.join(words)} failed\n{done.stderr}".rstrip())
    return done.stdout


def report_of(ctxsan: Path, profile: Path, *options: str) -> Any:
    return json.loads(output_of(ctxsan, "report", "--format=json", *options, profile))


class Usage(NamedTuple):
    """What programs/measure.c writes."""

    cpu: float
    elapsed: float
    peak: int

    @classmethod
    def read(cls, path: Path) -> "Usage":
        cpu, elapsed, peak = path.read_text(encoding="utf-8").split()
        return cls(float(cpu), float(elapsed), int(peak))


def usage_of(measure: Path, *command: str | Path) -> Usage:
    """Runs a command under that program."""
    with tempfile.NamedTemporaryFile() as file:
        output_of(measure, file.name, *command)
        return Usage.read(Path(file.name))
