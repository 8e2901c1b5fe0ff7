"""`crenel bench`: time the engine beside its peers."""

from pathlib import Path
from typing import Annotated

from . import options
from .options import argument, flag, option
from .output import note, print_findings, print_json

_Parts = Annotated[
    list[str] | None,
    argument("[PART]...", "Any of battle, scale, slowest, classic, recording and paths. By default, all."),
]
_Folder = Annotated[
    Path | None, option("--paths FOLDER", "MovingAI .map and .map.scen files to search, instead of generated maps.")
]
_Seed = Annotated[int, option("--seed N", "Of the first run.", min=0, max=2**31 - 1000)]  # MAgent2's has 32 bits


def bench(
    parts: _Parts = None,
    folder: _Folder = None,
    quick: Annotated[bool, flag("--quick", "Run small sizes, and judge no target.")] = False,
    seed: _Seed = options.FIRST_SEED,
    as_json: options.Json = False,
) -> None:
    """Time battles, whole matches and path search on one core, beside the peers that are installed."""
    from ..bench.speed.suite import run_suite

    findings = run_suite(parts or (), seed, folder, note, quick=quick)
    if as_json:
        print_json(findings.fields)
    else:
        print_findings(findings)
