"""`python -m crenel.tools.fuzz READER` feeds a reader damaged inputs."""

from pathlib import Path
from typing import Annotated

import typer

from ...engine.errors import exiting_on_bad_input
from ...engine.io.shell import command_line
from .campaign import Campaign
from .target import TargetName, open_target


def main(
    reader: Annotated[TargetName, typer.Argument(help="What to fuzz.")],
    seconds: Annotated[float, typer.Option(min=0, help="CPU time to spend.")] = 120,
    seed: Annotated[int, typer.Option(min=1, max=2**31, help="Another seed makes other changes.")] = 1,
    output: Annotated[Path, typer.Option("--output", "-o", help="Where to save inputs.")] = Path("build/fuzz"),
    again: Annotated[Path | None, typer.Option(exists=True, dir_okay=False, help="Only try this saved input.")] = None,
) -> None:
    """Look for inputs that make a reader crash, hang or use too much memory."""
    if again:
        with open_target(reader) as target:
            typer.echo("read" if target.accepts(again.read_bytes()) else "refused with a message")
        return
    found = Campaign(reader, seconds, seed, output).run()
    for path in found:
        typer.echo(f"To try it again: python -m crenel.tools.fuzz {reader} --again {command_line([path])}")
    raise typer.Exit(bool(found))


if __name__ == "__main__":
    with exiting_on_bad_input():
        typer.run(main)
