"""Audits of made-up matches, whose flaws are known."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from random import Random

import pytest

from crenel.game import MatchSpec, Result, load_rules
from crenel.game.model.result import TeamResult
from crenel.tools.bench.flaws import read_cases, rules_of
from crenel.tools.lab.audit.audit import audit_game
from crenel.tools.lab.audit.contests import Contests
from crenel.tools.lab.audit.goods_checks import GoodsChecks, unlocked_by
from crenel.tools.lab.audit.limits import read_limits
from crenel.tools.lab.run.runner import Runner

UNITS = ("infantry", "archer", "cavalry")
SAMPLES = 20


@dataclass
class Team:
    rules: object
    number: int
    general: str
    faction: str | None

    @property
    def allowed(self):
        return [unit for unit in UNITS if self.rules.generals[self.general].buy.get(unit, 1)]

    @property
    def ordered(self):
        return [row.buy for row in self.rules.generals[self.general].build_order.values()]


def usual(team):
    """Every unit helps, and the champion is best."""
    return len(team.allowed) ** 2 * (1 if team.general.startswith("champion") else 0.2)


@dataclass(frozen=True)
class MadeUp(Runner):
    strength: Callable = usual
    draws: float = 0
    decided: int = 10  # the sample from which the winner leads
    shunned: str = ""

    def play_each(self, matches, total):
        return nullcontext(self.result_of(*match) for match in matches)

    def result_of(self, rules, spec):
        random, factions = Random(repr(spec)), (spec.factions or [None]) * len(spec.generals)
        teams = [Team(rules, n, *each) for n, each in enumerate(zip(spec.generals, factions, strict=False), 1)]
        (winner,) = random.choices(teams, [self.strength(team) for team in teams])
        is_drawn = random.random() < self.draws
        results = [self.team_result(team, team is winner and not is_drawn) for team in teams]
        ending = (None, "time_limit") if is_drawn else (winner.number, "castle")
        return Result(spec.seed, *ending, 3000, 300, "", 70_000, 0, results, period=300 / SAMPLES)

    def team_result(self, team, has_won):
        spent = {unit: 1000 for unit in team.allowed if unit != self.shunned or unit in team.ordered}
        lead = [has_won * (sample >= self.decided) for sample in range(SAMPLES)]
        history = {"army_value": [900 + 100 * up for up in lead], "mines": [3 + 2 * up for up in lead]}
        return TeamResult(team.general, 0, 7, 0, 0, 0, {}, {}, spent=spent, history=history)


@pytest.fixture(scope="module")
def base():
    return load_rules()


def audited(rules, runner, seconds=60, scenario="classic"):
    return audit_game(rules, MatchSpec(scenario, 1), seconds, read_limits(), runner)


def flaws(audit):
    return [(finding.check.kind, finding.subject) for finding in audit.findings]


def test_a_sound_game_passes_every_check_and_leaves_time_over(base):
    audit = audited(base, MadeUp(), 600)
    assert set(audit.verdicts.values()) == {"sound"}
    assert audit.matches < 4000


def test_a_compulsory_unit_is_found_with_the_number_behind_it():
    def strength(team):
        is_swift = team.rules.units["cavalry"].speed > 100
        return usual(team) * (40 if is_swift and "cavalry" in team.allowed else 1)

    rules = load_rules(settings=["units.cavalry.speed=150", "units.archer.health=50"])
    (finding,) = (one for one in audited(rules, MadeUp(strength=strength)).findings if one.check.kind == "compulsory")
    assert finding.subject == "cavalry"
    assert finding.check.headline.mean.interval[1] < 0.2
    assert [(one.change.name, one.change.is_undoing) for one in finding.remedies] == [("units.cavalry.speed", True)]
    assert finding.evidence[0].startswith("the side with cavalry ")
    assert "holds 2.0 more mines by 2:30" in finding.evidence[0]
    assert finding.replay.startswith("crenel watch classic") and "buy.cavalry=0" in finding.replay


@pytest.mark.parametrize(
    ("runner", "found"),
    [
        (MadeUp(strength=lambda team: usual(team) * (1 if "archer" in team.allowed else 9)), ("trap", "archer")),
        (MadeUp(strength=lambda team: usual(team) * (12 if team.allowed == ["archer"] else 1)), ("dominant", "archer")),
        (MadeUp(strength=lambda team: usual(team) * (25 if team.general == "rusher" else 1)), ("exploit", "rusher")),
        (MadeUp(strength=lambda team: usual(team) * team.number**2), ("seat", "team 2")),
        (MadeUp(draws=0.3), ("draws", "riverlands")),
        (MadeUp(decided=2), ("snowball", "riverlands")),
        (
            MadeUp(
                strength=lambda team: (
                    usual(team) / (4 if team.ordered else 1) * (1, 2.25)["archer" not in team.allowed]
                ),
                shunned="archer",
            ),
            ("unused", "archer"),
        ),
    ],
)
def test_each_kind_of_flaw_is_found_and_no_other(base, runner, found):
    assert flaws(audited(base, runner)) == [found]


def test_a_unit_that_generals_shun_is_not_called_worthless_if_it_holds_its_own(base):
    def strength(team):
        return usual(team) * (1, 2.25)["archer" not in team.allowed]

    assert not audited(base, MadeUp(strength=strength, shunned="archer")).findings


def test_a_one_unit_army_that_has_a_counter_is_an_exploit_and_not_dominant(base):
    def strength(team):
        return usual(team) * (40 if team.allowed in (["archer"], ["cavalry"]) else 1)

    assert sorted(flaws(audited(base, MadeUp(strength=strength)))) == [
        ("exploit", "only archer"),
        ("exploit", "only cavalry"),
    ]


def test_factions_are_checked_on_each_map_and_the_stronger_is_named(base):
    factions = {name: {"units": list(UNITS)} for name in ("east", "west")}
    rules = base.amended("test", {"factions": factions, "scenarios": {"classic": {"other_maps": ["lakeside"]}}})

    class OnOneMap(MadeUp):
        def result_of(self, rules, spec):
            def strength(team):
                return usual(team) * (4 if (team.faction, spec.map) == ("west", "lakeside") else 1)

            return MadeUp(strength=strength).result_of(rules, spec)

    (finding,) = audited(rules, OnOneMap()).findings
    assert (finding.subject, finding.check.claim) == ("west", "east and west are uneven on lakeside")


def test_nothing_passes_on_scores_that_a_seat_makes_even(base):
    audit = audited(base, MadeUp(strength=lambda team: 1e6**team.number), 20)
    assert flaws(audit) == [("seat", "team 2")]
    assert {check.kind for check, verdict in audit.verdicts.items() if verdict == "sound"} <= {"draws", "snowball"}


def test_a_short_budget_leaves_checks_open_and_is_kept(base):
    audit = audited(base, MadeUp(), 3)
    assert 50 < audit.matches < 140
    assert "open" in audit.verdicts.values()
    assert not audit.findings


def test_allies_share_a_seat_and_what_is_no_choice_is_not_banned():
    rules = load_rules(["league"])
    contests = Contests(rules, MatchSpec("league", 1), "champion")
    assert contests.mirror("four-corners").sides == [[1, 2], [3, 4]]
    assert GoodsChecks(contests, "north", read_limits()).needed.keys() == {"peasant", "cottage"}
    offered = ["infantry", "archer", "paladin", "barracks", "chapel", "plate"]
    assert unlocked_by(contests.known, "barracks", offered) == ["infantry", "paladin", "chapel", "plate"]
    assert unlocked_by(contests.known, "archer", offered) == []


def test_the_mods_that_it_is_measured_on_load():
    cases = read_cases()
    for name, case in cases.items():
        rules_of(name, case)
    assert (
        min(sum("finds" in case for case in cases.values()), sum("finds" not in case for case in cases.values())) >= 20
    )
