"""Summing a match up as a `Result`."""

from typing import Any

from ...engine.ecs import Array, Kinds, World, as_named, state_hash
from ..model.frame import Outcome
from ..model.lineup import Lineup
from ..model.prices import goods
from ..model.quantities import SIDES
from ..model.result import Result, TeamResult
from ..model.rules import GameRules
from ..systems.casualties import casualties_of, count_by
from ..systems.components import Team
from ..systems.health import NO_KIND
from ..systems.resources import stocks_of
from ..systems.tallies import Attacking, Built, Dealt, Fielded, Spent
from ..systems.team_history import Sampling, history_of
from ..systems.upgrades import upgrades_of
from ..systems.victory import Prospects
from .census import head_count, name_counts


def sum_up(world: World, seed: int, cpu_seconds: float) -> Result:
    outcome = world[Outcome] or Outcome(None, "stopped")
    survivors, fielded = head_count(world), name_counts(world, world[Fielded])
    damage = name_counts(world, world[Dealt].round(2))
    attacking = name_counts(world, (world[Attacking] / world.tick_rate).round(3))
    casualties, period = casualties_of(world), world[Sampling]["period"].item(0)
    lost_units = casualties[casualties["is_unit"] != 0]
    kills, deaths = _kills(world, casualties), _deaths(world, lost_units, period)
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
            history=history_of(world, team),
            kills=kills[team],
            deaths=deaths[team],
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
        deaths=count_by(lost_units, ("column", "row")).tolist(),
        period=period / world.tick_rate,
    )


def _kills(world: World, casualties: Array) -> list[dict[str, dict[str, int]]]:
    """For each team, from nobody up. As in every tally, a kind that a reload has removed is left out."""
    names, kills = world.get(Kinds).names, [{} for _ in range(SIDES)]
    for team, killer, victim, count in count_by(casualties, ("killer_team", "killer_kind", "kind")).tolist():
        if NO_KIND not in (killer, victim):
            kills[team].setdefault(names[killer], {})[names[victim]] = count
    return kills


def _deaths(world: World, lost_units: Array, period: int) -> list[dict[str, list[list[int]]]]:
    names, deaths = world.get(Kinds).names, [{} for _ in range(SIDES)]
    for team, kind, tick, *place in count_by(lost_units, ("team", "kind", "tick", "column", "row")).tolist():
        if kind != NO_KIND:
            deaths[team].setdefault(names[kind], []).append([tick // period, *place])
    return deaths


def _by_good(world: World, tally: Array) -> dict[str, Any]:
    return {name: count for name, count in zip(goods(world.get(GameRules)), tally.tolist(), strict=True) if count}
