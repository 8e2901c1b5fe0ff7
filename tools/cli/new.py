"""`crenel new`: the start of a mod."""

from pathlib import Path
from typing import Annotated

from ...engine.io.shell import command_line
from . import options
from .options import argument
from .output import print_json, say, wrote


def new(
    name: Annotated[Path, argument("NAME", "The folder to make. A name with .toml makes one file.", writable=True)],
    as_json: options.Json = False,
) -> None:
    """Write a small commented mod that adds a unit."""
    from ..modding.starter import write_starter

    files = wrote(write_starter(name))
    if as_json:
        print_json({"mod": str(name), "files": files})
    else:
        say("Open it in an editor, and watch its new unit fight:")
        say(f"  {command_line(['crenel', 'watch', 'skirmish', '--mod', name])}")
