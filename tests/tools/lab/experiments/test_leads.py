import pytest

from crenel.game import Result
from crenel.game.model.result import TeamResult
from crenel.tools.lab.experiments.leads import decided_at, half_time_leader_wins


def result(winner, *armies):
    teams = [TeamResult("", 0, 0, 0, 0, 0, {}, {}, history={"army_value": values}) for values in armies]
    return Result(1, winner, "castle", 400, 40, "", 0, 0, teams, period=10)


@pytest.mark.parametrize(
    ("winner", "first", "share", "leader_wins"),
    [
        (1, [6, 6, 6, 6], 0, True),
        (1, [5, 6, 6, 6], 0.25, True),
        (1, [6, 6, 4, 6], 0.75, False),
        (1, [6, 6, 5, 6], 0.75, None),
        (2, [6, 6, 6, 6], 1, False),
        (None, [6, 6, 6, 6], None, None),
    ],
)
def test_only_a_lead_that_lasts_decides(winner, first, share, leader_wins):
    played, sides = result(winner, first, [5] * 4), [[1], [2]]
    assert (decided_at(played, sides), half_time_leader_wins(played, sides)) == (share, leader_wins)


def test_allies_count_together():
    played = result(3, [3] * 4, [5] * 4, [3] * 4)
    assert (decided_at(played, [[1, 3], [2]]), decided_at(played, [[1], [2], [3]])) == (0, 1)
