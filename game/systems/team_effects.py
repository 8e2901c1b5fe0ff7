"""What a trigger can do to a whole team: pay it, speak for it, and make it win or lose."""

from collections.abc import Mapping
from typing import NamedTuple

from ...engine.ecs import Rows, World, helper
from ...engine.rules import Key
from ..model.frame import Event, EventKind
from ..model.prices import resource_names
from ..model.rules import GameRules
from .components import NOBODY
from .events import LastSaid
from .status_rules import ending_rows
from .team_effect_rules import TeamTriggerRule
from .treasury import Treasury, earn, spend, stock_of
from .victory import Prospects

MOST_STOCK = 1e12


class TeamColumns(NamedTuple):
    treasury: Treasury
    prospects: Rows[Prospects]


@helper
def pay_team(columns: TeamColumns, team: int, resource: int, amount: float) -> None:
    """Gold, which is resource 0, stops at 0. Neutrals have no accounts."""
    stock = stock_of(columns.treasury, team, resource)
    if team != NOBODY and amount > 0:
        earn(columns.treasury, team, resource, min(amount, max(MOST_STOCK - stock, 0.0)))
    elif team != NOBODY:
        spend(columns.treasury, team, resource, min(-amount, max(stock + (MOST_STOCK if resource else 0.0), 0.0)))


@helper
def decide(columns: TeamColumns, team: int, wins: int, loses: int) -> None:
    """Each is a row's number in `ending_rows`, or 0. Of several in one tick, the first is named."""
    prospects = columns.prospects[team]
    if team != NOBODY:
        prospects.wins, prospects.loses = prospects.wins or wins, prospects.loses or loses


def land_team_effects(
    world: World, team: int, name: str, trigger: TeamTriggerRule, amounts: Mapping[Key, float]
) -> None:
    """A row's `pay`, `win` and `lose`, from Python. Call it before `Judge`."""
    columns, rules = world.find(TeamColumns), world.get(GameRules)
    for resource in trigger.pay:
        pay_team(columns, team, resource_names(rules).index(resource), amounts["pay", resource])
    ending = ending_rows(rules).get(name, 0)
    decide(columns, team, ending * trigger.win, ending * trigger.lose)


def say(world: World, team: int, text: str, at: tuple[float, float]) -> None:
    last = world[LastSaid].get((team, text))
    if last is None or world.tick - last >= int(world.tick_rate):
        world[LastSaid][team, text] = world.tick
        world.emit(Event(world.tick + 1, EventKind.SAID, team, x=float(at[0]), y=float(at[1]), text=text))
