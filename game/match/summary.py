"""Summing a match up as a `Result`."""

from typing import Any

import numpy as np

from ...engine.ecs import Array, World, as_named, state_hash
from ..model.frame import Outcome
from ..model.lineup import Lineup
from ..model.prices import goods
from ..model.result import Result, TeamResult
from ..model.rules import GameRules
from ..systems.components import Team
from ..systems.resources import stocks_of
from ..systems.tallies import Attacking, Built, Dealt, DeathMap, Fielded, Spent
from ..systems.upgrades import upgrades_of
from ..systems.victory import Prospects
from .census import head_count, name_counts


def sum_up(world: World, seed: int, cpu_seconds: float) -> Result:
    outcome = world[Outcome] or Outcome(None, "stopped")
    survivors, fielded = head_count(world), name_counts(world, world[Fielded])
    damage = name_counts(world, world[Dealt].round(2))
    attacking = name_counts(world, (world[Attacking] / world.tick_rate).round(3))
    deaths = world[DeathMap].counts.T
    totals = [as_named(world[Team], number) for number in range(world.get(Lineup).teams + 1)]
    teams = [
        TeamResult(
            general=general,
            gold=round(totals[team].gold, 6),
            units=sum(survivors[team].values()),
            losses=totals[team].losses,
            wasted_march=totals[team].wasted / (totals[team].walked or 1),
            captures=totals[team].captures,
            survivors=survivors[team],
            fielded=fielded[team],
            damage=damage[team],
            attacking=attacking[team],
            resources=stocks_of(world, team),
            faction=world.get(Lineup).factions[team - 1],
            upgrades=list(upgrades_of(world, team).done),
            built=_by_good(world, world[Built][team]),
            spent=_by_good(world, world[Spent][team].round(6)),
            resigned=bool(world[Prospects][team].has_resigned),
        )
        for team, general in enumerate(world.get(Lineup).generals, 1)
    ]
    return Result(
        seed=seed,
        winner=outcome.winner,
        winners=outcome.winners,
        reason=outcome.reason,
        trigger=outcome.trigger,
        ticks=world.tick,
        seconds=world.tick / world.tick_rate,
        state_hash=state_hash(world),
        unit_ticks=sum(team.unit_ticks for team in totals),
        cpu_seconds=cpu_seconds,
        teams=teams,
        deaths=np.column_stack([*deaths.nonzero(), deaths[deaths > 0]]).tolist(),
    )


def _by_good(world: World, tally: Array) -> dict[str, Any]:
    return {name: count for name, count in zip(goods(world.get(GameRules)), tally.tolist(), strict=True) if count}
