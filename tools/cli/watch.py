"""`crenel watch`: a match or a replay in a window."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from ...engine.errors import InputError
from ...engine.words import listed
from .options import (
    FIRST_SEED,
    Armies,
    Difficulty,
    Generals,
    Map,
    Mods,
    Plugins,
    Seed,
    Settings,
    Units,
    armies_from,
    names_from,
    rules_and_map,
    rules_from,
)


def watch(
    context: Context,
    scenario: Annotated[
        str | None,
        Argument(metavar="SCENARIO|REPLAY", help="A scenario, or a .crenel file. With none, start at the menu."),
    ] = None,
    at: Annotated[float | None, Option(metavar="SECONDS", help="Start a replay at this moment.")] = None,
    channel: Annotated[
        bool, Option("--channel", help="Play endless matches and keep score. What is not named changes each match.")
    ] = False,
    seed: Seed = FIRST_SEED,
    map_name: Map = None,
    generals: Generals = None,
    difficulty: Difficulty = None,
    units: Units = None,
    armies: Armies = None,
    mods: Mods = None,
    settings: Settings = None,
    plugins: Plugins = None,
) -> None:
    """Watch a match or a replay in a window. Press H there for the keys."""
    from ...game.replay import SUFFIX
    from ...game.viewer.launch import Billing, open_window, watch_replay

    if scenario and scenario.lower().endswith(SUFFIX):
        _refuse_other_matches(context)
        watch_replay(rules_from(None, None, plugins), Billing("", seed), Path(scenario), at or 0)
        return
    if at is not None:
        raise InputError(f"--at is for a replay, whose name ends in {SUFFIX}")
    rules, map_name = rules_and_map(mods, settings, plugins, map_name)
    billing = Billing(
        scenario or "", seed, map_name, names_from(generals), units, armies_from(armies), names_from(difficulty)
    )
    open_window(rules, billing, channel=channel)


def _refuse_other_matches(context: Context) -> None:
    others = (option for option in context.command.params if option.name not in ("scenario", "at", "plugins"))
    sources = {option.opts[0]: context.get_parameter_source(option.name or "") for option in others}
    if given := [name for name, source in sources.items() if source and source.name == "COMMANDLINE"]:
        advice = "to try a change, press What if in the window"
        raise InputError(f"a replay has its own match and rules, so {listed(given)} cannot go with one; {advice}")
