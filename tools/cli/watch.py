"""`crenel watch`: a match in a window."""

from typing import Annotated

from typer import Argument, Option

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
)


def watch(
    scenario: Annotated[str | None, Argument(metavar="SCENARIO", help="With none, start at the menu.")] = None,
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
    """Watch a match in a window. Press H there for the keys."""
    from ...game.viewer.launch import Billing, open_window

    rules, map_name = rules_and_map(mods, settings, plugins, map_name)
    billing = Billing(
        scenario or "", seed, map_name, names_from(generals), units, armies_from(armies), names_from(difficulty)
    )
    open_window(rules, billing, channel=channel)
