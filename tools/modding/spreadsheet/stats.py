"""The numbers that a spreadsheet holds: a row for each entry of four tables, and a column for each key."""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple, TypeAlias, get_args

from ....engine.rules import Key, dotted
from ....engine.rules.layers import leaves
from ....engine.rules.nodes import is_number
from ....engine.rules.patches import EVERY
from ....game import Rulebook
from ....game.model.prices import GOLD
from ....game.rules.amount_keys import AMOUNT_KEYS
from ..shapes import Shape, shape_of

FAMILIES = ("units", "buildings", "upgrades", "statuses")
NAME, TABLE, EXTENDS, STAMP = "name", "table", "extends", "stamp"
"""The columns that hold text."""

_FIRST_COLUMNS = (
    "cost",
    "upkeep",
    "build_seconds",
    "seconds",
    "health",
    "defense",
    "resist",
    "speed",
    "weapon",
    "weapons",
)

Stats: TypeAlias = dict[Key, float]
"""An entry's numbers, by their keys under it. A price is always split by resource, as in `("cost", "gold")`."""


class Entry(NamedTuple):
    family: str
    name: str

    def __str__(self) -> str:
        return dotted(self)


def rounded(number: float) -> float:
    """To the digits that a spreadsheet shows, and so keeps in a CSV file. Numbers that round alike are the same.

    >>> rounded(1 / 3), rounded(0.1 + 0.2), rounded(200.0)
    (0.333333333, 0.3, 200)
    """
    size = abs(number)
    short = float(f"{number:.6g}" if size < 1e-4 else f"{number:.9f}" if size < 1 else f"{number:.10g}")
    return int(short) if short.is_integer() and size < 2**53 else short


@cache
def entry_shapes(model: type[Rulebook]) -> dict[str, Shape]:
    """The schema of one entry of each table."""
    return {family: shape_of(get_args(model.model_fields[family].annotation)[1]) for family in FAMILIES}


def is_price(family: str, key: Key) -> bool:
    """Whether the key holds so much of each resource, or a plain number for gold."""
    return (family, EVERY, *key) in AMOUNT_KEYS


def split_key(family: str, key: Key) -> Key:
    return (*key, GOLD) if is_price(family, key) else key


def stats_of(rules: Rulebook) -> dict[Entry, Stats]:
    """With what is inherited, and the defaults of all but triggers, which leave most of their keys unused."""
    found: dict[Entry, Stats] = {}
    for family in FAMILIES:
        for name, rule in getattr(rules, family).items():
            written = _numbers(rules.tree.values[family][name])
            usual = _numbers(rule.model_dump(by_alias=True, exclude={"triggers"}, exclude_none=True))
            found[Entry(family, name)] = {split_key(family, key): number for key, number in (*usual, *written)}
    return found


def columns_of(rows: dict[Entry, Stats]) -> dict[Key, str]:
    """The title of each key that these rows have, with the keys of one table together."""
    keys = list(dict.fromkeys(key for stats in rows.values() for key in stats))
    tops = list(dict.fromkeys([*_FIRST_COLUMNS, *(key[0] for key in keys)]))
    tables = list(dict.fromkeys(key[:2] for key in keys))
    places = {table: (tops.index(table[0]), table[1:] != (GOLD,), number) for number, table in enumerate(tables)}
    mixed = {key[0] for key in keys if key[1:] != (GOLD,)}
    plain = {key for key in keys if key[0] not in mixed and is_price(FAMILIES[0], key[:1])}
    return {key: dotted(key[:1] if key in plain else key) for key in sorted(keys, key=lambda key: places[key[:2]])}


def _numbers(table: dict[str, Any]) -> Iterator[tuple[Key, float]]:
    return ((key, rounded(value)) for key, value in leaves(table) if is_number(value))
