import random
from contextlib import nullcontext
from functools import cache

import pytest

from crenel.game import Result, load_rules
from crenel.game.model.result import TeamResult
from crenel.tools.lab.balance.goals import Goal
from crenel.tools.lab.balance.verification import verify_goals

TEAM = TeamResult("", 0, 0, 0, 0, 5, {}, {"archer": 1, "infantry": 3})


class MadeUp:
    """A runner whose matches are won by the team that `decide` names."""

    def __init__(self, decide):
        self.decide = decide
        self.specs = []

    def play_each(self, matches, total):
        specs = [spec for _, spec in matches]
        assert len(specs) == total
        self.specs += specs
        return nullcontext(map(self._result, specs))

    def _result(self, spec):
        winner = self.decide(spec)
        return Result(
            spec.seed, winner, "castle" if winner else "time_limit", 0, 300 + spec.seed % 9, "", 0, 0, [TEAM] * 2
        )


@pytest.fixture(scope="module")
def rules():
    return load_rules()


def archers_win(chance, seed=0):
    """Both matches of a pair go the same way, which is the hardest case for an interval."""
    dice = random.Random(seed)
    won = cache(lambda _: dice.random() < chance)
    return MadeUp(lambda spec: 1 if ("archer" in spec.armies[0]) == won(spec.seed) else 2)


def duel(low, high, **more):
    return Goal(duel=["archer", "infantry"], win_rate=[low, high], **more)


@pytest.mark.parametrize(("chance", "verdict"), [(0.1, "failed"), (0.6, "met"), (0.8, "open"), (1, "failed")])
def test_the_verdict_follows_the_interval(rules, chance, verdict):
    (check,) = verify_goals(rules, [duel(0.4, 0.8, matches=50)], 1, archers_win(chance)).checks
    assert check.verdict == verdict
    assert check.interval[0] <= chance <= check.interval[1]


def test_only_an_open_goal_gets_more_matches_and_none_is_played_twice(rules):
    runner = archers_win(0.8)
    found = verify_goals(rules, [duel(0, 0.1, budget=400), duel(0.8, 1).capped(300)], 1, runner)
    assert [check.matches for check in found.checks] == [40, 300]
    assert found.matches == len(runner.specs) == len(set(map(repr, runner.specs))) == 340


def test_a_goal_on_the_very_edge_of_its_range_seldom_fails(rules):
    runs = [verify_goals(rules, [duel(0.8, 1).capped(160)], 1, archers_win(0.8, seed)) for seed in range(60)]
    assert sum(bool(run.having("failed")) for run in runs) <= 3
    assert sum(bool(run.having("met")) for run in runs) <= 3


def test_sides_are_shares_of_wins_and_draws_are_shares_of_matches(rules):
    goal = Goal(
        generals=["fsm", "rusher"],
        matches=320,
        win_rate=[0.05, 0.45],
        draw_rate=[0, 0.1],
        median_seconds=[290, 310],
        captures=[4, 9],
        endings={"castle": [0.2, 0.8]},
        unit_share={"archer": [0.2, 0.3]},
        side_share=[0.4, 0.6],
    )
    found = verify_goals(rules, [goal], 1, MadeUp(lambda spec: spec.seed % 2 or None))
    assert {check.metric: (check.value, check.verdict) for check in found.checks} == {
        "win_rate": (0.25, "met"),
        "win_rate.decided": (0.5, "failed"),
        "side_share.1.rivals": (1, "failed"),
        "draw_rate": (0.5, "failed"),
        "median_seconds": (pytest.approx(304, abs=1), "met"),
        "captures": (5, "met"),
        "endings.castle": (0.5, "met"),
        "use.archer": (0.25, "met"),
        "side_share.1": (1, "failed"),
    }


def test_an_open_check_plays_on_past_its_matches_up_to_a_cap(rules):
    (far,), (near,) = (verify_goals(rules, [duel(0.6, 1, matches=40)], 1, archers_win(p)).checks for p in (0.48, 0.6))
    assert (far.verdict, far.matches > 40) == ("failed", True)
    assert (near.verdict, near.matches) == ("open", 800)


def archers_win_or_draw(spec):
    return (1 if "archer" in spec.armies[0] else 2) if spec.seed % 2 else None


@pytest.mark.parametrize(("wanted", "is_met"), [([0.35, 0.65], False), ([0, 0.7], False), ([0.3, 1], True)])
def test_draws_do_not_make_a_match_even(rules, wanted, is_met):
    found = verify_goals(rules, [duel(*wanted)], 1, MadeUp(archers_win_or_draw))
    assert (found.checks[0].verdict, not found.having("failed")) == ("met", is_met)


def test_draws_do_not_make_a_margin_even(rules):
    found = verify_goals(rules, [Goal(duel=["archer", "infantry"], margin=[-0.2, 0.2])], 1, MadeUp(lambda _: None))
    assert [(check.metric, check.verdict) for check in found.checks] == [("margin", "met"), ("draw_rate", "failed")]


@pytest.mark.parametrize(("mirror_winner", "verdict"), [(lambda _: 1, "failed"), (lambda seed: 1 + seed % 2, "met")])
def test_sides_are_judged_by_mirror_matches_when_one_general_always_wins(rules, mirror_winner, verdict):
    def decide(spec):
        return mirror_winner(spec.seed) if len(set(spec.generals)) == 1 else 1 + spec.generals.index("champion")

    found = verify_goals(rules, [Goal(generals=["champion", "fsm"], side_share=[0.4, 0.6])], 1, MadeUp(decide))
    assert [check.verdict for check in found.checks] == [verdict] * 2


@pytest.mark.parametrize("wanted", [{"win_rate": [0.4, 0.6]}, {"win_rate": [0.4, 1]}, {"margin": [-0.2, 0.2]}])
@pytest.mark.parametrize("side", [1, 2])
def test_a_side_that_always_wins_does_not_make_a_match_even(rules, wanted, side):
    found = verify_goals(rules, [Goal(duel=["archer", "infantry"], **wanted)], 1, MadeUp(lambda _: side))
    assert [check.verdict for check in found.checks] == ["met", "failed"]
    assert found.checks[1].metric == "side_share.1.rivals"


def test_a_share_of_no_wins_is_not_measured_and_does_not_play_on_to_the_cap(rules):
    goal = Goal(duel=["archer", "archer"], side_share=[0.4, 0.6], matches=40)
    (check,) = verify_goals(rules, [goal], 1, MadeUp(lambda _: None)).checks
    assert (check.verdict, check.is_measured, check.matches) == ("open", False, 40)
