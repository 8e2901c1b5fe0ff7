"""Who plays a match, where, and with which starting armies."""

from collections.abc import Sequence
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
    factions: list[str | None]
    alliances: list[list[int]]  # each of two or more teams, in order

    @property
    def teams(self) -> int:
        return len(self.generals)

    def faction_of(self, team: int) -> str | None:
        """None for the neutrals."""
        return self.factions[team - 1] if team else None


def alliance_numbers(alliances: Sequence[Sequence[int]], teams: int) -> list[int]:
    """For each team from nobody up, a number that it shares with its allies alone. They count from 0 with no gap.

    >>> alliance_numbers([[2, 4]], 4)
    [0, 1, 2, 3, 2]
    """
    firsts = [min(next((group for group in alliances if team in group), [team])) for team in range(teams + 1)]
    return list(map(sorted(set(firsts)).index, firsts))
