"""`crenel army`: the best mixed armies at a budget."""

from typing import TYPE_CHECKING, Annotated, Any

from ...engine.errors import InputError
from ...engine.words import listed
from ..lab.report.findings import Findings
from . import options
from .lab import Lab, lab_command
from .lineup import army_from
from .metagame_options import Searches, Steps
from .options import MATCH, option
from .wording import matches_on, number

if TYPE_CHECKING:
    from ..lab.metagame.army_game import ArmyGame
    from ..lab.metagame.mixed_armies import MixedArmy
    from ..lab.metagame.psro import Metagame

_BUDGET_HELP = f"What each army spends. By default {options.USUAL_BUDGET:,}, or the price of the one to fight against."


@lab_command
def army(
    lab: Lab,
    budget: Annotated[float | None, option("--budget GOLD", _BUDGET_HELP, MATCH)] = None,
    against: Annotated[str | None, option("--against UNIT=N,...", "Find the best against this army.", MATCH)] = None,
    factions: Annotated[
        str | None, option("--factions A,B,...", "Those to choose from. By default all; `none` is any unit.", MATCH)
    ] = None,
    matches: Annotated[int, options.matches("For each pair of armies. All else scales with it.", 2, 10_000)] = 30,
    searches: Searches = 4,
    seed: options.Seed = options.FIRST_SEED,
    map_name: options.Map = None,
) -> Findings:
    """Find the mix of armies that is hardest to beat at a budget, or the best army against a given one.

    They fight in the `duel` scenario. The best response to the equilibrium is added to the table of payoffs, which is
    then solved again.
    """
    from ...game import MatchSpec
    from ..lab.experiments.armies import DUEL
    from ..lab.metagame.army_game import ArmyGame, given_army
    from ..lab.metagame.mixed_armies import Budget
    from ..lab.metagame.psro import solve_metagame
    from . import metagame_findings as findings

    rules, map_name = lab.rules_and_map(map_name)
    rival = None if against is None else given_army(rules, army_from(against, "--against"))
    if budget is None:
        budget = Budget(rules.for_scenario(DUEL), 0).price(rival.counts) if rival else options.USUAL_BUDGET
        if not budget:
            raise InputError(f"{rival} has no price to take as the budget; add --budget GOLD")
    game = ArmyGame(rules, MatchSpec(DUEL, seed, map_name, factions=options.factions_from(factions)), budget)
    steps = Steps(lab.runner)
    solved = solve_metagame(game, matches, searches, steps.runner, steps.tell, rival)
    fields = {"budget": budget, "left_out": game.left_out} | findings.fields_of(solved, lambda one: _fields(game, one))
    if rival:
        fields |= {"against": rival.counts, "equilibrium": [fields["exploit"] | {"weight": 1.0}]}
    worths = findings.worths_table(solved, "army", lambda one: _described(game, one))
    return Findings(
        title=f"Armies of {number(budget)} gold: {matches_on(solved.matches, solved.seeds)}",
        answer=findings.answer_of(solved, str if rival else _name),
        fields=fields,
        tables=[worths] if rival else [worths, findings.payoffs_table(solved)],
        notes=[*_notes(game, solved), *solved.notes, *findings.replay_notes(solved)],
        plots=[findings.worths_plot(solved)],
    )


def _name(army: "MixedArmy") -> str:
    return f"[{army}]"


def _described(game: "ArmyGame", army: "MixedArmy") -> str:
    factions = [name for name in game.factions_of(army) if name]
    return f"{army} ({listed(factions, last=' or ')})" if factions else str(army)


def _fields(game: "ArmyGame", army: "MixedArmy") -> dict[str, Any]:
    return {
        "army": army.counts,
        "cost": game.budget.price(army.counts),
        "mean_counts": game.budget.mean_counts(army),
        "factions": game.factions_of(army),
    }


def _notes(game: "ArmyGame", solved: "Metagame[MixedArmy]") -> list[str]:
    notes = [f"Left out, since no army can have one: {listed(game.left_out)}."] if game.left_out else []
    if any(game.budget.mean_counts(one) != one.counts for one in solved.labels):
        notes.append("Gold that is left over is a chance of one more unit, so the numbers vary from seed to seed.")
    return notes
