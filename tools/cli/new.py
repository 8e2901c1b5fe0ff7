"""`crenel new`: the start of a mod."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument

from .output import say


def new(
    name: Annotated[Path, Argument(metavar="NAME", help="The folder to make. A name with .toml makes one file.")],
) -> None:
    """Write a small commented mod that adds a unit."""
    from ..modding.starter import write_starter

    say(f"Wrote {write_starter(name)}. Open it in an editor, and watch its new unit fight:")
    say(f"  crenel watch skirmish --mod {shlex.quote(str(name))}")
