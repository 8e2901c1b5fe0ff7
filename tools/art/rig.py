"""Posing an SVG drawing and turning it into pixels."""

from copy import deepcopy
from io import BytesIO
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import resvg_py
from PIL import Image

from ...engine.errors import InputError, check_known, unknown
from .poses import KIT, Pose, drawing_path

_SVG = "{http://www.w3.org/2000/svg}"
_OVERSAMPLING = 2  # filters move by whole pixels, which shows as steps at the final size


class Rig:
    """A drawing with the kit beside it. Each top-level group is a view, and `data-part` names what can move."""

    def __init__(self, name: str) -> None:
        self._drawing = _read_svg(drawing_path(name))
        for path in sorted(KIT.glob("*.svg")):
            self._drawing.extend(_read_svg(path))
        left, top, _, _ = map(int, self._drawing.attrib["viewBox"].split())
        self.origin = (-left, -top)

    def draw(self, view: str, pose: Pose, team_color: str) -> Image.Image:
        """One frame, as large as the drawing's viewBox."""
        svg = deepcopy(self._drawing)
        svg.set("color", team_color)
        _apply_pose(svg, pose)
        _show_only(svg, view)
        png = resvg_py.svg_to_bytes(ElementTree.tostring(svg, "unicode"), zoom=_OVERSAMPLING, skip_system_fonts=True)
        return Image.open(BytesIO(png)).reduce(_OVERSAMPLING)


def _read_svg(path: Path) -> Element:
    try:
        return ElementTree.parse(path).getroot()
    except ElementTree.ParseError as error:
        raise InputError(f"{path}: {error}") from error


def _show_only(svg: Element, view: str) -> None:
    views = {group.get("id", ""): group for group in svg.findall(f"{_SVG}g")}
    check_known("view", view, views)
    for name, group in views.items():
        if name != view:
            svg.remove(group)


def _apply_pose(svg: Element, pose: Pose) -> None:
    """Move each part about its own origin, on top of the transform that it was drawn with."""
    for name, channels in pose.items():
        parts = svg.findall(f".//*[@data-part='{name}']")
        if not parts:
            raise InputError(unknown("part", name, {e.attrib["data-part"] for e in svg.findall(".//*[@data-part]")}))
        move = "translate({x} {y}) rotate({turn}) scale({scale}) scale({width} {height})".format_map(
            {"x": 0, "y": 0, "turn": 0, "scale": 1, "width": 1, "height": 1} | channels
        )
        for part in parts:
            part.set("transform", f"{part.get('transform', '')} {move}")
            if "opacity" in channels:
                part.set("opacity", str(channels["opacity"]))
            if "shape" in channels:
                part.set("href", f"#{channels['shape']}")
