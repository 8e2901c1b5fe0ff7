"""Opening the window, and taking pictures. Importing this module needs no OpenGL."""

from dataclasses import replace
from pathlib import Path

from ...engine.errors import InputError
from ...engine.files import replacing
from ...engine.render.display import NoWindowError, hidden_window
from ..appearance import LARGEST_IMAGE
from ..frame import Frame
from ..rulebook import Rulebook
from .billing import SHOWCASE, Billing
from .channel import Channel

__all__ = ["SHOWCASE", "Billing", "NoWindowError", "open_window", "save_picture"]

_TITLE = "Crenel"
_SMALLEST_PICTURE = 64


def open_window(rules: Rulebook, billing: Billing, *, channel: bool = False) -> None:
    """Show a match, the menu if it names no scenario, or a `channel` of endless matches, until the window is closed.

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
                theater.show_battle(first.start(rules))
            else:
                theater.show_menu()
            window.set_visible(True)
            window.run()


def save_picture(
    rules: Rulebook,
    billing: Billing,
    path: Path,
    *,
    at: float,
    size: tuple[int, int],
    overview: bool = False,
    hud: bool = True,
) -> Frame:
    """Write a PNG of the fighting `at` some game seconds, or at the end if that is sooner, and return that frame."""
    if path.suffix.lower() != ".png":
        raise InputError(f"{path}: pictures are PNG files; end the name in .png")
    if not at >= 0:
        raise InputError(f"the moment must be 0 seconds or more, not {at:g}")
    if not _SMALLEST_PICTURE <= min(size) <= max(size) <= LARGEST_IMAGE:
        raise InputError(f"each side of a picture must be from {_SMALLEST_PICTURE} to {LARGEST_IMAGE} pixels")
    with hidden_window(_TITLE, (1, 1), offscreen=True) as window, billing.start(rules) as match:
        from .photo import photograph

        image, frame = photograph(window.ctx, match, at, size, overview=overview, hud=hud)
    with replacing(path) as scratch:
        image.save(scratch)
    return frame
