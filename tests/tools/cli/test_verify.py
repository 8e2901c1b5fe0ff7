import json
from pathlib import Path

import pytest

from crenel.game import load_rules
from crenel.tools.lab.balance.goal_file import read_goals
from crenel.tools.lab.balance.verification import verify_goals
from crenel.tools.lab.run.runner import Runner


@pytest.mark.parametrize(
    ("wanted", "options", "code", "verdict"),
    [
        ("0.2, 1", "", 0, "met"),
        ("0, 0.2", "", 1, "failed"),
        ("0.9, 1", "", 1, "open"),
        ("0.9, 1", "--strict", 1, "open"),
    ],
)
def test_the_exit_code_follows_the_verdict(crenel, tmp_path, wanted, options, code, verdict):
    goals = tmp_path / "goals.toml"
    goals.write_text(f'[[goals]]\nduel = ["infantry", "cavalry"]\nbudget = 400\nwin_rate = [{wanted}]')
    reply = crenel(f"verify -n 20 -j 1 --json {options}", goals)
    fields = json.loads(reply.out)
    assert (reply.code, fields["passed"], fields["checks"][0]["verdict"]) == (code, not code, verdict)


def test_the_base_games_goals_cover_the_counter_triangle_at_three_sizes():
    goals = read_goals(Path(__file__).parents[3] / "tools/lab/goals.toml", load_rules()).goals
    assert len({(*goal.duel, goal.budget) for goal in goals if goal.duel}) == 9


def test_the_base_games_goals_notice_cavalry_of_twice_the_speed():
    rules = load_rules(settings=["units.cavalry.speed={ multiply = 2 }"])
    goals = read_goals(Path(__file__).parents[3] / "tools/lab/goals.toml", rules).goals
    counter = [goal for goal in goals if goal.strategies][:1]  # infantry over cavalry, in whole matches
    assert verify_goals(rules, counter, 1, Runner(1), until_failure=True).having("failed")


def test_one_exact_value_cannot_be_proven(crenel, tmp_path):
    (path := tmp_path / "exact.toml").write_text('[[goals]]\nduel = ["infantry", "cavalry"]\ndraw_rate = [0, 0]')
    assert "give the range some width" in crenel("verify -n 20 -j 1", path).out


def test_with_no_wins_a_share_of_wins_has_no_value(crenel, tmp_path):
    (path := tmp_path / "sides.toml").write_text("[[goals]]\nside_share = [0.4, 0.6]")
    out = " ".join(crenel("verify -n 20 -j 1 --set rules.time_limit=1", path).out.split())
    assert "nobody wins, so there is no measure of team 1's share of wins" in out
    assert "is 0%" not in out and "--matches" not in out
