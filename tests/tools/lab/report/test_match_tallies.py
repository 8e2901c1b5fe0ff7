"""What a report says of why matches go as they do, on results that are made to order."""

import csv
import pickle
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from crenel.game import MatchSpec, Result, load_rules
from crenel.game.model.result import TeamResult
from crenel.tools.lab.audit.contests import OrderedPurchase
from crenel.tools.lab.metagame.strategies import Strategy, with_generals
from crenel.tools.lab.report import match_tallies
from crenel.tools.lab.report.csv_rows import MatchCsv
from crenel.tools.lab.report.death_plots import death_galleries
from crenel.tools.lab.report.history_plots import by_entrant, by_outcome, curve_of, history_galleries
from crenel.tools.lab.report.kill_tables import kill_tables
from crenel.tools.lab.report.length_plots import lengths_gallery
from crenel.tools.lab.report.match_summary import MatchSummary
from crenel.tools.lab.run.observers import PlayedMatch
from crenel.tools.lab.run.replay_commands import RuleChanges

GROWTH = {"fsm": 1, "turtle": 3}  # of the army's value, each second


@pytest.fixture(scope="module")
def made_up():
    rules = load_rules()

    def make(seed=1, generals=("fsm", "turtle"), seconds=60, period=5, scenario="battle", settings=(), **first):
        """Team 1 wins, and has the fields of `first`."""
        times = np.arange(0, seconds, period)
        teams = [
            TeamResult(
                name,
                *(0, 0, 0, 0, 0, {}, {"archer": 9}),
                history={"income": 0 * times, "mines": 0 * times + 2, "army_value": GROWTH.get(name, 0) * times},
                **(first if number == 1 else {}),
            )
            for number, name in enumerate(generals, 1)
        ]
        result = Result(seed, 1, "army", 0, seconds, "", 0, 0, teams, [[3, 4, 2]], period=period)
        spec = MatchSpec(scenario, seed, generals=list(generals))
        return PlayedMatch(rules, RuleChanges(settings=settings), spec, result)

    return make


def summary_of(*matches):
    summary = MatchSummary()
    for played in matches:
        summary.add(played)
    return summary


def battle(*matches):
    return summary_of(*matches).scenarios["battle"]


def test_a_curve_follows_its_entrant_over_sides_and_periods_and_leaves_out_matches_that_are_over(made_up):
    scenario = battle(made_up(seconds=20), made_up(generals=("turtle", "fsm"), period=10), made_up(seconds=600))
    for name, sides in by_entrant(scenario).items():
        curve = curve_of(name, sides)
        sampled = curve.times < 15  # later, a match holds its last sample until it ends
        assert curve.values[:, 2, sampled] == pytest.approx(np.tile(GROWTH[name] * curve.times[sampled], (3, 1)))
        assert np.isnan(curve.values[:, 2, -1]).tolist() == [True, True, False]
    winners = by_outcome(scenario.histories)["winners"]
    assert [history.entrants[side] for history, side in winners] == ["fsm", "turtle", "fsm"]


@pytest.mark.parametrize(
    ("second", "names"),
    [
        ({}, ["fsm as team 1", "fsm as team 2"]),
        ({"settings": ("x=1",)}, ["fsm (base)", "fsm (x=1)"]),
    ],
)
def test_mirror_matches_go_by_side_or_by_rules_and_what_is_always_0_is_not_drawn(made_up, second, names):
    gallery, _ = history_galleries(battle(made_up(generals=["fsm"] * 2), made_up(generals=["fsm"] * 2, **second)))
    assert list(gallery.legend) == names
    assert [plot.title for plot in gallery.plots] == ["Mines held", "Army value, in gold"]


def test_fights_between_different_pairs_of_armies_get_no_curves(made_up):
    def fight(kind, count):
        played = made_up()
        return replace(played, spec=replace(played.spec, armies=[{"archer": count}, {kind: count}]))

    assert list(history_galleries(battle(fight("cavalry", 5), fight("cavalry", 6))))
    assert not list(history_galleries(battle(fight("cavalry", 5), fight("infantry", 5))))


def test_two_sets_of_rules_never_share_a_label():
    one, other = (RuleChanges(settings=(f"units.ox.speed={n}", f"units.ox.cost={n}")) for n in (1, 2))
    assert one.apart_from(other) != other.apart_from(one)


