"""`crenel watch`: a match or a replay in a window."""

from pathlib import Path
from typing import Annotated

from typer import Context

from ...engine.errors import InputError
from . import options
from .layers import RuleOptions
from .lineup import MatchOptions, refuse_beside_replay
from .options import argument, flag


def watch(
    context: Context,
    lineup: MatchOptions,
    layers: RuleOptions,
    scenario: Annotated[
        str | None, argument("SCENARIO|REPLAY", "A scenario, or a .crenel file. With none, start at the menu.")
    ] = None,
    at: Annotated[float | None, options.moment("Start a replay at this moment.")] = None,
    view: options.View = None,
    channel: Annotated[
        bool, flag("--channel", "Play endless matches and keep score. What is not named changes each match.")
    ] = False,
) -> None:
    """Watch a match or a replay in a window. Press H there for the keys."""
    from ...game.replay import is_replay
    from ...game.viewer.launch import MatchSetup, open_window, watch_replay

    if scenario and is_replay(scenario):
        advice = "to try a change, press What if in the window"
        refuse_beside_replay(context, advice, but={"plugins"}, also={"channel"})
        watch_replay(layers.rules(), MatchSetup("", lineup.seed), Path(scenario), at or 0, view)
        return
    if at is not None:
        raise InputError("--at is for a replay, whose name ends in .crenel")
    if view is not None and (channel or not scenario):
        raise InputError("--view is for one match; name a scenario or a replay, without --channel")
    rules, spec = lineup.prepare(scenario or "", layers)
    open_window(rules, MatchSetup(**vars(spec)), channel=channel, view=view)
