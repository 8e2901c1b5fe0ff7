"""`crenel render`: pictures of a match."""

import re
from pathlib import Path
from typing import Annotated

from typer import BadParameter, Option

from .options import (
    FIRST_SEED,
    Difficulty,
    Generals,
    Map,
    Mods,
    Plugins,
    Scenario,
    Seed,
    Settings,
    Units,
    names_from,
    rules_and_map,
)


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
    from ...game.viewer.billing import Billing
    from ...game.viewer.exporting import save_picture

    if not (sides := re.fullmatch(r"(\d{1,9})x(\d{1,9})", size)):
        raise BadParameter(f"{size!r} is not a width and a height, such as 1920x1080", param_hint="--size")
    rules, map_name = rules_and_map(mods, settings, plugins, map_name)
    billing = Billing(scenario, seed, map_name, names_from(generals), units, difficulty=names_from(difficulty))
    width, height = map(int, sides.groups())
    frame = save_picture(rules, billing, output, at=at, size=(width, height), overview=overview, hud=hud)
    ended = ", where the match ends" if frame.outcome else ""
    print(f"{output}: {scenario} at {frame.seconds:g} s{ended}")
