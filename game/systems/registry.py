"""All that the built-in mechanics and some plug-ins declare, taken together."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar, get_args

import esper

from ...engine.ecs import System
from ...engine.errors import InputError, guess
from .plugin import NewKey, Place, Plugin
from .state_guard import guard_for

_T = TypeVar("_T")

_PRIORITY_STEP = 10


class Registry:
    """A built-in mechanic is in the game because one of its systems is in the `schedule`."""

    def __init__(self, schedule: Sequence[type[System]], plugins: Sequence[Plugin] = ()) -> None:
        if strays := [system.__name__ for system in schedule if "plugin" not in vars(system)]:
            raise TypeError(f"{', '.join(strays)} in the schedule must be declared with @plugin.processor()")
        every: list[Plugin] = [*dict.fromkeys(vars(system)["plugin"] for system in schedule), *plugins]
        self.new_keys = {
            place: _by_name("key", every, lambda one, at=place: one.new_keys[at]) for place in get_args(Place)
        }
        self.stat_tables = [table for one in every for table in one.stat_tables]
        self.setting_tables = [table for one in every for table in one.setting_tables]
        self.traits = [trait for one in every for trait in one.traits]
        self.components = {key: table for one in every for key, table in one.components.items()}
        self.checks = [check for one in every for check in one.checks]
        self.unit_senses = _by_name("unit sense", every, lambda one: one.unit_senses)
        self.unit_actions = _by_name("unit action", every, lambda one: one.unit_actions)
        self.senses = _by_name("sense", every, lambda one: one.senses)
        self.brains = [brain for one in every for brain in one.brains]
        self.handlers = [handler for one in every for handler in one.handlers]
        self.priorities = _priorities(schedule, plugins)
        """For esper, which runs the highest first."""
        for one in plugins:
            for trait in (trait for trait in one.traits if trait.key not in self.new_keys["units"]):
                raise InputError(f"{one.source}: no unit has the key {trait.key!r}; give its trait a rule as well")


def refuse_taken(what: str, names: Iterable[str], taken: Iterable[str], source: str = "") -> None:
    for name in set(taken).intersection(names):
        raise InputError(f"{source}a plug-in adds the {what} {name!r}, but that name is taken; call it something else")


def meanings(functions: Mapping[str, Callable[..., object]]) -> dict[str, str]:
    """The docstring of each added sense or action."""
    return {name: inspect.getdoc(function) or "" for name, function in functions.items()}


def _priorities(schedule: Sequence[type[System]], plugins: Sequence[Plugin]) -> dict[type[esper.Processor], Any]:
    found: dict[type[esper.Processor], Any] = {
        system: _PRIORITY_STEP * (len(schedule) - place) for place, system in enumerate(schedule)
    }
    anchors = {system.__name__: priority for system, priority in found.items()}
    for before, source in (place for one in plugins for place in one.places_asked):
        if before is not None and before not in anchors:
            raise InputError(
                f"{source}: unknown system {before!r}{guess(before, anchors) or '.'} They are: {', '.join(anchors)}"
            )
    placed = [entry for one in plugins for entry in one.processors.items()]
    # Those at one place run in the order in which they were declared, each followed by its guard.
    for rank, (processor, (before, source)) in enumerate(placed, 1):
        priority = found[processor] = anchors.get(before or "", 0) + 1 / rank
        found[guard_for(f"{source}: {processor.__name__}")] = priority - 1 / rank / (rank + 2)
    for one in plugins:
        for step in ["Behave"] * bool(one.unit_actions or one.unit_senses) + ["Notify"] * bool(one.handlers):
            found[guard_for(f"{one.source}: {step}")] = anchors[step] - 1
    return found


def _by_name(what: str, plugins: Iterable[Plugin], parts_of: Callable[[Plugin], list[_T]]) -> dict[str, _T]:
    found: dict[str, _T] = {}
    for plugin in plugins:
        for part in parts_of(plugin):
            name = part.name if isinstance(part, NewKey) else getattr(part, "__name__")  # noqa: B009
            refuse_taken(what, found, [name], f"{plugin.source}: ")
            found[name] = part
    return found
