import numpy as np
import pytest

from crenel.game.generals.brain import BEHAVIORS
from crenel.tools.lab.report.log_plots import draw, plot_style, save_plot
from crenel.tools.lab.report.match_log import Log, TeamLog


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


def timed(seconds, **curves):
    zeros = dict.fromkeys(["army", "mines", *BEHAVIORS], np.zeros(len(seconds)))
    return TeamLog(1, "_fsm", "#2f7de1", {"seconds": np.array(seconds, float), **zeros, **curves})


def test_a_long_curve_is_thinned_and_keeps_its_extremes():
    army = np.full(86_400, 10.0)
    army[[12_345, 54_321]] = 99, 1
    line = draw(Log("", [timed(range(86_400), army=army)])).axes[0].lines[0]
    assert len(line.get_xdata()) <= 4_000
    assert {(12_345, 99), (54_321, 1), (86_399, 10)} <= set(map(tuple, line.get_xydata()))


@pytest.mark.parametrize(("seconds", "span"), [([1, 2, 3], (0, 3)), ([601, 602], (601, 602)), ([0], (-1, 1))])
def test_the_axis_fits_a_match_a_branch_and_a_single_moment(seconds, span):
    army = draw(Log("", [timed(seconds)])).axes[0]
    assert army.get_xlim() == span
    assert np.ptp(army.lines[0].get_xdata()) > 0


def test_the_legend_names_every_team():
    assert [text.get_text().strip() for text in draw(Log("", [timed([1, 2])])).legends[0].texts] == ["_fsm (team 1)"]


@pytest.mark.parametrize(("active", "words"), [(0, "no behavior"), (1, "one state at a time"), (2, "blended")])
def test_a_title_tells_how_many_behaviors_were_active_at_once(active, words):
    log = Log("", [timed([1, 2], **dict.fromkeys(list(BEHAVIORS)[:active], np.ones(2)))])
    assert words in draw(log).axes[-1].get_title()


def test_long_names_leave_the_charts_their_room():
    with plot_style():
        figure = draw(Log("W" * 200, [team(number, general="W" * 100) for number in range(1, 9)]))
        figure.draw_without_rendering()
    assert min(chart.get_position().width for chart in figure.axes) > 0.25
    assert figure.get_tightbbox().width <= figure.get_figwidth()
