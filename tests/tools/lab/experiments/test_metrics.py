from types import SimpleNamespace

import pytest

from crenel.game import MatchSpec, load_rules
from crenel.game.model.result import TeamResult
from crenel.tools.lab.experiments.matchup import MatchupSpec
from crenel.tools.lab.experiments.metrics import metrics_of, tabulate


@pytest.fixture(scope="module")
def rules():
    return load_rules()


def result(winner, *teams):
    sides = [TeamResult("", 0, units, 0, 0, 0, {}, fielded) for units, fielded in teams]
    return SimpleNamespace(winner=winner, teams=sides)


def read(matchup, results, *names):
    metrics = metrics_of(matchup)
    return tabulate([metrics[name] for name in names], matchup.series(len(results)), results).T.tolist()


def test_a_win_follows_its_entrant_across_the_sides_and_a_draw_is_nobodys(rules):
    matchup = MatchupSpec(MatchSpec("classic", 1, generals=["fsm", "rusher"])).under(rules)
    results = [result(winner, (0, {}), (0, {})) for winner in (1, 2, None, 1)]
    assert read(matchup, results, "win_rate", "win_rate.2", "side", "draw_rate") == [
        [1, 1, 0, 0],
        [0, 0, 0, 1],
        [1, 0, 0, 1],
        [0, 0, 1, 0],
    ]


def test_in_a_mirror_match_the_sides_are_the_entrants_and_use_is_over_all_teams(rules):
    matchup = MatchupSpec(MatchSpec("classic", 1)).under(rules)
    results = [result(1, (0, {"archer": 1, "cavalry": 2}), (0, {"archer": 1}))] * 2
    assert read(matchup, results, "win_rate", "use.archer", "use.infantry") == [[1, 1], [0.5, 0.5], [0, 0]]
    assert metrics_of(matchup)["win_rate"].label == "win rate of team 1"


def test_a_duel_buys_its_bands_at_the_prices_of_the_rules_it_is_played_under(rules):
    dear = rules.amended("test", {"units": {"archer": {"cost": 500}}})
    matchup = MatchupSpec(MatchSpec("classic", 1), ["archer", "infantry"], 1000).under(dear)
    assert matchup.first.armies == [{"archer": 2}, {"infantry": 5}]
    archers, infantry = (1, {"archer": 2}), (0, {"infantry": 5})
    results = [result(1, archers, infantry), result(2, infantry, archers)]
    assert read(matchup, results, "margin", "survivors", "survivors.2") == [[0.5, 0.5], [0.5, 0.5], [0, 0]]


def test_a_later_look_goes_on_with_the_seeds_that_follow(rules):
    matchup = MatchupSpec(MatchSpec("classic", 5, generals=["fsm", "rusher"])).under(rules)
    assert [*matchup.series(4), *matchup.series(6, played=4)] == list(matchup.series(10))


def test_entrants_that_are_alike_are_told_apart_in_words(rules):
    matchup = MatchupSpec(MatchSpec("four-kings", 1, generals=["fsm", "rusher", "fsm", "turtle"])).under(rules)
    labels = [metrics_of(matchup)[name].label for name in ("win_rate", "win_rate.2", "win_rate.3")]
    assert labels == ["win rate of the first fsm", "win rate of rusher", "win rate of the second fsm"]
