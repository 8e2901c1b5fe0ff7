"""How a mechanic declares what it adds to the game. Built-in mechanics and users' plug-ins make the same calls."""

import inspect
import sys
from collections import defaultdict
from collections.abc import Callable
from typing import Any, Literal, NamedTuple, NewType, TypeAlias, TypeVar, get_args

import esper
from pydantic import Field

from ...engine.ecs import Trait, helper
from ...engine.errors import InputError, unknown
from ...engine.rules import Faults, Rule
from ..model.kinds import KindRule
from ..model.rules import GameRules
from .declaration_checks import check_name, check_needs, check_subclass, check_system, check_trait

Place: TypeAlias = Literal["units", "buildings", "scenarios", "rules", "top"]
"""A table of the rulebook that can gain keys: each unit, each building, each scenario, `[rules]`, or the top level."""
EventName: TypeAlias = Literal["hit", "death", "capture"]
KindCheck: TypeAlias = Callable[[GameRules, KindRule], Faults]

OwningMatch = NewType("OwningMatch", object)
"""The `Match` that a world belongs to, for the Python functions of plug-ins. Systems do not use it."""

_R = TypeVar("_R", bound=type[Rule])
_T = TypeVar("_T", bound=type[Trait])
_P = TypeVar("_P", bound=type[esper.Processor])
_F = TypeVar("_F", bound=Callable[..., Any])


class NewKey(NamedTuple):
    name: str
    annotation: Any
    field: Any


class RuleTable(NamedTuple):
    """Numbers that kernels find under the class `rule`. They are in the table at `key`, or with None beside it."""

    rule: type[Rule]
    key: str | None


class SchedulePlace(NamedTuple):
    before: str | None
    source: str  # the file and line that asked for it


