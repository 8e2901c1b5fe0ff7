import csv
import pickle
import shlex
from contextlib import closing
from dataclasses import replace

import pytest

from crenel.game import MatchSpec, Result, load_rules
from crenel.game.model.result import TeamResult
from crenel.tools.lab.report.csv_rows import MatchCsv
from crenel.tools.lab.report.death_plots import death_galleries
from crenel.tools.lab.report.match_summary import MOST_GROUPS, MatchSummary
from crenel.tools.lab.run.observers import PlayedMatch
from crenel.tools.lab.run.replay_commands import RuleChanges


@pytest.fixture(scope="module")
def made_up():
    rules = load_rules()

    def make(seed, winner=1, seconds=60, generals=("fsm", "turtle"), settings=()):
        teams = [TeamResult(name, 0, 0, 1, 0, 0, {}, {}) for name in generals]
        result = Result(seed, winner, "army", 0, seconds, "", 0, 0, teams, [[3, 4, 2]])
        return PlayedMatch(
            rules, RuleChanges(settings=settings), MatchSpec("battle", seed, generals=list(generals)), result
        )

    return make


def summary_of(matches):
    summary = MatchSummary()
    for played in matches:
        summary.add(played)
    return summary


def test_an_upset_is_a_rare_victor_and_not_a_rare_side(made_up):
    usual = [made_up(seed) for seed in range(18)]
    summary = summary_of([*usual, made_up(50, 2, generals=("turtle", "fsm")), made_up(51, 2, seconds=90)])
    upset, shortest = summary.outliers()
    assert upset.why == "An upset (1 in 20), and the longest"
    assert upset.story.startswith("turtle won against fsm at 1:30")
    assert upset.replay == "crenel watch battle --seed 51 --generals fsm,turtle"
    assert "--seed 0 " in shortest.replay


def test_a_summary_stops_growing(made_up):
    def size(matches):
        summary = summary_of(made_up(1, settings=(f"x={number}",)) for number in range(matches))
        assert summary.matches == matches
        return len(pickle.dumps(summary))

    assert size(6 * MOST_GROUPS) == pytest.approx(size(2 * MOST_GROUPS), abs=100)


@pytest.mark.parametrize(
    ("sets", "captions"), [(1, ["12 deaths in 6"]), (2, ["6 deaths in 3"] * 2), (3, ["12 deaths in 6"])]
)
def test_exactly_two_sets_of_rules_get_a_map_of_deaths_each(made_up, sets, captions):
    (on_map,) = summary_of(made_up(n, settings=(f"x={n % sets}",)) for n in range(6)).maps.values()
    assert [plot.caption.partition(" matches")[0] for plot in death_galleries(on_map)[0].plots] == captions


def test_rows_have_columns_for_the_largest_match(made_up, tmp_path):
    with closing(MatchCsv(tmp_path / "rows.csv")) as rows:
        rows.add(made_up(1, winner=None))
        rows.add(made_up(2, generals=("fsm", "fsm", "rusher")))
        rows.save()
    written = csv.DictReader((tmp_path / "rows.csv").read_text().splitlines())
    assert [(row["winner"], row["general_3"]) for row in written] == [("", ""), ("1", "rusher")]


def test_amended_rules_come_back_from_their_settings(made_up):
    objects = [{"kind": "mine", "at": [1, 1]}]
    tables = {
        "units": {"archer": {"speed": {"multiply": 1.5}}, "cavalry": {"remove": True}, "a b": {"extends": "archer"}},
        "maps": {"pen": {"terrain": "....\n....\n....\n....", "objects": objects}},
        "rules": {"time_limit": 1e3},
    }
    rules = load_rules(settings=["units.archer.speed=40"]).amended("test", tables)
    words = shlex.split(replace(made_up(1), changes=RuleChanges.of(rules)).replay)
    settings = [words[at + 1] for at, word in enumerate(words) if word == "--set"]
    assert load_rules(settings=settings).model_dump() == rules.model_dump()
