"""`InputError`, the exception for all bad input, and the wording of a message about an unknown name."""

import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from functools import lru_cache

from .words import name_list

CHOICES = " Choose from: "
_MOST_GUESSES = 3


class InputError(Exception):
    """Bad input. The message names the cause, and the command line prints it without a traceback."""

    def __reduce__(self) -> tuple[object, ...]:
        """Let a worker process send back any subclass, whatever arguments that takes."""
        return self.__new__, (type(self), *self.args), vars(self)


@contextmanager
def exiting_on_bad_input() -> Iterator[None]:
    """End a program with the message of an `InputError` and the status 2, instead of a traceback."""
    try:
        yield
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)


def unknown(what: str, name: str, known: Iterable[str], meant: Sequence[str] = ()) -> str:
    """Say that `name` is none of the `known` names, and suggest the nearest, or else those in `meant`.

    >>> unknown("color", "gren", ["red", "green"])
    "unknown color 'gren'; did you mean 'green'? Choose from: green, red"
    """
    names = sorted(known)
    if not names:
        return f"unknown {what} {name!r}; none is defined"
    offer = f"; did you mean {' or '.join(map(repr, meant[:_MOST_GUESSES]))}?" if meant else guess(name, names)
    return f"unknown {what} {name!r}{offer or '.'}{CHOICES}{name_list(names)}"


def check_known(what: str, name: str, known: Collection[str]) -> None:
    if name not in known:
        raise InputError(unknown(what, name, known))


def guess(name: str, known: Iterable[str]) -> str:
    """The end of a message that offers the likeliest of the `known` names, or nothing if none is like `name`."""
    return _guess(name, tuple(sorted(known)))


@lru_cache(maxsize=2048)  # slow among many names, and the same mistake comes up again in each variant of the rules
def _guess(name: str, known: tuple[str, ...]) -> str:
    spellings = {other.lower(): other for other in known}
    close = get_close_matches(name.lower(), list(spellings), n=1)
    return f"; did you mean {spellings[close[0]]!r}?" if close else ""


def check_lists(**arguments: object) -> None:
    """Refuse a lone value where a list belongs. Text would otherwise be taken letter by letter."""
    for name, value in arguments.items():
        if value is not None and (isinstance(value, str) or not isinstance(value, Iterable)):
            raise InputError(f"{name} must be a list, not {value!r}")
