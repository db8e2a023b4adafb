"""Running other commands, and telling the user how it goes."""

import shlex
import subprocess
import sys
from pathlib import Path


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
