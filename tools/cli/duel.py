"""`crenel duel`: equal-cost fights between two units or between all of them, and what a general loses without one."""

from collections.abc import Iterable
from dataclasses import replace
from math import comb
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from ...engine.errors import InputError
from ..lab.report.findings import Findings
from . import options
from .lab import Lab, lab_command
from .output import note
from .wording import number

if TYPE_CHECKING:
    from ..lab.experiments.armies import Band

_BANS = "Bans"
_MANY_KINDS = 20

_Bans = Annotated[
    list[str] | None,
    options.option(
        "--ban NAME", "Measure what a general loses without a unit, building or upgrade. Repeatable.", _BANS
    ),
]
_General = Annotated[
    str | None, Option(metavar="NAME", help="Who plays. By default, the scenario's first.", rich_help_panel=_BANS)
]
_Faction = Annotated[
    str | None, options.option("--factions NAME", "Of both sides. By default, one of the scenario's.", _BANS)
]
_Scenario = Annotated[
    str | None, Option(metavar="NAME", help="What is played. By default, `classic`.", rich_help_panel=_BANS)
]


@lab_command
def duel(
    lab: Lab,
    units: Annotated[
        list[str] | None, Argument(metavar="UNIT UNIT", help="Two units. With none, each fights every other.")
    ] = None,
    budget: options.Budget = options.USUAL_BUDGET,
    matches: options.Matches = options.USUAL_MATCHES,
    seed: options.Seed = options.FIRST_SEED,
    map_name: options.Map = None,
    banned: _Bans = None,
    general: _General = None,
    scenario: _Scenario = None,
    factions: _Faction = None,
) -> Findings:
    """Fight units against each other at equal cost, and flag any that is dominant or useless.

    Each seed, counting up from --seed, places the units anew and is played from both sides.
    With --ban, a general that cannot buy something plays whole matches against itself.
    """
    units = options.names_from(",".join(units)) if units else None  # as --duel takes them, too
    if units and len(units) != 2:
        raise InputError(f"a duel needs two units, or none for the whole matrix, not {len(units)}: {' '.join(units)}")
    if banned and (units or budget != options.USUAL_BUDGET):
        raise InputError("--ban plays whole matches, so it takes no units to duel and no --budget")
    if not banned and (general or scenario or factions):
        raise InputError("--general, --scenario and --factions are for measuring a ban; add --ban UNIT")
    from ...game import MatchSpec
    from ..lab.experiments.armies import DUEL, units_for_sale
    from ..lab.experiments.bans import ban_matchup, play_ban
    from ..lab.experiments.duel import play_duel, play_matrix
    from ..lab.experiments.matchup import MatchupSpec
    from . import duel_findings

    rules, map_name = lab.rules_and_map(map_name)
    if banned:
        first = MatchSpec(scenario or options.HEADLESS_SCENARIO, seed, map_name, [general] * 2 if general else None)
        first = replace(first, factions=options.factions_from(factions))
        matchups = {unit: ban_matchup(rules, first, unit) for unit in banned}
        bans = [play_ban(matchup, unit, matches, lab.runner, len(matchups)) for unit, matchup in matchups.items()]
        return duel_findings.of_bans(bans)
    spec = MatchupSpec(MatchSpec(DUEL, seed, map_name), units or (), budget)
    if units:
        played = play_duel(rules, spec, matches, lab.runner)
        _note_rounding(dict.fromkeys(played.bands), budget)
        return duel_findings.of_duel(played)
    if (kinds := len(units_for_sale(rules))) > _MANY_KINDS:
        note(f"{kinds:,} units make {comb(kinds, 2):,} pairs. To wait less, name two units or lower -n.")
    matrix = play_matrix(rules, spec, matches, lab.runner)
    _note_rounding(matrix.bands + matrix.left_out, budget)
    return duel_findings.of_matrix(matrix)


def _note_rounding(bands: Iterable["Band"], budget: float) -> None:
    for band in bands:
        terms = f"{band.unit} at {number(band.cost)} each"
        if not band.count:
            note(f"{number(budget)} gold buys no {terms}, so it is left out.")
        elif band.count % 1:
            note(f"{number(budget)} gold buys no whole number of {terms}, so the numbers vary from seed to seed.")
