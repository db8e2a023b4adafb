"""What is measured: the programs of a workloads script, and the small ones in programs/."""

import re
from dataclasses import dataclass
from pathlib import Path

from commands import Error, output_of
from toolchain import digest

CHECKOUT = Path(__file__).resolve().parents[2]
PROGRAMS = CHECKOUT / "test" / "bench" / "programs"
EXAMPLES = CHECKOUT / "docs" / "examples"


@dataclass(frozen=True)
class Workload:
    name: str
    script: Path

    def prepare(self) -> None:
        """Fetches the source, so that the first build's time does not include it."""
        output_of(self.script, "source", self.name)

    def version(self) -> str:
        return digest(self.script)

    def build_command(self, folder: Path, compiler: list[str]) -> list[str]:
        return [str(self.script), "build", self.name, str(folder)]

    def run_command(self, folder: Path, launcher: list[str]) -> list[str]:
        return [str(self.script), "run", self.name, str(folder), *launcher]

    def runs(self, repeat: int) -> int:
        return repeat


@dataclass(frozen=True)
class Probe:
    """A program that shows one cost. Its name cannot be a workload's."""

    name: str
    source: str
    arguments: tuple[str, ...] = ()
    runs_per_repeat: int = 1  # 0 is a single run.
    flags: tuple[str, ...] = ()

    def prepare(self) -> None:
        pass

    def can_build(self, compilers: Path) -> bool:
        if "-fopenmp" not in self.flags:
            return True
        found = output_of(compilers / "clang", "-print-file-name=libomp.so").strip()
        return Path(found).is_absolute() or (compilers.parent / "lib" / "libomp.so").exists()

    def version(self) -> str:
        return " ".join([digest(PROGRAMS / self.source), *self.flags])

    def build_command(self, folder: Path, compiler: list[str]) -> list[str]:
        source, program = str(PROGRAMS / self.source), str(folder / "program")
        return [*compiler, "-pthread", source, *self.flags, "-o", program]

    def run_command(self, folder: Path, launcher: list[str]) -> list[str]:
        return [*launcher, str(folder / "program"), *self.arguments]

    def runs(self, repeat: int) -> int:
        return max(repeat * self.runs_per_repeat, 1)


Subject = Workload | Probe

WORKING_SET = Probe("@working-set", "working-set.c", runs_per_repeat=0)
ONE_THREAD = Probe("@one-thread", "threads.c", ("1",))
TWO_THREADS = Probe("@two-threads", "threads.c", ("2",))
MILLION = Probe("@million", "contexts.c", ("1000000",), runs_per_repeat=0)
TEN_MILLION = Probe("@ten-million", "contexts.c", ("10000000",), runs_per_repeat=0)
EMPTY = Probe("@empty", "empty.c", runs_per_repeat=10)
LIBRARY_CALLS = Probe("@library-calls", "library-calls.c", flags=("-lz",))
OSTREAM = Probe("@ostream", "ostream.cpp", flags=("-lstdc++",))
BARRIER = Probe("@barrier", "barrier.c")
MIXED_HEAP = Probe("@mixed-heap", "mixed-heap.c", runs_per_repeat=0)
STRING_MAP = Probe("@string-map", "string-map.cpp", runs_per_repeat=0, flags=("-lstdc++",))
HUGE = Probe("@huge", "huge-function.c", flags=("-c",))
TENFOLD = Probe("@tenfold", "huge-function.c", flags=("-c", "-DTENFOLD"))
ONE_READER = Probe("@one-reader", "readers.c", ("1",))
TWO_READERS = Probe("@two-readers", "readers.c", ("2",))
EXPLOSIONS = tuple(
    Probe(f"@{shape}-explosion", "explosion.c", (shape,), runs_per_repeat=0)
    for shape in ("narrow", "wide")
)
ACCOUNTS = Probe("@accounts", "accounts.c")
STENCIL = Probe("@stencil", "stencil.c", flags=("-fopenmp",))


def workloads(script: Path) -> list[Workload]:
    names = output_of(script, "list").split()
    if not names or not all(re.fullmatch(r"\w[\w.+-]*", name) for name in names):
        raise Error(f"'{script} list' must print the names of programs, one a line")
    return [Workload(name, script) for name in names]
