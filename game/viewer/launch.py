"""Opening the window. Importing this module needs no OpenGL."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ...engine.render.display import NoWindowError, hidden_window
from ...engine.words import clock
from ..replay import Footage
from ..rules.rulebook import Rulebook
from .endless_matches import Channel
from .match_setup import SHOWCASE, MatchSetup
from .replay_folder import open_replay

if TYPE_CHECKING:
    from .app import App
    from .workshop.draft import Bench

__all__ = ["SHOWCASE", "MatchSetup", "NoWindowError", "open_window", "watch_replay"]

_TITLE = "Crenel"


def open_window(rules: Rulebook, billing: MatchSetup, *, channel: bool = False, bench: "Bench | None" = None) -> None:
    """Show a match, the menu if it names no scenario, or a `channel` of endless matches, until the window is closed.

    With a `bench`, it starts in the workshop.
    Raises `NoWindowError`, before any match is made, if this machine cannot open one.
    """
    rules, map_name = rules.with_map(billing.map)
    billing = replace(billing, map=map_name)
    series = Channel(billing) if channel else None
    first = series.billing(rules) if series else billing.settled(rules)
    first.seating(rules)  # a mistake on the command line is told there
    with _theater(rules, first) as theater:
        theater.channel = series
        if channel or billing.scenario:
            first.rehearse(rules)
            theater.show_battle(Footage.live(first.start(rules)))
        else:
            theater.show_menu()
        if bench:
            theater.workshop.open(bench)


def watch_replay(rules: Rulebook, billing: MatchSetup, path: Path, at: float = 0) -> None:
    """Show a replay from a moment on. The `rules` and `billing` are for the keys, for branching and for the menu."""
    with open_replay(path) as footage:
        if footage.tape.is_cut:
            cut = clock(footage.tape.last_frame.seconds)
            logging.getLogger("crenel").warning("%s: this replay was cut short, and plays up to %s", path, cut)
        with _theater(rules, billing.settled(rules)) as theater:
            theater.show_battle(footage).scrubber.go_to(at)


@contextmanager
def _theater(rules: Rulebook, billing: MatchSetup) -> Iterator["App"]:
    """The window shows, and runs until it is closed, once the block has put something on."""
    width, height = rules.viewer.layout.window
    with hidden_window(_TITLE, (width, height)) as window:
        from .app import App

        with App(window, rules, billing) as theater:
            yield theater
            window.set_visible(True)
            window.run()
