"""What a trigger can do to a whole team: pay it, speak for it, give it units, and make it win or lose."""

from collections.abc import Mapping

import numpy as np

from ...engine.ecs import Kinds, World
from ...engine.rules import Key
from ..model.frame import Event, EventKind
from ..model.rules import GameRules
from .components import NOBODY, Identity, Team
from .events import LastSaid, report
from .health import Health
from .market import Production
from .resources import StockNames, Stocks
from .spawning import on_own_ground, spawn
from .team_effect_rules import GOLD, TeamTriggerRule
from .victory import Prospects

MOST_STOCK = 1e12


def land_team_effects(
    world: World, team: int, trigger: TeamTriggerRule, amounts: Mapping[Key, float], at: tuple[float, float] | None
) -> None:
    """Call it before `Judge`. For nobody's team, it can only `say`."""
    if trigger.say:
        _say(world, team, trigger.say, at or (0.0, 0.0))
    if team == NOBODY:
        return
    for name in trigger.pay:
        _pay(world, team, name, amounts["pay", name])
    world[Prospects]["wins"][team] |= trigger.win
    world[Prospects]["loses"][team] |= trigger.lose


def _say(world: World, team: int, text: str, at: tuple[float, float]) -> None:
    last = world[LastSaid].get((team, text))
    if last is None or world.tick - last >= int(world.tick_rate):
        world[LastSaid][team, text] = world.tick
        world.emit(Event(world.tick + 1, EventKind.SAID, team, x=float(at[0]), y=float(at[1]), text=text))


def _pay(world: World, team: int, name: str, amount: float) -> None:
    if name != GOLD:
        stocks, column = world[Stocks][team], world[StockNames].index(name)
        stocks[column] = min(max(stocks[column] + amount, -MOST_STOCK), MOST_STOCK)
        return
    totals = world.view(Team, team)
    gain = min(max(amount, -max(totals.gold, 0)), max(MOST_STOCK - totals.gold, 0))
    totals.gold += gain
    totals.earned += max(gain, 0)
    totals.spent -= min(gain, 0)


def spawn_within_limit(world: World, unit: str, team: int, at: tuple[float, float], count: int) -> list[int]:
    """Make as many of the units as `army_limit` has room for, on open ground near a point, and return their rows."""
    if team == NOBODY or not world[Team]["alive"][team]:
        return []
    who, makers = world[Identity], world[Production]
    is_own = who["team"] == team
    army = np.count_nonzero(is_own & (makers["busy"] | (who["is_unit"] & (world[Health]["current"] > 0))))
    if (count := min(count, world.get(GameRules).rules.army_limit - int(army))) <= 0:
        return []
    kind = world.get(Kinds).numbers[unit]
    xs, ys = on_own_ground(world, kind, np.array(at[:1], np.float64), np.array(at[1:], np.float64))
    rows = spawn(world, kind, team, xs.repeat(count), ys.repeat(count))
    report(world, EventKind.TRAINED, rows)
    return rows
