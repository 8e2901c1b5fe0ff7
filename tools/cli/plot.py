"""`crenel plot`: the figures of a match, from its log."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from .output import say


def plot(
    log: Annotated[Path, Argument(metavar="LOG.csv", help="What `crenel run --log` wrote.")],
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="A .png, .svg or .pdf. By default, the log's name with .png."),
    ] = None,
) -> None:
    """Draw each team's army, mines and activations over a match."""
    from ..lab.logs import read_log
    from ..lab.plots import save_plot

    match = read_log(log)
    output = output or log.with_suffix(".png")
    save_plot(match, output)
    say(f"Wrote {output}")
