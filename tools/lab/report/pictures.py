"""A plot as a picture for the page, with the places of its points, over which the page lays links."""

import base64
import html
import io
import re
from typing import NamedTuple

import matplotlib as mpl
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure

from .findings import Plot, Point
from .local_paths import PathShortener
from .log_plots import plot_style

_MARGIN = 0.08  # inches
_NOT_XML = bytes(range(32)).replace(b"\n", b"")  # one of these in a name would blank its picture


class Picture(NamedTuple):
    address: str
    """That of an image, in which a browser would run nothing even if a name got past the escaping."""
    points: list[Point]
    """With `x` and `y` in percent of the picture, from its top left corner."""


def picture_of(plot: Plot, shorten: PathShortener) -> Picture:
    drawing = io.BytesIO()
    with plot_style(), mpl.rc_context({"svg.hashsalt": "crenel", "svg.fonttype": "none", "font.size": 10}):
        figure = FigureCanvasSVG(Figure((plot.width, plot.height), dpi=72, layout="constrained")).figure
        plot.draw(chart := figure.add_subplot())
        figure.draw_without_rendering()
        figure.set_layout_engine("none")  # or saving could move the axes again
        box = figure.get_tightbbox().padded(_MARGIN)
        points = []
        for point in plot.points:
            x, y = chart.transData.transform((point.x, point.y)) / figure.dpi
            points.append(point._replace(x=100 * (x - box.x0) / box.width, y=100 * (box.y1 - y) / box.height))
        figure.savefig(drawing, format="svg", metadata={"Date": None}, bbox_inches=box)
    svg = drawing.getvalue().translate(None, _NOT_XML).decode()
    svg = re.sub(r"(?<=>)[^<]+", lambda text: html.escape(shorten(html.unescape(text[0])), quote=False), svg)
    return Picture(f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}", points)
