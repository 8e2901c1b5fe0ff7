"""The benchmarks of frames and seeks, which are tested here because they need the viewer's window."""

from crenel.game.viewer.state.match_setup import MatchSetup
from crenel.tools.bench import seeks
from crenel.tools.bench.frames import FrameCase, measure


def test_it_plays_the_asked_frames_of_a_match_in_each_view(window, rules):
    from crenel.game.viewer.app import App

    case = FrameCase(MatchSetup("skirmish", 1), at=2)
    with App(window, rules, case.setup) as app:
        costs = measure(app, case, frames=3, actions=["mute"])
        assert app.is_muted
        assert window.current_view.view.playback.seconds > case.at
    assert [len(each) for each in costs.values()] == [3, 3, 3]


def test_it_times_seeks_on_both_sides_of_a_reload(window, rules):
    from crenel.game.viewer.app import App

    case = seeks.SeekCase(MatchSetup("skirmish", 1), 4, "units.archer.speed=90")
    with App(window, rules, case.setup) as app:
        assert len(seeks.measure(app, case, 3)) == 3
        assert window.current_view.view.stage.rules.units["archer"].speed != 90
