"""The files of Sturtevant's grid benchmarks: a `.map` has a character for each cell, and a `.scen` a query a line."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..io.files import read_text

PASSABLE = ".GS"
WATER = "W"
WALLS = "@OT"

MOST_QUERIES = 100_000

_LARGEST_FILE = 16_000_000  # bytes
_HEADER_LINE = re.compile(r"type\s+\w+|(height|width)\s+([0-9]{1,9})|map", re.IGNORECASE)
_VERSION_LINE = re.compile(r"version\s+1(\.0)?", re.IGNORECASE)
# A map's name may hold spaces, but does not end in a bare number: that is a column too many.
_QUERY_LINE = re.compile(
    r"[0-9]+ .*[^0-9 ][0-9]*" + r" ([0-9]{1,9})" * 6 + r" ([0-9]{1,12}(?:\.[0-9]*)?(?:[eE][-+]?[0-9]{1,2})?)"
)
_COLUMNS = "bucket, map, width, height, start x, start y, goal x, goal y, optimal length"


class Query(NamedTuple):
    start: tuple[int, int]  # column and row
    goal: tuple[int, int]
    optimum: float | None = None
    size: tuple[int, int] | None = None  # of the map that it was made for
    origin: str = ""  # path:line


def read_movingai(path: Path, longest_side: int, symbols: str = PASSABLE + WATER + WALLS) -> list[str]:
    """Return the rows of a map, which may hold only `symbols`."""
    lines = _filled_lines(path)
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
        if unknown := row.lstrip(symbols):
            place = f"[{len(row) - len(unknown)}, {len(rows)}]"
            raise InputError(f"{path}:{number}: unknown symbol {unknown[0]!r} at {place}; use one of: {symbols}")
        rows.append(row)
    if len(rows) < sides["height"]:
        raise InputError(f"{path}: ends after {len(rows)} rows, but its height is {sides['height']}")
    return rows


def read_scenarios(path: Path) -> list[Query]:
    """Return the queries of a `.scen` file. The map that each names is ignored, since it is often wrong."""
    lines = _filled_lines(path)
    number, line = next(lines, (1, ""))
    if not _VERSION_LINE.fullmatch(line):
        raise InputError(f"{path}:{number}: expected `version 1`, the first line of a MovingAI .scen file")
    queries: list[Query] = []
    for number, line in lines:
        if len(queries) == MOST_QUERIES:
            raise InputError(f"{path}:{number}: is past the limit of {MOST_QUERIES:,} scenarios")
        if not (entry := _QUERY_LINE.fullmatch(" ".join(line.split()))):
            raise InputError(f"{path}:{number}: expected these, with spaces or tabs between them: {_COLUMNS}")
        width, height, x, y, to_x, to_y = map(int, entry.groups()[:-1])
        queries.append(Query((x, y), (to_x, to_y), float(entry[7]), (width, height), f"{path}:{number}"))
    return queries


def _filled_lines(path: Path) -> Iterator[tuple[int, str]]:
    lines = enumerate(map(str.strip, read_text(path, _LARGEST_FILE).split("\n")), start=1)
    return ((number, line) for number, line in lines if line)