def test_the_sample_of_histories_stays_small_and_is_drawn_from_all_the_matches(made_up, monkeypatch):
    monkeypatch.setattr(match_tallies, "MOST_HISTORIES", 40)
    kills, deaths = {"archer": {"archer": 1}}, {"archer": [[0, 3, 4, 2]]}
    few, many = (
        summary_of(*(made_up(1000 + seed, kills=kills, deaths=deaths) for seed in range(count))) for count in (300, 900)
    )
    assert len(pickle.dumps(many)) == pytest.approx(len(pickle.dumps(few)), abs=200)
    seeds = [int(history.replay.split()[4]) - 1000 for history in many.scenarios["battle"].histories]
    assert (len(seeds), np.mean(seeds)) == (40, pytest.approx(450, abs=120))
    assert "40 of the 900 matches" in next(history_galleries(many.scenarios["battle"])).caption


def test_kills_are_per_match_and_give_the_match_with_the_most(made_up):
    kills = [{"archer": {"cavalry": 1}}, {"archer": {"cavalry": 5, "archer": 3}}, {}, {"tower": {"archer": 2}}]
    (table,) = kill_tables(battle(*(made_up(seed, kills=own) for seed, own in enumerate(kills))))
    assert table.headers[1:] == [">archer", ">cavalry", ">In all"]
    assert [[kind, *(cell.text for cell in cells)] for kind, *cells in table.rows] == [
        ["archer", "0.8", "1.5", "2.2"],
        ["tower", "0.5", "0", "0.5"],
    ]
    assert ("--seed 1 " in table.rows[0][2].replay, table.rows[1][2].replay) == (True, "")


def test_a_table_of_many_kinds_keeps_those_that_matter_and_says_so(made_up):
    (table,) = kill_tables(battle(made_up(kills={f"kind{n}": {f"kind{n}": n} for n in range(1, 101)})))
    assert [row[0] for row in table.rows] == [f"kind{n}" for n in range(100, 84, -1)]
    assert table.caption.endswith("of 100.")


def test_deaths_are_split_by_team_kind_and_third_of_their_own_match(made_up):
    early, late = {"archer": [[3, 3, 4, 2]]}, {"cavalry": [[3, 5, 6, 1]]}
    (on_map,) = summary_of(made_up(1, deaths=early), made_up(2, seconds=20, deaths=late)).maps.values()
    _, *splits = death_galleries(on_map)
    assert [
        [(plot.title, plot.caption[0], plot.points[0].replay.split()[4]) for plot in one.plots] for one in splits
    ] == [
        [("team 1", "3", "1")],
        [("archer", "2", "1"), ("cavalry", "1", "2")],
        [("first third", "2", "1"), ("last third", "1", "2")],
    ]


def test_each_scenario_has_a_histogram_whose_bars_give_a_match_of_that_length(made_up):
    matches = [made_up(seconds, seconds=seconds) for seconds in range(100, 200, 7)] + [
        made_up(9, seconds=9, scenario="duel")
    ]
    battles, duels = lengths_gallery(list(summary_of(*matches).scenarios.values())).plots
    assert [sum(bar.y for bar in plot.points) for plot in (battles, duels)] == [15, 1]
    step = battles.points[1].x - battles.points[0].x
    assert all(abs(int(bar.replay.split()[4]) - bar.x) <= step / 2 for bar in battles.points)


def test_rows_have_columns_for_each_kind_that_any_match_had(made_up, tmp_path):
    with closing(MatchCsv(tmp_path / "rows.csv")) as rows:
        rows.add(made_up(deaths={"archer": [[0, 1, 1, 2], [1, 1, 1, 3]]}))
        rows.add(made_up(generals=["fsm"] * 3, kills={"tower": {"archer": 1, "cavalry": 2}}, built={"tower": 1}))
        rows.save()
    written = list(csv.DictReader((tmp_path / "rows.csv").read_text().splitlines()))
    columns = "losses_1.archer", "kills_1.tower", "built_1.tower", "kills_2.archer", "fielded_3.archer"
    assert [[row[name] for name in columns] for row in written] == [["5", "0", "0", "0", ""], ["0", "3", "1", "0", "9"]]


def test_a_strategy_goes_by_what_it_does_and_is_replayed_by_its_name(made_up):
    rivals = Strategy("fsm", buy={"archer": 0.0}), OrderedPurchase("fsm", good="cavalry", from_army=5)
    played = made_up(generals=[one.name for one in rivals])
    scenario = battle(replace(played, rules=with_generals(played.rules, rivals)))
    assert list(by_entrant(scenario)) == ["fsm [no archer]", "fsm [buys 1 cavalry once army >= 5]"]
    assert rivals[0].name in scenario.histories[0].replay
