"""Reading a sheet's numbers, and keeping those that its user has changed."""

from dataclasses import dataclass, field
from pathlib import Path

from ....engine.errors import InputError
from ....engine.io.grids import Grid, read_grids
from ....engine.rules import Key
from ....engine.words import shown
from ....game import Rulebook
from .cells import CellNumber, NumberReader
from .header import Header, HeaderReader, is_header, spelling
from .remarks import Remarks
from .rows import NamedRow, RowNamer
from .stats import FAMILIES, NAME, STAMP, Entry, Stats


@dataclass
class SheetEdits:
    numbers: dict[Entry, dict[Key, CellNumber]] = field(default_factory=dict)  # of a new entry, all that it has
    added: dict[Entry, NamedRow] = field(default_factory=dict)


def read_edits(rules: Rulebook, stats: dict[Entry, Stats], path: Path, take_all: bool, remarks: Remarks) -> SheetEdits:
    """With `take_all`, a cell that differs from the rules is an edit even if it is as it was exported."""
    tables = _tables(rules, stats, path, remarks)
    remarks.raise_faults()
    rows = RowNamer(rules, remarks).rows(tables)
    reader, edits = NumberReader(tables, stats, remarks), SheetEdits()
    for row in rows:
        if row.parent is not None and (first := edits.added.setdefault(row.entry, row)).parent != row.parent:
            remarks.fault(row.place, f"{row.entry} has another parent at {first.place.address}; keep only one row")
        cells = reader.numbers(row)
        if row.parent is None:
            cells = _changed(row, cells, stats.get(row.entry), take_all, remarks)
        if cells:
            edits.numbers.setdefault(row.entry, {}).update(cells)
    remarks.raise_faults()
    return edits


def _tables(rules: Rulebook, stats: dict[Entry, Stats], path: Path, remarks: Remarks) -> list[tuple[Grid, Header]]:
    """Beside worksheets that were exported, any other is taken for the user's own."""
    reader = HeaderReader(rules, stats)
    grids = read_grids(path, is_header)
    found = [(grid, header) for grid in grids if (header := reader.read(grid))]
    tables = [
        (grid, one) for grid, one in found if STAMP in one.texts or spelling(grid.sheet or "") in FAMILIES
    ] or found
    if not any(header.keys or header.faults or len(header.texts) > 1 for _, header in tables):
        raise InputError(f"{path}: has no header, which is a row with the titles {NAME} and some keys, such as health")
    for grid in grids:
        header = next((header for one, header in found if one is grid), None)
        if not header and grid.rows and spelling(grid.sheet or "") in FAMILIES:
            remarks.fault(grid.place(1, 0), f"this worksheet has no column {NAME}; put its title back")
        elif header and header.keys and not any(one is grid for one, _ in tables):
            remarks.note(grid.place(header.line, 0), "this worksheet was not exported, and is left out")
    for grid, header in tables:
        for at, fault in header.faults.items():
            remarks.fault(grid.place(header.line, at), fault)
        for at, title in header.others.items():
            remarks.note(grid.place(header.line, at), f"{shown(title)} is not a key, so the column is left out")
    return tables


def _changed(
    row: NamedRow, cells: dict[Key, CellNumber], now: Stats | None, take_all: bool, remarks: Remarks
) -> dict[Key, CellNumber]:
    """`now` is None for an entry that was exported, and that these rules lack."""
    stamp, changed = row.stamp, {}
    for key, cell in cells.items():
        current = now.get(key) if now else None
        has_rule_changed = bool(stamp and not stamp.has(key, current))
        if cell.value == current:
            continue
        if stamp and has_rule_changed and stamp.has(key, cell.value) and not take_all:
            if now is not None:
                remarks.note(
                    cell.place, "not edited, and the rules differ from the export's; they stay, unless you give --all"
                )
            continue
        if has_rule_changed and current is not None and not take_all:
            remarks.note(cell.place, "the rules have changed this too since the export; the sheet's number wins")
        changed[key] = cell
    if now is None and changed:
        remarks.fault(row.place, f"these rules have no {row.entry}; give the --mod that it was exported with")
    elif now is None:
        remarks.note(row.place, "is not in these rules, and was not edited; was it exported with another --mod?")
    return changed
