"""What is wrong in the rules, and where."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ..errors import CHOICES, InputError
from ..words import name_list, quoted
from .schema import Key

_BARE_NAME = re.compile(r"[A-Za-z0-9_-]+")


class Source(NamedTuple):
    """A place in a file. A setting from the command line has no line."""

    file: str
    line: int | None

    def __str__(self) -> str:
        return self.file if self.line is None else f"{self.file}:{self.line}"


@dataclass(frozen=True)
class Problem:
    """One mistake, which prints as `path:line: key: message`."""

    file: str
    line: int | None
    key: Key
    message: str
    written: Key | None = field(default=None, compare=False)  # the key in the file; an heir's `key` differs from it
    warning: bool = False  # the rules can be played, though hardly as their writer meant

    def __str__(self) -> str:
        parts = str(Source(self.file, self.line)), dotted(self.key), "warning" if self.warning else "", self.message
        return ": ".join(filter(None, parts))

    @property
    def cause(self) -> "Problem":
        """The same problem at the key in the file, where all the heirs that share it meet."""
        return replace(self, key=self.written or self.key)


def distinct(problems: Iterable[Problem]) -> list[Problem]:
    """Put problems in the order of the files. A mistake that many entries inherit is listed once."""
    found: dict[Problem, Problem] = {}
    for problem in problems:
        gist = replace(problem.cause, message=problem.message.partition(CHOICES)[0])  # heirs may have more choices
        found[gist] = found[gist].cause if found.get(gist, problem) != problem else problem
    return sorted(found.values(), key=lambda problem: (problem.file, problem.line or 0))


class RulesError(InputError):
    """Every problem found, and the parts that may hide more until those are mended."""

    def __init__(self, problems: Iterable[Problem], unchecked: Iterable[str] = ()) -> None:
        self.problems = distinct(problems)
        self.unchecked = list(dict.fromkeys(unchecked))
        rest = [f"Not fully checked until that is mended: {name_list(self.unchecked)}"] if self.unchecked else []
        super().__init__("\n".join([*map(str, self.problems), *rest]))


def dotted(key: Key) -> str:
    """Spell a key as TOML does, with positions in a list in brackets.

    >>> dotted(("shapes", "*", "points", 0))
    'shapes."*".points[0]'
    """
    parts = (
        f"[{part}]" if isinstance(part, int) else f".{part if _BARE_NAME.fullmatch(part) else quoted(part)}"
        for part in key
    )
    return "".join(parts).removeprefix(".")
