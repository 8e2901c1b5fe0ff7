"""`crenel meta`: strategies against strategies."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from ...engine.errors import InputError
from ...engine.words import listed
from ..lab.report.findings import Findings
from . import options
from .lab import Lab, lab_command
from .metagame_options import RivalOptions, Searches, Steps
from .wording import matches_on

if TYPE_CHECKING:
    from ..lab.metagame.strategies import Strategy
    from ..lab.metagame.strategy_game import StrategyGame

_Factions = Annotated[
    str | None, options.option("--factions A,B,...", "Those to choose from. By default, the scenario's.", options.MATCH)
]


@lab_command
def meta(
    lab: Lab,
    rivals: RivalOptions,
    scenario: options.Scenario = options.HEADLESS_SCENARIO,
    factions: _Factions = None,
    matches: Annotated[int, options.matches("For each pair of strategies. All else scales with it.", 2, 10_000)] = 20,
    searches: Searches = 3,
    output: Annotated[Path | None, options.output("MOD.toml", "Save each strategy as a general.")] = None,
) -> Findings:
    """Find the mix of strategies that is hardest to beat, and the best exploit of it that a search can find.

    A strategy is a general with a faction, purchase weights and a timing for its attack. The best response to the
    equilibrium is added to the table of payoffs, which is then solved again.
    """
    from ...engine.rules import write_mod
    from ..lab.metagame.psro import solve_metagame
    from ..lab.metagame.saved_generals import as_generals, general_names
    from ..lab.metagame.strategy_game import StrategyGame
    from . import metagame_findings as findings

    rules, first, general = rivals.prepare(scenario, factions, lab)
    game, steps = StrategyGame(rules, first, general), Steps(lab.runner)
    _check_purchases(game)
    solved = solve_metagame(game, matches, searches, steps.runner, steps.tell)
    names = general_names(rules, solved.labels)
    notes = [*([] if factions else _faction_notes(game)), *solved.notes, *findings.replay_notes(solved)]
    if output:
        write_mod(output, as_generals(names), f"Written by `crenel meta` for {scenario}.")
        lab.files.append(output)
        ranked = [solved.exploit.strategy, *solved.worths] if solved.exploit else solved.worths
        if best := next((one for one in ranked if not one.is_plain), None):
            notes.append(f"Try the best that was saved: {_batch_command(output, game, best, names)}")

    def name(strategy: "Strategy") -> str:
        label = solved.labels[strategy]
        return f"[{label}]" if label in game.simple() else f"{label} [{strategy}]"

    def describe(strategy: "Strategy") -> dict[str, Any]:
        return vars(strategy) | {"description": str(strategy), "saved_as": names[strategy]}

    where = f"{scenario} on {first.map or rules.scenarios[scenario].map}"
    return Findings(
        title=f"Strategies of {general} and the other generals, {where}: {matches_on(solved.matches, solved.seeds)}",
        answer=findings.answer_of(solved, name),
        fields={"scenario": scenario, "general": general, **findings.fields_of(solved, describe)},
        tables=[findings.worths_table(solved, "strategy", str), findings.payoffs_table(solved)],
        notes=notes,
        plots=[findings.worths_plot(solved)],
    )


def _check_purchases(game: "StrategyGame") -> None:
    from ..lab.experiments.bans import is_anything_bought

    plain = next(iter(game.simple().values()))
    mirror = game.matchup(plain, plain, game.first.seed)
    if not is_anything_bought(mirror.rules, mirror.first):
        raise InputError(
            f"nothing is bought in {game.first.scenario}, so there are no strategies to choose from;"
            " `crenel army` compares armies, and `crenel tournament` generals"
        )


def _faction_notes(game: "StrategyGame") -> list[str]:
    known, played = (
        game.rules.for_scenario(game.first.scenario).factions,
        {one.faction for one in game.simple().values()},
    )
    if left_out := [name for name in known if name not in played]:
        return [f"The scenario leaves out {listed(left_out)}. To play every faction, add --factions {','.join(known)}"]
    return []


def _batch_command(mod: Path, game: "StrategyGame", best: "Strategy", names: dict["Strategy", str]) -> str:
    """For its saved general against the plain one."""
    from ..lab.run.replay_commands import RuleChanges

    plain = next(iter(names))
    spec = game.matchup(best, plain, game.first.seed).first
    saved = {best.name: names[best]}
    spec = replace(spec, generals=[saved.get(name, name) for name in spec.generals or ()])
    changes = RuleChanges.of(game.rules)
    return replace(changes, mods=(*changes.mods, str(mod))).replay(spec).replace(" watch ", " batch ", 1)
