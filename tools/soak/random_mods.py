"""Random mods: numbers from all over their ranges, and units, buildings and machines that nobody would write.

Most are valid, and whoever uses them draws again when one is not.
"""

from collections.abc import Iterable
from functools import cache

from ...engine.rules.layers import nested
from ...game.systems.orders import ORDERS
from ..modding.machines import LEVELS
from .dice import AMOUNTS, DISTANCES, Dice, Table, base_rules
from .numbers import NumberKey, numbers
from .random_traits import random_statuses, random_traits

MOST_TROOPS = 60  # an army at its limit is slow, and shows nothing that a small one does not
_COSMETIC = {"sprites", "viewer", "look", "generate"}
_COSTS = 0, 0.1, 1, 100


@cache
def _played_numbers() -> list[list[NumberKey]]:
    """By family, so that the many numbers of generals do not crowd out the few of units."""
    families: dict[str, list[NumberKey]] = {}
    for number in numbers(base_rules()):
        if _COSMETIC.isdisjoint(number.key):
            high = MOST_TROOPS if number.key[-1] in ("units", "army_limit") else number.high
            families.setdefault(number.key[0], []).append(number._replace(high=high))
    return list(families.values())


def random_edit(dice: Dice) -> Table:
    """One number: at an end of its range, anywhere within it, or near its usual value."""
    key, usual, low, high, whole = dice.choice(dice.choice(_played_numbers()))
    value = dice.one(low, high, dice.uniform(low, high), 0, 1, 2, usual / 3, usual * 3, usual * 2 * dice.random())
    value = min(max(value, low), high)
    return nested(key, int(value) if whole else float(value))


def random_removal(dice: Dice) -> Table:
    base = base_rules()
    key = dice.one(
        ("units", dice.one(*base.units), *dice.one((), ("weapon",))),
        ("buildings", "castle", dice.one("production", "vital")),
        ("buildings", "mine", dice.one("income", "domination")),
        ("generals", "fsm", "transitions", dice.one(*base.tree.values["generals"]["fsm"]["transitions"])),
    )
    return nested(key, {"remove": True})


def extra_traits(dice: Dice) -> Table:
    """New traits for a kind that is in most matches."""
    kind = dice.one(*(("units", name) for name in base_rules().units), ("buildings", "castle"))
    if kind[0] == "units" and dice.chance(0.5):
        return {"movements": {"extra": _movement(dice)}, **nested(kind, random_traits(dice) | {"movement": "extra"})}
    return nested(kind, random_traits(dice)) | {"statuses": random_statuses(dice)}


def random_content(dice: Dice) -> Table:
    """The unit `random_unit` and the building `random_building`, and machines for units and squads."""
    unit = {"health": dice.one(*AMOUNTS), "speed": dice.one(*DISTANCES), **random_traits(dice)}
    unit |= dice.some_of(cost=dice.one(1, 200), behaviors=_for_some_orders(dice, "random_behavior"))
    unit |= dice.some_of(movement="random_movement", radius=dice.one(1, 17, 40, 128))
    building = {"health": dice.one(*AMOUNTS), "sight": dice.one(*DISTANCES), "footprint": dice.one(1, 3, 9)}
    return {
        "units": {"random_unit": unit},
        "resources": {"random_points": dice.some_of(start=dice.one(-1e9, 3, 1e9))},
        "statuses": random_statuses(dice),
        "movements": {"random_movement": _movement(dice)},
        "buildings": {"random_building": building | random_traits(dice)},
        "behaviors": {"random_behavior": _machine(dice, *LEVELS["behaviors"][1:])},
        "squads": {"random_squad": _machine(dice, *LEVELS["squads"][1:])},
        "generals": {"default": {"squads": _for_some_orders(dice, "random_squad")}},
    }


def _movement(dice: Dice) -> Table:
    costs = dice.some_of(**{name: dice.one(*_COSTS) for name in base_rules().terrain})
    return {"costs": costs, **dice.some_of(others=dice.one(*_COSTS), flies=True)}


def _for_some_orders(dice: Dice, machine: str) -> Table:
    return dice.some_of(**dict.fromkeys(ORDERS, machine))


def _machine(dice: Dice, senses: Iterable[str], actions: Iterable[str]) -> Table:
    states, names = "abc", list(senses)

    def transition() -> Table:
        sense, limit = dice.choice(names), dice.one(dice.choice(names), 0, 0.5, 99)
        when = dice.one("true", sense, f"{sense} {dice.one('<', '>=', '==')} {limit}")
        return {"priority": dice.one(1, 2), "from": dice.one(*states, "*"), "to": dice.one(*states), "when": when}

    return {
        "start": dice.one(*states),
        "states": {state: {"do": dice.one(*actions)} for state in states},
        "transitions": {name: transition() for name in "wxyz"[: dice.randrange(5)]},
    }
