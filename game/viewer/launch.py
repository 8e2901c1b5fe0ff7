"""Opening the window, and taking pictures. Importing this module needs no OpenGL."""

from pathlib import Path

from ...engine.errors import InputError
from ...engine.files import replacing
from ...engine.render.display import NoWindowError, hidden_window
from ..appearance import LARGEST_IMAGE
from ..frame import Frame
from ..rulebook import Rulebook
from .billing import Billing

__all__ = ["Billing", "NoWindowError", "open_window", "save_picture"]

_TITLE = "Crenel"
_FIRST_SCENARIO = "skirmish"  # where the menu starts
_SMALLEST_PICTURE = 64


def open_window(
    rules: Rulebook,
    scenario: str | None,
    *,
    seed: int = 1,
    map: str | None = None,  # noqa: A002
    generals: list[str] | None = None,
    units: int | None = None,
    difficulty: list[str] | None = None,
) -> None:
    """Show a match, or the menu if `scenario` is None, until the window is closed.

    Raises `NoWindowError`, before any match is made, if this machine cannot open one.
    """
    rules, map_name = rules.with_map(map)
    width, height = rules.viewer.layout.window
    with hidden_window(_TITLE, (width, height)) as window:
        from .theater import Theater

        first = _FIRST_SCENARIO if _FIRST_SCENARIO in rules.scenarios else next(iter(rules.scenarios), "")
        billing = Billing(
            first if scenario is None else scenario, seed, map_name, generals, units, difficulty=difficulty
        )
        with Theater(window, rules, billing) as theater:
            if scenario is None:
                theater.show_menu()
            else:
                billing.rehearse(rules)
                theater.show_battle(billing.start(rules))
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
