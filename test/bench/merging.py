"""Whether the memory of a merge follows its result, and not the number of its inputs."""

from pathlib import Path

from commands import usage_of

FEW, MANY = 2, 10_000


def growth(measure: Path, ctxsan: Path, profile: Path) -> float:
    """The peak for many copies of a profile, over the peak for a few."""
    inputs = profile.with_suffix(".list")
    merge = (ctxsan, "merge", "-o", profile.with_suffix(".sum"), f"--files-from={inputs}")

    def peak(count: int) -> int:
        inputs.write_text(f"{profile}\n" * count, encoding="utf-8")
        return usage_of(measure, *merge).peak

    return peak(MANY) / peak(FEW)
