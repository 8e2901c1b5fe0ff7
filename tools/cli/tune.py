"""`crenel tune`: the smallest mod that meets stated goals."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import count, product
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from ...engine.errors import InputError
from ...engine.io.shell import command_line
from ...engine.words import counted, listed
from ..lab.report.findings import Findings, ResultTable
from . import options
from .adaptation_findings import adaptation_tables, adapted_text
from .goal_findings import fields_of, played, plots_of, summary, table_of
from .lab import Lab, lab_command
from .output import note, progress_bar
from .tune_plots import search_plot, worded
from .verify import GoalsFile, MostMatches
from .wording import number

if TYPE_CHECKING:
    from ...game import Rulebook
    from ..lab.balance.screening import Candidate, Change
    from ..lab.balance.tuning import Tuning
    from ..lab.balance.verification import Verification
    from ..lab.experiments.parameters import Parameter
    from ..lab.experiments.tuned_mod import ChangedValue

_MOST_NAMED = 3  # of the values that follow from a change

_TRIALS_HELP = "Give up if none of this many candidates passes. Refining one that does takes more."
_Trials = Annotated[int, Option(min=1, max=10_000, metavar="N", help=_TRIALS_HELP)]


@lab_command
def tune(
    lab: Lab,
    goals_file: GoalsFile,
    output: Annotated[Path, options.output("MOD.toml", "The mod to write.")],
    trials: _Trials = 100,
    matches: MostMatches = None,
    seed: options.Seed = options.FIRST_SEED,
) -> Findings:
    """Find the smallest change within [vary] that meets the goals, confirm it on fresh seeds, and write it as a mod.

    The generals of whole matches adapt to the change first, and it has to hold with them too.

    If no change holds, nothing is written and the exit code is 1. It is 0 for a change that measured inside each range,
    even if a range is too narrow to prove that; `crenel verify` would then exit 1.
    """
    from ...engine.rules import write_mod
    from ..lab.balance.goal_file import read_goals
    from ..lab.balance.tuning import confirm, tune_goals
    from ..lab.experiments.plans import scenarios_in
    from ..lab.experiments.tuned_mod import as_tables, changed_values

    rules = lab.rules(*scenarios_in(goals_file))
    goals = read_goals(goals_file, rules, matches, to_tune=True)
    _check_output(output, goals_file, rules)
    undoing = _settings_of_parameters(lab.settings or (), goals.parameters, rules)
    quiet = lab.quiet_runner
    runners, numbers = (quiet, replace(quiet, progress=progress_bar)), count(1)
    found = tune_goals(rules, goals, seed, trials, runners, partial(_tell, numbers))
    if lab.csv or lab.report:  # they cover only the matches behind the answer, which are in the store by now
        observed = replace(lab.runner, fresh=False, progress=quiet.progress, usage=replace(quiet.usage))
        confirm(rules, goals, found.change, found.verification.seed, observed, found.verification.adaptations)
    notes = [_refusal(*one) for one in found.refused]
    notes += found.verification.notes
    if found.confirmed:
        layers = [*(mod.name for mod in rules.mods), *(f"--set {setting}" for setting in lab.settings or ())]
        under = ", ".join(layers) or "the base game"
        header = {"mod": {"overrules": [mod.name for mod in rules.mods]}} if rules.mods and found.change else {}
        remark = f"Written by `crenel tune` from {goals_file.name}, over {under}."
        write_mod(output, header | as_tables(found.change), remark)
        lab.files.append(output)
        notes += _how_to_use(lab, goals_file, output, [one for one, param in undoing.items() if param in found.change])
    effects = changed_values(rules, found.change)
    changes = [[_place(one), number(one.before), number(one.after)] for one in effects]
    tables = [ResultTable("The change" if found.confirmed else "The closest", ["Key", ">From", ">To"], changes)]
    tried = counted(min(len(found.trials), trials), "candidate")
    tried += f", {len(found.trials) - trials:,} more to refine what passed" * (len(found.trials) > trials)
    is_proven = found.confirmed and not found.verification.having("open")
    return Findings(
        title=f"{goals_file.name}: {tried}, and then {played(found.verification)}",
        answer=_answer(found, output, effects),
        fields={
            "passed": found.confirmed,
            "proven": is_proven,
            "mod": str(output) if found.confirmed else None,
            "changes": [{"key": param.name, "from": param.start, "to": value} for param, value in found.change.items()],
            "effects": [{"key": key, "scenario": where, "from": old, "to": new} for key, where, old, new in effects],
            "trials": len(found.trials),
            **fields_of(found.verification),
        },
        tables=[
            *(tables if changes else ()),
            table_of("On fresh seeds", found.verification),
            *adaptation_tables(found.verification),
        ],
        notes=notes,
        plots=[*plots_of(found.verification.checks), search_plot(found.trials, found.change)],
        met=None if found.confirmed and not is_proven else is_proven,
    )


def _check_output(output: Path, goals_file: Path, rules: "Rulebook") -> None:
    """Refuse to write over an input. This comes before the search, which takes a while."""
    sources = [goals_file, *(mod.path for mod in rules.mods)]
    if any(output.resolve().is_relative_to(source.resolve()) for source in sources):
        raise InputError(f"{output}: this would change the goals or a mod that is being tuned; name another file")


def _refusal(change: "Change", found: "Verification") -> str:
    tried, missed = worded(change) or "no change", [one for one in found.checks if one.shortfall]
    if missed and all(one.is_adapted for one in missed):
        return f"Also tried, and did not hold once the generals had adapted: {tried}. {adapted_text(found)}"
    return f"Also tried, and did not hold on fresh seeds: {tried}."


def _tell(numbers: Iterator[int], candidate: "Candidate | str") -> None:
    if isinstance(candidate, str):
        note(f"{candidate}.")
        return
    outcome = (
        "passes" if candidate.passed else f"is not allowed: {candidate.refusal}" if candidate.refusal else "falls short"
    )
    note(f"Candidate {next(numbers)}, {worded(candidate.change) or 'no change'}, {outcome}.")


def _place(value: "ChangedValue") -> str:
    return f"{value.key} in {value.scenario}" if value.scenario else value.key


def _answer(found: "Tuning", output: Path, effects: list["ChangedValue"]) -> str:
    fresh = summary(found.verification)
    if not found.confirmed:
        closest = f"with {worded(found.change)}" if found.change else "to change nothing"
        return (
            f"The goals could not be met, so no mod was written. The closest was {closest}. {fresh} "
            "Widen the ranges, vary other keys, or allow more --trials."
        )
    written = f"{output} changes {worded(found.change)}" if found.change else f"{output} is an empty mod"
    named = {param.name for param in found.change}
    if others := [one for one in effects if one.path not in named]:
        keys = [list(found.change)[-1].name, *(one.key for one in others)]
        moves = [  # a key that was just named is not repeated
            f"{_place(one).removeprefix(f'{last} ')} from {number(one.before)} to {number(one.after)}"
            for one, last in zip(others, keys, strict=False)
        ]
        written += f", and so {listed(moves, _MOST_NAMED)}"
    if found.verification.having("open"):
        return f"{written}. On fresh seeds each value lay in its range, but that is not yet proven. {fresh}"
    return f"{written}{'. That held on fresh seeds' if found.change else ': nothing needs to change'}. {fresh}"


def _settings_of_parameters(
    settings: Iterable[str], parameters: list["Parameter"], rules: "Rulebook"
) -> dict[str, "Parameter"]:
    """`--set` applies after every mod, so one that reaches a tuned key must be left out when the mod is used."""
    from ...engine.rules import setting_layer
    from ...engine.rules.layers import lookup, nested
    from ..lab.experiments.tuned_mod import tuned

    found = {}
    for setting, param in product(settings, parameters):
        layer = setting_layer(setting)
        if layer.values == nested(param.key, lookup(layer.values, param.key)):
            found[setting] = param
        elif any(param.is_changed_by(layer, tuned(rules, {param: param.at(end)})) for end in (0, 1)):
            raise InputError(f"--set {setting} would apply on top of the tuned {param.name}; put it in a mod instead")
    return found


def _how_to_use(lab: Lab, goals_file: Path, output: Path, undoing: list[str]) -> list[str]:
    given = {
        "--plugin": lab.plugins or (),
        "--mod": [*(lab.mods or ()), str(output)],
        "--set": [setting for setting in lab.settings or () if setting not in undoing],
    }
    words = [word for option, values in given.items() for value in values for word in (option, value)]
    return [
        f"Use it last among the mods: {command_line(['crenel', 'verify', str(goals_file), *words])}",
        *(f"Leave out --set {setting}, which would undo it." for setting in undoing),
    ]
