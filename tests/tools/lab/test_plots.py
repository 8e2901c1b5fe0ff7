import numpy as np
import pytest

from crenel.game.generals.brain import BEHAVIORS
from crenel.tools.lab.logs import Log, TeamLog
from crenel.tools.lab.plots import draw, save_plot


def team(number, activations=(0, 1, 0), general="fsm"):
    curves = {"seconds": [1, 2, 3], "army": [number, 5, 6], "mines": [0, 1, 1], **dict.fromkeys(BEHAVIORS, activations)}
    return TeamLog(number, general, "#2f7de1", {name: np.array(values, float) for name, values in curves.items()})


@pytest.mark.parametrize("teams", [2, 3, 8])
def test_every_team_has_its_army_its_lanes_and_a_chart_of_its_own(teams):
    army, _, attack, defense, *minds = draw(Log("", [team(number) for number in range(1, teams + 1)])).axes
    assert [line.get_ydata()[0] for line in army.lines] == list(range(1, teams + 1))
    assert len(attack.lines) == len(defense.lines) == len(minds) == teams


def test_states_are_stepped_and_blends_are_smooth():
    *_, stepped, smooth = draw(Log("", [team(1), team(2, (0.1, 0.6, 0.9))])).axes
    assert [chart.lines[0].get_drawstyle() for chart in (stepped, smooth)] == ["steps-post", "default"]


def test_names_are_never_read_as_formulas(tmp_path):
    save_plot(Log(r"$\nothing$", [team(1, general="$^$"), team(2, general="<b>")]), tmp_path / "plot.svg")
    assert r"$\nothing$" in (tmp_path / "plot.svg").read_text()
