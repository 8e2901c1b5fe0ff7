"""The one kind of error that is the user's to mend."""

from collections.abc import Iterable
from difflib import get_close_matches

_MOST_NAMES_LISTED = 16


class InputError(Exception):
    """Bad input. The message names the cause, and the command line prints it without a traceback."""


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """Say that `name` is none of the `known` names, with the likeliest one and the choices.

    >>> unknown("color", "gren", ["red", "green"])
    "unknown color 'gren'; did you mean 'green'? Choose from: green, red"
    """
    names = sorted(known)
    if not names:
        return f"unknown {what} {name!r}; none is defined"
    close = get_close_matches(name.lower(), names, n=1)
    guess = f"; did you mean {close[0]!r}?" if close else "."
    rest = len(names) - _MOST_NAMES_LISTED
    choices = ", ".join(names[:_MOST_NAMES_LISTED]) + (f" and {rest} more" if rest > 0 else "")
    return f"unknown {what} {name!r}{guess} Choose from: {choices}"


def check_lists(**arguments: object) -> None:
    """Refuse a lone value where a list belongs. Text would otherwise be taken letter by letter."""
    for name, value in arguments.items():
        if value is not None and (isinstance(value, str) or not isinstance(value, Iterable)):
            raise InputError(f"{name} must be a list, not {value!r}")
