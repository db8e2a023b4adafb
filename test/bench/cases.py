"""The programs of docs/cases.md, each as it is and with its fix."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from subjects import EXAMPLES, Probe


@dataclass(frozen=True)
class Case(Probe):
    fixed: bool = False

    def _compiler(self, compilers: Path) -> list[str]:
        fix = ["-DFIXED"] if self.fixed else []
        if self.source.endswith(".rs"):
            fix = ["--cfg", 'feature="fixed"'] if self.fixed else []
            return ["rustc", "-O", "--edition=2021", *fix, self.source]
        name = "clang" if self.source.endswith(".c") else "flang-new"
        return [str(compilers / name), "-O2", *fix, self.source, "-lm"]

    def can_build(self, compilers: Path) -> bool:
        return shutil.which(self._compiler(compilers)[0]) is not None

    def build_command(self, folder: Path, compiler: list[str]) -> list[str]:
        return [*self._compiler(Path(compiler[0]).parent), "-o", str(folder / "program")]


PAIRS = {
    source.name: (
        Case(f"@case-{source.stem}", str(source)),
        Case(f"@case-{source.stem}-fixed", str(source), fixed=True),
    )
    for source in sorted((EXAMPLES / "cases").iterdir())
    if source.suffix in (".c", ".F90", ".rs")
}
