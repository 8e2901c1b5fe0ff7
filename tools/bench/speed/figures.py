"""A measured figure, its target, and how both read."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from statistics import median
from typing import Any

from ...lab.report.findings import Cell

COLUMNS = (">Median", ">Range", "Target")  # after the name


@dataclass(frozen=True)
class Measurement:
    """The median is held to the target. A figure of which every run must pass is given only its worst value."""

    name: str
    values: list[float]  # one for each run
    unit: str = ""
    at_least: float | None = None
    at_most: float | None = None
    is_quoted: bool = False  # its values are the ends of a range that was not measured in this run

    @property
    def met(self) -> bool | None:
        if self.at_least is not None:
            return median(self.values) >= self.at_least
        return None if self.at_most is None else median(self.values) <= self.at_most

    def row(self, *, judged: bool) -> list[str | Cell]:
        middle = "quoted" if self.is_quoted else _rounded(median(self.values)) + self.unit
        spread = f"{_rounded(min(self.values))} to {_rounded(max(self.values))}" if len(self.values) > 1 else ""
        return [self.name, middle, spread, self._verdict() if judged and self.met is not None else ""]

    def fields(self, *, judged: bool) -> dict[str, Any]:
        found = {"median": None if self.is_quoted else median(self.values), "met": self.met if judged else None}
        return asdict(self) | {"unit": self.unit.strip()} | found

    def _verdict(self) -> Cell:
        target = f"<= {self.at_most:,g}" if self.at_least is None else f">= {self.at_least:,g}"
        return Cell("met", "good", target) if self.met else Cell("missed", "bad", target)


def ratios(above: Sequence[float], below: Sequence[float]) -> list[float]:
    """Each run over the one that was timed next to it, so that a busy spell weighs on both."""
    return [one / other for one, other in zip(above, below, strict=True)]


def _rounded(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
