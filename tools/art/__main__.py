"""`python -m crenel.tools.art [NAME…]` rebuilds the sprite sheets."""

from pathlib import Path
from typing import Annotated

import typer

from ...engine.errors import exiting_on_bad_input
from ...engine.io.overwriting import as_command
from .poses import drawings
from .sheets import build_sheet, sheet_folder


def main(
    names: Annotated[list[str] | None, typer.Argument(help="Drawings to build. All of them by default.")] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A folder to write to in place of data/.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace files that this tool did not write here.")] = False,
) -> None:
    """Build sprite sheets from the drawings in tools/art/drawings."""
    with as_command("art", force):
        for name in names or drawings():
            folder = output or sheet_folder(name)
            build_sheet(name, folder)
            typer.echo(folder / f"{name}.png")


if __name__ == "__main__":
    with exiting_on_bad_input():
        typer.run(main)
