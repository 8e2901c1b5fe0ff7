"""The mod that `tune` tests and writes, and all that it changes."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ....engine.rules import Key, dotted
from ....engine.rules.layers import as_mod, leaves, lookup
from ....engine.rules.nodes import is_number
from ....game import Rulebook
from .parameters import Parameter


class ChangedValue(NamedTuple):
    key: str
    scenario: str | None
    """None for the rules of every scenario that has no entry of its own."""
    before: float | None
    after: float

    @property
    def path(self) -> str:
        """The key by which a mod sets it."""
        return f"{dotted(('scenarios', self.scenario, 'overrides'))}.{self.key}" if self.scenario else self.key


def as_tables(values: Mapping[Parameter, float]) -> dict[str, Any]:
    """The mod that sets these values. They are plain, so they replace whatever arithmetic earlier mods did."""
    return as_mod({key: number for param, value in values.items() for key, number in param.settings(value).items()})


def tuned(rules: Rulebook, values: Mapping[Parameter, float]) -> Rulebook:
    return rules.amended("vary", as_tables(values))


def changed_values(rules: Rulebook, values: Mapping[Parameter, float]) -> list[ChangedValue]:
    """Every number that differs under the mod: also in the entries that inherit one, and in each scenario."""
    changed = tuned(rules, values)
    usual = _differences(rules, changed)
    found = [ChangedValue(dotted(key), None, *pair) for key, pair in usual.items()]
    for name in rules.scenarios:
        own = _differences(rules.for_scenario(name), changed.for_scenario(name))
        found += [ChangedValue(dotted(key), name, *pair) for key, pair in own.items() if usual.get(key) != pair]
    return found


def _differences(before: Rulebook, after: Rulebook) -> dict[Key, tuple[float | None, float]]:
    numbers = ((key, new) for key, new in leaves(after.tree.values) if is_number(new))
    pairs = ((key, (lookup(before.tree.values, key), new)) for key, new in numbers)
    return {key: pair for key, pair in pairs if pair[0] != pair[1] and key[:3:2] != ("scenarios", "overrides")}
