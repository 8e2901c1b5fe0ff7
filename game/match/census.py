"""What each team has: its units by kind, its mines and castles, and what its general has in mind."""

from typing import Any

import numpy as np

from ...engine.ecs import Array, Kinds, Record, Rows, World, as_named, blank, kernel
from ..generals.brain import BEHAVIORS
from ..generals.command import general_of, senses_of
from ..generals.plans import Activations
from ..model.frame import Standing
from ..model.lineup import Lineup
from ..model.quantities import SIDES
from ..model.rules import GameRules
from ..systems.components import Identity, Team
from ..systems.domination import Domination
from ..systems.health import Health, HealthRule
from ..systems.resources import stocks_of
from ..systems.victory import Vital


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
    standings = []
    for number, army in enumerate(name_counts(world, heads)[1:], 1):
        team, held = as_named(world[Team], number), as_named(holdings, number)
        general, fallen = general_of(world, number), 0.0 if team.had_castle else None
        castle_health = held.castle_health / held.full_health if held.full_health else fallen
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
                resources=stocks_of(world, number),
            )
        )
    return standings
