"""Stand-ins for plug-ins, so that rules which use their tables, senses and brains can be read without their code."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, NoReturn, get_args

from pydantic import ConfigDict, Field, create_model

from ...engine.errors import InputError
from ...engine.rules import Rule
from ..generals.brain import GeneralRule
from .plugin_loading import Plugins, named_components, named_senses

if TYPE_CHECKING:
    from ..match.match import Match

_Names = Annotated[tuple[Annotated[str, Field(pattern=r"^[^\W_][\w-]*$")], ...], Field(max_length=200)]


@dataclass(frozen=True)
class Additions:
    """Some plug-ins' names, and those of all that they add."""

    names: tuple[str, ...] = ()
    components: _Names = ()
    senses: _Names = ()
    brains: _Names = ()

    @classmethod
    def of(cls, plugins: Plugins) -> "Additions":
        brains = (name for brain in plugins.brains for name in get_args(brain.model_fields["brain"].annotation))
        return cls(
            (*(Path(name).name for name in plugins.names),), (*plugins.components,), (*plugins.senses,), (*brains,)
        )


class _AnyTable(Rule):
    model_config = ConfigDict(extra="allow")


class _AnyGeneral(GeneralRule):
    model_config = ConfigDict(extra="allow")

    def build(self) -> NoReturn:
        _refuse()


@dataclass(frozen=True)
class Understudies(Plugins):
    additions: Additions = Additions()

    @classmethod
    def for_(cls, additions: Additions) -> Plugins:
        return cls(additions=additions) if additions.names else Plugins()

    @property
    def names(self) -> tuple[str, ...]:
        return self.additions.names

    @cached_property
    def components(self) -> dict[str, type[Rule]]:
        return named_components((name, _AnyTable) for name in self.additions.components)

    @cached_property
    def senses(self) -> dict[str, Callable[["Match", int], float]]:
        return named_senses((name, _refuse) for name in self.additions.senses)

    @property
    def brains(self) -> list[type[GeneralRule]]:
        named: Any = Literal
        return [create_model(name, __base__=_AnyGeneral, brain=(named[name], ...)) for name in self.additions.brains]

    def join(self, match: "Match") -> None:
        _refuse()


def _refuse(*_: object) -> NoReturn:
    raise InputError("these rules cannot be played without their plug-ins; name those with --plugin")
