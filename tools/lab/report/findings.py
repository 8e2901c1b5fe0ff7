"""What a command of the lab found, in a form that suits the terminal and the report alike. All of it is plain text."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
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
    """Inches, beside a width of 9."""


@dataclass(frozen=True)
class Findings:
    title: str
    """What was played."""
    answer: str
    """A sentence or two, for someone who reads no further."""
    fields: Mapping[str, Any]
    """What `--json` prints."""
    tables: Sequence[ResultTable] = ()
    notes: Sequence[str] = ()
    plots: Sequence[Plot] = ()
    met: bool | None = None
    """Whether the goals were met, or None if there were none or that is unproven. False makes the exit code 1."""
