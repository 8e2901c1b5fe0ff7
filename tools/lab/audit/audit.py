"""An audit: the checks of a scenario, played within a budget, and the likely cause of each flaw that they show."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from ....game import MatchSpec, Rulebook
from ..experiments.bans import is_anything_bought
from ..metagame.strategies import strongest_general
from ..run.runner import Runner, silently
from ..stats.rates import RISK
from .budget import Budget
from .checks import Check, Verdict
from .contests import Contests
from .evidence import evidence_for, is_ahead, typical_match
from .game_checks import exploit_checks, faction_checks, mirror_checks
from .goods_checks import GoodsChecks
from .limits import Limits
from .remedies import Remedy, find_remedies
from .search import search
from .suspects import Change, suspects

_MOST_EXPLAINED = 6  # findings for which changes are tried
_MOST_SUSPECTS = 12
_OVERWHELMING = 0.9  # of the matches


@dataclass(frozen=True)
class Finding:
    check: Check
    subject: str
    evidence: Sequence[str]
    remedies: Sequence[Remedy]
    suspects: Sequence[Change]
    """The likeliest changes, tried or not."""
    replay: str


@dataclass(frozen=True)
class Audit:
    general: str
    maps: Sequence[str]
    findings: Sequence[Finding]
    """The worst comes first."""
    verdicts: dict[Check, Verdict]
    margin: float
    notes: Sequence[str]
    """On what was not checked, and why."""
    matches: int
    is_cut_short: bool


def audit_game(
    rules: Rulebook,
    first: MatchSpec,
    seconds: float,
    limits: Limits,
    runner: Runner,
    general: str | None = None,
    on_progress: Callable[[float, int], None] = lambda *_: None,
) -> Audit:
    """`first` gives the scenario and the first seed, and may narrow the maps and factions.

    `on_progress` is told of the seconds that are used, and of the matches.
    """
    contests = Contests(rules, first, strongest_general(rules, first.scenario, general))
    checks, notes = _checks(contests, limits)
    budget, risk = Budget(seconds, replace(runner, progress=silently), on_progress), RISK / len(checks)
    search(checks, budget, risk, limits.margin)
    verdicts: dict[Check, Verdict] = {check: check.verdict(risk, limits.margin) for check in checks}
    flaws, findings = _worst_first([check for check in checks if verdicts[check] == "flaw"]), []
    if cause := next(filter(_hides_all_else, flaws), None):
        contested = [check for check in checks if check.kind not in ("seat", "draws", "snowball")]
        verdicts |= {check: "open" for check in contested if verdicts[check] == "sound"}
        notes += [f"While {cause.claim}, an even score proves nothing, so no other check can pass."] * bool(contested)
    for place, check in enumerate(flaws):
        turns = min(len(flaws), _MOST_EXPLAINED) - place
        changes = suspects(check, rules, first.scenario, limits)[:_MOST_SUSPECTS]
        remedies = find_remedies(check, changes, budget, budget.left / turns) if turns > 0 else []
        replay = typical_match(check.headline).played.replay
        findings.append(Finding(check, _subject(check), evidence_for(check), remedies, changes, replay))
    general, maps = contests.general, contests.maps
    return Audit(general, maps, findings, verdicts, limits.margin, notes, budget.matches, budget.is_cut_short)


def _checks(contests: Contests, limits: Limits) -> tuple[list[Check], list[str]]:
    """Where the doubt is equal, they are played in this order."""
    checks, notes = [*mirror_checks(contests, limits), *faction_checks(contests, limits)], []
    if not is_anything_bought(contests.rules, contests.mirror(contests.maps[0]).matchups[0].first):
        return checks, [f"Nothing is bought in {contests.first.scenario}, so `crenel army` is the test of its units."]
    needed: dict[str, str] = {}
    for faction in contests.factions:
        checks += (goods := GoodsChecks(contests, faction, limits))
        needed |= goods.needed
    notes += [f"No ban on {name} was tried, since {why}." for name, why in needed.items()]
    return [*checks, *exploit_checks(contests, limits)], notes


def _worst_first(flaws: Sequence[Check]) -> list[Check]:
    """Each flaw once. What is never bought spoils no match, so it comes last."""
    dominant = {(check.subject, check.faction) for check in flaws if check.kind == "dominant"}
    distinct: dict[object, Check] = {}
    for check in sorted(flaws, key=lambda check: (check.kind == "unused", -check.headline.excess)):
        if not (check.kind == "exploit" and any((name, check.faction) in dominant for name in check.goods)):
            distinct.setdefault(
                (check.kind, check.subject, check.faction) if check.kind == "unused" else check.claim, check
            )
    return list(distinct.values())


def _hides_all_else(check: Check) -> bool:
    mean = check.headline.mean.value
    has_two_sides = len(check.headline.trial.sides) == 2
    is_lopsided = check.kind == "seat" and has_two_sides and max(mean, 1 - mean) > _OVERWHELMING
    return is_lopsided or (check.kind == "draws" and mean > _OVERWHELMING)


def _subject(check: Check) -> str:
    """Of two factions or two sides, the one that is favored."""
    is_pair = check.kind == "faction" or (check.kind == "seat" and len(check.headline.trial.sides) == 2)
    return check.rivals[not is_ahead(check)] if is_pair else check.subject
