"""Opening an untrusted PNG."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import Image, PngImagePlugin

from ..errors import InputError
from .overwriting import note_input

# Pillow takes the last five for a bad file when they come from a header, but lets them through from later chunks.
_BAD_FILE = (OSError, SyntaxError, ValueError, IndexError, TypeError, KeyError, EOFError, struct.error)
_TO_8_BITS = {"1": 255, "L;2": 85, "L;4": 17}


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


def as_rgba(image: Image.Image) -> Image.Image:
    """Decode a PNG that was just opened, of any color type and depth. Pillow alone gets some of them wrong."""
    layout, key = image.tile[0].args, image.info.get("transparency")  # pyright: ignore[reportAttributeAccessIssue]
    if image.mode == "I;16":  # Pillow would clip these to white
        levels = np.asarray(image)
        gray, alpha = (levels >> 8).astype(np.uint8), np.where(levels == key, np.uint8(0), np.uint8(255))
        return Image.fromarray(np.dstack([gray, gray, gray, alpha]))
    # Pillow brings these pixels to 8 bits, but not the color that stands for clear.
    if key is not None and layout in _TO_8_BITS:
        image.info["transparency"] = min(key * _TO_8_BITS[layout], 255)
    elif key is not None and layout == "RGB;16B":
        image.info["transparency"] = tuple(level >> 8 for level in key)
    return image.convert("RGBA")
