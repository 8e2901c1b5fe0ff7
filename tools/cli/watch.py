"""`crenel watch` and `crenel render`: matches to look at."""

import re
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from .options import (
    FIRST_SEED,
    Armies,
    Difficulty,
    Generals,
    Map,
    Mods,
    Plugins,
    Scenario,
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


def render(
    output: Annotated[Path, Option("--output", "-o", metavar="F.png", help="The picture to write.")],
    scenario: Scenario = "skirmish",
    at: Annotated[float, Option(metavar="SECONDS", help="The moment of the match to show.")] = 15,
    size: Annotated[str, Option(metavar="WxH", help="Width and height in pixels.")] = "1280x720",
    overview: Annotated[bool, Option("--overview", help="Show the whole map, and not the fighting.")] = False,
    hud: Annotated[bool, Option(help="Show the panels.")] = True,
    seed: Seed = FIRST_SEED,
    map_name: Map = None,
    generals: Generals = None,
    difficulty: Difficulty = None,
    units: Units = None,
    mods: Mods = None,
    settings: Settings = None,
    plugins: Plugins = None,
) -> None:
    """Draw one moment of a match as a PNG. It needs no display."""
    from ...game.viewer.launch import Billing, save_picture

    if not (sides := re.fullmatch(r"(\d{1,9})x(\d{1,9})", size)):
        raise BadParameter(f"{size!r} is not a width and a height, such as 1920x1080", param_hint="--size")
    rules, map_name = rules_and_map(mods, settings, plugins, map_name)
    billing = Billing(scenario, seed, map_name, names_from(generals), units, difficulty=names_from(difficulty))
    width, height = map(int, sides.groups())
    frame = save_picture(rules, billing, output, at=at, size=(width, height), overview=overview, hud=hud)
    ended = ", where the match ends" if frame.outcome else ""
    print(f"{output}: {scenario} at {frame.seconds:g} s{ended}")
