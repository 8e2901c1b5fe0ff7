"""Numbers as people type them and spreadsheets show them, with either decimal mark."""

import math
import re

from ..words import shown

_SIGN, _END = r"[-+\N{MINUS SIGN}]?", r"(?:[eE][-+]?\d+)?(?:\s*%)?"
_LOOKS_NUMERIC = re.compile(rf"{_SIGN}[.,]?\d(?:[\d.,]|[^\S\t])*+{_END}")
_EITHER_WAY = re.compile(rf"({_SIGN}[1-9]\d{{0,2}})[.,](\d{{3}})\s*%?")  # 1,250 is one and a quarter, or 1250
_NUMBER = {
    mark: re.compile(rf"{_SIGN}(?:[1-9]\d{{0,2}}(?:[{group}\s]\d{{3}})+|\d*)(?:[{mark}]\d*)?{_END}")
    for mark, group in (".,", ",.")
}


def is_numeric(cell: str) -> bool:
    return bool(_LOOKS_NUMERIC.fullmatch(cell))


def readings(cell: str) -> dict[str, float]:
    """What a cell means with each decimal mark that makes it a number.

    >>> readings("1,250"), readings("12,5%"), readings("many")
    ({'.': 1250.0, ',': 1.25}, {',': 0.125}, {})
    """
    plain, scale = cell.replace("\N{MINUS SIGN}", "-"), 100 if cell.endswith("%") else 1
    marks = (mark for mark, form in _NUMBER.items() if is_numeric(cell) and form.fullmatch(cell))
    return {mark: float(re.sub(rf"[^-+\deE{mark}]", "", plain).replace(mark, ".")) / scale for mark in marks}


def sure_mark(cell: str) -> str | None:
    """The decimal mark that a cell gives away, if it can be read with only one."""
    marks = list(readings(cell)) if "." in cell or "," in cell else []
    return marks[0] if len(marks) == 1 else None


def read_number(decimal_mark: str | None, is_point_usual: bool, cell: str) -> float:
    """Raise a `ValueError` that says how to mend the cell. With no mark known, 1.250 needs `is_point_usual`."""
    mark = decimal_mark or "."
    if not cell:
        raise ValueError("this cell is empty; write a number, such as 0")
    if not decimal_mark and (parts := _EITHER_WAY.fullmatch(cell)) and ("," in cell or not is_point_usual):
        advice = f"write {parts[1]}{parts[2]} for thousands, or {parts[0].rstrip('% ')}0 for decimals"
        raise ValueError(f"{shown(cell)} can be read in two ways; {advice}")
    if (value := readings(cell).get(mark)) is None:
        advice = f"it like 0{mark}5, as elsewhere" if is_numeric(cell) else "one, or remove the row or column"
        raise ValueError(f"{shown(cell)} is not a number; write {advice}")
    if not math.isfinite(value):
        raise ValueError(f"{shown(cell)} is too large")
    return value
