"""Taking pictures. Importing this module needs no OpenGL."""

from pathlib import Path

from ...engine.errors import InputError
from ...engine.files import replacing
from ...engine.render.display import hidden_window
from ..appearance import LARGEST_IMAGE
from ..frame import Frame
from ..replay import Footage
from ..rulebook import Rulebook
from .billing import Billing

_TITLE = "Crenel"
_SMALLEST_PICTURE = 64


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
    with hidden_window(_TITLE, (1, 1), offscreen=True) as window, Footage.live(billing.start(rules)) as footage:
        from .photo import photograph

        image, frame = photograph(window.ctx, footage, at, size, overview=overview, hud=hud)
    with replacing(path) as scratch:
        image.save(scratch)
    return frame
