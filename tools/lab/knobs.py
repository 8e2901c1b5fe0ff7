"""The keys that `tune` may change, from the `[vary]` table of a goals file."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ...engine.errors import InputError, unknown
from ...engine.rules import Key, RulesError, dotted, parse_key
from ...engine.rules.layers import lookup
from ...engine.rules.nodes import is_number
from ...engine.rules.problems import shown
from ...game import Rulebook

MOST_KNOBS = 50

_LARGEST = 1e15  # whole numbers past this are not exact as floats
_STEPS = 100  # at least this many in the range of a key that takes fractions


@dataclass(frozen=True)
class Knob:
    key: Key
    start: float
    """Its value in the rules as they are, which may lie outside the range."""
    low: float
    high: float
    whole: bool

    @property
    def name(self) -> str:
        return dotted(self.key)

    def nearest(self, value: float) -> float:
        """The closest value in its range that a designer would write.

        >>> Knob(("reload",), 1.8, 1, 3, whole=False).nearest(2.34567), Knob(("health",), 9, 1, 30, True).nearest(99.5)
        (2.35, 30)
        """
        digits = -math.floor(math.log10((self.high - self.low) / _STEPS))
        value = min(max(round(value, digits), self.low), self.high)
        return round(value) if self.whole else value

    def at(self, share: float) -> float:
        return self.nearest(self.low + share * (self.high - self.low))

    def reach(self, value: float) -> float:
        """How far `value` is from the start, as a share of the range."""
        return abs(value - self.start) / (self.high - self.low)


def as_tables(values: Mapping[Knob, float]) -> dict[str, Any]:
    """The mod that sets these values. They are plain, so they replace whatever arithmetic earlier mods did."""
    tables: dict[str, Any] = {}
    for knob, value in values.items():
        *path, last = map(str, knob.key)
        table = tables
        for name in path:
            table = table.setdefault(name, {})
        table[last] = value
    return tables


def read_knobs(vary: dict[str, Any], rules: Rulebook) -> tuple[list[Knob], list[tuple[Key, str]]]:
    """The knobs, and what is wrong at which key of the table."""
    entries = list(_entries(vary, ()))
    if len(entries) > MOST_KNOBS:
        return [], [((), f"is past the limit of {MOST_KNOBS} keys")]
    knobs: dict[Key, Knob] = {}
    faults: list[tuple[Key, str]] = []
    for place, ends in entries:
        try:
            knob = _knob(tuple(part for name in place for part in parse_key(name)), ends, rules)
            if knobs.setdefault(knob.key, knob) is not knob:
                faults.append((place, "is varied twice; keep only one"))
        except InputError as error:
            faults.append((place, str(error)))
    return list(knobs.values()), faults


def _entries(table: dict[str, Any], place: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Any]]:
    """A dotted key without quotes is read by TOML as tables within tables."""
    for name, value in table.items():
        yield from _entries(value, (*place, name)) if isinstance(value, dict) else [((*place, name), value)]


def _knob(key: Key, ends: Any, rules: Rulebook) -> Knob:
    start, only_whole = _number_at(key, rules)
    if not (isinstance(ends, list) and len(ends) == 2 and all(is_number(end) and abs(end) < _LARGEST for end in ends)):
        raise InputError(f"must be a range of two numbers, [low, high], each within {_LARGEST:g} of 0")
    low, high = ends
    if not high - low > 1 / _LARGEST:
        raise InputError(f"needs a low end and then a higher one, not [{low:g}, {high:g}]")
    if only_whole and (low % 1 or high % 1):
        raise InputError("takes only whole numbers, so both ends must be whole")
    whole = only_whole or (isinstance(low, int) and isinstance(high, int) and not start % 1)
    knob = Knob(key, round(start) if whole else start, low, high, whole)
    for end in (knob.nearest(low), knob.nearest(high)):
        try:
            rules.amended("vary", as_tables({knob: end}))
        except RulesError as error:
            raise InputError(f"cannot be {end:g}: {error.problems[0].message}") from None
    return knob


def _number_at(key: Key, rules: Rulebook) -> tuple[float, bool]:
    """Its value now, and whether the schema allows only whole numbers there."""
    checked = rules.model_dump(by_alias=True, include={str(key[0])})
    sources = checked, rules.tree.values, rules.tree.parents.result()
    for end in range(1, len(key) + 1):
        if all(lookup(source, key[:end]) is None for source in sources):
            tables = [lookup(source, key[: end - 1]) for source in sources]
            known = {name for table in tables if isinstance(table, dict) for name in table if table[name] is not None}
            raise InputError(unknown("key", str(key[end - 1]), known))
    value = next(value for source in sources if (value := lookup(source, key)) is not None)
    if not is_number(value):
        raise InputError(f"only a number can be varied, and this is {shown(value)}")
    return value, "overrides" not in key and isinstance(lookup(checked, key), int)
