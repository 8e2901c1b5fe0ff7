"""How a match went."""

from dataclasses import dataclass, field

import numpy as np

from ..engine.ecs import state_hash
from .battlefield import Battlefield
from .census import head_count, name_counts
from .frame import Outcome
from .systems.basics import Team
from .systems.tallies import Attacking, Dealt, DeathMap, Fielded


@dataclass(frozen=True)
class TeamResult:
    general: str
    gold: float
    units: int
    losses: int
    wasted_march: float
    """The share of its walking that was for orders which its general withdrew before the units arrived or fought."""
    captures: int
    """How often a mine became its own."""
    survivors: dict[str, int]
    fielded: dict[str, int]
    """All the units that it has had, by kind."""
    damage: dict[str, float] = field(default_factory=dict)
    """What its units have dealt after defense, by kind. A last blow counts in full."""
    attacking: dict[str, float] = field(default_factory=dict)
    """The seconds for which its units have had a target in range, summed by kind."""

    @property
    def surviving_share(self) -> float:
        """Its living units, out of all that it has had."""
        return self.units / (sum(self.fielded.values()) or 1)


@dataclass(frozen=True)
class Result:
    seed: int
    winner: int | None
    reason: str
    """`castle`, `army`, `time_limit`, `stalemate`, or `stopped` for a match that is not over."""
    ticks: int
    seconds: float
    state_hash: str
    unit_ticks: int
    cpu_seconds: float
    teams: list[TeamResult]
    deaths: list[list[int]] = field(default_factory=list)
    """[column, row, units] for each square in which any died, on a grid of at most 40 by 40 over the map."""


def sum_up(world: Battlefield, cpu_seconds: float) -> Result:
    outcome = world[Outcome] or Outcome(None, "stopped")
    survivors, fielded = head_count(world), name_counts(world, world[Fielded])
    damage = name_counts(world, world[Dealt].round(2))
    attacking = name_counts(world, (world[Attacking] / world.tick_rate).round(3))
    deaths = world[DeathMap].counts.T
    books = [world.view(Team, number) for number in range(world.team_count + 1)]
    teams = [
        TeamResult(
            general=general,
            gold=round(books[team].gold, 6),
            units=sum(survivors[team].values()),
            losses=books[team].losses,
            wasted_march=books[team].wasted / (books[team].walked or 1),
            captures=books[team].captures,
            survivors=survivors[team],
            fielded=fielded[team],
            damage=damage[team],
            attacking=attacking[team],
        )
        for team, general in enumerate(world.generals, 1)
    ]
    return Result(
        seed=world.seed,
        winner=outcome.winner,
        reason=outcome.reason,
        ticks=world.tick,
        seconds=world.tick / world.tick_rate,
        state_hash=state_hash(world),
        unit_ticks=sum(team.unit_ticks for team in books),
        cpu_seconds=cpu_seconds,
        teams=teams,
        deaths=np.column_stack([*deaths.nonzero(), deaths[deaths > 0]]).tolist(),
    )
