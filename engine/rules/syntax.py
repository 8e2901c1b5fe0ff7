"""TOML text to values, and to line numbers. No other module knows the parser."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

import toml_rs

from ..errors import InputError
from .schema import Key

DEEPEST = 32  # levels of tables and lists

_TOO_DEEP = f"tables and lists are nested past the limit of {DEEPEST} levels"
_STRING_OR_COMMENT = r'''"""(?:[^\\]|\\.)*?(?:"{3,5}|\\?\Z)|"(?:[^"\\\n]|\\.)*+"?|\#[^\n]*'''
_LITERAL_STRING = r"""'''.*?(?:'{3,5}|\Z)|'[^'\n]*'?"""
_STRUCTURE = re.compile(rf"{_STRING_OR_COMMENT}|{_LITERAL_STRING}|([][{{}}.=,\n])", re.DOTALL)
_CLOSERS = {"[": "]", "{": "}"}
_HEADER = re.compile(r"[ \t]*\[(?!\[)(.*?)\][ \t]*(?:#.*)?")
_NAME = r"""[ \t]*([\w-]+|\*|"(?:[^"\\\n]|\\.)*"|'[^'\n]*')[ \t]*"""
_DOTTED = re.compile(rf"{_NAME}(?:\.{_NAME})*+")
_COMMA_NUMBER = re.compile(r"(?<![\w.-])([\w.-]++)[ \t]*+=[ \t]*+([+-]?\d++(?:,\d++)++)(?![\w.-]|[ \t]*=)")
_PLAIN = {  # by Unicode category
    "Zs": "type a plain space in its place",
    "Cf": "it is invisible, so type the line anew",
    **dict.fromkeys(["Pi", "Pf"], 'type a straight " in its place'),
    **dict.fromkeys(["Pd", "Sm"], "type the plain sign in its place"),
}


class TomlError(InputError):
    """Text that is not TOML, or that nests too deep."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line


def parse(text: str) -> dict[str, Any]:
    """Return the values in a TOML document."""
    _check_brackets(text)
    try:
        values = toml_rs.loads(text)
    except toml_rs.TOMLDecodeError as error:
        # The message is a heading, an excerpt and then the reason. Only the heading counts lines right past ASCII.
        heading = re.search(r"at line (\d+), column (\d+)", error.msg)
        line, column = map(int, heading.groups()) if heading else (error.lineno, error.colno)
        reason = error.msg.splitlines()[-1]
        if reason == "duplicate key":
            reason = _duplicate(text, line, column) or reason
        else:
            reason = _lookalike(text, line) or _comma_in_number(text, line, column) or reason
        raise TomlError(f"not valid TOML: {reason}", line) from None
    except ValueError as error:  # a date that TOML allows and Python does not
        raise TomlError(f"not valid TOML: {error}") from None
    check_contents(values)
    return values


def parse_key(text: str) -> Key:
    """Split a dotted key. A `*` needs no quotes.

    >>> parse_key('shapes.*."line width"')
    ('shapes', '*', 'line width')
    """
    if re.fullmatch(rf"{_NAME}(?:\.{_NAME}){{0,{DEEPEST}}}", text):
        with suppress(TomlError):
            names = re.findall(_NAME, text)
            return tuple(parse(f"name = {name}")["name"] if name[0] in "'\"" else name for name in names)
    raise InputError(f"{text!r} is not a key; write names joined by dots, as in table.entry.key")


def find_lines(text: str) -> dict[Key, int]:
    """Return the line on which each key of a valid document first appears."""
    lines: dict[Key, int] = {}
    for key, line in [*_value_lines(toml_rs.load_with_metadata(text).meta["nodes"], ()), *_header_lines(text)]:
        for end in range(1, len(key) + 1):
            lines[key[:end]] = min(line, lines.get(key[:end], line))
    return lines


def find_row(text: str, line: int, row: int) -> int:
    """Return the line of a row, from 0 and blank ones aside, in the string whose key is on `line`."""
    opening, *rest = text.split("\n")[line - 1 :]
    _, *inside = re.split("'''|\"\"\"", opening)
    if len(inside) != 1:  # the string ends where it starts
        return line
    filled = (number for number, content in enumerate([*inside, *rest], line) if content.strip())
    return next(islice(filled, row, None), line)


def find_comments(text: str) -> list[str]:
    """Return the comments in a valid document, each with its `#`."""
    return [token[0] for token in _STRUCTURE.finditer(text) if token[0].startswith("#")]


def _value_lines(node: Any, key: Key) -> Iterator[tuple[Key, int]]:
    line = node.get("key_line", node.get("value_line")) if isinstance(node, dict) else None
    if isinstance(line, int | tuple):  # a plain table has no position, and may have keys of these same names
        yield key, line if isinstance(line, int) else line[0]
        node = node["value"]
    for part, child in _items(node):
        yield from _value_lines(child, (*key, part))


def _header_lines(text: str) -> Iterator[tuple[Key, int]]:
    """Find the `[table]` headers, which the parser gives no position."""
    blanked = _STRUCTURE.sub(lambda token: "\n" * token[0].count("\n") or token[0], text)
    for number, line in enumerate(blanked.split("\n"), start=1):
        if header := _HEADER.fullmatch(line):
            with suppress(InputError):  # a row of a list of lists can look like a header
                yield parse_key(header[1]), number


def _lookalike(text: str, line: int) -> str | None:
    """Name the space, quote or dash on a line that a web page or word processor has put in place of the plain one."""
    code = _STRUCTURE.sub(lambda token: "\n" * token[0].count("\n"), text)
    for character in _line(code, line):
        if not character.isascii() and (advice := _PLAIN.get(unicodedata.category(character))):
            return f"this line has a {unicodedata.name(character).lower()} (U+{ord(character):04X}); {advice}"
    return None


def _duplicate(text: str, line: int, column: int) -> str | None:
    content = _line(text, line)
    if header := _HEADER.fullmatch(content):
        return f"the table [{header[1].strip()}] is already begun above; move these keys there, and delete this line"
    key = next((key[0].strip() for key in _DOTTED.finditer(content) if key.end() >= column), None)
    return key and f"duplicate key {key}: it is already set in this table; keep only one"


def _comma_in_number(text: str, line: int, column: int) -> str | None:
    for found in _COMMA_NUMBER.finditer(_line(text, line)):
        if found.start() < column <= found.end() + 2:
            key, number = found.groups()
            is_thousands = re.fullmatch(r"[+-]?[1-9]\d{0,2}(,\d{3})+", number)
            advice = f"write {key} = {number.replace(',', '' if is_thousands else '.')}"
            return f"a number has no comma; {advice}, or for a list [{number.replace(',', ', ')}]"
    return None


def _line(text: str, line: int) -> str:
    return "".join(text.split("\n")[line - 1 : line]).removesuffix("\r")


def _check_brackets(text: str) -> None:
    """Refuse deep nesting before the parser sees it: it would overflow its stack and end the process."""
    awaited: list[str] = []
    line, dots = 1, 0
    for mark in filter(None, _STRUCTURE.findall(text)):
        dots = dots + 1 if mark == "." else 0
        if mark in _CLOSERS:
            awaited.append(_CLOSERS[mark])
        elif awaited and mark == awaited[-1]:
            awaited.pop()
        line += mark == "\n"
        if len(awaited) + (dots if dots > 1 else 0) > DEEPEST:  # one dot may be a decimal point
            raise TomlError(_TOO_DEEP, line)


def check_contents(value: Any, depth: int = 0) -> None:
    """Hold values to the limits of TOML, wherever they were read from."""
    if depth > DEEPEST and isinstance(value, dict | list):
        raise TomlError(_TOO_DEEP)
    if isinstance(value, int) and not -(2**63) <= value < 2**63:
        raise TomlError("a whole number is past TOML's limit of 64 bits")
    for _, child in _items(value):
        check_contents(child, depth + 1)


def _items(value: Any) -> Iterator[tuple[str | int, Any]]:
    return iter(value.items()) if isinstance(value, dict) else enumerate(value if isinstance(value, list) else ())
