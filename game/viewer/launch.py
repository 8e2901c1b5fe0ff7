"""Opening the window. Importing this module needs no OpenGL."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ...engine.render.display import NoWindowError, hidden_window
from ...engine.words import clock
from ..rules.rulebook import Rulebook
from .state.endless_matches import Channel
from .state.match_setup import MatchSetup
from .state.team_sight import check_view

if TYPE_CHECKING:
    from .app import App
    from .workshop.draft import NetworkDraft

__all__ = ["MatchSetup", "NoWindowError", "hidden_app", "open_window", "watch_replay"]


def open_window(
    rules: Rulebook,
    setup: MatchSetup,
    *,
    channel: bool = False,
    draft: "NetworkDraft | None" = None,
    view: int | None = None,
) -> None:
    """Show a match, the menu if it names no scenario, or a `channel` of endless matches, until the window is closed.

    With a `draft`, it starts in the workshop. `view` is the team whose view of the fog it starts with.
    Raises `NoWindowError`, before any match is made, if this machine cannot open one.
    """
    rules, map_name = rules.with_map(setup.map)
    setup = replace(setup, map=map_name)
    series = Channel(setup) if channel else None
    first = series.next_setup(rules) if series else setup.with_scenario(rules)
    rules = rules.only_for(first.scenario)
    first.lineup(rules)  # a mistake on the command line is told there
    with hidden_app(rules, first) as app:
        from .view.footage_loading import start_live  # it imports SciPy, which is slow, and no use without a window

        app.channel = series
        if channel or setup.scenario:
            footage = start_live(first, rules)
            battle = app.show_battle(footage)
            check_view(footage, view)
            battle.view.show_team_view(view or 0)
        else:
            app.show_menu()
        if draft:
            app.workshop.open(draft)
        app.run()


def watch_replay(rules: Rulebook, setup: MatchSetup, path: Path, at: float = 0, view: int | None = None) -> None:
    """Show a replay from a moment on. The `rules` and `setup` are for the keys, for branching and for the menu."""
    from .view.footage_loading import open_replay

    with open_replay(path) as footage:
        check_view(footage, view)
        if footage.tape.is_cut:
            cut = clock(footage.tape.last_frame.seconds)
            logging.getLogger("crenel").warning("%s: this replay was cut short, and plays up to %s", path, cut)
        with hidden_app(rules, setup.with_scenario(rules)) as app:
            battle = app.show_battle(footage)
            battle.view.show_team_view(view or 0)
            battle.scrubber.go_to(at)
            app.run()


@contextmanager
def hidden_app(rules: Rulebook, setup: MatchSetup, *, offscreen: bool = False) -> Iterator["App"]:
    """The app in a window that is not yet shown. If it stays `offscreen`, it needs no display."""
    width, height = rules.viewer.layout.window
    with hidden_window("Crenel", (width, height), offscreen=offscreen) as window:
        from .app import App

        with App(window, rules, setup) as app:
            yield app
