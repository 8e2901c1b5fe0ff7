"""Which entry of the rules each row of a sheet stands for."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ....engine.errors import InputError, guess, unknown
from ....engine.io.grids import Grid, Place
from ....engine.io.spreadsheets import plain_name
from ....engine.rules.families import LONGEST_LINEAGE
from ....engine.rules.patches import EVERY
from ....engine.words import shown
from ....game import Rulebook
from .header import Header, is_remark, spelling
from .remarks import Remarks
from .stamps import Stamp, is_stamp, owner_mark
from .stats import EXTENDS, FAMILIES, NAME, STAMP, TABLE, Entry

_SUMMARIES = {
    *("total", "totals", "sum", "average", "mean", "median", "min", "max"),
    *("summe", "gesamt", "mittelwert", "somme", "moyenne", "suma", "soma", "promedio", "media", "totale", "totaal"),
}
_CONVERTED = re.compile(r"\d{4}-\d\d-\d\d.*|#.*[!?]|#N/A")  # a date or an error


@dataclass(frozen=True)
class NamedRow:
    grid: Grid
    header: Header
    line: int
    entry: Entry
    stamp: Stamp | None = None  # only if it is that entry's own
    parent: str | None = None  # only of a new entry

    @property
    def place(self) -> Place:
        return self.grid.place(self.line, self.header.texts[NAME])


class RowNamer:
    def __init__(self, rules: Rulebook, remarks: Remarks) -> None:
        self._rules, self._remarks = rules, remarks
        entries = [Entry(family, name) for family in FAMILIES for name in getattr(rules, family)]
        self._by_mark = {owner_mark(entry): entry for entry in entries}
        self._by_spelling: defaultdict[str, list[Entry]] = defaultdict(list)
        for family in FAMILIES:
            for name in rules.tree.lineages.get(family, ()):  # the abstract ones too
                self._by_spelling[plain_name(name)].append(Entry(family, name))
        self._new: dict[str, Entry] = {}
        self._copies: list[tuple[NamedRow, Entry]] = []

    def rows(self, tables: list[tuple[Grid, Header]]) -> list[NamedRow]:
        rows = list(self._each_row(tables))
        present = {row.entry for row in rows}
        for row, original in self._copies:
            if original not in present:
                advice = f"put the name back, or for a new entry write {original.name} under {EXTENDS}"
                self._remarks.fault(row.place, f"this row was exported as {original}, and is renamed; {advice}")
        return rows

    def _each_row(self, tables: list[tuple[Grid, Header]]) -> Iterator[NamedRow]:
        for grid, header in tables:
            for line in _parents_first(grid, header):
                try:
                    if row := self._row(grid, header, line):
                        yield row
                except InputError as error:
                    self._remarks.fault(grid.place(line, header.texts[NAME]), str(error))

    def _row(self, grid: Grid, header: Header, line: int) -> NamedRow | None:
        name, table, parent, stamped = (grid.text(line, header.texts.get(one)) for one in (NAME, TABLE, EXTENDS, STAMP))
        if grid.rows[line] == grid.rows[header.line]:
            return None
        _check_alignment(grid, header, line)
        stamp, row = Stamp.read(stamped), NamedRow(grid, header, line, Entry("", name))
        names = [name, name[1:]] if name.startswith("'") else [name]
        if stamp:
            for entry in (Entry(family, one) for family in FAMILIES for one in names):
                if owner_mark(entry) == stamp.owner:
                    return self._existing(replace(row, entry=entry, stamp=stamp), parent)
        original = self._by_mark.get(stamp.owner) if stamp else None
        if stamp and original and plain_name(original.name).strip("_") == plain_name(names[-1]).strip("_"):
            return self._existing(replace(row, entry=original, stamp=stamp), parent)
        sheet = spelling(grid.sheet or "")
        family = _family(table) if table else sheet if sheet in FAMILIES else original and original.family
        if entry := self._find(name, family):
            if not getattr(self._rules, entry.family).get(entry.name):
                raise InputError(f"{entry} is abstract, and has no row; change the rows of its heirs")
            if STAMP in header.texts and grid.separator and len(grid.rows[line]) <= header.texts[STAMP]:
                raise InputError(f"this row has fewer cells than line {header.line}; it may be cut off, or lack one")
            if stamp:
                self._remarks.note(row.place, "has another row's stamp, so it is compared with the rules as they are")
            return self._existing(replace(row, entry=entry), parent)
        if is_remark(name) or not (stamp or parent or any(grid.value(line, at) != "" for at in header.keys)):
            return None
        if not (stamp or parent) and (not name or spelling(name).rstrip(":") in _SUMMARIES):
            self._remarks.note(row.place, "is not the name of an entry, so the row is left out")
            return None
        return self._added(replace(row, entry=Entry(family or "", names[-1])), parent, original)

    def _existing(self, row: NamedRow, parent: str) -> NamedRow:
        if parent and plain_name(parent) not in map(plain_name, self._rules.tree.lineage(*row.entry)[1:2]):
            raise InputError(f"{row.entry} is not new, and only a mod can change its parent; clear its {EXTENDS}")
        return row

    def _added(self, row: NamedRow, parent: str, original: Entry | None) -> NamedRow:
        """A copy of another row extends that one, unless it names a parent."""
        family, name = row.entry
        if not name or name == EVERY or _CONVERTED.fullmatch(name):
            raise InputError(f"a row needs a name, not {shown(name)}; format the cell as text, and type it again")
        if "\N{REPLACEMENT CHARACTER}" in name:
            raise InputError("this name cannot be read in the file's encoding; save the file as CSV UTF-8")
        if not parent and not original:
            offer = self._offer(name, family)
            raise InputError(f"unknown name {name!r}{offer or '.'} For a new entry, name its parent under {EXTENDS}")
        base = self._find(parent, family) or self._new.get(parent) if parent else original
        if not base and not family:
            raise InputError(f"unknown parent {parent!r}{self._offer(parent, '')}")
        base = base or Entry(family, parent)  # checking the mod will say what is wrong with it
        row = replace(row, entry=Entry(family or base.family, name), parent=base.name)
        self._new[name] = row.entry
        if not parent:
            self._copies.append((row, base))
        return row

    def _offer(self, name: str, family: str) -> str:
        """A guess is slow among many names, so it is made only for the errors that are listed."""
        known = (entry.name for entry in self._by_mark.values() if entry.family == (family or entry.family))
        return guess(name, known) if len(self._remarks.faults) < Remarks.MOST else ""

    def _find(self, name: str, family: str | None) -> Entry | None:
        """Letter case, spaces for underscores and an apostrophe in front count only where they tell two apart."""
        for text in dict.fromkeys([name, name.removeprefix("'")]):
            alike = [one for one in self._by_spelling.get(plain_name(text), ()) if one.family == (family or one.family)]
            found = [one for one in alike if one.name == text] or alike
            if len(found) > 1:
                raise InputError(f"this may be {found[0]} or {found[1]}; give its exact name, and a column {TABLE}")
            if found:
                return found[0]
        return None


def _parents_first(grid: Grid, header: Header) -> list[int]:
    """The lines below the header. A new row may take its table from another new row, wherever sorting has put that."""
    lines = [line for line in grid.rows if line > header.line]
    parents = {grid.text(line, header.texts[NAME]): grid.text(line, header.texts.get(EXTENDS)) for line in lines}

    def generation(line: int) -> int:
        name, count = grid.text(line, header.texts[NAME]), 0
        while count < LONGEST_LINEAGE and (name := parents.get(name, "")):
            count += 1
        return count

    return sorted(lines, key=generation)


def _family(text: str) -> str:
    word = spelling(text)
    if not (family := next((one for one in FAMILIES if one in (word, f"{word}s", f"{word}es")), None)):
        raise InputError(unknown(TABLE, text, FAMILIES))
    return family


def _check_alignment(grid: Grid, header: Header, line: int) -> None:
    """Refuse a row whose cells have moved sideways, since its numbers would be read under the wrong keys."""
    cells, home = grid.rows[line], header.texts.get(STAMP)
    has_moved = home is not None and not is_stamp(grid.text(line, home))
    has_moved = has_moved and any(isinstance(cell, str) and is_stamp(cell) for cell in cells)
    if has_moved or (grid.separator and any(cells[len(grid.rows[header.line]) :])):
        advice = (
            "; put any decimal commas in quotes" if grid.separator == "," else ", as if one was put in or taken out"
        )
        raise InputError(f"this row's cells are not under their titles{advice}")
