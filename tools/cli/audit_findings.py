"""An audit in words, tables and JSON."""

import json
from typing import Any

from ...engine.words import counted, listed
from ..lab.audit.audit import Audit, Finding
from ..lab.audit.checks import Check, Condition, Verdict
from ..lab.audit.evidence import typical_match
from ..lab.audit.remedies import Remedy
from ..lab.report.charts import LabeledEstimate, estimates_plot
from ..lab.report.findings import BLUE, GRAY, ORANGE, Cell, Findings, ResultTable, Section, linked

_MOST_NAMED = 4
_MOST_ROWS = 60
_MOST_OPEN = 10
_COLORS: dict[Verdict, str] = {"flaw": ORANGE, "open": GRAY, "sound": BLUE}


def findings_of(audit: Audit, scenario: str, minutes: float) -> Findings:
    unsettled = sorted(_having(audit, "open"), key=_suspicion, reverse=True)
    checks = [*_having(audit, "flaw"), *unsettled, *_having(audit, "sound")]
    distinct: dict[str, Check] = {}  # checks that share a figure, such as a ban's, have one row: the worst of them
    for check in checks:
        if (shown := _shown(audit, check)).mean:
            distinct.setdefault(shown.words, check)
    played = list(distinct.values())[:_MOST_ROWS]
    estimates = [
        LabeledEstimate(
            shown.worded("x%"),
            shown.mean.value,
            shown.mean.interval,
            _COLORS[audit.verdicts[check]],
            _replay(shown),
        )
        for check in played
        for shown in [_shown(audit, check)]
    ]
    return Findings(
        title=f"Audit of {scenario} on {listed(audit.maps)}: {counted(audit.matches, 'match', 'matches')},"
        f" judged by {audit.general}",
        answer=_answer(audit, unsettled),
        fields={
            "scenario": scenario,
            "general": audit.general,
            "maps": audit.maps,
            "matches": audit.matches,
            "findings": list(map(_finding_fields, audit.findings)),
            "unsettled": [_check_fields(audit, check) for check in unsettled],
            "passed": [_check_fields(audit, check) for check in _having(audit, "sound")],
            "cut_short": audit.is_cut_short,
            "notes": audit.notes,
        },
        sections=[_section(place, finding) for place, finding in enumerate(audit.findings, 1)],
        tables=[table for table in (_goods_table(audit), _unsettled_table(audit, unsettled)) if table.rows],
        notes=[*audit.notes, *_advice(audit, unsettled, minutes)],
        plots=[
            estimates_plot(
                "Checks",
                estimates,
                caption="Orange is a flaw, gray is open, and blue has passed. A bar is a 95% interval.",
            )
        ]
        * bool(played),
        met=False if audit.findings else None if unsettled else True,
        badges=("Flaws found", "No flaw"),
    )


def _having(audit: Audit, verdict: Verdict) -> list[Check]:
    return [check for check, found in audit.verdicts.items() if found == verdict]


def _suspicion(check: Check) -> float:
    return check.chance if check.weakest.mean else 0.0


def _shown(audit: Audit, check: Check) -> Condition:
    """The condition that the verdict rests on."""
    return check.headline if audit.verdicts[check] == "flaw" else check.deciding(audit.margin)


def _replay(condition: Condition) -> str:
    return typical_match(condition).played.replay if condition.mean else ""


def _answer(audit: Audit, unsettled: list[Check]) -> str:
    claims = listed([finding.check.claim for finding in audit.findings], _MOST_NAMED)
    found = f"{counted(len(audit.findings), 'flaw')}: {claims}." if claims else "No flaw has been shown."
    if not unsettled:
        return found if claims else f"No flaw: all {len(audit.verdicts):,} checks passed."
    return f"{found} {len(unsettled):,} of the {len(audit.verdicts):,} checks could not be settled in the time."


def _summary(finding: Finding) -> str:
    check = finding.check
    figures = "; ".join(map(str, dict.fromkeys([check.headline, *check.conditions])))
    return f"{check.claim}: {figures}."


def _cause(finding: Finding) -> str:
    clauses = list(finding.evidence)
    if finding.remedies:
        clauses.append(f"{finding.remedies[0].change.name} is a number that matters")
    return "; ".join(clauses) + "." * bool(clauses)


