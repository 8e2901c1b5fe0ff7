"""`crenel soak`: many random matches, checked as they play."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

from typer import Exit

from ...engine.errors import InputError
from ...engine.words import counted
from . import options
from .options import option
from .output import print_json, progress_meter, say

if TYPE_CHECKING:
    from ..soak.soaking import SoakResults

_First = Annotated[int, option("--seed N", "The number of the first case.", min=0, max=2**62)]
_Bounds = Annotated[float, option("--bounds SHARE", "The share of cases, 0 to 1, in which kernels check every index.")]
_Patience = Annotated[int, option("--patience SECONDS", "A case that takes longer has hung.", min=1, max=86_400)]


def soak(
    matches: options.Matches = 10_000,
    first: _First = 0,
    bounds: _Bounds = 1,
    patience: _Patience = 60,
    jobs: options.Jobs = None,
    as_json: options.Json = False,
) -> None:
    """Play random maps, mods and generals, and exit 1 if anything breaks.

    Each case follows from its number alone. The digest of their results is the same on every machine.
    """
    from ..lab.run.runner import cores
    from ..soak import soaking

    if not 0 <= bounds <= 1:
        raise InputError(f"--bounds must be from 0 to 1, not {bounds:g}")
    with progress_meter("Soaking", matches) as show:

        def progress(found: "SoakResults") -> None:
            show(len(found.played), counted(len(found.failures), "failure"))

        found = soaking.soak(range(first, first + matches), jobs or cores(), bounds, patience, progress)
    _report(found, as_json)
    if found.failures:
        raise Exit(1)


def _report(found: "SoakResults", as_json: bool) -> None:
    ended, ticks = sum(case.ended for case in found.played), sum(case.ticks for case in found.played)
    if as_json:
        counts = {"matches": len(found.played), "ended": ended, "ticks": ticks, "bounds_checked": found.bounds_checked}
        failures = list(map(asdict, found.failures))
        print_json({**counts, "memory_growth_mb": found.growth, "digest": found.digest, "failures": failures})
        return
    for failure in found.failures:
        say(failure.command, "bold")
        say(f"  {failure.fault}", "red")
    verdict = f"{counted(len(found.failures), 'failure')} in {counted(len(found.played), 'match', 'matches')}."
    say(verdict, "bold red" if found.failures else "bold green")
    say(f"{counted(ticks, 'tick')}; {ended:,} played to the end; {found.bounds_checked:,} with bounds checking.")
    if found.growth is not None:
        say(f"A worker's memory changed by at most {found.growth:+,.1f} MB.")
    say(f"Digest: {found.digest}")
