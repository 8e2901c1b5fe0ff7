"""Tables of numbers in CSV, as spreadsheets save them in any country."""

import csv
import math
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from charset_normalizer import from_bytes

from ..errors import InputError
from ..words import shown
from .files import read_bytes
from .numerals import is_numeric, read_number, sure_mark

MOST_COLUMNS = 1_024
SAMPLE = 100  # rows that settle the separator and the header

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_SEPARATORS = "\t;|,"  # the first of those that fit equally well wins, since a comma may be a decimal mark


class Row(NamedTuple):
    line: int
    cells: list[str]
    breaks: int = 0  # in the cells of the rows above, which a spreadsheet does not count as rows


@dataclass(frozen=True)
class Spreadsheet:
    """The table below any titles. Rows are parsed each time that they are asked for, so a long file fits in memory."""

    path: Path
    header: Row | None
    first: Row  # the header, or else the first row of values
    columns: list[int]  # those in use
    separator: str
    uneven_rows: Callable[[], Iterator[Row]]

    def rows(self) -> Iterator[Row]:
        """Each has a cell in every column in use, and no value in another."""
        unused = sorted(set(range(self.columns[-1])) - set(self.columns))
        for row in self.uneven_rows():
            cells, is_short = row.cells, len(row.cells) <= self.columns[-1]
            if is_short or any(cells[len(self.first.cells) :]):
                found = f"line {self.first.line} has {len(self.first.cells)} cells, and this one has {len(cells)}"
                advice = "fill it in or remove it" if is_short else "put any decimal commas in quotes"
                raise InputError(f"{self.path}:{row.line}: {found}; {advice}")
            if stray := [at + 1 for at in (*unused, *range(self.columns[-1] + 1, len(cells))) if cells[at]]:
                raise InputError(f"{self.path}:{row.line}: column {stray[0]} has a value and no name; name or clear it")
            yield row

    def number_reader(self, columns: Sequence[int]) -> Callable[[Row, int], float]:
        """What reads a cell of these columns. The first number that can be read in one way sets their decimal mark."""
        cells = (row.cells[column] for row in self.rows() for column in columns)
        parse = cache(partial(read_number, next(filter(None, map(sure_mark, cells)), None), self.separator != ";"))

        def read(row: Row, column: int) -> float:
            try:
                return parse(row.cells[column])
            except ValueError as error:
                raise self.refusal(row, column, str(error)) from None

        return read

    def name(self, column: int) -> str:
        return self.header.cells[column] if self.header else f"column {column + 1}"

    def refusal(self, row: Row, column: int, message: str) -> InputError:
        return InputError(f"{self.path}:{row.line}: {self.name(column)}: {message}")


def as_text(name: str) -> str:
    """Keep a spreadsheet from running a cell as a formula.

    >>> as_text("=1+1"), as_text("plain")
    ("'=1+1", 'plain')
    """
    return f"'{name}" if name.lstrip(" ").startswith(("=", "+", "-", "@", "\t", "\r", "'")) else name


def plain_name(name: str) -> str:
    """A column's name, however it was typed.

    >>> plain_name("Wind Speed"), plain_name("wínd-speed")
    ('wind_speed', 'wind_speed')
    """
    return re.sub(r"[\s-]+", "_", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name)).casefold())


def read_sheet(path: Path, largest: int) -> Spreadsheet:
    """Read a file of at most `largest` bytes. It has a header, rows of numbers, or both."""
    text = csv_text(path, read_bytes(path, largest))
    rows, samples = partial(csv_rows, path, text), first_rows(path, text)
    if not all(samples.values()):
        raise InputError(f"{path}: this file is empty")
    separator, sample = max(samples.items(), key=lambda item: _fit(item[1]))
    header, start = _heading(sample)
    table = [header] if header else sample[start:]
    columns = sorted({column for row in table for column, cell in enumerate(row.cells) if cell})
    if not header and (skipped := next((row for row in sample[:start] if _has_names(row, len(columns))), None)):
        advice = f"give each a name, with {shown(separator)} between them as in the rows, or remove the line"
        raise InputError(f"{path}:{skipped.line}: this line seems to name the {len(columns)} columns; {advice}")
    return Spreadsheet(
        path, header, table[0], columns, separator, lambda: islice(rows(separator, strict=True), start, None)
    )


def csv_text(path: Path, data: bytes) -> str:
    # A table is too little like prose to be scored, so these settings take the first encoding that decodes it.
    decoded = from_bytes(data, 1, 1, math.inf, _ENCODINGS, preemptive_behaviour=False).best()
    if decoded is None:
        raise InputError(f"{path}: is not text in UTF-8, UTF-16 or Windows-1252; save it as CSV UTF-8")
    return str(decoded)


def first_rows(path: Path, text: str) -> dict[str, list[Row]]:
    """The start of the text as each possible separator splits it."""
    return {mark: list(islice(csv_rows(path, text, mark, strict=False), SAMPLE)) for mark in _SEPARATORS}


def csv_rows(path: Path, text: str, separator: str, strict: bool) -> Iterator[Row]:
    lines = (line[0] for line in re.finditer(r"[^\r\n]*(?:\r\n?|\n|\Z)", text))
    reader, end = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict), 0
    try:
        for above, cells in enumerate(reader):
            if strict and len(cells) > MOST_COLUMNS:
                raise InputError(f"{path}:{end + 1}: this row is past the limit of {MOST_COLUMNS:,} columns")
            if any(cells := [cell.strip() for cell in cells]):
                yield Row(end + 1, cells, end - above)
            end = reader.line_num
    except csv.Error as error:
        raise InputError(f"{path}:{end + 1}: not valid CSV: {error}; check the quotes in this row") from None


def _fit(rows: list[Row]) -> tuple[int, int]:
    """How well a separator splits the text: into most rows that are mainly numbers, or else into most cells."""
    numeric = sum(len(row.cells) > 1 and _is_values(row) for row in rows)
    return numeric, 0 if numeric else sum(len(row.cells) for row in rows)


def _heading(rows: list[Row]) -> tuple[Row | None, int]:
    """Find the header, and where the values start. A row of values with a typo must not pass for a title."""
    start = next((at for at, row in enumerate(rows) if _is_values(row)), len(rows))
    header = max(rows[:start], key=_filled, default=None)
    if header is None or 2 * _filled(header) <= max(map(_filled, rows)):
        return None, start
    if 2 * sum(map(is_numeric, header.cells)) >= _filled(header):
        return None, rows.index(header)
    return header, rows.index(header) + 1


def _has_names(row: Row, columns: int) -> bool:
    """Whether a line that is no usable header has names for some columns, or for all with another separator."""
    words = [cell for cell in row.cells if cell and not is_numeric(cell)]
    text = " ".join(words)
    parts = len(re.findall(f"[^{_SEPARATORS}]+", text))
    return len(words) > 1 or parts > max(columns / 2, 1) or len(text.lstrip("#").split()) == columns > 2


def _is_values(row: Row) -> bool:
    """Most cells are numbers, or half are and it starts with one, unlike a title such as `Year,2008`."""
    return 2 * sum(map(is_numeric, row.cells)) + is_numeric(next(filter(None, row.cells))) > _filled(row)


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))