def _change(remedy: Remedy) -> str:
    _, value, tried, is_undoing = remedy.change
    origin = ", as in the base game" * is_undoing
    return f"{remedy.change.name} from {json.dumps(value)} to {json.dumps(tried)}{origin}: then {remedy.condition}."


def _section(place: int, finding: Finding) -> Section:
    lines = [f"Cause: {cause}"] if (cause := _cause(finding)) else []
    lines += [f"Change {_change(remedy)}" for remedy in finding.remedies]
    if not finding.remedies:
        lines.append(_no_remedy(finding))
    return Section(f"{place}. {_summary(finding)}", lines, finding.replay)


def _no_remedy(finding: Finding) -> str:
    if finding.suspects:
        names = listed(list(dict.fromkeys(change.name for change in finding.suspects)), _MOST_NAMED, " or ")
        return f"No single change was shown to help in the time. Try {names}."
    if finding.check.kind == "seat":
        return "No number sets the seats apart, so look at the map's castles, mines and terrain."
    return "No number stands out as its cause."


def _cell(condition: Condition) -> Cell:
    if not condition.mean:
        return Cell("-")
    return Cell(
        f"{condition.mean.value:.0%}",
        aside="({:.0%} to {:.0%})".format(*condition.mean.interval),
        replay=_replay(condition),
    )


def _goods_table(audit: Audit) -> ResultTable:
    bans, favored = (
        {(check.subject, check.faction): check.headline for check in audit.verdicts if check.kind == kind}
        for kind in ("compulsory", "dominant")
    )
    rows = [
        [f"{name} ({faction})" if faction else name, _cell(ban), _cell(favored[name, faction])]
        for (name, faction), ban in bans.items()
        if ban.mean
    ]
    caption = f"Scores against {audit.general}. A favored soldier is the whole army, and anything else is bought early."
    return ResultTable("What each purchase is worth", ["Purchase", "Banned", "Favored"], rows[:_MOST_ROWS], caption)


def _unsettled_table(audit: Audit, checks: list[Check]) -> ResultTable:
    rows = [
        [check.claim, *linked(_replay(shown), str(shown) if shown.mean else "-", f"{shown.trial.matches:,}")]
        for check in checks[:_MOST_OPEN]
        for shown in [_shown(audit, check)]
    ]
    more = f"--json lists {len(checks) - len(rows):,} more." * (len(checks) > len(rows))
    return ResultTable("Not settled", ["Open: whether", "So far", ">Matches"], rows, more)


def _advice(audit: Audit, unsettled: list[Check], minutes: float) -> list[str]:
    if audit.is_cut_short and (unsettled or audit.findings):
        return [
            "The clock stopped the audit: the machine is busy, or these matches are slow. The same command goes on."
        ]
    likely = listed([check.claim for check in unsettled if _suspicion(check) > 0.5], _MOST_NAMED)
    lines = [f"Not shown, but more likely than not: {likely}."] * bool(likely)
    return lines + [
        f"--minutes {max(round(4 * minutes), 1)} settles more, and goes on from the results so far."
    ] * bool(unsettled)


def _figure(condition: Condition) -> dict[str, Any]:
    mean = condition.mean
    measured = {"value": mean.value, "interval": mean.interval} if mean else {"value": None, "interval": None}
    return measured | {"matches": condition.trial.matches}


def _check_fields(audit: Audit, check: Check) -> dict[str, Any]:
    shown = _shown(audit, check)
    names = {"kind": check.kind, "subject": check.subject, "faction": check.faction, "flaw": check.claim}
    return names | {"measured": str(shown) if shown.mean else None} | _figure(shown)


def _finding_fields(finding: Finding) -> dict[str, Any]:
    check = finding.check
    changes = [
        {"key": one.change.name, "from": one.change.value, "to": one.change.tried} | _figure(one.condition)
        for one in finding.remedies
    ]
    return {
        "kind": check.kind,
        "subject": finding.subject,
        "faction": check.faction,
        "summary": _summary(finding),
        **_figure(check.headline),
        "cause": _cause(finding),
        "changes": changes,
        "suspects": list(dict.fromkeys(change.name for change in finding.suspects)),
        "replay": finding.replay,
    }
