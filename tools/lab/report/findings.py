"""What a command of the lab found, in a form that suits the terminal and the report alike. All of it is plain text."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Tone: TypeAlias = Literal["plain", "good", "bad"]

BLUE, ORANGE, GRAY = "#2f6db5", "#d9772b", "#7b818c"
"""For plots. People who confuse red and green can tell them apart."""


class Cell(NamedTuple):
    text: str
    tone: Tone = "plain"
    aside: str = ""
    """Follows the text in a fainter color, as an interval does."""
    replay: str = ""
    """The command that shows a match behind it. The page gives it on a click."""
    shade: float = 0
    """From 0 to 1, how strongly the page tints it."""
    is_text_art: bool = False
    """Such as a bar of dashes. The page has plots, and leaves it out."""


def linked(replay: str, *cells: str | Cell) -> list[Cell]:
    """Cells that all stand on the same matches."""
    return [Cell(cell, replay=replay) if isinstance(cell, str) else cell._replace(replay=replay) for cell in cells]


class Point(NamedTuple):
    """A place on a plot that stands on matches, in the units of its axes."""

    x: float
    y: float
    label: str
    """Shown while the pointer rests on it."""
    replay: str


@dataclass(frozen=True)
class ResultTable:
    title: str
    headers: Sequence[str]
    """One that starts with `>` sets its column flush right."""
    rows: Sequence[Sequence[str | Cell]]
    caption: str = ""


@dataclass(frozen=True)
class Plot:
    title: str
    draw: Callable[["Axes"], object]
    """Called only for a report, on empty axes in the lab's style."""
    caption: str = ""
    height: float = 3.2
    """Inches, as is the width."""
    points: Sequence[Point] = ()
    width: float = 9


class Section(NamedTuple):
    """A part of the answer that takes a few sentences."""

    heading: str
    lines: Sequence[str]
    replay: str


@dataclass(frozen=True)
class Gallery:
    """Small plots side by side, as many to a row as the page has room for."""

    title: str
    plots: Sequence[Plot]
    caption: str = ""
    legend: Mapping[str, str] = field(default_factory=dict)
    """The color of each name. It is text on the page, so a name of any length fits."""


@dataclass(frozen=True)
class Findings:
    title: str
    """What was played."""
    answer: str
    """A sentence or two, for someone who reads no further."""
    fields: Mapping[str, Any]
    """What `--json` prints."""
    _: KW_ONLY
    sections: Sequence[Section] = ()
    tables: Sequence[ResultTable] = ()
    notes: Sequence[str] = ()
    plots: Sequence[Plot] = ()
    met: bool | None = None
    """Whether the goals were met, or None if there were none or that is unproven. False makes the exit code 1."""
    badges: tuple[str, str] = ("Goals not met", "Goals met")
    """How a report words that."""
