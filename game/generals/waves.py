"""The units that a scenario's trigger spawns: where they appear, and the squads that carry out their order."""

from typing import NewType

import numpy as np

from ...engine.ecs import Array, World
from ...engine.space.grid import Grid, extent
from ..maps.landscape import Landscape
from ..model.lineup import Lineup
from ..model.quantities import TILE
from ..model.rules import GameRules
from ..systems.components import NOBODY, Alliances, CanBeNeutral, Identity, Position
from ..systems.domination import Domination
from ..systems.health import Health
from ..systems.orders import Member
from ..systems.spawning import on_own_ground
from ..systems.squads import start_machine
from .manual_orders import Target, detach
from .plans import Site
from .scenario_rows import ScenarioTriggerRule

_MOST_SQUADS = 4  # for each trigger and team. With so many still in the field, a new wave joins the oldest

WaveSquads = NewType("WaveSquads", dict[tuple[int, str], list[int]])
"""For each team and trigger, the rows of its squads, from the one that set out longest ago."""
WaveSquadRows = NewType("WaveSquadRows", Array)
"""All those rows, for kernels."""


def place_of(world: World, team: int, tile: list[int] | None) -> tuple[float, float]:
    """The middle of a tile, on a map that may have been stretched. For None, the team's castle or the map's middle."""
    if tile:
        scale = TILE * world.get(Lineup).stretch
        return (tile[0] + 0.5) * scale, (tile[1] + 0.5) * scale
    width, height = extent(world[Grid])
    sites = zip(world.get(Landscape).sites, world[Site]["is_mine"], strict=False)  # those built later come last
    return next(((at.x, at.y) for at, is_mine in sites if at.team == team and not is_mine), (width / 2, height / 2))


def order_wave(world: World, team: int, name: str, trigger: ScenarioTriggerRule, units: list[int]) -> None:
    """Give new units a trigger's order, unless it needs a target and there is none."""
    target = _target(world, team, trigger, units[0])
    if not trigger.order or (target is None and trigger.order not in ("advance", "hold")):
        return
    squads, members = world[WaveSquads].setdefault((team, name), []), world[Member]
    empty = [squad for squad in squads if not (members["present"] & (members["squad"] == squad)).any()]
    if reused := next(iter(empty), squads[0] if len(squads) == _MOST_SQUADS else None):
        squads.remove(reused)
    squads.append(detach(world, units, trigger.order, target, squad=reused))
    world.provide(WaveSquadRows, np.union1d(world[WaveSquadRows], squads))
    if team != NOBODY:
        general = world.get(GameRules).generals[world.get(Lineup).generals[team - 1]]
        start_machine(world, squads[-1], general.squads.wave, units[0])


def _target(world: World, team: int, trigger: ScenarioTriggerRule, unit: int) -> Target:
    who, where = world[Identity], world[Position]
    if trigger.goal:
        xs, ys = on_own_ground(world, who["kind"].item(unit), *np.array([place_of(world, team, trigger.goal)]).T)
        return xs.item(), ys.item()
    is_site, is_mine = who["present"] & np.isin(who["id"], world[Site]["id"]), world[Domination]["present"]
    is_allied = world[Alliances][who["team"]] == world[Alliances][team]
    is_hostile = ~is_allied & ((who["team"] != NOBODY) | world[CanBeNeutral][who["kind"]])
    match trigger.order:
        case "attack_castle":
            fits = is_site & ~is_mine & is_hostile
        case "defend_castle":
            fits = is_site & ~is_mine & (who["team"] == team)
        case "take_mine":
            fits = is_site & is_mine
            wanted = fits & (~is_allied | (who["team"] == NOBODY))
            fits = wanted if wanted.any() else fits
        case "attack_enemy":
            fits = is_hostile & world[Health]["present"]
        case _:
            return None
    squared = (where["x"] - where["x"][unit]) ** 2 + (where["y"] - where["y"][unit]) ** 2
    return int(np.where(fits, squared, np.inf).argmin()) if fits.any() else None
