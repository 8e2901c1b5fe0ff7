"""Who plays a match, where, and with which starting armies."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Army:
    team: int
    counts: dict[str, int]
    standoff: float | None
    charge: float


@dataclass(frozen=True)
class Lineup:
    scenario: str
    map: str
    generals: list[str]
    difficulty: list[str]
    armies: list[Army]
    stretch: float  # of the map

    @property
    def teams(self) -> int:
        return len(self.generals)
