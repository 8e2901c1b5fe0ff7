"""Laying the rules' numbers out in rows and columns, and writing them as CSV or as a workbook."""

import csv
import math
from collections.abc import Sequence
from io import StringIO
from pathlib import Path

from ....engine.errors import InputError
from ....engine.io.files import write_text
from ....engine.io.grids import as_name
from ....engine.io.spreadsheets import as_text
from ....engine.words import listed
from ....game import Rulebook
from .derived import Term
from .layout import Worksheet, lay_out
from .stamps import stamp_text
from .stats import EXTENDS, NAME, STAMP, TABLE, columns_of, rounded, stats_of
from .workbook import write_workbook


def export_sheet(rules: Rulebook, path: Path, settings: Sequence[str] = ()) -> dict[str, int]:
    """Write an .xlsx or a .csv, and return how many rows each table has. `settings` are only named in it."""
    if path.suffix.lower() not in (".xlsx", ".csv"):
        raise InputError(f"{path}: a sheet is written as .xlsx or .csv; end the name in one of those")
    sheets = lay_out(rules, stats_of(rules), path)
    if path.suffix.lower() == ".csv":
        _write_csv(sheets, path)
    else:
        write_workbook(rules, sheets, path, layers_text(rules, settings))
    return {sheet.family: len(sheet.rows) for sheet in sheets}


def layers_text(rules: Rulebook, settings: Sequence[str]) -> str:
    return listed(["the base game", *(mod.name for mod in rules.mods), *(f"--set {one}" for one in settings)])


def _write_csv(sheets: list[Worksheet], path: Path) -> None:
    """All the tables share one header, and the column `table` tells them apart."""
    keys = columns_of({row.entry: row.stats for sheet in sheets for row in sheet.rows})
    derived = list(dict.fromkeys(column.title for sheet in sheets for column in sheet.derived))
    writer = csv.writer(buffer := StringIO())
    writer.writerow([NAME, TABLE, EXTENDS, *map(as_text, keys.values()), *derived, STAMP])
    for sheet in sheets:
        for number, (entry, stats, _, _) in enumerate(sheet.rows):
            terms = {column.title: terms[number] for column, terms in sheet.derived.items()}
            figures = [_figure(terms.get(title)) for title in derived]
            numbers = [stats.get(key) for key in keys]
            writer.writerow([as_name(entry.name), entry.family, "", *numbers, *figures, stamp_text(entry, stats)])
    text = buffer.getvalue()
    write_text(path, text if text.isascii() else f"\N{BYTE ORDER MARK}{text}")  # by which Excel knows UTF-8


def _figure(term: Term | None) -> float | None:
    return rounded(round(term.value, 2)) if term and math.isfinite(term.value) else None
