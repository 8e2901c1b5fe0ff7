"""The cells of a CSV file or a workbook, with the address of each as a spreadsheet program shows it."""

import json
import re
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path
from typing import NamedTuple, TypeAlias
from zipfile import ZipFile

from xlsxwriter.utility import xl_col_to_name

from ..errors import InputError
from .archives import ZIP_DAMAGE
from .files import read_bytes
from .spreadsheets import Row, as_text, csv_rows, csv_text, first_rows

LARGEST_FILE = 20_000_000  # bytes
LARGEST_UNPACKED = 200_000_000  # bytes
MOST_CELLS = 5_000_000  # empty ones too
MOST_ROWS = 100_000  # in a worksheet or a CSV file

_MOST_MEMORY = 1_500_000_000  # bytes
_LONGEST_READ = 60  # seconds
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx and .ods; .xls
_FAULTS = {
    "cells": f"is past the limit of {MOST_CELLS:,} cells; delete any that lie far from the table",
    "password": "has a password; save it without one",
    "damaged": "is not a workbook, or is damaged; save it again as .xlsx",
}
_CONVERTIBLE = re.compile(r"[\W\d]|(true|false|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\D*\d+)$", re.I)

Value: TypeAlias = float | str
"""An empty cell is empty text."""


class Place(NamedTuple):
    path: Path
    sheet: str | None  # None in a CSV file
    line: int
    column: int  # from 0
    breaks: int = 0  # as in `Row`

    @property
    def address(self) -> str:
        """
        >>> Place(Path("a.xlsx"), "Units", 7, 5).address, Place(Path("a.csv"), None, 7, 5).address
        ('Units!F7', 'F7')
        """
        return f"{self.sheet + '!' if self.sheet else ''}{xl_col_to_name(self.column)}{self.line - self.breaks}"

    def __str__(self) -> str:
        return f"{self.path}: {self.address}" if self.sheet else f"{self.path}:{self.line}: {self.address}"


@dataclass(frozen=True)
class Grid:
    """One worksheet, or a CSV file, whose cells are all text."""

    path: Path
    sheet: str | None
    rows: dict[int, list[Value]]  # by line, without the empty ones
    separator: str | None = None
    breaks: dict[int, int] = field(default_factory=dict)  # by line, as in `Row`

    def place(self, line: int, column: int) -> Place:
        return Place(self.path, self.sheet, line, column, self.breaks.get(line, 0))

    def value(self, line: int, column: int | None) -> Value:
        return self.rows[line][column] if column is not None and column < len(self.rows[line]) else ""

    def text(self, line: int, column: int | None) -> str:
        value = self.value(line, column)
        return value if isinstance(value, str) else f"{value:.15g}"


def as_name(name: str) -> str:
    """A name for a CSV file, which a spreadsheet will not take for a formula, a number, a date or a truth value.

    >>> [as_name(name) for name in ("apple", "=cmd", "007", "MAR1", "true")]
    ['apple', "'=cmd", "'007", "'MAR1", "'true"]
    """
    return f"'{name}" if _CONVERTIBLE.match(name) else as_text(name)


def read_grids(path: Path, is_header: Callable[[list[Value]], bool]) -> list[Grid]:
    """The contents, and not the suffix, tell a workbook. A CSV's separator is the one that gives the widest header."""
    data = read_bytes(path, LARGEST_FILE)
    if data.startswith(_WORKBOOK_STARTS):
        return _read_workbook(path, data)

    def width(rows: list[Row]) -> int:
        return next((len(row.cells) for row in rows if is_header([*row.cells])), 0)

    text = _text_of(path, data)
    _check_rows(path, max(map(text.count, "\r\n")))
    separator, _ = max(first_rows(path, text).items(), key=lambda item: width(item[1]))
    if text.count(separator) > MOST_CELLS:
        raise InputError(f"{path}: {_FAULTS['cells']}")
    rows = list(csv_rows(path, text, separator, True))
    breaks = {row.line: row.breaks for row in rows}
    return [Grid(path, None, {row.line: [*row.cells] for row in rows}, separator, breaks)]


def _text_of(path: Path, data: bytes) -> str:
    """Keys and numbers are the same in any other code page, so only its titles and notes are lost."""
    try:
        return csv_text(path, data)
    except InputError:
        if b"\0" in data:
            raise
        return data.decode("ascii", "replace")


def _read_workbook(path: Path, data: bytes) -> list[Grid]:
    with suppress(*ZIP_DAMAGE), ZipFile(BytesIO(data)) as archive:  # an .xls is no zip, and damage is named below
        if sum(member.file_size for member in archive.infolist()) > LARGEST_UNPACKED:
            raise InputError(f"{path}: is past the limit of {LARGEST_UNPACKED:,} bytes once unpacked")
    program = [sys.executable, "-P", Path(__file__).with_name("workbook_process.py"), MOST_CELLS, _MOST_MEMORY]
    try:
        done = subprocess.run(
            list(map(str, program)), input=data, capture_output=True, timeout=_LONGEST_READ, check=True
        )
    except subprocess.SubprocessError as error:
        raise InputError(f"{path}: is damaged, or {_FAULTS['cells']}") from error
    if isinstance(sheets := json.loads(done.stdout), str):
        raise InputError(f"{path}: {_FAULTS[sheets]}")
    _check_rows(path, max(map(len, sheets.values()), default=0))
    return [
        Grid(path, name, {line: cells for line, cells in enumerate(rows, 1) if cells.count("") < len(cells)})
        for name, rows in sheets.items()
    ]


def _check_rows(path: Path, count: int) -> None:
    if count > MOST_ROWS:
        raise InputError(f"{path}: is past the limit of {MOST_ROWS:,} rows; delete any that lie far from the table")
