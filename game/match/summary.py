"""Summing a match up as a `Result`."""

import numpy as np

from ...engine.ecs import state_hash
from ..model.frame import Outcome
from ..model.result import Result, TeamResult
from ..systems.components import Team
from ..systems.tallies import Attacking, Dealt, DeathMap, Fielded
from .census import head_count, name_counts
from .world_setup import Battlefield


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
