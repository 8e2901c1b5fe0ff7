"""The number in each cell, in whatever locale and format it was saved."""

import math
import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from ....engine.io.grids import Grid, Place, Value
from ....engine.io.numerals import is_numeric, read_number, readings, sure_mark
from ....engine.rules import Key, dotted
from ....engine.words import shown
from .header import Header
from .remarks import Remarks
from .rows import NamedRow
from .stats import Entry, Stats, rounded, split_key

_DATE = re.compile(r"\d+[-/]\d+[-/]\d+.*|\d+/\d+|\d+:\d\d.*|\d\d?\.\d\d?\.(\d\d){0,2}|\d\d?(-|\. )[^\W\d]{3}")
_PLAIN_FORMS = str.maketrans(
    "\N{FULLWIDTH FULL STOP}\N{FULLWIDTH COMMA}\N{FULLWIDTH HYPHEN-MINUS}\N{FULLWIDTH PERCENT SIGN}"
    "'\N{RIGHT SINGLE QUOTATION MARK}",
    ".,-%  ",
)


class CellNumber(NamedTuple):
    value: float
    place: Place


class NumberReader:
    """A cell such as 1,250 takes the decimal mark of those that can be read in only one way, if they all agree."""

    def __init__(self, tables: list[tuple[Grid, Header]], stats: dict[Entry, Stats], remarks: Remarks) -> None:
        self._stats, self._remarks = stats, remarks
        values = {
            grid.value(line, at)
            for grid, header in tables
            for line in grid.rows
            if line > header.line
            for at in header.keys
        }
        marks = {sure_mark(_bare(value)) for value in values if isinstance(value, str)} - {None}
        separator = tables[0][0].separator
        if separator == ";" and marks:  # its user may write decimal commas, with points left over from the export
            marks.add(",")
        self._mark = next(iter(marks)) if len(marks) == 1 else None
        self._is_point_usual = separator == "," and not marks
        self._seen: dict[tuple[Entry, Key], CellNumber] = {}

    def numbers(self, row: NamedRow) -> dict[Key, CellNumber]:
        found, now = {}, self._stats.get(row.entry, {})
        for at, column in row.header.keys.items():
            key, value = split_key(row.entry.family, column), row.grid.value(row.line, at)
            if value == "" and key not in now:
                continue
            place = row.grid.place(row.line, at)
            if value == "":
                if row.stamp and row.stamp.has(key, now[key]):
                    self._remarks.note(place, "is empty, or a formula that was never worked out, and changes nothing")
                continue
            try:
                found[key] = cell = CellNumber(self._number(value, now.get(key)), place)
                if (first := self._seen.setdefault((row.entry, key), cell)).value != cell.value:
                    raise ValueError(f"is {cell.value} here and {first.value} at {first.place.address}; keep only one")
            except ValueError as error:
                self._remarks.fault(place, f"{dotted((*row.entry, *column))}: {error}")
        return found

    def _number(self, value: Value, current: float | None) -> float:
        if not isinstance(value, str):
            if not math.isfinite(value):
                raise ValueError("is too large")
            return rounded(value)
        if current is not None and value == str(current):
            return current
        text = _bare(value)
        if _DATE.fullmatch(text):
            raise ValueError(f"{shown(value)} is a date or a time; format the cell as a number, and type it again")
        if text.startswith(("#", "=")):
            raise ValueError(f"{shown(value)} is a formula's error or its text; mend the formula, or write a number")
        # 1,125 is as exported where the rules have 1.125 or 1125. Where they have 1, though, 1,000 may be an edit.
        if not self._mark and current and (current % 1 or abs(current) >= 1_000):
            if current in map(rounded, readings(text).values()):
                return current
        return rounded(read_number(sure_mark(text) or self._mark, self._is_point_usual, text))


@lru_cache(maxsize=4096)
def _bare(text: str) -> str:
    """Without a currency's sign, an apostrophe that marks text or thousands, or an accountant's parentheses.

    >>> _bare("$1,200.50"), _bare("1'200 €"), _bare("(5)"), _bare("5 gold")
    ('1,200.50', '1 200', '-5', '5 gold')
    """
    bare = "".join(mark for mark in text if unicodedata.category(mark) not in ("Sc", "Cf")).translate(_PLAIN_FORMS)
    bare = re.sub(r"^\(\s*(.*)\)$|^-\s+", r"-\1", bare.strip()).strip()
    return bare if is_numeric(bare) else text
