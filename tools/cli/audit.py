"""`crenel audit`: what is wrong with a game's balance, with no goals given."""

from pathlib import Path
from typing import Annotated

from ...engine.errors import InputError
from ...engine.words import counted
from ..lab.report.findings import Findings
from . import options
from .lab import Lab, lab_command
from .options import MATCH, option
from .output import progress_meter

_MOST_MINUTES = 10_000

_Minutes = Annotated[float, option("--minutes M", "The most work to do, in minutes of one core.")]
_General = Annotated[str | None, option("--general NAME", "The one to judge by, in place of the champion.", MATCH)]
_Factions = Annotated[str | None, option("--factions A,B", "Check only these factions.", MATCH)]
_Limits = Annotated[Path | None, option("--limits F.toml", "Your own limits for what counts as a flaw.")]


@lab_command
def audit(
    lab: Lab,
    scenario: options.Scenario = options.HEADLESS_SCENARIO,
    minutes: _Minutes = 2,
    limits: _Limits = None,
    seed: options.Seed = options.FIRST_SEED,
    map_name: options.Map = None,
    general: _General = None,
    factions: _Factions = None,
    alliances: options.Alliances = None,
    units: options.Units = None,
) -> Findings:
    """Find what is wrong with a game's balance, and exit 1 if anything is.

    It looks for units, buildings and upgrades that are compulsory, dominant, traps or never worth buying, for uneven
    factions and seats, for draws and early decisions, and for simple strategies that beat the best general.
    """
    from ...game import MatchSpec
    from ..lab.audit.audit import audit_game
    from ..lab.audit.limits import read_limits
    from .audit_findings import findings_of

    if not 0 < minutes <= _MOST_MINUTES:
        raise InputError(f"--minutes must be over 0 and at most {_MOST_MINUTES:,}, not {minutes:g}")
    rules, map_name = lab.rules_and_map(map_name)
    named, allies = options.factions_from(factions), options.alliances_from(alliances)
    first, seconds = MatchSpec(scenario, seed, map_name, units=units, factions=named, alliances=allies), 60 * minutes
    chosen = read_limits(limits)
    with progress_meter("Auditing", 100) as show:

        def on_progress(spent: float, matches: int) -> None:
            show(min(int(100 * spent / seconds), 100), f"of the time, {counted(matches, 'match', 'matches')}")

        found = audit_game(rules, first, seconds, chosen, lab.runner, general, on_progress)
    return findings_of(found, scenario, minutes)
