"""Opening the window. Importing this module needs no OpenGL."""

from dataclasses import replace
from typing import TYPE_CHECKING

from ...engine.render.display import NoWindowError, hidden_window
from ..replay import Footage
from ..rulebook import Rulebook
from .billing import SHOWCASE, Billing
from .channel import Channel

if TYPE_CHECKING:
    from .workshop.bench import Bench

__all__ = ["SHOWCASE", "Billing", "NoWindowError", "open_window"]

_TITLE = "Crenel"


def open_window(rules: Rulebook, billing: Billing, *, channel: bool = False, bench: "Bench | None" = None) -> None:
    """Show a match, the menu if it names no scenario, or a `channel` of endless matches, until the window is closed.

    With a `bench`, it starts in the workshop.
    Raises `NoWindowError`, before any match is made, if this machine cannot open one.
    """
    rules, map_name = rules.with_map(billing.map)
    billing = replace(billing, map=map_name)
    series = Channel(billing) if channel else None
    first = series.billing(rules) if series else billing.settled(rules)
    first.seating(rules)  # a mistake on the command line is told there
    width, height = rules.viewer.layout.window
    with hidden_window(_TITLE, (width, height)) as window:
        from .theater import Theater

        with Theater(window, rules, first) as theater:
            theater.channel = series
            if channel or billing.scenario:
                first.rehearse(rules)
                theater.show_battle(Footage.live(first.start(rules)))
            else:
                theater.show_menu()
            if bench:
                theater.workshop.open(bench)
            window.set_visible(True)
            window.run()
