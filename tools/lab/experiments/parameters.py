"""The keys that `tune` may change, from the `[vary]` table of a goals file."""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ....engine.errors import InputError, unknown
from ....engine.rules import Key, Layer, RulesError, dotted, parse_key, values_layer
from ....engine.rules.layers import as_mod, leaves, lookup
from ....engine.rules.nodes import is_number
from ....engine.words import listed, shown
from ....game import Rulebook
from ....game.rules.amount_keys import part_hint, value_at
from ....game.rules.rulebook import rules_from_layers

MOST_PARAMETERS = 50

_LARGEST = 1e15  # whole numbers past this are not exact as floats
_STEPS = 100  # at least this many in the range of a key that takes fractions


class ScenarioOverride(NamedTuple):
    """How one scenario's value follows a key. One that multiplies it by 4 has a slope of 4; one that sets it, 0."""

    scenario: str
    start: float
    slope: float


@dataclass(frozen=True)
class Parameter:
    key: Key
    start: float
    """Its value in the rules as they are, which may lie outside the range."""
    low: float
    high: float
    whole: bool
    overrides: tuple[ScenarioOverride, ...] = ()

    @property
    def name(self) -> str:
        return dotted(self.key)

    def nearest(self, value: float) -> float:
        """The closest value in its range that a designer would write.

        >>> Parameter(("reload",), 1.8, 1, 3, whole=False).nearest(2.34567)
        2.35
        >>> Parameter(("health",), 9, 1, 30, whole=True).nearest(99.5)
        30
        """
        digits = -math.floor(math.log10((self.high - self.low) / _STEPS))
        value = min(max(round(value, digits), self.low), self.high)
        return round(value) if self.whole else value

    def at(self, share: float) -> float:
        return self.nearest(self.low + share * (self.high - self.low))

    def distance(self, value: float) -> float:
        """How far `value` is from the start, as a share of the range."""
        return abs(value - self.start) / (self.high - self.low)

    def settings(self, value: float) -> dict[Key, float]:
        """What a mod must set to give it this value. A plain number would wipe out overrides, so they are restated."""
        settings = {self.key: value}
        for scenario, start, slope in self.overrides:
            own = float(f"{start + slope * (value - self.start):.12g}")
            settings[_within(scenario, self.key)] = int(own) if own.is_integer() else own
        return settings

    def is_changed_by(self, layer: Layer, rules: Rulebook) -> bool:
        """Whether one more layer on top of these rules changes its value, in any scenario."""
        topped, key = rules.topped([layer]), _split(self.key)[1]
        return any(
            value_at(rules.for_scenario(name).tree.values, key) != value_at(topped.for_scenario(name).tree.values, key)
            for name in rules.scenarios
        )


def read_parameters(
    vary: dict[str, Any], rules: Rulebook, played: Collection[str]
) -> tuple[list[Parameter], list[tuple[Key, str]]]:
    """The parameters for goals that play those scenarios, and what is wrong at which key of the table."""
    entries = list(leaves(vary))  # a dotted key without quotes is read by TOML as tables within tables
    if len(entries) > MOST_PARAMETERS:
        return [], [((), f"is past the limit of {MOST_PARAMETERS} keys")]
    parameters: dict[Key, Parameter] = {}
    faults: list[tuple[Key, str]] = []
    for place, ends in entries:
        try:
            parameter = _parameter(tuple(part for name in place for part in parse_key(str(name))), ends, rules, played)
            if parameters.setdefault(parameter.key, parameter) is not parameter:
                faults.append((place, "is varied twice; keep only one"))
        except InputError as error:
            faults.append((place, str(error)))
    return list(parameters.values()), faults


