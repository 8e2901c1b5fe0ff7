"""`crenel compare`: what a mod changes."""

import os
from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from ...engine.errors import InputError
from ...engine.words import counted, listed
from ..lab.report.charts import LabeledEstimate, estimates_plot
from ..lab.report.findings import BLUE, GRAY, ORANGE, Cell, Findings, Plot, ResultTable, Tone, linked
from . import options
from .lab import Lab, lab_command
from .matchup import MatchupOptions, matchup_title, mirror_notes
from .wording import amount, matches_on, shift, shifts

if TYPE_CHECKING:
    from ...game import Rulebook
    from ..lab.experiments.comparison import Comparison, MetricChange
    from ..lab.experiments.matchup import Matchup

_TONES: dict[str, Tone] = {"changed": "bad", "no meaningful change": "good", "inconclusive": "plain"}
_COLORS = {"bad": ORANGE, "good": BLUE, "plain": GRAY}
_MOST_NAMED = 4  # metrics in the answer


@lab_command
def compare(
    asked: MatchupOptions,
    lab: Lab,
    mod: Annotated[str, Argument(metavar="MOD", help="A mod's name or path, or one change as KEY=VALUE.")],
    matches: Annotated[
        int | None,
        options.matches("Play exactly this many of each."),
    ] = None,
    margin: Annotated[
        float,
        Option(
            metavar="P",
            help="What does not matter: P points of a win rate, P% of the length, and P/2 points of unit use.",
        ),
    ] = 10,
) -> Findings:
    """Play the same seeds and sides with a mod and without, and say what it changes.

    It stops after 50, 150, 350 or 700 seeds, as soon as it has a verdict.
    """
    from ..lab.experiments.comparison import compare_rules
    from ..lab.experiments.matchup import paired

    is_setting = "=" in mod and not os.path.exists(mod)  # noqa: PTH110 - `Path.exists` raises on too long a name
    changed, _ = asked.spec(lab.with_setting(mod) if is_setting else lab.with_mods(mod))
    rules, spec = asked.spec(lab)
    _check_both_have(spec.duel, rules, changed, mod)
    base, modded = paired(spec.under(rules), spec.under(changed))
    found = compare_rules(base, modded, margin / 100, matches, lab.runner)
    seeds = asked.seed, base.series(found.matches).last_seed
    notes = mirror_notes(base, "the length and the units used")
    notes += dict.fromkeys([*base.notes, *modded.notes])
    if base.round_size > 1 and all(one.metric != "side" for one in found.changes):
        notes.append(
            "One rival wins from either side, so these matches cannot show whether the mod favors a side. To see that,"
            " compare a mirror match."
        )
    if any(one.verdict == "inconclusive" and not one.interval[0] <= 0 <= one.interval[1] for one in found.changes):
        notes.append("So few seeds give no verdict, even where an interval leaves out 0.")
    if found.same_rules:
        notes = ["Is the mod among those of --mod already, or does a --set undo it?"] * bool(lab.mods or lab.settings)
    elif found.is_identical:
        notes.insert(0, "Each figure was exactly the same in every match. These matches may not turn on the mod.")
    return Findings(
        title=f"{mod} and the base, {matchup_title(base)}: {matches_on(found.matches, seeds)}, for each",
        answer=_answer(found, margin, "survivors" if base.bands else "unit use"),
        fields={
            "mod": mod,
            "scenario": base.first.scenario,
            "entrants": base.entrants,
            "is_mirror": base.is_mirror,
            "seeds": seeds,
            **asdict(found),
        },
        tables=[_table(found, base, modded)],
        notes=notes,
        plots=_plots(found, modded),
    )


def _check_both_have(duel: Sequence[str], base: "Rulebook", changed: "Rulebook", mod: str) -> None:
    from ..lab.experiments.armies import DUEL

    before, after = (rules.for_scenario(DUEL).units for rules in (base, changed))
    for unit in duel:
        if (unit in before) != (unit in after):
            advice = f"fight it with `crenel duel {' '.join(duel)}`{', under the mod' * (unit in after)}"
            does = "adds" if unit in after else "removes"
            raise InputError(f"{mod} {does} {unit}, so there is no twin duel; compare whole matches, or {advice}")


def _answer(found: "Comparison", margin: float, shares: str) -> str:
    if found.same_rules:
        return "No meaningful change: the mod leaves every rule of these matches as it was."
    deciding = [change for change in found.changes if change.verdict is found.verdict]
    if found.verdict == "changed":
        moves = [
            f"{one.label} from {amount(one.base, one.is_percent)} to {amount(one.mod, one.is_percent)}"
            for one in deciding
        ]
        return f"Changed: {listed(moves, _MOST_NAMED)}."
    if found.verdict == "inconclusive":
        return (
            "Inconclusive: these matches neither prove a change nor rule out one past the margin, for"
            f" {listed([change.label for change in deciding], _MOST_NAMED)}. It needs about {found.more_matches:,}"
            f" more matches of each: -n {found.matches + found.more_matches}."
        )
    return (
        f"No meaningful change: win rates are within {margin:g} points of the base, the length within {margin:g}%,"
        f" and {shares} within {margin / 2:g} points."
    )


def _table(found: "Comparison", base: "Matchup", mod: "Matchup") -> ResultTable:
    shown, unused = _shown(found), len(found.changes) - len(_shown(found))
    return ResultTable(
        "Changes",
        ["Metric", ">Base", ">Mod", ">Change", ">95% interval", ">Margin", "Verdict"],
        [_row(one, base.replay(one.example), mod.replay(one.example)) for one in shown],
        "Changes in percentages are in points. The intervals are wide enough for all of them to hold at once."
        + f" Left out: {counted(unused, 'unit')} that nobody fielded." * bool(unused),
    )


def _shown(found: "Comparison") -> list["MetricChange"]:
    return [one for one in found.changes if one.base or one.mod or not one.metric.startswith("use.")]


def _row(change: "MetricChange", base_replay: str, mod_replay: str) -> list[str | Cell]:
    percent = change.is_percent
    more = f"({change.more_matches:,} more)" if change.more_matches else ""
    return [
        change.label,
        Cell(amount(change.base, percent), replay=base_replay),
        *linked(
            mod_replay, amount(change.mod, percent), shift(change.change, percent), shifts(change.interval, percent)
        ),
        shift(change.margin, percent).removeprefix("+"),
        Cell(change.verdict, _TONES[change.verdict], more),
    ]


def _plots(found: "Comparison", mod: "Matchup") -> list[Plot]:
    return [
        estimates_plot(
            title,
            [
                LabeledEstimate(
                    one.label,
                    one.change * scale,
                    (low * scale, high * scale),
                    _COLORS[_TONES[one.verdict]],
                    mod.replay(one.example),
                )
                for one in _shown(found)
                if one.is_percent == percent
                for low, high in [one.interval]
            ],
            mark=0,
            form="{:+z,.1f}",
            caption="The mod less the base. Orange has changed, blue is within its margin, and gray is inconclusive.",
        )
        for title, percent, scale in [("Change, in points", True, 100), ("Change in length, in seconds", False, 1)]
    ]
