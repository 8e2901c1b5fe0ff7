"""A program that takes a workbook on stdin, and prints its cells as JSON.

A small file can make the reader ask for more memory than there is, which ends the process. So it gets one of its own.
"""

import json
import sys
from io import BytesIO

from python_calamine import CalamineError, CalamineWorkbook, CellError, PasswordError, SheetTypeEnum


def _plain(cell: object) -> float | str:
    """A date, a time, an error or a truth value becomes text, so that it cannot pass for a number."""
    if isinstance(cell, int | float) and not isinstance(cell, bool):
        return float(cell)
    return cell.value if isinstance(cell, CellError) else str(cell).strip()


def _worksheets(data: bytes, most_cells: int) -> dict[str, list[list[float | str]]] | str:
    """The rows of each worksheet from A1, or else what is wrong."""
    book, found = CalamineWorkbook.from_filelike(BytesIO(data)), {}
    for name in (about.name for about in book.sheets_metadata if about.typ == SheetTypeEnum.WorkSheet):
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        row, column = sheet.end or (0, 0)
        if (most_cells := most_cells - (row + 1) * (column + 1)) < 0:
            return "cells"
        found[name] = [list(map(_plain, cells)) for cells in sheet.to_python(False, preserve_errors=True)]
    return found


def main(most_cells: int, most_memory: int) -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if resource.getrlimit(resource.RLIMIT_AS)[1] == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_AS, (most_memory, most_memory))
    try:
        answer = _worksheets(sys.stdin.buffer.read(), most_cells)
    except PasswordError:
        answer = "password"
    except CalamineError as error:
        answer = "cells" if "Cell limit" in str(error) else "damaged"
    print(json.dumps(answer))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
