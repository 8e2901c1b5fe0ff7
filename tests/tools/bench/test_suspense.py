from itertools import accumulate

import pytest

from crenel.game import MatchSpec, load_rules
from crenel.tools.bench.suspense import figures, lull_share, watch


@pytest.mark.parametrize(
    ("seconds_of_deaths", "share"),
    [((), 1), (range(10, 100, 10), 0), (range(15, 100, 15), 0), ((10, 20, 90), 0.7), ((16, 30, 45, 60, 75, 90), 0.16)],
)
def test_a_lull_is_a_whole_stretch_of_over_15_seconds_with_no_death(seconds_of_deaths, share):
    assert lull_share([*accumulate(second in seconds_of_deaths for second in range(101))]) == pytest.approx(share)


def test_watching_does_not_change_the_match_and_a_draw_has_no_winner_to_measure():
    rules, spec = load_rules(), MatchSpec("skirmish", 1, generals=["champion", "turtle"])
    won = watch(rules, spec)
    with spec.start(rules) as match:
        assert won.result.state_hash == match.run().state_hash
    assert won.winner_was_harmed is False
    drawn = watch(load_rules(settings=["rules.time_limit=20"]), MatchSpec("classic", 1))
    assert (drawn.decided_at, drawn.half_time_leader_wins, drawn.winner_was_harmed) == (None, None, None)
    assert figures([won, drawn])["Draws"] == "50%"
