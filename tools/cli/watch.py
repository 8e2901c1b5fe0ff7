"""`crenel watch`: a match or a replay in a window."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from ...engine.errors import InputError
from . import options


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
    seed: options.Seed = options.FIRST_SEED,
    map_name: options.Map = None,
    generals: options.Generals = None,
    difficulty: options.Difficulty = None,
    units: options.Units = None,
    armies: options.Armies = None,
    mods: options.Mods = None,
    settings: options.Settings = None,
    plugins: options.Plugins = None,
) -> None:
    """Watch a match or a replay in a window. Press H there for the keys."""
    from ...game.replay import is_replay
    from ...game.viewer.launch import Billing, open_window, watch_replay

    if scenario and is_replay(scenario):
        advice = "to try a change, press What if in the window"
        options.refuse_beside_replay(context, {"channel", *options.SET_UP, *options.CHANGES}, advice)
        watch_replay(options.rules_from(None, None, plugins), Billing("", seed), Path(scenario), at or 0)
        return
    if at is not None:
        raise InputError("--at is for a replay, whose name ends in .crenel")
    rules, map_name = options.rules_and_map(mods, settings, plugins, map_name)
    billing = Billing(
        scenario or "",
        seed,
        map_name,
        options.names_from(generals),
        units,
        options.armies_from(armies),
        options.names_from(difficulty),
    )
    open_window(rules, billing, channel=channel)
