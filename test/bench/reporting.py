"""How long a large profile takes to report, beside `sort` on its folded export."""

from pathlib import Path

from commands import output_of, usage_of

VIEWS = {
    "findings": (),
    "json": ("--format=json",),
    "inclusive": ("--by=function", "--inclusive"),
    "tree": ("--tree=top-down",),
}
TURNS = 3


def times(measure: Path, ctxsan: Path, profile: Path) -> dict[str, float]:
    """The least CPU seconds of each view, and of `sort` at its fastest: by bytes, on one thread."""
    folded = profile.with_suffix(".folded")
    output_of(ctxsan, "export", "--to=folded", "-o", folded, profile)
    commands: dict[str, tuple[str | Path, ...]] = {
        view: (ctxsan, "report", *options, profile) for view, options in VIEWS.items()
    }
    commands["sort"] = ("env", "LC_ALL=C", "sort", "--parallel=1", "-o", f"{folded}.sorted", folded)
    turns = [
        {name: usage_of(measure, *command).cpu for name, command in commands.items()}
        for _ in range(TURNS)
    ]
    folded.unlink()
    Path(f"{folded}.sorted").unlink()
    return {name: min(turn[name] for turn in turns) for name in commands}
