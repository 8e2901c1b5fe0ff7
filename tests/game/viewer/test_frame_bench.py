"""The benchmark of frames, which is tested here because it needs the viewer's window."""

from crenel.game.viewer.billing import Billing
from crenel.tools.bench.frames import Case, measure


def test_it_plays_the_asked_frames_of_a_match_in_each_view(window, rules):
    from crenel.game.viewer.theater import Theater

    case = Case(Billing("skirmish", 1), at=2)
    with Theater(window, rules, case.billing) as theater:
        costs = measure(theater, case, frames=3, actions=["mute"])
        assert theater.is_muted
        assert window.current_view.show.playback.seconds > case.at
    assert [len(each) for each in costs.values()] == [3, 3, 3]
