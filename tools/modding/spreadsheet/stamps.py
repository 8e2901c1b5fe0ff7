"""A row's stamp: short checksums of its name and numbers as they were exported.

By it, an import tells a cell that was edited from one that the rules have changed since. It is a cell of the row,
so it follows the row through sorting and through saving as CSV. It has only letters after its format, which no locale
or replacing of numbers changes.
"""

import re
from dataclasses import dataclass
from hashlib import blake2b
from string import ascii_lowercase
from typing import Self

from ....engine.errors import InputError
from ....engine.rules import Key, dotted
from .stats import Entry, Stats

FORMAT = 1

_NAME_LETTERS, _CELL_LETTERS = 10, 5
_STAMP = re.compile(rf"crenel(\d{{1,9}})_([a-z]{{{_NAME_LETTERS}}})((?:[a-z]{{{_CELL_LETTERS}}})*)_")
_FORMAT = re.compile(r"crenel(\d{1,9})_")


@dataclass(frozen=True)
class Stamp:
    owner: str
    """The `owner_mark` of the row's entry."""
    cells: frozenset[str]

    @classmethod
    def read(cls, text: str) -> Self | None:
        """None for text that is no whole stamp."""
        if (stated := _FORMAT.match(text := text.lower())) and int(stated[1]) > FORMAT:
            raise InputError(f"this release reads format {FORMAT}, not {stated[1]}; upgrade to read it")
        parts = _STAMP.fullmatch(text)
        return parts and cls(parts[2], frozenset(re.findall("." * _CELL_LETTERS, parts[3])))

    def has(self, key: Key, number: float | None) -> bool:
        """Whether the row was exported with that number."""
        return number is not None and _cell_mark(key, number) in self.cells


def stamp_text(entry: Entry, stats: Stats) -> str:
    return f"crenel{FORMAT}_{owner_mark(entry)}{''.join(_cell_mark(*cell) for cell in stats.items())}_"


def is_stamp(text: str) -> bool:
    return bool(_FORMAT.match(text.lower()))


def owner_mark(entry: Entry) -> str:
    return _letters(str(entry), _NAME_LETTERS)


def _cell_mark(key: Key, number: float) -> str:
    return _letters(f"{dotted(key)}={number}", _CELL_LETTERS)


def _letters(text: str, count: int) -> str:
    digest = blake2b(text.encode(errors="replace"), digest_size=count).digest()
    return "".join(ascii_lowercase[byte % len(ascii_lowercase)] for byte in digest)
