"""A plot as a picture for the page, with the places of its points, over which the page lays links."""

import base64
import html
import io
import re
import textwrap
import warnings
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator

from .charts import shortened
from .findings import Plot, Point
from .local_paths import PathShortener
from .log_plots import plot_style

_MARGIN, _NARROW, _LEAST_ROOM, _WIDEST_SHRUNK = 0.08, 4.2, 1.2, 8  # inches
_LINE = 0.14  # inches
_LETTERS_PER_INCH = 5.5  # that a line of a label may have, for each inch of the whole plot
_LONGEST_LABEL = 150  # characters
_NOT_XML = bytes(range(32)).replace(b"\n", b"")  # one of these in a name would blank its picture


class Picture(NamedTuple):
    address: str
    """That of an image, in which a browser would run nothing even if a name got past the escaping."""
    points: list[Point]
    """With `x` and `y` in percent of the picture, from its top left corner."""
    room: float
    """The inches of its width that labels leave to the axes."""


def pictures_of(plot: Plot, shorten: PathShortener) -> list[Picture]:
    """A wide plot is drawn again for narrow screens, unless its labels would leave no room. Then it scrolls there."""
    wide = picture_of(plot, shorten)
    if plot.width <= _WIDEST_SHRUNK:
        return [wide]
    with warnings.catch_warnings(action="error", category=UserWarning), suppress(UserWarning):  # of a failed layout
        if (narrow := picture_of(replace(plot, width=_NARROW), shorten)).room >= _LEAST_ROOM:
            return [wide, narrow]
    return [wide]


def picture_of(plot: Plot, shorten: PathShortener) -> Picture:
    drawing = io.BytesIO()
    with plot_style(), mpl.rc_context({"svg.hashsalt": "crenel", "svg.fonttype": "none", "font.size": 10}):
        figure = FigureCanvasSVG(Figure((plot.width, plot.height), dpi=72, layout="constrained")).figure
        plot.draw(chart := figure.add_subplot())
        _wrap_row_labels(figure, chart, shorten)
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
    return Picture(
        f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}", points, chart.bbox.width / figure.dpi
    )


def _wrap_row_labels(figure: Figure, chart: Axes, shorten: PathShortener) -> None:
    """Paths are shortened first, since one that is broken over two lines would not be found."""
    if isinstance(chart.yaxis.get_major_locator(), FixedLocator):
        width = int(_LETTERS_PER_INCH * figure.get_figwidth())
        labels = [_wrapped(shorten(label.get_text()), width) for label in chart.get_yticklabels()]
        chart.set_yticks(chart.get_yticks(), labels)
        breaks = max((label.count("\n") for label in labels), default=0)
        figure.set_figheight(figure.get_figheight() + _LINE * breaks * len(labels))


def _wrapped(label: str, width: int) -> str:
    r"""A key breaks after a dot.

    >>> _wrapped("units.archer.weapon.damage=1.5", 25)
    'units.archer.weapon.\ndamage=1.5'
    """
    breakable = re.sub(r"\.(?=[a-z])", ".\t", shortened(label, _LONGEST_LABEL))
    return textwrap.fill(breakable, width, expand_tabs=False, replace_whitespace=False).replace("\t", "")
