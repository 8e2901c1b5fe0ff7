from collections import Counter
from itertools import cycle
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crenel.engine.errors import InputError
from crenel.game import MatchSpec
from crenel.tools.lab.experiments.seating import Seating
from crenel.tools.lab.experiments.series import Score, Series


def series_of(generals, matches, seed=10, alliances=None):
    return Series(MatchSpec("any", seed, generals=list(generals), alliances=alliances), matches)


def plan(generals, matches):
    return [(spec.seed, "".join(spec.generals)) for spec in series_of(generals, matches)]


def score_of(series, winner):
    results = (
        SimpleNamespace(
            seed=spec.seed,
            winner=winner(spec),
            reason="castle" if winner(spec) else "time_limit",
            seconds=spec.seed**2,
            teams=[SimpleNamespace(wasted_march=name == "c") for name in spec.generals],
        )
        for spec in series
    )
    return Score(series, series.rounds(results))


PAIRS, PAIR = [[1, 3], [2, 4]], [[1, 3]]


def test_rivals_play_each_seed_from_both_sides():
    assert plan("ab", 5) == [(10, "ab"), (10, "ba"), (11, "ab"), (11, "ba"), (12, "ab")]


@settings(derandomize=True)
@given(st.text("abc", min_size=2, max_size=8).filter(lambda names: len(set(names)) > 1), st.integers(0, 2**63 - 1))
def test_a_round_puts_each_entrant_on_each_side(generals, seed):
    square = Seating(generals, [[team + 1] for team in range(len(generals))]).round(seed)
    assert all(sorted(line) == list(range(len(generals))) for line in [*square, *zip(*square, strict=True)])


def test_every_seating_comes_up_as_often_as_any_other():
    counts = Counter(generals for _, generals in plan("abcd", 4800))
    assert len(counts) == 24
    assert 150 < min(counts.values()) <= max(counts.values()) < 250


def test_a_neighbor_makes_no_general_the_strongest():
    score = score_of(series_of("abcx", 280), lambda spec: (spec.generals.index("x") + 2) % 4 + 1)
    assert score.strongest is None


def test_a_mirror_match_gets_a_new_seed_each_time():
    assert plan("aa", 3) == [(10, "aa"), (11, "aa"), (12, "aa")]


@pytest.mark.parametrize("other", [{"b": 2, "a": 3}, {"a": 3, "b": 2, "c": 0}])
def test_armies_are_alike_however_they_are_written(other):
    series = Series(MatchSpec("any", 1, generals=["fsm"] * 2, armies=[{"a": 3, "b": 2}, other]), 2)
    assert (series.entrants, series.round_size) == (["fsm", "fsm"], 1)


def test_the_exact_test_of_a_side_is_two_sided():
    """For 22 of 100 wins among eight sides, the chance of so many or more is 0.58%, which is past 5% / 8 if doubled."""
    others = cycle(range(2, 9))
    favored = [
        score_of(
            series_of("a" * 8, 100), lambda spec, wins=wins: 1 if spec.seed < 10 + wins else next(others)
        ).favored_side
        for wins in (22, 23)
    ]
    assert favored == [None, 1]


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


def test_wins_and_wasted_march_follow_a_general_from_side_to_side():
    score = score_of(series_of("abc", 6), lambda spec: spec.generals.index("b") + 1)
    assert [rate.hits for rate in score.wins] == [0, 6, 0]
    assert score.wins_by_side == [2, 2, 2]
    assert score.wasted_march == pytest.approx([0, 0, 1])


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


@settings(derandomize=True)
@given(st.lists(st.tuples(st.sampled_from("abc"), st.integers(0, 4)), min_size=2, max_size=8), st.integers(0, 2**63))
def test_partners_stay_together_and_have_each_side_of_their_size_equally_often(teams, seed):
    groups = [[n for n, (_, own) in enumerate(teams, 1) if own == group] for group in range(5)]
    seating = Seating.of(MatchSpec("any", 1, generals=[name for name, _ in teams], alliances=groups))
    matches, visits = seating.round(seed), Counter()
    for members in matches:
        assert sorted(members) == list(range(len(teams)))
        for side, seats in enumerate(seating.sides):
            entrant = seating.sides.index(sorted(members[seat - 1] + 1 for seat in seats))
            visits[seating.entrants[entrant], side] += 1
    for (name, side), count in visits.items():
        assert all(visits[name, peer] == count for peer in seating.peers(side))
    assert len({tuple(seating.members[member] for member in members) for members in matches}) == len(matches)


def test_each_partner_has_each_team_of_a_side():
    counts = Counter(spec.generals.index("a") for spec in series_of("abcd", 800, alliances=PAIRS))
    assert min(counts[seat] for seat in range(4)) > 160


def test_alliances_are_alike_whichever_partner_is_named_first():
    series = series_of("abba", 9, alliances=PAIRS)
    assert (series.entrants, series.round_size, series.seating.is_mirror) == (["a + b", "a + b"], 1, True)


def test_an_alliance_is_credited_whichever_of_its_teams_is_left():
    score = score_of(series_of("abcd", 40, alliances=PAIRS), lambda s: s.generals.index("ac"[s.seed % 2]) + 1)
    assert ([rate.hits for rate in score.wins], score.wins_by_side) == ([40, 0], [20, 20])
    assert (score.strongest, score.favored_side) == ("a + c", None)


@pytest.mark.parametrize("generals", ["aaaa", "abab", "abcd"])
def test_a_fair_share_is_of_alliances_and_not_of_teams(generals):
    fair = score_of(series_of(generals, 200, alliances=PAIRS), lambda spec: 1 + spec.seed % 2)
    assert (fair.strongest, fair.favored_side) == (None, None)
    unfair = score_of(series_of(generals, 40, alliances=PAIRS), lambda spec: 2 + 2 * (spec.seed % 2))
    assert (unfair.strongest, unfair.favored_side) == (None, 2)


@pytest.mark.parametrize("generals", ["aaaa", "abac"])
def test_a_larger_alliance_that_wins_most_shows_no_favored_side_and_is_not_called_the_strongest(generals):
    score = score_of(series_of(generals, 200, alliances=PAIR), lambda spec: [2, 4, *[1] * 8][spec.seed % 10])
    assert (score.most_wins, score.strongest, score.favored_side) == ("a + a", None, None)


def test_a_side_is_judged_against_those_of_its_own_size():
    score = score_of(series_of("aaaa", 100, alliances=PAIR), lambda spec: 4 if spec.seed % 4 == 0 else 1)
    assert score.favored_side == 4
