"""What the columns of a sheet mean, however their titles were typed."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property
from itertools import islice

from ....engine.errors import InputError
from ....engine.io.grids import Grid, Value
from ....engine.io.spreadsheets import MOST_COLUMNS, SAMPLE, plain_name
from ....engine.rules import Key, dotted, parse_key
from ....engine.words import shown
from ....game import Rulebook
from ..shapes import Shape, member_of
from .stats import EXTENDS, NAME, STAMP, TABLE, Entry, Stats, columns_of, entry_shapes

_LIKENESS = 0.75  # from which a title is taken for a misspelled key


@dataclass
class Header:
    line: int
    texts: dict[str, int] = field(default_factory=dict)  # the column of `name`, and of the others that hold text
    keys: dict[int, Key] = field(default_factory=dict)
    others: dict[int, str] = field(default_factory=dict)  # the user's own columns
    faults: dict[int, str] = field(default_factory=dict)


def is_remark(text: str) -> bool:
    return text.startswith("(") and text.endswith(")")


def is_header(cells: list[Value]) -> bool:
    titles = [cell for cell in cells if isinstance(cell, str) and cell]
    return len(titles) > 1 and NAME in map(spelling, titles)


def spelling(title: str) -> str:
    """
    >>> spelling("Weapon Damage"), spelling("weapon.damage")
    ('weapon_damage', 'weapon_damage')
    """
    return re.sub(r"[._]+", "_", plain_name(title.strip("'\ufeff")))


class HeaderReader:
    def __init__(self, rules: Rulebook, stats: dict[Entry, Stats]) -> None:
        self._rules, self._titles = rules, columns_of(stats)

    def read(self, grid: Grid) -> Header | None:
        """Of the first rows that have a cell `name`, the header is the one that names most keys."""
        lines = [line for line, cells in islice(grid.rows.items(), SAMPLE) if is_header(cells)]
        headers = [self._header(grid, line) for line in lines[:3]]
        return max(headers, key=lambda header: len(header.keys), default=None)

    def _header(self, grid: Grid, line: int) -> Header:
        header = Header(line)
        titles = {at: title for at in range(len(grid.rows[line])) if (title := grid.text(line, at))}
        if len(titles) > MOST_COLUMNS:
            raise InputError(f"{grid.place(line, 0)}: this row is past the limit of {MOST_COLUMNS:,} columns")
        for at, title in titles.items():
            if (word := spelling(title)) in (NAME, TABLE, EXTENDS, STAMP):
                first = header.texts.setdefault(word, at)
                if any(grid.value(row, first) != grid.value(row, at) for row in grid.rows if row > line):
                    header.faults[at] = f"{grid.place(line, first).address} is also called {word}; keep only one"
            elif key := self._key(title):
                header.keys[at] = key
            elif not is_remark(title):
                header.others[at] = title
        taken = {spelling(title) for key in header.keys.values() for title in (dotted(key), self._titles.get(key, ""))}
        lacking = {word: title for word, title in self._spellings.items() if word not in taken}
        lacking |= {EXTENDS: EXTENDS} if EXTENDS not in header.texts else {}
        header.faults |= {at: fault for at, title in header.others.items() if (fault := self._fault(title, lacking))}
        return header

    def _key(self, title: str) -> Key | None:
        """A key in use is found in any spelling, and a new one in any letter case."""
        known = self._spellings.get(spelling(title))
        for text in (title, known, title.lower()) if title in self._titles.values() else (known, title.lower(), title):
            with suppress(InputError):
                key = parse_key(text or "")
                if "*" not in key and any(_takes_number(shape, key) for shape in self._shapes):
                    return key
        return None

    def _fault(self, title: str, lacking: dict[str, str]) -> str | None:
        """Tell a misspelled key from a column of the user's own: it is like a key that has no column, or in a table."""
        word, (top, dot, _) = spelling(title), title.lower().partition(".")
        is_dotted = bool(dot) and " " not in title and any(top in shape["properties"] for shape in self._shapes)
        close = get_close_matches(word, self._spellings if is_dotted else lacking, 1, _LIKENESS)
        close = close or [other for other in lacking if word.startswith(f"{other}_(")]  # as in "health (hp)"
        in_use = map(spelling, self._titles.values())
        close = close or [other for other in in_use if other in lacking and other.endswith(f"_{word}")]  # "damage"
        if not (close or is_dotted):
            return None
        offer = f"did you mean {(self._spellings | lacking)[close[0]]!r}? To" if close else "to"
        return f"{shown(title)} is not the key of a number; {offer} leave the column out, put its title in parentheses"

    @cached_property
    def _shapes(self) -> list[Shape]:
        return list(entry_shapes(type(self._rules)).values())

    @cached_property
    def _spellings(self) -> dict[str, str]:
        """The keys in use, and all others that the schema names, by their spellings."""
        keys = [*(key for shape in self._shapes for key in _named_numbers(shape)), *self._titles]
        return {spelling(title): title for title in (*map(dotted, keys), *self._titles.values())}


def _takes_number(shape: Shape, key: Key) -> bool:
    for choice in shape.get("anyOf", [shape]):
        if not key and choice.get("type") in ("number", "integer"):
            return True
        if key and choice.get("type") == "object":
            if (inner := choice.get("properties", {}).get(key[0]) or member_of(choice)) and _takes_number(
                inner, key[1:]
            ):
                return True
    return False


def _named_numbers(shape: Shape) -> list[Key]:
    inner = [(name, *key) for name, one in shape.get("properties", {}).items() for key in _named_numbers(one)]
    return [(), *inner] if _takes_number(shape, ()) else inner
