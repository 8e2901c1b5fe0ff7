"""Grouping deaths that are close in place and time into fights."""

import math
from collections import Counter
from dataclasses import dataclass, field

from ..model.frame import Event
from .place_names import Spot


@dataclass
class Fight:
    at: Spot  # the middle of its deaths
    last: float = 0  # game seconds at the latest of them
    deaths: int = 0
    losses: Counter[int] = field(default_factory=Counter)  # to teams, of each team in it, even if it has lost nobody
    unclaimed: Counter[int] = field(default_factory=Counter)  # those that each team lost to no team
    fallen_neutrals: int = 0
    has_neutrals: bool = False
    announced: bool = False


class Fights:
    def __init__(self) -> None:
        self.ongoing: list[Fight] = []

    def add(self, death: Event, seconds: float, reach: float) -> None:
        spot = death.x, death.y
        fight = next((fight for fight in self.ongoing if math.dist(fight.at, spot) <= reach), None)
        if not fight:
            self.ongoing.append(fight := Fight(spot))
        fight.deaths, fight.last = fight.deaths + 1, seconds
        x, y = fight.at
        fight.at = x + (death.x - x) / fight.deaths, y + (death.y - y) / fight.deaths
        fight.losses.update({team: 0 for team in (death.team, death.other) if team})
        if death.team:
            (fight.losses if death.other else fight.unclaimed)[death.team] += 1
        elif death.other:
            fight.fallen_neutrals, fight.has_neutrals = fight.fallen_neutrals + 1, True

    def end(self, quiet_since: float) -> list[Fight]:
        """Remove and return the fights with no death after that moment."""
        ended = [fight for fight in self.ongoing if fight.last <= quiet_since]
        self.ongoing = [fight for fight in self.ongoing if fight.last > quiet_since]
        return ended
