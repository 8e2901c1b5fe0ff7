from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crenel.engine.errors import InputError
from crenel.game import MatchSpec
from crenel.tools.lab.experiments.series import Score, Series


def series_of(generals, matches, seed=10):
    return Series(MatchSpec("any", seed, generals=list(generals)), matches)


def plan(generals, matches):
    return [(spec.seed, "".join(spec.generals)) for spec in series_of(generals, matches)]


def score_of(series, winner):
    """Score made-up results, in which each team is left with one unit named after its general."""
    return Score(
        series,
        (
            SimpleNamespace(
                seed=spec.seed,
                winner=winner(spec),
                reason="castle" if winner(spec) else "time_limit",
                seconds=spec.seed**2,
                teams=[SimpleNamespace(survivors={name: 1}, wasted_march=0) for name in spec.generals],
            )
            for spec in series
        ),
    )


def test_rivals_play_each_seed_from_both_sides():
    assert plan("ab", 5) == [(10, "ab"), (10, "ba"), (11, "ab"), (11, "ba"), (12, "ab")]


def test_more_teams_rotate():
    assert plan("abc", 4) == [(10, "abc"), (10, "bca"), (10, "cab"), (11, "abc")]


def test_a_seating_that_repeats_gets_a_new_seed():
    assert plan("aa", 3) == [(10, "aa"), (11, "aa"), (12, "aa")]
    assert plan("abab", 3) == [(10, "abab"), (10, "baba"), (11, "abab")]


def test_armies_change_sides_too():
    first, second = Series(MatchSpec("any", 1, armies=[{"a": 1}, {"b": 2}]), 2)
    assert (second.seed, second.armies) == (first.seed, [{"b": 2}, {"a": 1}])


@settings(derandomize=True)
@given(st.text("abc", min_size=2, max_size=8), st.integers(1, 40))
def test_exactly_so_many_matches_are_played_and_none_twice(generals, matches):
    planned = plan(generals, matches)
    assert len(planned) == len(set(planned)) == matches
    assert planned[-1][0] == series_of(generals, matches).last_seed


def test_a_series_needs_a_match_and_enough_seeds():
    with pytest.raises(InputError, match="at least 1"):
        series_of("ab", 0)
    assert series_of("ab", 2, seed=2**63 - 1).last_seed == 2**63 - 1
    with pytest.raises(InputError, match="would pass the last"):
        series_of("ab", 3, seed=2**63 - 1)


def test_wins_and_survivors_follow_a_general_from_side_to_side():
    score = score_of(series_of("abc", 7), lambda spec: spec.generals.index("b") + 1)
    assert [rate.hits for rate in score.wins] == [0, 7, 0]
    assert score.wins_by_side == [2, 3, 2]
    assert score.survivors == [{"a": 7}, {"b": 7}, {"c": 7}]


@pytest.mark.parametrize("generals", ["ab", "aa", "abab", "aaaa"])
def test_a_favored_side_favors_no_general(generals):
    score = score_of(series_of(generals, 40), lambda spec: 1)
    assert (score.strongest, score.favored_side, score.sides[0].value) == (None, 1, 1)


def test_seeds_that_one_general_wins_from_every_side_say_nothing_of_the_sides():
    score = score_of(series_of("ab", 201), lambda spec: spec.generals.index("a") + 1 if spec.seed > 29 else 2)
    assert (score.strongest, score.wins_by_side) == ("a", [81, 120])
    assert ([side.hits for side in score.sides], score.favored_side) == ([0, 40], 2)


def test_generals_that_are_alike_count_as_one_in_naming_the_strongest():
    score = score_of(series_of("abca", 80), lambda spec: spec.generals.index("a") + 1)
    assert (score.strongest, score.wins_by_name["a"].value) == ("a", 0.5)


def test_draws_lower_win_rates_but_not_side_shares():
    score = score_of(series_of("ab", 6), lambda spec: 1 if spec.generals[0] == "a" else None)
    assert (score.draws, score.reasons) == (3, {"castle": 3, "time_limit": 3})
    assert (score.wins[0].value, score.sides[0].value) == (0.5, 1)
    assert score.median_seconds == 11**2
