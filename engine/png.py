"""Opening a PNG that anyone may have made."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image, PngImagePlugin

from .errors import InputError
from .overwriting import note_input

# Pillow takes the last five for a bad file when they come from a header, but lets them through from later chunks.
_BAD_FILE = (OSError, SyntaxError, ValueError, IndexError, TypeError, KeyError, EOFError, struct.error)


@contextmanager
def open_png(path: Path, largest_side: int) -> Iterator[Image.Image]:
    """Pillow reads the pixels only when they are used, so use them inside the block."""
    note_input(path)
    try:
        with PngImagePlugin.PngImageFile(path) as image:
            if max(image.size) > largest_side:
                size = f"{image.width}x{image.height}"
                raise InputError(f"{path.name!r} is {size}, past the limit of {largest_side:,} a side")
            yield image
    except _BAD_FILE as error:
        raise InputError(f"{path.name!r} cannot be read as a PNG ({error}); export it as one") from error