def _parameter(key: Key, ends: Any, rules: Rulebook, played: Collection[str]) -> Parameter:
    scenario, inner = _split(key)
    start, only_whole = _number_at(inner, rules.for_scenario(scenario) if scenario else rules)
    if not (isinstance(ends, list) and len(ends) == 2 and all(is_number(end) and abs(end) < _LARGEST for end in ends)):
        raise InputError(f"must be a range of two numbers, [low, high], each within {_LARGEST:g} of 0")
    low, high = ends
    if not high - low > 1 / _LARGEST:
        raise InputError(f"needs a low end and then a higher one, not [{low:g}, {high:g}]")
    if only_whole and (low % 1 or high % 1):
        raise InputError("takes only whole numbers, so both ends must be whole")
    whole = only_whole or (isinstance(low, int) and isinstance(high, int) and not start % 1)
    parameter = Parameter(key, round(start) if whole else start, low, high, whole)
    _check_ends(parameter, rules)
    if scenario:
        return parameter
    parameter = replace(parameter, overrides=tuple(_overrides(parameter, rules)))
    # Where every scenario that is played sets a number of its own, that number is the one meant.
    if played and all(name in {one.scenario for one in parameter.overrides if not one.slope} for name in played):
        if len(played) > 1:
            example = dotted(_within(min(played), key))
            raise InputError(f"{listed(sorted(played))} each set their own; vary those, such as {example}")
        return _parameter(_within(min(played), key), ends, rules, played)
    _check_ends(parameter, rules)
    return parameter


def _check_ends(parameter: Parameter, rules: Rulebook) -> None:
    for end in (parameter.nearest(parameter.low), parameter.nearest(parameter.high)):
        try:
            changed = rules.amended("vary", as_mod(parameter.settings(end)))
            for override in parameter.overrides:
                changed.for_scenario(override.scenario)
        except RulesError as error:
            raise InputError(f"cannot be {end:g}: {error.problems[0].message}") from None


def _overrides(parameter: Parameter, rules: Rulebook) -> Iterator[ScenarioOverride]:
    """Find each scenario's slope by laying its overrides over two values. Its heirs need an entry as well."""
    starts = {name: value_at(rules.for_scenario(name).tree.values, parameter.key) for name in rules.scenarios}
    differing = {name for name, start in starts.items() if start not in (None, parameter.start)}
    low, high = parameter.nearest(parameter.low), parameter.nearest(parameter.high)
    for name, start in starts.items():
        if start is None or differing.isdisjoint(rules.tree.lineage("scenarios", name)):
            continue
        own = [layer for layer in rules.for_scenario(name).layers if layer not in rules.layers]
        try:
            stacks = ([*rules.layers, values_layer("vary", as_mod({parameter.key: end})), *own] for end in (low, high))
            least, most = (
                value_at(rules_from_layers(stack, rules.plugins).tree.values, parameter.key) for stack in stacks
            )
        except RulesError as error:
            raise InputError(f"in {name}, this range is too wide: {error.problems[0].message}") from None
        yield ScenarioOverride(name, start, (most - least) / (high - low))


def _split(key: Key) -> tuple[str | None, Key]:
    """Undo `_within`."""
    return (str(key[1]), key[3:]) if key[:3:2] == ("scenarios", "overrides") and key[3:] else (None, key)


def _within(scenario: str, key: Key) -> Key:
    return ("scenarios", scenario, "overrides", *key)


def _number_at(key: Key, rules: Rulebook) -> tuple[float, bool]:
    """Its value now, and whether the schema allows only whole numbers there."""
    if lookup(rules.tree.values, key) is None and (amount := value_at(rules.tree.values, key)) is not None:
        return amount, False
    checked = rules.model_dump(by_alias=True, include={str(key[0])})
    sources = checked, rules.tree.values, rules.tree.parents.result()
    for end in range(1, len(key) + 1):
        if all(lookup(source, key[:end]) is None for source in sources):
            tables = [lookup(source, key[: end - 1]) for source in sources]
            if isinstance(tables[0], dict) and key[end - 1] in tables[0]:
                raise InputError(f"{dotted(key[:end])} is not set, so there is nothing to start from; give it a value")
            known = {name for table in tables if isinstance(table, dict) for name in table if table[name] is not None}
            raise InputError(unknown("key", str(key[end - 1]), known))
    value = next(value for source in sources if (value := lookup(source, key)) is not None)
    if not is_number(value):
        raise InputError(f"only a number can be varied, and this is {shown(value)}{part_hint(key, value)}")
    return value, "overrides" not in key and isinstance(lookup(checked, key), int)