class Plugin:
    """What one module adds to the game. The module names its instance `plugin`, and uses its methods as decorators."""

    def __init__(self) -> None:
        self.source = _caller()
        self.new_keys = defaultdict[Place, list[NewKey]](list)
        self.stat_tables: list[RuleTable] = []
        self.setting_tables: list[RuleTable] = []
        self.traits: list[type[Trait]] = []
        self.components: dict[str, type[Rule]] = {}
        self.processors: dict[type[esper.Processor], SchedulePlace] = {}
        self.places_asked: list[SchedulePlace] = []
        self.checks: list[KindCheck] = []
        self.unit_senses: list[Callable[..., float]] = []
        self.unit_actions: list[Callable[..., None]] = []
        self.senses: list[Callable[[Any, int], float]] = []
        self.brains: list[Any] = []
        self.handlers: list[tuple[EventName, Callable[[Any, Any], object]]] = []

    def trait(self, key: str, rule: type[Rule] | None = None, *, units_only: bool = False) -> Callable[[_T], _T]:
        """Give this component to each unit or building that sets `key`. Kernels find its stats in `Rows[rule]`.

        `rule` is the table under that key. If it has a field of that name, its fields are keys of the unit itself.
        With no `rule`, the key is another mechanic's.
        """
        check_name(key, "trait(key, rule)")
        if rule and key in rule.model_fields:
            self.stats(units_only=units_only)(rule)
        elif rule:
            self._add_table(_of_kinds(units_only), key, rule)
            self.stat_tables.append(RuleTable(rule, key))

        def register(trait: _T) -> _T:
            check_trait(trait, rule)
            trait.key, trait.rule_class = key, rule
            self.traits.append(trait)
            return trait

        return register

    def stats(self, *, units_only: bool = False) -> Callable[[_R], _R]:
        """Make each field of this class a key of units and buildings. Kernels find them in `Rows[the class]`."""

        def register(rule: _R) -> _R:
            self._add_fields(_of_kinds(units_only), rule)
            self.stat_tables.append(RuleTable(rule, None))
            return rule

        return register

    def keys(self, *, units_only: bool = False) -> Callable[[_R], _R]:
        """Make each field of this class a key of units and buildings, with no stat table."""

        def register(rule: _R) -> _R:
            self._add_fields(_of_kinds(units_only), rule)
            return rule

        return register

    def component(self, key: str) -> Callable[[_R], _R]:
        """Let any unit or building have this table under `key`. Its entities then carry it as an esper component."""
        check_name(key, "component(key)")

        def register(table: _R) -> _R:
            self._add_table(_of_kinds(units_only=False), key, table)
            self.components[key] = table
            return table

        return register

    def settings(self, key: str | None = None) -> Callable[[_R], _R]:
        """Add the table `[rules.KEY]`, or with no key add its fields to `[rules]`. A kernel can ask for the class."""
        check_name(key, "settings(key)")

        def register(rule: _R) -> _R:
            if key:
                check_subclass(rule, Rule)
                self.new_keys["rules"].append(NewKey(key, rule, _defaulted(rule)))
            else:
                self._add_fields(["rules"], rule)
            self.setting_tables.append(RuleTable(rule, key))
            return rule

        return register

    def family(self, key: str, rule: type[Rule], description: str) -> None:
        """Add a top-level table of named entries, which can extend one another as units do."""
        entries: Any = dict
        self.new_keys["top"].append(NewKey(key, entries[str, rule], Field({}, description=description)))

    def check(self, function: KindCheck) -> KindCheck:
        """Have a function of the rules and a unit or building yield each mistake: its key there, and a message."""
        self.checks.append(function)
        return function

    def processor(self, before: str | None = None) -> Callable[[_P], _P]:
        """Run an esper processor in each tick, ahead of a system of the schedule or else at the end.

        A `System` is made with the world, and runs compiled. Any other is made with the match.
        """
        check_name(before, "processor()")
        self.places_asked.append(place_asked := SchedulePlace(before, _caller()))

        def register(processor: _P) -> _P:
            check_subclass(processor, esper.Processor)
            check_system(processor)
            self.processors[processor] = place_asked
            setattr(processor, "plugin", self)  # noqa: B010 - the schedule names systems, and so finds their mechanics
            return processor

        return register

    def unit_sense(self, function: _F) -> _F:
        """Give units' state machines a sense of the function's name. It is compiled, and ends in the unit's row."""
        check_needs(function, ends_in_unit=True)
        self.unit_senses.append(helper(function))
        return function

    def unit_action(self, function: _F) -> _F:
        """Give units' states an action of the function's name. It is compiled, and ends in the unit's row."""
        check_needs(function, ends_in_unit=True)
        self.unit_actions.append(helper(function))
        return function

    def sense(self, function: _F) -> _F:
        """Give every general a sense of the function's name, worked out from the match and its team's number."""
        self.senses.append(function)
        return function

    def brain(self, rule: _R) -> _R:
        """Add a kind of general. Its `brain` field is the `Literal` name that selects it."""
        check_subclass(rule, Rule)
        if "brain" not in rule.model_fields:
            raise InputError(f'{rule.__name__} needs a field that names it: brain: Literal["its-name"]')
        self.brains.append(rule)
        return rule

    def on(self, event: EventName) -> Callable[[_F], _F]:
        """Call a function with the match and each such event, near the end of the tick in which it happened."""
        if event not in get_args(EventName):
            raise InputError(unknown("event", str(event), get_args(EventName)))

        def register(function: _F) -> _F:
            if len(inspect.signature(function).parameters) < 2:
                raise InputError(f"{function.__name__} needs two parameters: the match and the event")
            self.handlers.append((event, function))
            return function

        return register

    def _add_table(self, places: list[Place], key: str, rule: type[Rule]) -> None:
        check_subclass(rule, Rule)
        for place in places:
            self.new_keys[place].append(NewKey(key, rule | None, Field(None, description=_description(rule))))

    def _add_fields(self, places: list[Place], rule: type[Rule]) -> None:
        check_subclass(rule, Rule)
        for place in places:
            self.new_keys[place] += [NewKey(name, field.annotation, field) for name, field in rule.model_fields.items()]


def _caller() -> str:
    """The file and line that called the method which calls this."""
    frame = sys._getframe(2)
    return f"{frame.f_code.co_filename}:{frame.f_lineno}"


def _of_kinds(units_only: bool) -> list[Place]:
    return ["units"] if units_only else ["units", "buildings"]


def _description(rule: type[Rule]) -> str:
    return inspect.cleandoc(rule.__doc__ or "From a plug-in.")


def _defaulted(rule: type[Rule]) -> Any:
    """A table all of whose keys have defaults may be left out."""
    if any(field.is_required() for field in rule.model_fields.values()):
        return Field(description=_description(rule))
    return Field(default_factory=rule, description=_description(rule))
