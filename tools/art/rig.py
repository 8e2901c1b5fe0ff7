"""Posing an SVG drawing and turning it into pixels."""

import re
from copy import deepcopy
from io import BytesIO
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

import resvg_py
from PIL import Image

from ...engine.errors import InputError, check_known
from .poses import KIT, Pose, drawing_path

_SVG = "{http://www.w3.org/2000/svg}"
_REFERENCE = re.compile(r"#([\w-]+)")  # a color matches too, and names no piece
_OVERSAMPLING = 2  # filters move by whole pixels, which shows as steps at the final size


class Rig:
    """A drawing with the kit beside it. Each top-level group is a view, and `data-part` names what can move."""

    def __init__(self, name: str) -> None:
        drawing = _read_svg(drawing_path(name))
        files = [*map(_read_svg, sorted(KIT.glob("*.svg"))), drawing]
        self._attributes = drawing.attrib
        self._views = {group.get("id", ""): group for group in drawing.findall(f"{_SVG}g")}
        self._styles = [style for file in files for style in file.findall(f"{_SVG}style")]
        pieces = [piece for file in files for piece in file.findall(f"{_SVG}defs/*")]
        self._pieces = {each.attrib["id"]: piece for piece in pieces for each in piece.iter() if "id" in each.attrib}
        self._parts = {part.attrib["data-part"] for file in files for part in file.findall(".//*[@data-part]")}
        left, top, _, _ = map(int, drawing.attrib["viewBox"].split())
        self.origin = (-left, -top)

    def draw(self, view: str, pose: Pose, team_color: str) -> Image.Image:
        """One frame, as large as the drawing's viewBox."""
        check_known("view", view, self._views)
        for part in pose:
            check_known("part", part, self._parts)
        shown = [*self._styles, self._views[view]]
        shapes = [str(channels["shape"]) for channels in pose.values() if "shape" in channels]
        svg = Element(f"{_SVG}svg", self._attributes, color=team_color)
        SubElement(svg, f"{_SVG}defs").extend(deepcopy(self._pieces_for([*shapes, *_references(shown)])))
        svg.extend(deepcopy(shown))
        _apply_pose(svg, pose)
        png = resvg_py.svg_to_bytes(ElementTree.tostring(svg, "unicode"), zoom=_OVERSAMPLING, skip_system_fonts=True)
        return Image.open(BytesIO(png)).reduce(_OVERSAMPLING)

    def _pieces_for(self, ids: list[str]) -> list[Element]:
        """The pieces with these ids and all that they use, so that a frame's cost does not grow with the kit."""
        used: list[Element] = []
        while ids:
            if (piece := self._pieces.get(ids.pop())) is not None and piece not in used:
                used.append(piece)
                ids += _references([piece])
        return used


def _read_svg(path: Path) -> Element:
    try:
        return ElementTree.parse(path).getroot()
    except ElementTree.ParseError as error:
        raise InputError(f"{path}: {error}") from error


def _references(elements: list[Element]) -> list[str]:
    """The ids that these elements and their children name, in an attribute or in a style sheet."""
    texts = (text for element in elements for each in element.iter() for text in (each.text, *each.attrib.values()))
    return _REFERENCE.findall(" ".join(filter(None, texts)))


def _apply_pose(svg: Element, pose: Pose) -> None:
    """Move each part about its own origin, on top of the transform that it was drawn with."""
    for name, channels in pose.items():
        move = "translate({x} {y}) rotate({turn}) scale({scale}) scale({width} {height})".format_map(
            {"x": 0, "y": 0, "turn": 0, "scale": 1, "width": 1, "height": 1} | channels
        )
        for part in svg.findall(f".//*[@data-part='{name}']"):
            part.set("transform", f"{part.get('transform', '')} {move}")
            if "opacity" in channels:
                part.set("opacity", str(channels["opacity"]))
            if "shape" in channels:
                part.set("href", f"#{channels['shape']}")
