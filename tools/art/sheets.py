"""Laying a drawing's frames out as a sheet, with its team mask and the TOML that describes both."""

from pathlib import Path

import numpy as np
from PIL import Image

from ...data import FOLDER
from ...engine.errors import InputError
from ...engine.io.files import replacing, write_text
from .poses import DRAWINGS, drawing_path, read_animations
from .rig import Rig

SCALE = 0.5  # world pixels per sheet pixel: drawn at twice the size, to stay crisp zoomed in
# Units are smaller, so that ground shows between their ranks, and a horseman stands out among those on foot.
_UNIT_SCALES = {"cavalry": 0.45, **dict.fromkeys(("infantry", "archer", "pikeman", "healer", "worker", "witch"), 0.4)}
_SCALES = _UNIT_SCALES | {"house": 0.4, "barracks": 0.7, "chapel": 0.7, "scaffolding": 0.75}  # to fill 1 tile, or 3
_SCALES |= {"crossbowman": 0.4, "knight": 0.45, "marshal": 0.55, "colossus": 0.7, "foundry": 0.7}
_TEAM_GRAY = "#ebebeb"  # short of white, to leave room for highlights
_MARGIN = 2  # clear pixels around a frame, so that a filtered texture does not bleed between frames
_LEVELS = [5 * round(value / 5) for value in range(256)]  # too fine a step to see, and a quarter off the files

Box = tuple[int, int, int, int]


def sheet_folder(name: str) -> Path:
    """Where a drawing's sheet is shipped: with the base game, or with the mod that it is for."""
    return FOLDER / ("sprites" if (home := drawing_path(name).parent) == DRAWINGS else f"mods/{home.name}/sprites")


def build_sheet(name: str, folder: Path) -> None:
    """Write NAME.png, NAME.toml and, if the drawing has team colors, NAME-team.png."""
    animations = read_animations(name)
    rig = Rig(name)
    light, dark = (
        [[rig.draw(each.view, pose, color) for pose in each.poses()] for each in animations.values()]
        for color in (_TEAM_GRAY, "black")
    )
    box = left, top, right, bottom = _common_box(name, light)
    sheet = _lay_out(light, box)
    images = {"file": (f"{name}.png", sheet)}
    mask = team_mask(sheet, _lay_out(dark, box))
    if mask.getbbox():
        images["team_mask"] = (f"{name}-team.png", mask)
    for file, image in images.values():
        with replacing(folder / file) as scratch:
            image.point(_LEVELS * len(image.getbands())).save(scratch, optimize=True)

    lines = [
        f"# Built by `python -m crenel.tools.art {name}`.",
        f"[sprites.{name}]",
        *(f'{key} = "{file}"' for key, (file, _) in images.items()),
        f"frame = [{right - left}, {bottom - top}]",
        f"anchor = [{rig.origin[0] - left}, {rig.origin[1] - top}]",
        f"scale = {_SCALES.get(name, SCALE)}",
        *(
            f"animations.{key} = {{ row = {row}, frames = {len(light[row])}, frame_time = {each.frame_time} }}"
            for row, (key, each) in enumerate(animations.items())
        ),
    ]
    write_text(folder / f"{name}.toml", "\n".join(lines) + "\n")


def team_mask(light: Image.Image, dark: Image.Image) -> Image.Image:
    """The share of each pixel's light that goes out when the team color turns black.

    Edges, shadows and smoke over team cloth thus get the right gray, with no second drawing to keep in step.
    """
    lit, unlit = (np.asarray(image.convert("L"), dtype=float) for image in (light, dark))
    share = np.clip((lit - unlit) / np.maximum(lit, 1), 0, 1)
    return Image.fromarray(np.rint(255 * share).astype(np.uint8))


def _common_box(name: str, rows: list[list[Image.Image]]) -> Box:
    """The smallest box that holds every frame and its margin. A picture that fills the viewBox has no margin."""
    covered = np.any([np.asarray(frame.getchannel("A")) for row in rows for frame in row], axis=0)
    box = Image.fromarray(covered).getbbox()
    if box and covered.all():
        return box
    if box is None or covered[[0, -1]].any() or covered[:, [0, -1]].any():
        raise InputError(f"{name}.svg: the poses must show something, and stay inside the viewBox")
    left, top, right, bottom = box
    return left - _MARGIN, top - _MARGIN, right + _MARGIN, bottom + _MARGIN


def _lay_out(rows: list[list[Image.Image]], box: Box) -> Image.Image:
    left, top, right, bottom = box
    width, height = right - left, bottom - top
    sheet = Image.new("RGBA", (width * max(map(len, rows)), height * len(rows)))
    for row, frames in enumerate(rows):
        for column, frame in enumerate(frames):
            sheet.paste(frame.crop(box), (column * width, row * height))
    return sheet
