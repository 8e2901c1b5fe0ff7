"""The options that several commands share, as annotations: `def run(seed: Seed = FIRST_SEED, mods: Mods = None)`."""

import re
from collections.abc import Collection
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option

from ...engine.errors import InputError
from ...engine.words import listed
from .output import note, progress_bar

if TYPE_CHECKING:
    from ...game import Rulebook
    from ..lab.runner import Runner

FIRST_SEED = 1
HEADLESS_SCENARIO = "classic"
USUAL_MATCHES = 100
USUAL_BUDGET = 2000

SET_UP = {"seed", "map_name", "difficulty", "units", "armies"}
"""The parameters that only a new match can take."""
CHANGES = {"generals", "mods", "settings"}
"""Those that a branch of a replay can take too."""

_MATCH = "The match"
_RULES = "The rules"

Scenario = Annotated[str, Argument(metavar="SCENARIO", help="One of the scenarios that `crenel list` shows.")]
Seed = Annotated[
    int, Option("--seed", metavar="N", help="The same seed always gives the same result.", rich_help_panel=_MATCH)
]
Map = Annotated[
    str | None,
    Option("--map", metavar="NAME|PATH", help="A map, or a .toml, Tiled or MovingAI file.", rich_help_panel=_MATCH),
]
Generals = Annotated[
    str | None, Option("--generals", metavar="A,B", help="Who leads each team, from team 1.", rich_help_panel=_MATCH)
]
Difficulty = Annotated[
    str | None,
    Option("--difficulty", metavar="A,B", help="Each team's handicap: easy, normal or hard.", rich_help_panel=_MATCH),
]
Units = Annotated[
    int | None,
    Option("--units", metavar="N", help="Resize the starting armies to this many in all.", rich_help_panel=_MATCH),
]
Armies = Annotated[
    list[str] | None,
    Option("--army", metavar="UNIT=N,...", help="A team's exact army. Once for each team.", rich_help_panel=_MATCH),
]
Mods = Annotated[
    list[str] | None,
    Option("--mod", metavar="NAME|PATH", help="Lay a mod over the base game. Repeatable.", rich_help_panel=_RULES),
]
Settings = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="Change one rule, after the mods. Repeatable.", rich_help_panel=_RULES),
]
Plugins = Annotated[
    list[str] | None,
    Option("--plugin", metavar="F.py", help="Run a Python plug-in that you trust. Repeatable.", rich_help_panel=_RULES),
]
Matches = Annotated[int, Option("--matches", "-n", min=1, max=10_000_000, metavar="N", help="How many to play.")]
Jobs = Annotated[
    int | None,
    Option("--jobs", "-j", min=1, max=512, metavar="J", help="Processes to play on. By default, one for each core."),
]
Json = Annotated[bool, Option("--json", help="Print the result as one JSON object.")]


def rules_from(
    mods: Mods, settings: Settings, plugins: Plugins = None, *, most_warnings: int | None = 10
) -> "Rulebook":
    from ...game import load_rules

    rules = load_rules(mods or (), settings or (), plugins or ())
    shown = rules.warnings[:most_warnings]
    for warning in shown:
        note(str(warning))
    if len(shown) < len(rules.warnings):
        note(f"There are {len(rules.warnings):,} warnings in all; `crenel check` lists them.")
    return rules


def rules_and_map(mods: Mods, settings: Settings, plugins: Plugins, asked: Map) -> tuple["Rulebook", str | None]:
    """A map's TOML file goes in as the last mod, so that `--set` can change it."""
    from ...game.maps import map_layer

    if asked and asked.lower().endswith(".toml") and (found := map_layer(asked)):
        mods, asked = [*(mod for mod in mods or () if mod != asked), asked], found[1]
    return rules_from(mods, settings, plugins).with_map(asked)


def refuse_beside_replay(context: Context, names: Collection[str], advice: str) -> None:
    """Refuse any of these parameters that was typed."""
    sources = {
        one.opts[0]: context.get_parameter_source(one.name) for one in context.command.params if one.name in names
    }
    if given := [option for option, source in sources.items() if source and source.name == "COMMANDLINE"]:
        raise InputError(f"a replay has its own match and rules, so {listed(given)} cannot go with one; {advice}")


def names_from(names: str | None) -> list[str] | None:
    return None if names is None else [name.strip() for name in names.split(",")]


def armies_from(armies: Armies) -> list[dict[str, int]] | None:
    return [dict(map(_troops_from, army.split(","))) for army in armies] if armies else None


def _troops_from(troops: str) -> tuple[str, int]:
    if not (parts := re.fullmatch(r"(.+)=(\d{1,9})", troops.strip())):
        raise InputError(f"--army: {troops!r} is not a unit and a count, as in --army archer=10,cavalry=2")
    return parts[1], int(parts[2])


def runner_from(jobs: Jobs) -> "Runner":
    from ..lab.runner import Runner

    return Runner(jobs, progress_bar)
