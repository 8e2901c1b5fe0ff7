"""The `.map` files of Sturtevant's grid benchmarks: a short header, and then a character for each cell."""

import re
from pathlib import Path

from ..errors import InputError
from ..files import read_text

PASSABLE = ".GS"
WATER = "W"
WALLS = "@OT"

_LARGEST_FILE = 16_000_000  # bytes
_HEADER_LINE = re.compile(r"type\s+\w+|(height|width)\s+([0-9]{1,9})|map", re.IGNORECASE)


def read_movingai(path: Path, longest_side: int, symbols: str = PASSABLE + WATER + WALLS) -> list[str]:
    """Return the rows of a map, which may hold only `symbols`."""
    lines = enumerate(map(str.strip, read_text(path, _LARGEST_FILE).split("\n")), start=1)
    lines = ((number, line) for number, line in lines if line)
    sides: dict[str, int] = {}
    for number, line in lines:
        if not (entry := _HEADER_LINE.fullmatch(line)):
            raise InputError(f"{path}:{number}: expected `type octile`, `height N`, `width N` or `map`")
        if line.lower() == "map":
            break
        if entry[1]:
            side = sides[entry[1].lower()] = int(entry[2])
            if not 1 <= side <= longest_side:
                raise InputError(f"{path}:{number}: {entry[1]} must be from 1 to the limit of {longest_side:,}")
    if len(sides) < 2:
        raise InputError(f"{path}: needs the lines `height N` and `width N` before the line `map`")
    rows: list[str] = []
    for number, row in lines:
        if len(rows) == sides["height"]:
            raise InputError(f"{path}:{number}: has more rows than its height of {sides['height']}")
        if len(row) != sides["width"]:
            raise InputError(f"{path}:{number}: this row has {len(row)} cells, but the width is {sides['width']}")
        if stranger := row.lstrip(symbols):
            place = f"[{len(row) - len(stranger)}, {len(rows)}]"
            raise InputError(f"{path}:{number}: unknown symbol {stranger[0]!r} at {place}; use one of: {symbols}")
        rows.append(row)
    if len(rows) < sides["height"]:
        raise InputError(f"{path}: ends after {len(rows)} rows, but its height is {sides['height']}")
    return rows
