"""Commands that are printed for the user to paste into a shell."""

import re
import shlex
import sys
from collections.abc import Iterable
from os import PathLike
from subprocess import list2cmdline

_PLAIN_ON_WINDOWS = re.compile(r"[\w+=:./\\-]+")


def command_line(words: Iterable[str | PathLike[str]]) -> str:
    """Join a command's words, quoted for this platform's shell."""
    quote = _quote_for_windows if sys.platform == "win32" else shlex.quote
    return " ".join(quote(str(word)) for word in words)


def _quote_for_windows(word: str) -> str:
    if _PLAIN_ON_WINDOWS.fullmatch(word):
        return word
    # `list2cmdline` quotes only a word with a space, but cmd and PowerShell also act on a bare `&`, `>` or `,`.
    return '"' + list2cmdline([" " + word])[2:]
