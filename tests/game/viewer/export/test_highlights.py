from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crenel.game import Match
from crenel.game.model.viewer_rules.export import WorthRule
from crenel.game.replay import Footage
from crenel.game.viewer.export.cuts import FootageSpan
from crenel.game.viewer.export.highlights import best_windows, choose_highlights, joined, worth_by_tick
from crenel.tools.bench.highlights import review


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.integers(0, 9), min_size=9, max_size=12), st.integers(0, 3), st.integers(1, 3))
def test_no_other_windows_hold_more(worth, count, length):
    def held(starts):
        return sum(sum(worth[start : start + length]) for start in starts)

    choices = combinations(range(len(worth) - length + 1), count)
    apart = [starts for starts in choices if all(b - a >= length for a, b in pairwise(starts))]
    found = tuple(window.start for window in best_windows(np.array(worth), count, length))
    assert found in apart
    assert held(found) == max(map(held, apart))


def test_shots_with_a_short_skip_between_them_become_one_of_the_same_length():
    assert joined([range(5), range(20, 25), range(27, 32)], 3) == [range(5), range(22, 32)]
    assert joined([range(5), range(5, 10)], 0) == [range(10)]


@pytest.mark.parametrize(("seconds", "speed"), [(27.5, 1), (12, 2), (0.3, 1)])
def test_cuts_are_in_order_add_up_and_end_on_the_finish(siege, rules, seconds, speed):
    cuts = choose_highlights(siege, rules.viewer.export.highlights, seconds, speed)
    assert sum(cut.end - cut.start for cut in cuts) == pytest.approx(seconds * speed)
    assert all(0 <= cut.start <= cut.focus <= cut.end for cut in cuts)
    assert all(one.end < other.start for one, other in pairwise(cuts))
    assert cuts[-1].end == FootageSpan.of(siege).end


def test_highlights_hold_more_deaths_than_a_stretch_taken_at_random(siege):
    found = review(siege)
    assert found.highlights > 1.5 * found.random > 0


@pytest.mark.parametrize("measure", ["deaths", "sieges"])
def test_a_weight_is_shared_out_over_the_match(siege, measure):
    weights = dict.fromkeys(WorthRule.model_fields, 0) | {measure: 3}
    assert worth_by_tick(siege, WorthRule(**weights)).sum() == pytest.approx(3, rel=0.05)


def test_footage_that_stops_short_has_no_finish_and_a_short_one_is_shown_whole(rules):
    sparse = rules.amended("test", {"viewer": {"recording": {"frames": 1}}})
    with Footage.live(Match(sparse, "skirmish", seed=1)) as footage:
        footage.extend(450)
        (cut,) = choose_highlights(footage, rules.viewer.export.highlights, 5, 1)
        assert 5 < cut.start < cut.end < 44
        assert choose_highlights(footage, rules.viewer.export.highlights, 60, 1) == [(0, 45, 0)]
