"""Sprite sheets, cut into frames and packed into one image, so that one draw call can show any of them."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageChops

from ..ecs import Array
from ..errors import InputError
from ..io.png import as_rgba, open_png
from .box import Box

LARGEST_SIDE = 8192  # pixels, for a sheet and for the atlas
_GUTTER = 8  # clear pixels between frames, which keep them apart in the smaller mipmaps
_FRINGE = 2  # of those, how many are drawn, so that filtering softens a frame's edge


class Strip(NamedTuple):
    """An animation as its sheet holds it."""

    row: int
    frames: int
    frame_time: float


class Clip(NamedTuple):
    """An animation as the atlas holds it."""

    first: int  # cell
    frames: int
    frame_time: float


@dataclass(frozen=True)
class Sheet:
    image: Image.Image
    frame: tuple[int, int]
    anchor: tuple[float, float]
    scale: float
    strips: Mapping[str, Strip]
    mask: Image.Image | None = None  # white where a sprite's tint applies


@dataclass(frozen=True)
class Atlas:
    pixels: Image.Image  # with premultiplied alpha
    mask: Image.Image
    bounds: Array  # [cell] of left, top, width and height from the anchor, in units of the world
    places: Array  # [cell] of the same in `pixels`, as shares of its size
    clips: dict[str, dict[str, Clip]]  # by sheet, then by animation

    def extent(self, cell: int) -> Box:
        return Box(*self.bounds[cell].tolist())


def read_png(path: Path) -> Image.Image:
    with open_png(path, LARGEST_SIDE) as image:
        return as_rgba(image)


def read_mask(path: Path) -> Image.Image:
    """Brightness times opacity, so that what is clear counts as black whatever color it hides."""
    image = read_png(path)
    return ImageChops.multiply(image.convert("L"), image.getchannel("A"))


def pack(sheets: Mapping[str, Sheet]) -> Atlas:
    """Trim each frame to what it shows, and lay the frames out in rows, tallest first."""
    frames: list[tuple[Sheet, Box]] = []
    bounds, clips = [], {}
    for name, sheet in sheets.items():
        _check(name, sheet)
        (width, height), clips[name] = sheet.frame, {}
        for animation, strip in sheet.strips.items():
            clips[name][animation] = Clip(len(frames), strip.frames, strip.frame_time)
            for x, y in ((column * width, strip.row * height) for column in range(strip.frames)):
                left, top, right, bottom = sheet.image.crop((x, y, x + width, y + height)).getbbox() or (0, 0, 1, 1)
                frames.append((sheet, Box(x + left, y + top, right - left, bottom - top)))
                drawn = Box(left - sheet.anchor[0], top - sheet.anchor[1], right - left, bottom - top).grown(_FRINGE)
                bounds.append([side * sheet.scale for side in drawn])
    spots, size = _place_in_rows([trimmed for _, trimmed in frames])
    pixels, mask = Image.new("RGBA", size), Image.new("L", size)
    for (sheet, trimmed), spot in zip(frames, spots, strict=True):
        source, corner = (trimmed.left, trimmed.top, trimmed.right, trimmed.bottom), (int(spot.left), int(spot.top))
        pixels.paste(sheet.image.crop(source), corner)
        if sheet.mask:
            mask.paste(sheet.mask.crop(source), corner)
    places = np.array([spot.grown(_FRINGE) for spot in spots], np.float32).reshape(-1, 4) / np.tile(size, 2)
    return Atlas(pixels.convert("RGBa"), mask, np.array(bounds, np.float32).reshape(-1, 4), places, clips)


def _check(name: str, sheet: Sheet) -> None:
    width, height = sheet.image.size
    if sheet.mask and sheet.mask.size != sheet.image.size:
        raise InputError(f"sprite {name!r}: its mask must be {width}x{height} pixels, as its sheet is")
    for animation, strip in sheet.strips.items():
        right, bottom = strip.frames * sheet.frame[0], (strip.row + 1) * sheet.frame[1]
        if right > width or bottom > height:
            needs = f"needs a sheet of at least {right}x{bottom} pixels"
            raise InputError(f"sprite {name!r}: animation {animation!r} {needs}, and this one is {width}x{height}")


def _place_in_rows(frames: list[Box]) -> tuple[list[Box], tuple[int, int]]:
    """A spot for each frame, and the size of an image that holds them all."""
    padded = [frame.grown(_GUTTER) for frame in frames]
    square = sum(box.width * box.height for box in padded) ** 0.5
    for width in (min(max([square, 1, *(box.width for box in padded)]), LARGEST_SIDE), LARGEST_SIDE):
        spots, x, y, bottom = list(frames), _GUTTER, _GUTTER, 1
        for index in sorted(range(len(frames)), key=lambda index: -frames[index].height):
            if x + frames[index].width + _GUTTER > width:
                x, y = _GUTTER, bottom
            spots[index] = spot = frames[index]._replace(left=x, top=y)
            x, bottom = spot.right + _GUTTER, max(bottom, spot.bottom + _GUTTER)
        if max([bottom, *(box.width for box in padded)]) <= LARGEST_SIDE:
            return spots, (int(width), int(bottom))
    room = f"{LARGEST_SIDE}x{LARGEST_SIDE} pixels, with {_GUTTER} around each frame"
    raise InputError(f"the sprites do not fit in {room}; use smaller sheets")
