"""The options that choose a match."""

import re
from collections.abc import Collection
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Annotated

from typer import Context

from ...engine.errors import InputError
from ...engine.words import listed
from . import options
from .groups import Group
from .layers import RuleOptions
from .options import MATCH, option

if TYPE_CHECKING:
    from ...game import MatchSpec, Rulebook

_Generals = Annotated[str | None, option("--generals A,B", "Who leads each team, from team 1.", MATCH)]
_Difficulty = Annotated[str | None, option("--difficulty A,B", "Each team's handicap: easy, normal or hard.", MATCH)]
_Armies = Annotated[list[str] | None, option("--army UNIT=N,...", "A team's exact army. Once for each team.", MATCH)]


@dataclass(kw_only=True)
class MatchOptions(Group):
    seed: options.Seed = options.FIRST_SEED
    map_name: options.Map = None
    generals: _Generals = None
    difficulty: _Difficulty = None
    factions: options.Factions = None
    alliances: options.Alliances = None
    units: options.Units = None
    armies: _Armies = None

    def prepare(self, scenario: str, layers: RuleOptions) -> tuple["Rulebook", "MatchSpec"]:
        """The rules and the match that were asked for."""
        from ...game import MatchSpec

        rules, map_name = layers.rules_and_map(self.map_name, scenario)
        generals, levels = options.names_from(self.generals), options.names_from(self.difficulty)
        armies = list(map(army_from, self.armies)) if self.armies else None
        factions, alliances = options.factions_from(self.factions), options.alliances_from(self.alliances)
        return rules, MatchSpec(
            scenario, self.seed, map_name, generals, self.units, armies, levels, factions, alliances
        )


def refuse_beside_replay(
    context: Context, advice: str, *, but: Collection[str] = (), also: Collection[str] = ()
) -> None:
    """Refuse any option of the match or its rules that was typed. `but` and `also` are names of parameters."""
    names = {field.name for field in (*fields(MatchOptions), *fields(RuleOptions))}.difference(but).union(also)
    sources = {
        one.opts[0]: context.get_parameter_source(one.name) for one in context.command.params if one.name in names
    }
    if given := [option for option, source in sources.items() if source and source.name == "COMMANDLINE"]:
        raise InputError(f"a replay has its own match and rules, so {listed(given)} cannot go with one; {advice}")


def army_from(text: str, option_name: str = "--army") -> dict[str, int]:
    army: dict[str, int] = {}
    for troops in text.split(","):
        if not (parts := re.fullmatch(r"(.+)=(\d{1,9})", troops.strip())):
            raise InputError(
                f"{option_name}: {troops!r} is not a unit and a count, as in {option_name} archer=10,cavalry=2"
            )
        if parts[1] in army:
            raise InputError(f"{option_name}: {text!r} names {parts[1]} twice; give it one count")
        army[parts[1]] = int(parts[2])
    return army
