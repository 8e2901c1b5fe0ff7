"""Tables of numbers in CSV, as spreadsheets save them in any country."""

import csv
import io
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from .errors import InputError
from .files import read_text
from .rules.problems import shown

MOST_COLUMNS = 1_024

_SEPARATORS = "\t;|,"  # the comma is last, since it may be a decimal mark
_SAMPLE = 100  # rows that settle the separator and the header
_LOOKS_NUMERIC = re.compile(r"[-+\N{MINUS SIGN}]?[.,]?\d[\d.,\s]*(?:[eE][-+]?\d+)?\s*%?")
_EITHER_WAY = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")  # 1,250 is one and a quarter, or over a thousand
_NUMBER = {
    mark: re.compile(rf"[-+]?(?:[1-9]\d{{0,2}}(?:[{group}\s]\d{{3}})+|\d*)(?:[{mark}]\d*)?(?:[eE][-+]?\d+)?")
    for mark, group in (".,", ",.")
}
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'")


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Sheet:
    """Rows of equal width, without the titles above them or any empty row or column."""

    path: Path
    header: Row | None
    rows: list[Row]
    separator: str

    @property
    def width(self) -> int:
        return len((self.header or self.rows[0]).cells)

    def text(self, row: Row, column: int) -> str:
        """Undo `as_text`."""
        return row.cells[column].removeprefix("'")

    def number(self, row: Row, column: int) -> float:
        cell = row.cells[column]
        digits = _bare(cell)
        mark = self._decimal_mark or "."
        if not digits:
            raise self.refusal(row, column, "this cell is empty; write a number, such as 0")
        if not self._decimal_mark and _EITHER_WAY.fullmatch(digits) and ("," in digits or self.separator == ";"):
            whole, fraction = re.split("[.,]", digits)
            advice = f"write {whole}{fraction} for thousands, or {digits}0 for decimals"
            raise self.refusal(row, column, f"{shown(cell)} can be read in two ways; {advice}")
        if not _LOOKS_NUMERIC.fullmatch(digits):
            raise self.refusal(row, column, f"{shown(cell)} is not a number; write one, or remove the row or column")
        if not _NUMBER[mark].fullmatch(digits):
            raise self.refusal(row, column, f"{shown(cell)} is not a number; write it like 0{mark}5, as elsewhere")
        value = float(re.sub(rf"[^-+\deE{mark}]", "", digits).replace(mark, "."))
        if not math.isfinite(value):
            raise self.refusal(row, column, f"{shown(cell)} is too large")
        return value / 100 if cell.endswith("%") else value

    def is_words(self, column: int) -> bool:
        """Tell a column of remarks, which has some text and no number."""
        cells = [row.cells[column] for row in self.rows]
        return len(cells) > 1 and any(cells) and not any(map(_LOOKS_NUMERIC.fullmatch, cells))

    def name(self, column: int) -> str:
        return self.header.cells[column] if self.header else f"column {column + 1}"

    def refusal(self, row: Row, column: int, message: str) -> InputError:
        return InputError(f"{self.path}:{row.line}: {self.name(column)}: {message}")

    @cached_property
    def _decimal_mark(self) -> str | None:
        """The mark in the first number that can be read in only one way."""
        for cell in (_bare(cell) for row in self.rows for cell in row.cells if "." in cell or "," in cell):
            marks = [mark for mark, form in _NUMBER.items() if form.fullmatch(cell)]
            if len(marks) == 1 and _LOOKS_NUMERIC.fullmatch(cell):
                return marks[0]
        return None


def as_text(name: str) -> str:
    """Keep a spreadsheet from running a cell as a formula.

    >>> as_text("=1+1"), as_text("plain")
    ("'=1+1", 'plain')
    """
    return f"'{name}" if name.lstrip(" ").startswith(_FORMULA_STARTS) else name


def plain_name(name: str) -> str:
    """A column's name, however it was typed.

    >>> plain_name("Wind Speed"), plain_name("wind-speed")
    ('wind_speed', 'wind_speed')
    """
    return re.sub(r"[\s-]+", "_", name.casefold())


def read_sheet(path: Path, largest: int) -> Sheet:
    """Read a file of at most `largest` bytes. It has a header, rows of numbers, or both."""
    text = read_text(path, largest)
    samples = {mark: list(islice(_rows(path, text, mark), _SAMPLE)) for mark in _SEPARATORS}
    separator = max(samples, key=lambda mark: _fit(samples[mark]))
    if not all(samples.values()):
        raise InputError(f"{path}: this file is empty")
    header, start = _heading(samples[separator])
    rows = list(islice(_rows(path, text, separator), start, None))
    table = _squared(path, [header, *rows] if header else rows)
    if not header:
        return Sheet(path, None, table, separator)
    if "" in table[0].cells:
        column = table[0].cells.index("") + 1
        raise InputError(f"{path}:{header.line}: column {column} has values and no name; name it, or remove it")
    return Sheet(path, table[0], table[1:], separator)


def _rows(path: Path, text: str, separator: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            if len(cells) > MOST_COLUMNS:
                raise InputError(f"{path}:{reader.line_num}: this row is past the limit of {MOST_COLUMNS:,} columns")
            if any(cells := [cell.strip() for cell in cells]):
                yield Row(reader.line_num, cells)
    except csv.Error as error:
        raise InputError(f"{path}:{reader.line_num}: not valid CSV: {error}") from None


def _fit(rows: list[Row]) -> tuple[int, int]:
    """How well a separator splits the text: into most numbers, or else into most cells."""
    numbers = sum(_numbers(row) for row in rows if len(row.cells) > 1)
    return numbers, 0 if numbers else sum(len(row.cells) for row in rows)


def _heading(rows: list[Row]) -> tuple[Row | None, int]:
    """Find the header, and where the values start. A row of values with a typo must not pass for a title."""
    start = next((at for at, row in enumerate(rows) if 2 * _numbers(row) >= _filled(row) and _is_value(row)), len(rows))
    header = max(rows[:start], key=_filled, default=None)
    if header is None or 2 * _filled(header) <= max(map(_filled, rows)):
        return None, start
    if 2 * _numbers(header) >= _filled(header):
        return None, rows.index(header)
    return header, rows.index(header) + 1


def _is_value(row: Row) -> bool:
    """Tell it from a title such as `Year,2008`."""
    return 2 * _numbers(row) > _filled(row) or bool(_LOOKS_NUMERIC.fullmatch(next(filter(None, row.cells))))


def _squared(path: Path, rows: list[Row]) -> list[Row]:
    used = sorted({column for row in rows for column, cell in enumerate(row.cells) if cell})
    first = rows[0]
    last = max(column for column, cell in enumerate(first.cells) if cell)
    for row in rows:
        if len(row.cells) <= last or any(row.cells[len(first.cells) :]):
            found = f"line {first.line} has {len(first.cells)} cells, and this one has {len(row.cells)}"
            advice = "fill it in or remove it" if len(row.cells) <= last else "put any decimal commas in quotes"
            raise InputError(f"{path}:{row.line}: {found}; {advice}")
    return [Row(line, [cells[column] if column < len(cells) else "" for column in used]) for line, cells in rows]


def _bare(cell: str) -> str:
    return cell.removesuffix("%").rstrip().replace("\N{MINUS SIGN}", "-")


def _numbers(row: Row) -> int:
    return sum(bool(_LOOKS_NUMERIC.fullmatch(cell)) for cell in row.cells)


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))
