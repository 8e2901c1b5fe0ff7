"""The cursor in the table, and the text that is being typed into a cell."""

from collections.abc import Callable, Hashable
from functools import partial

from .draft import NetworkDraft

_LONGEST = 24  # characters


class CellEditor:
    """The first character that is typed replaces what a cell held, as in a spreadsheet."""

    def __init__(self, draft: NetworkDraft) -> None:
        self._draft = draft
        self.row, self.column = 0, 0  # of the cursor; row 0 is none
        self.first_row, self.first_column = 1, 0  # of those that show
        self.room: tuple[int, int] = 1, 1  # for rows and columns
        self.cell: Hashable = None  # the one that is open
        self.text = ""
        self._accept: Callable[[str], object] = str

    def open(self, cell: Hashable, accept: Callable[[str], object]) -> None:
        self.cell, self.text, self._accept = cell, "", accept

    def type(self, characters: str) -> None:
        if self.cell is None and self.row and characters in set("0123456789.-"):
            self.open((self.row, self.column), partial(self._set_cell, self.row, self.column))
        if self.cell is not None and characters.isprintable():
            self.text = (self.text + characters)[:_LONGEST]

    def erase(self) -> None:
        self.text = self.text[:-1]

    def cancel(self) -> None:
        self.cell, self.text = None, ""

    def commit(self) -> None:
        """Close the cell with what was typed. If that is refused, the cell keeps its value."""
        text = self.text.strip()
        self.cancel()
        if text:
            self._accept(text)

    def point_at(self, row: int, column: int) -> None:
        """Move the cursor, scroll to it, and try that example."""
        examples, (rows, columns) = self._draft.examples, self.room
        self.row, self.column = min(max(row, 1), len(examples)), min(max(column, 0), len(examples.names) - 1)
        self.first_row = min(max(self.first_row, self.row - rows + 1), self.row)
        self.first_column = min(max(self.first_column, self.column - columns + 1), self.column)
        self.scroll(0)
        if self.row:
            self._draft.try_row(self.row)

    def move(self, rows: int, columns: int) -> None:
        self.point_at(self.row + rows, self.column + columns)

    def scroll(self, rows: int, columns: int = 0) -> None:
        examples = self._draft.examples
        self.row = min(self.row, len(examples))
        self.first_row = max(min(self.first_row + rows, len(examples) - self.room[0] + 1), 1)
        self.first_column = max(min(self.first_column + columns, len(examples.names) - self.room[1]), 0)

    def _set_cell(self, row: int, column: int, text: str) -> None:
        self._draft.set_cell(row, column, text)
        self._draft.try_row(row)
