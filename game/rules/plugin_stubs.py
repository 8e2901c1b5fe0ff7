"""Stubs for plug-ins, so that a replay's rules can be read without the code that added to their schema."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from types import FunctionType
from typing import Annotated, Any, Literal, NoReturn, get_args

from pydantic import ConfigDict, Field, create_model

from ...engine.errors import InputError
from ...engine.rules import Rule
from ..generals.brain import GeneralRule
from ..systems.plugin import NewKey, Place, Plugin
from .plugin_loading import Plugins

_Names = Annotated[tuple[Annotated[str, Field(pattern=r"^[^\W_][\w-]*$")], ...], Field(max_length=200)]


@dataclass(frozen=True)
class Additions:
    """Some plug-ins' names, and those of all that they add."""

    names: tuple[str, ...] = ()
    components: _Names = ()  # all the keys of units and buildings
    senses: _Names = ()
    brains: _Names = ()
    settings: _Names = ()
    families: _Names = ()
    unit_senses: _Names = ()
    unit_actions: _Names = ()

    @classmethod
    def of(cls, plugins: Plugins) -> "Additions":
        def keys(place: Place) -> tuple[str, ...]:
            return tuple(key.name for one in plugins.loaded for key in one.new_keys[place])

        def functions(what: str) -> tuple[str, ...]:
            return tuple(function.__name__ for one in plugins.loaded for function in getattr(one, what))

        tags = (brain.model_fields["brain"].annotation for one in plugins.loaded for brain in one.brains)
        return cls(
            names=tuple(Path(name).name for name in plugins.names),
            components=keys("units"),
            brains=tuple(name for tag in tags for name in get_args(tag)),
            settings=keys("rules"),
            families=keys("top"),
            **{what: functions(what) for what in _FUNCTIONS},
        )


_FUNCTIONS = ("senses", "unit_senses", "unit_actions")


class _AnyTable(Rule):
    model_config = ConfigDict(extra="allow")


class _AnyGeneral(GeneralRule):
    model_config = ConfigDict(extra="allow")

    def build(self) -> NoReturn:
        _refuse()


@dataclass(frozen=True)
class PluginStubs(Plugins):
    additions: Additions = Additions()

    @classmethod
    def for_(cls, additions: Additions) -> Plugins:
        return cls(additions=additions) if additions.names else Plugins()

    @property
    def names(self) -> tuple[str, ...]:
        return self.additions.names

    @cached_property
    def loaded(self) -> list[Plugin]:
        stub, added = Plugin(), self.additions
        places: dict[Place, _Names] = {
            "units": added.components,
            "buildings": added.components,
            "rules": added.settings,
        }
        for place, names in places.items():
            stub.new_keys[place] = [NewKey(name, Any, None) for name in names]
        for name in added.families:
            stub.family(name, _AnyTable, "From a plug-in.")
        for what in _FUNCTIONS:
            getattr(stub, what).extend(_named(name) for name in getattr(added, what))
        literal: Any = Literal
        stub.brains = [create_model(name, __base__=_AnyGeneral, brain=(literal[name], ...)) for name in added.brains]
        return [stub]

    def check_playable(self) -> None:
        _refuse()


def _named(name: str) -> FunctionType:
    return FunctionType(_refuse.__code__, globals(), name)


def _refuse(*_: object) -> NoReturn:
    raise InputError("these rules cannot be played without their plug-ins; name those with --plugin")
