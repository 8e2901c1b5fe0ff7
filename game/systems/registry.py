"""All that the built-in mechanics and some plug-ins declare, taken together."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar, get_args

import esper

from ...engine.ecs import System
from ...engine.errors import InputError, unknown
from .plugin import NewKey, Place, Plugin

_T = TypeVar("_T")

_PRIORITY_STEP = 10


class Registry:
    """A built-in mechanic is in the game because one of its systems is in the `schedule`."""

    def __init__(self, schedule: Sequence[type[System]], plugins: Sequence[Plugin] = ()) -> None:
        if strays := [system.__name__ for system in schedule if "plugin" not in vars(system)]:
            raise TypeError(f"{', '.join(strays)} in the schedule must be declared with @plugin.processor()")
        every: list[Plugin] = [*dict.fromkeys(vars(system)["plugin"] for system in schedule), *plugins]
        self.new_keys: dict[Place, dict[str, NewKey]] = {
            place: _by_name("key", ((key.name, key) for one in every for key in one.new_keys[place]))
            for place in get_args(Place)
        }
        self.stat_tables = [table for one in every for table in one.stat_tables]
        self.setting_tables = [table for one in every for table in one.setting_tables]
        self.traits = [trait for one in every for trait in one.traits]
        self.components = {key: table for one in every for key, table in one.components.items()}
        self.checks = [check for one in every for check in one.checks]
        self.unit_senses = _functions("unit sense", (sense for one in every for sense in one.unit_senses))
        self.unit_actions = _functions("unit action", (action for one in every for action in one.unit_actions))
        self.senses = _functions("sense", (sense for one in every for sense in one.senses))
        self.brains = [brain for one in every for brain in one.brains]
        self.handlers = [handler for one in every for handler in one.handlers]
        self.priorities = _priorities(schedule, plugins)
        """For esper, which runs the highest first."""


def refuse_taken(what: str, names: Iterable[str], taken: Iterable[str]) -> None:
    for name in set(taken).intersection(names):
        raise InputError(f"a plug-in adds the {what} {name!r}, but that name is taken; call it something else")


def _priorities(schedule: Sequence[type[System]], plugins: Sequence[Plugin]) -> dict[type[esper.Processor], Any]:
    found: dict[type[esper.Processor], Any] = {
        system: _PRIORITY_STEP * (len(schedule) - place) for place, system in enumerate(schedule)
    }
    anchors = {system.__name__: priority for system, priority in found.items()}
    for before, source in (place for one in plugins for place in one.places_asked):
        if before is not None and before not in anchors:
            raise InputError(f"{source}: {unknown('system', str(before), anchors)}")
    placed = (entry for one in plugins for entry in one.processors.items())
    # Those at one place run in the order in which they were declared.
    return found | {one: anchors.get(before or "", 0) + 1 / rank for rank, (one, (before, _)) in enumerate(placed, 1)}


def _functions(what: str, functions: Iterable[Callable[..., _T]]) -> dict[str, Callable[..., _T]]:
    return _by_name(what, ((function.__name__, function) for function in functions))


def _by_name(what: str, parts: Iterable[tuple[str, _T]]) -> dict[str, _T]:
    found: dict[str, _T] = {}
    for name, part in parts:
        refuse_taken(what, found, [name])
        found[name] = part
    return found
