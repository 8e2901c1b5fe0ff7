"""`crenel plot`: the figures of a match, from its log."""

from pathlib import Path
from typing import Annotated

from ...engine.io.files import check_replaceable
from . import options
from .options import argument
from .output import print_json, wrote


def plot(
    log: Annotated[Path, argument("LOG.csv", "What `crenel run --log` wrote.")],
    output: Annotated[
        Path | None, options.output("F.png", "A .png, .svg or .pdf. By default, the log's name with .png.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Draw each team's army, mines and activations over a match."""
    from ..lab.report.log_plots import save_plot
    from ..lab.report.match_log import read_log

    match = read_log(log)
    if not output:
        check_replaceable(output := log.with_suffix(".png"), is_named=False)
    save_plot(match, output)
    files = wrote(output)
    if as_json:
        print_json({"files": files})
