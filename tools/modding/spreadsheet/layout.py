"""Where each number goes in a workbook: a worksheet for each table, whose first columns are `name` and `extends`."""

import math
from pathlib import Path
from typing import NamedTuple

from ....engine.errors import InputError
from ....engine.io.grids import MOST_CELLS
from ....engine.rules import Key
from ....game import Rulebook
from .derived import DerivedColumn, SheetRow, Term, derived_columns
from .stats import FAMILIES, Entry, Stats, columns_of

MOST_KEYS = 900
"""Of all tables together. It leaves room for other columns, among the 1,024 that a CSV file may have."""
FIRST_KEY_COLUMN = 2

_FIRST_LINE = 2
_OTHER_COLUMNS = 100


class Worksheet(NamedTuple):
    family: str
    keys: dict[Key, str]  # with their titles
    rows: list[SheetRow]
    derived: dict[DerivedColumn, list[Term | None]]  # those that have a value in some row


def lay_out(rules: Rulebook, stats: dict[Entry, Stats], path: Path) -> list[Worksheet]:
    """A table with no entry has no worksheet."""
    count = len({key for numbers in stats.values() for key in numbers})
    if count > MOST_KEYS or len(stats) * (count + _OTHER_COLUMNS) > MOST_CELLS:
        limits = f"{MOST_KEYS:,} keys and {MOST_CELLS:,} cells"
        raise InputError(f"{path}: {len(stats):,} rows of {count:,} different keys are past the limits of {limits}")
    sheets = []
    for family in FAMILIES:
        if own := {entry: numbers for entry, numbers in stats.items() if entry.family == family}:
            keys = columns_of(own)
            columns = {key: number for number, key in enumerate(keys, FIRST_KEY_COLUMN)}
            rows = [SheetRow(*item, line, columns) for line, item in enumerate(own.items(), _FIRST_LINE)]
            sheets.append(Worksheet(family, keys, rows, {}))
    for column in derived_columns(rules, sheets[0].rows):
        for sheet in sheets:
            terms = list(map(column.work_out, sheet.rows))
            if any(term and math.isfinite(term.value) for term in terms):
                sheet.derived[column] = terms
    return sheets
