"""Getting an OpenGL context, or saying what this machine lacks. Importing this module needs none."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from ..errors import InputError

if TYPE_CHECKING:
    from arcade import Window

_PACKAGES = "On Debian or Ubuntu: sudo apt install libgl1 libegl1 libgl1-mesa-dri libfontconfig1"


class NoWindowError(InputError):
    """There is no display, or no OpenGL 3.3, or a system library that Arcade needs is missing."""


@contextmanager
def hidden_window(title: str, size: tuple[int, int], *, offscreen: bool = False) -> Iterator["Window"]:
    """A window that is not yet shown. If it is only to draw `offscreen`, it does without a display."""
    linux = sys.platform == "linux"
    if linux and not offscreen and not os.environ.get("DISPLAY"):
        raise NoWindowError("there is no display to open a window on (DISPLAY is not set)")
    if linux and offscreen and "arcade" not in sys.modules and not os.environ.get("DISPLAY"):
        os.environ["ARCADE_HEADLESS"] = "1"  # Arcade reads this once, as it is imported, and then uses EGL
    try:
        import pyglet

        pyglet.options.debug_gl = False  # checking for an error after every call doubles the cost of a draw
        import arcade

        window = arcade.Window(*size, title, resizable=True, antialiasing=False, visible=False, vsync=True)
    except Exception as error:  # each missing piece raises its own, and some of their classes need the piece
        raise NoWindowError(_diagnose(error)) from error
    try:
        yield window
    finally:
        if not window.closed:
            window.close()


def _diagnose(error: Exception) -> str:
    if type(error).__name__ == "NoSuchDisplayException":
        return f"the display {os.environ.get('DISPLAY')!r} does not answer; set DISPLAY to one that does, or unset it"
    hint = f"\n{_PACKAGES}" if sys.platform == "linux" else "\nA newer graphics driver may bring it."
    if isinstance(error, ImportError):
        return f"drawing needs a system library that is missing: {error}{hint}"
    return f"drawing needs OpenGL 3.3, which this machine does not offer ({type(error).__name__}){hint}"
