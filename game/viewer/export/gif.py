"""Writing a GIF a frame at a time, so that a long one takes no more memory than a short one."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from PIL import Image
from PIL.GifImagePlugin import getdata, getheader

from ....engine.ecs import Array
from ...model.viewer_rules.export import GifRule

_SAMPLE_SIZE = 480, 270
_UNCHANGED = 255  # the transparent index
_KEEP = 1  # the disposal that leaves a frame in place under the next
_TRAILER = b";"


def write_gif(
    path: Path, frames: Iterable[Image.Image], fps: float, samples: Iterable[Image.Image], rule: GifRule
) -> None:
    """One palette, made from the samples, and no dithering: what stands still neither flickers nor takes up bytes."""
    palette, drawn = _palette(samples, rule.colors), None  # `drawn` has each pixel's true color when last written
    with path.open("wb") as file:
        for number, frame in enumerate(frames):
            pixels, indexed = np.array(frame), frame.quantize(palette=palette, dither=Image.Dither.NONE)
            indexes = np.array(indexed)
            if drawn is None:
                indexed.putpalette(bytes(palette.getpalette() or ()).ljust(3 * 256, b"\0"))
                file.writelines(getheader(indexed, info={"loop": 0})[0])
                drawn = pixels
            else:
                moved = _distance(pixels, drawn) > rule.tolerance
                indexes[~moved], drawn[moved] = _UNCHANGED, pixels[moved]
            # A delay is whole hundredths. Rounding the clock, and not each delay, keeps the error from adding up.
            delay = round(100 * (number + 1) / fps) - round(100 * number / fps)
            chunks = getdata(Image.fromarray(indexes), duration=10 * delay, transparency=_UNCHANGED, disposal=_KEEP)
            file.writelines(chunks)
            chunks.clear()  # Pillow keeps this list on a class, which only the cycle collector would free
        file.write(_TRAILER)


def _distance(one: Array, other: Array) -> Array:
    red, green, blue = np.moveaxis(np.maximum(one, other) - np.minimum(one, other), 2, 0)
    return np.maximum(np.maximum(red, green), blue)


def _palette(samples: Iterable[Image.Image], colors: int) -> Image.Image:
    thinned = [np.asarray(sample.resize(_SAMPLE_SIZE, Image.Resampling.NEAREST)) for sample in samples]
    # Unlike a median cut, the octree keeps a color for a few banners on a field of greens.
    return Image.fromarray(np.vstack(thinned)).quantize(colors, Image.Quantize.FASTOCTREE)
