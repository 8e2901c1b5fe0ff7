"""Writing the worksheets as an .xlsx file, with a guide to its columns."""

import math
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

from xlsxwriter import Workbook

from ....engine.io.files import replacing
from ....game import Rulebook
from ..shapes import Shape, describe
from .layout import FIRST_KEY_COLUMN, Worksheet
from .stamps import FORMAT, stamp_text
from .stats import EXTENDS, NAME, STAMP, entry_shapes

GUIDE = "Guide"

_INSTRUCTIONS = (
    "Change numbers, save, and run: crenel sheet import {file} -o MOD.toml, with the same --mod and --set.",
    "The mod holds only what you changed. Each row keeps the numbers that it shows, even if its parent changes.",
    "For a new entry, copy a row and give it a new name. Or add a row, and name its parent under extends.",
    "For another key, add a column such as regeneration.rate. An empty cell or a deleted row changes nothing.",
    "Sort, filter, format and use formulas freely. A column or a row whose name is in parentheses is not imported.",
)
_TEXT_COLUMNS = {
    NAME: "The entry's name in the rules.",
    EXTENDS: "Only for a new row: the entry from which it takes all that the row leaves empty.",
    STAMP: "Hidden. It tells the import which cells you have changed. Leave it as it is.",
}
_HEADER = {"bold": True, "text_wrap": True, "valign": "top", "font_color": "#FFFFFF"}
_KEY_COLOR, _DERIVED_COLOR, _DERIVED_CELL_COLOR = "#28425F", "#6B7280", "#F1F2F4"
_HEADER_HEIGHT = 60  # points, for three lines above the filter buttons
_NARROWEST, _WIDEST, _MARGIN = 7, 40, 3  # characters
_LONGEST_TIP, _LONGEST_FORMULA = 255, 8_192  # Excel's limits


class _Column(NamedTuple):
    title: str
    description: str


def write_workbook(rules: Rulebook, sheets: list[Worksheet], path: Path, layers: str) -> None:
    """`layers` says what the rules were made from."""
    shapes = entry_shapes(type(rules))
    with Workbook(buffer := BytesIO(), {"in_memory": True}) as book:
        columns = {sheet.family.title(): _columns(sheet, shapes[sheet.family]) for sheet in sheets}
        for sheet, (title, own) in zip(sheets, columns.items(), strict=True):
            page = book.add_worksheet(title)
            _write_header(book, page, sheet, own)
            _write_rows(book, page, sheet)
        _write_guide(book, columns, path, layers)
    with replacing(path) as scratch:
        scratch.write_bytes(buffer.getvalue())


def _columns(sheet: Worksheet, shape: Shape) -> list[_Column]:
    name, extends, stamp = (_Column(*item) for item in _TEXT_COLUMNS.items())
    keys = (_Column(title, describe(shape, key)) for key, title in sheet.keys.items())
    return [name, extends, *keys, *(_Column(one.title, one.description) for one in sheet.derived), stamp]


def _write_header(book: Any, page: Any, sheet: Worksheet, columns: list[_Column]) -> None:
    last, first_derived = len(columns) - 1, FIRST_KEY_COLUMN + len(sheet.keys)
    for number, (title, description) in enumerate(columns):
        color = _KEY_COLOR if number < first_derived else _DERIVED_COLOR
        style = {**_HEADER, "bg_color": color, "align": "left" if number < FIRST_KEY_COLUMN else "right"}
        page.write_string(0, number, title, book.add_format(style))
        page.data_validation(0, number, 0, number, {"validate": "any", "input_message": description[:_LONGEST_TIP]})
        page.set_column(number, number, _width([*title.split(), title[: len(title) // 2]]))
    text = book.add_format({"num_format": "@"})  # so that a name that is typed in stays text
    page.set_column(
        0, 0, _width([row.entry.name for row in sheet.rows]), book.add_format({"num_format": "@", "bold": True})
    )
    page.set_column(1, 1, _width([EXTENDS]), text)
    page.set_column(last, last, _NARROWEST, text, {"hidden": True})
    page.set_row(0, _HEADER_HEIGHT)
    page.freeze_panes(1, 1)
    page.autofilter(0, 0, len(sheet.rows), last)
    page.ignore_errors({"number_stored_as_text": "A:B"})


def _write_rows(book: Any, page: Any, sheet: Worksheet) -> None:
    first_derived = FIRST_KEY_COLUMN + len(sheet.keys)
    for entry, stats, line, columns in sheet.rows:
        page.write_string(line - 1, 0, entry.name)
        for key, number in stats.items():
            page.write_number(line - 1, columns[key], number)
        page.write_string(line - 1, first_derived + len(sheet.derived), stamp_text(entry, stats))
    for at, (column, terms) in enumerate(sheet.derived.items(), first_derived):
        style = book.add_format({"bg_color": _DERIVED_CELL_COLOR, "num_format": f"{0:.{column.decimals}f}"})
        for row, term in zip(sheet.rows, terms, strict=True):
            formula = f'=IFERROR({term.formula},"")' if term else ""
            value = term.value if term and math.isfinite(term.value) else ""
            if 0 < len(formula) <= _LONGEST_FORMULA:
                page.write_formula(row.line - 1, at, formula, style, value)
            else:
                page.write(row.line - 1, at, value, style)


def _write_guide(book: Any, columns: dict[str, list[_Column]], path: Path, layers: str) -> None:
    page, bold = book.add_worksheet(GUIDE), book.add_format({"bold": True})
    page.write_string(0, 0, f"Crenel sheet, format {FORMAT}, of {layers}", bold)
    for row, instruction in enumerate(_INSTRUCTIONS, 1):
        page.write_string(row, 0, instruction.format(file=path.name))
    row = len(_INSTRUCTIONS)
    for title, own in columns.items():
        page.write_string(row := row + 2, 0, f"Columns of {title}", bold)
        for column in own:
            page.write_string(row := row + 1, 0, column.title)
            page.write_string(row, 1, column.description)
    page.set_column(0, 0, _width([column.title for own in columns.values() for column in own]))


def _width(words: list[str]) -> int:
    return min(max(_NARROWEST, *map(len, words)), _WIDEST) + _MARGIN
