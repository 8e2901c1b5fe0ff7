"""The mod that `tune` tests and writes, and all that it changes."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from ....engine.rules import Key, dotted
from ....engine.rules.nodes import is_number
from ....game import Rulebook
from .parameters import Parameter, nested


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
    return nested(
        {key: number for parameter, value in values.items() for key, number in parameter.settings(value).items()}
    )


def tuned(rules: Rulebook, values: Mapping[Parameter, float]) -> Rulebook:
    return rules.amended("vary", as_tables(values))


def changed_values(rules: Rulebook, values: Mapping[Parameter, float]) -> list[ChangedValue]:
    """Every number that differs under the mod: also in the entries that inherit one, and in each scenario."""
    changed = tuned(rules, values)
    usual = {key: (old, new) for key, old, new in _differences(rules.tree.values, changed.tree.values)}
    found = [ChangedValue(dotted(key), None, *pair) for key, pair in usual.items()]
    for name in rules.scenarios:
        before, after = (each.for_scenario(name).tree.values for each in (rules, changed))
        found += [
            ChangedValue(dotted(key), name, old, new)
            for key, old, new in _differences(before, after)
            if usual.get(key) != (old, new)
        ]
    return found


def _differences(before: Any, after: Any, key: Key = ()) -> Iterator[tuple[Key, float | None, float]]:
    if before == after or key[::2] == ("scenarios", "overrides"):
        return
    if isinstance(after, dict):
        for name, value in after.items():
            yield from _differences((before or {}).get(name), value, (*key, name))
    elif is_number(after):
        yield key, before, after
