"""What each team has: its units by kind, its mines, castles and economy, and what its general has in mind."""

import math
from typing import Any

import numpy as np

from ...engine.ecs import Array, Kinds, Record, Rows, World, as_named, blank, kernel
from ..generals.brain import BEHAVIORS
from ..generals.command import general_of, senses_of
from ..generals.investing.planner import investments_of
from ..generals.plans import Activations
from ..generals.soldier_choice import explain_choice
from ..model.frame import Job, Standing
from ..model.lineup import Lineup
from ..model.prices import goods
from ..model.quantities import SIDES
from ..model.rules import GameRules
from ..systems.catalog import has_housing
from ..systems.components import Identity, Team
from ..systems.domination import Domination
from ..systems.good_rules import HousingRule
from ..systems.health import Health, HealthRule
from ..systems.market import Housing
from ..systems.resources import ResourceIncomes, Upkeeps, stocks_of
from ..systems.upgrades import upgrades_of
from ..systems.victory import Vital
from .work_census import jobs_by_team


class Holdings(Record):
    mines: int
    castle_health: float
    full_health: float


def head_count(world: World) -> list[dict[str, int]]:
    """For each team, from nobody up, its living units by kind."""
    return name_counts(world, _census(world)[1])


def name_counts(world: World, counts: Array) -> list[dict[str, Any]]:
    """From an array [team, kind], each team's units by name. Units are the first kinds."""
    return [
        {name: count for name, count in zip(world.get(GameRules).units, row, strict=False) if count}
        for row in counts[: world.get(Lineup).teams + 1].tolist()
    ]


def castle_healths(world: World) -> Array:
    """For each team, from nobody up, the share of health that its standing castles have, or 0 if it has none."""
    holdings = _census(world)[0][: world.get(Lineup).teams + 1]
    return holdings["castle_health"] / np.where(holdings["full_health"], holdings["full_health"], 1)


def _census(world: World) -> tuple[Array, Array]:
    holdings, heads = blank(Holdings, SIDES), np.zeros((SIDES, len(world.get(Kinds))), np.int64)
    take_census.unchecked(*map(world.__getitem__, (Identity, Domination, Vital, Health, HealthRule)), holdings, heads)
    return holdings, heads


@kernel
def take_census(
    identity: Rows[Identity],
    mines: Rows[Domination],
    castles: Rows[Vital],
    health: Rows[Health],
    rules: Rows[HealthRule],
    holdings: Rows[Holdings],
    heads: Array,
) -> None:
    """Count each team's units by kind and its mines, and add up its castles' health."""
    for i in range(len(identity)):
        who, held = identity[i], holdings[identity[i].team]
        heads[who.team, who.kind] += who.is_unit
        held.mines += mines[i].present
        if castles[i].present:
            held.castle_health += health[i].current
            held.full_health += rules[health[i].rule].health or 0.0


def standings_of(world: World) -> list[Standing]:
    holdings, heads = _census(world)
    standings, jobs, has_mines = [], jobs_by_team(world), any(holdings["mines"].tolist())
    for number, army in enumerate(name_counts(world, heads)[1:], 1):
        team, held = as_named(world[Team], number), as_named(holdings, number)
        general, fallen = general_of(world, number), 0.0 if team.had_castle else None
        castle_health = held.castle_health / held.full_health if held.full_health else fallen
        saving_for, why = _next_purchase(world, number, army, jobs[number], has_mines) if team.alive else (None, "")
        standings.append(
            Standing(
                general=general.name,
                alive=team.alive,
                gold=team.gold,
                income=team.income,
                army=sum(army.values()),
                army_by_kind=army,
                mines=held.mines,
                losses=team.losses,
                castle_health=castle_health,
                state=general.brain.state if castle_health is not None else "advance",
                activations=dict(zip(BEHAVIORS, world[Activations].item(number), strict=True)),
                senses=senses_of(world, number),
                workings=general.brain.workings(),
                plan=general.brain.plan(),
                jobs=jobs[number],
                saving_for=saving_for,
                why=why,
                **_economy(world, number, army, jobs[number]),
            )
        )
    return standings


def _economy(world: World, team: int, army: dict[str, int], jobs: list[Job]) -> dict[str, Any]:
    """Those fields of a `Standing` that the rules have a use for."""
    rules = world.get(GameRules)
    fields: dict[str, Any] = {"upkeep": world[Upkeeps].item(team, 0)}
    if rules.resources:
        rates = zip(rules.resources, (world[ResourceIncomes][team] - world[Upkeeps][team, 1:]).tolist(), strict=True)
        fields |= {"resources": stocks_of(world, team), "rates": {name: rate for name, rate in rates if rate}}
    if rules.upgrades:
        fields["upgrades"] = list(upgrades_of(world, team).done)
    if has_housing(rules):
        units, houses = [*army.items(), *_recruits(rules, jobs)], world[Housing]
        own = houses["rule"][houses["present"] & (world[Identity]["team"] == team)]
        fields["population"] = math.fsum(rules.units[name].population * count for name, count in units)
        fields["housing"] = math.fsum(world[HousingRule]["housing"][own].tolist())
    return fields


def _recruits(rules: GameRules, jobs: list[Job]) -> list[tuple[str, int]]:
    """The units that are being made, which take up room already."""
    return [(job.good, job.number) for job in jobs if job.progress is not None and job.good in rules.units]


def _next_purchase(
    world: World, team: int, army: dict[str, int], jobs: list[Job], has_mines: bool
) -> tuple[str | None, str]:
    rules = world.get(GameRules)
    if (investments := investments_of(world, team)).saving_for in goods(rules):
        return investments.saving_for, investments.why
    soldier, why = explain_choice(world, team, has_mines)
    if soldier and sum(army.values()) + sum(count for _, count in _recruits(rules, jobs)) >= rules.rules.army_limit:
        return None, f"its army has reached the limit of {rules.rules.army_limit:,}"
    return soldier, why
