"""Which names are those of replays. It stands outside `replay`, which is slow to import."""

from pathlib import Path

SUFFIX = ".crenel"


def is_replay(name: str | Path) -> bool:
    return Path(name).suffix.lower() == SUFFIX
