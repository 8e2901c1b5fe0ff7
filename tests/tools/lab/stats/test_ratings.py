import math
from collections import Counter

import pytest

from crenel.tools.lab.stats.ratings import PairRound, rate_players


def record(first, second, wins, losses):
    return Counter({PairRound(first, second, 1, 1): wins, PairRound(first, second, 0, 1): losses})


def test_odds_of_ten_to_one_are_400_points_and_odds_multiply():
    pair_rounds = record(0, 1, 100_000, 10_000) + record(1, 2, 100_000, 10_000) + record(0, 2, 100_000, 1000)
    assert [one.value for one in rate_players(3, pair_rounds)] == pytest.approx([1900, 1500, 1100], abs=0.2)


def test_two_even_players_have_the_textbook_interval():
    value, (_, high) = rate_players(2, record(0, 1, 5000, 5000))[0]
    assert high - value == pytest.approx(1.96 * 400 / math.log(10) * math.sqrt(4 / 10_000) / 2, rel=0.01)


def test_a_draw_is_half_a_win():
    drawn, split = Counter({PairRound(0, 1, 0.5, 1): 20}), record(0, 1, 10, 10)
    ratings = [rate_players(2, pair_rounds + record(0, 1, 9, 0))[0].value for pair_rounds in (drawn, split)]
    assert ratings[0] == pytest.approx(ratings[1])


def test_winning_everything_gives_a_finite_rating_that_grows_with_the_evidence():
    few, many = (rate_players(2, record(0, 1, wins, 0))[0] for wins in (4, 4000))
    assert 1500 < few.value < many.value < many.interval[1] < 3000
