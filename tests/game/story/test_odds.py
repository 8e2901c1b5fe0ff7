from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crenel.game import Match, load_rules
from crenel.game.model.frame import Event, EventKind, Outcome
from crenel.game.model.viewer_rules.story import OddsWeights
from crenel.game.story.match_story import MatchStory
from crenel.game.story.odds import Forecaster

seeded = settings(max_examples=25, derandomize=True, deadline=None)
amounts = st.floats(0, 1e12)
places = st.floats(0, 1000, width=32)
troops = st.lists(st.tuples(places, places, st.floats(0, 1, width=32)), max_size=4)
realms = st.fixed_dictionaries(
    {"gold": amounts, "income": amounts, "castle_health": st.none() | st.floats(0.001, 1), "troops": troops}
)
wars = st.lists(realms, min_size=2, max_size=8)
moments = st.floats(0, 86_400)


def realm(soldiers=3, **changes):
    return {"gold": 100, "income": 10, "castle_health": 1, "troops": [(5000, 5000, 1)] * soldiers} | changes


def weighing(weight):
    keys = (f"viewer.story.odds.{phase}.{name}" for phase in ("early", "late") for name in OddsWeights.model_fields)
    return load_rules(settings=[f"{key}={weight}" for key in keys])


@pytest.fixture(scope="module")
def odds_of(opening):
    """The odds of made-up teams. A castle stands at its team's `home`, or else by its number."""
    stage, first = opening
    rules, castle, soldier = weighing(3), *map(stage.kinds.index, ("castle", "infantry"))

    def judge(teams, seconds=60, alliances=(), neutrals=(), **changes):
        forecaster = Forecaster(replace(stage, rules=rules, generals=["fsm"] * len(teams), alliances=alliances))
        rows, standings = [(soldier, 0, *unit) for unit in neutrals], []
        for number, own in enumerate(map(dict, teams), 1):
            home = own.pop("home", number * 100)
            rows += [(soldier, number, *unit) for unit in own.pop("troops")]
            rows += [(castle, number, home, 0, own["castle_health"])] if own["castle_health"] else []
            standings.append(replace(first.teams[0], **own))
        figures = np.zeros(len(rows), first.figures.dtype)
        figures[["kind", "team", "x", "y", "health"]] = rows
        return forecaster.odds(replace(first, seconds=seconds, figures=figures, teams=standings, **changes))

    return judge


@seeded
@given(wars, moments)
def test_the_chances_add_up_to_one(odds_of, teams, seconds):
    odds = odds_of(teams, seconds)
    assert odds.min() >= 0
    assert odds.sum() == pytest.approx(1)


@seeded
@given(wars, moments)
def test_swapping_the_teams_swaps_their_chances(odds_of, teams, seconds):
    teams = [team | {"home": 100 * index} for index, team in enumerate(teams)]
    assert odds_of(teams[::-1], seconds) == pytest.approx(odds_of(teams, seconds)[::-1])


@seeded
@given(wars, troops, moments)
def test_more_army_never_hurts(odds_of, teams, more, seconds):
    stronger = [teams[0] | {"troops": teams[0]["troops"] + more}, *teams[1:]]
    assert odds_of(stronger, seconds)[0] >= odds_of(teams, seconds)[0] - 1e-9


@pytest.mark.parametrize(
    "worse",
    [
        {"gold": 0},
        {"income": 0},
        {"castle_health": 0.2},
        {"troops": [(5000, 5000, 0.5)] * 3},
        {"home": 5000},
    ],
)
def test_each_setback_lowers_the_chance(odds_of, worse):
    enemy = realm(troops=[(5000, 0, 1)] * 3)
    assert odds_of([realm(**worse), enemy])[0] < odds_of([realm(), enemy])[0] == pytest.approx(0.5)


def test_without_castles_only_the_armies_count(odds_of):
    rich, poor = realm(castle_health=None, gold=1e6), realm(castle_health=None)
    assert odds_of([rich, poor]) == pytest.approx([0.5, 0.5])
    assert odds_of([rich, realm(6, castle_health=None)])[1] > 0.8


def test_a_beaten_team_has_no_chance(odds_of):
    assert odds_of([realm(), realm(0, alive=False), realm()]).tolist() == [0.5, 0, 0.5]


def test_a_finished_match_gives_its_result_and_a_draw_is_shared(odds_of):
    out = realm(0, alive=False, castle_health=0)
    assert odds_of([out, realm()], outcome=Outcome(2, "castle")).tolist() == [0, 1]
    assert odds_of([realm(9), out, realm()], outcome=Outcome(None, "time_limit")).tolist() == [0.5, 0, 0.5]
    last = [Event(3, EventKind.DEFEATED, 1), Event(9, EventKind.DEFEATED, 2), Event(9, EventKind.DEFEATED, 3)]
    assert odds_of([out] * 3, outcome=Outcome(None, "castle"), tick=9, events=last).tolist() == [0, 0.5, 0.5]


def test_the_size_of_a_coin_changes_nothing(opening, frame_at):
    stage, _ = opening
    dearer = load_rules(settings=[f"units.{name}.cost={unit.cost * 7}" for name, unit in stage.rules.units.items()])
    odds = Forecaster(stage).odds(frame_at(30, {"gold": 900, "income": 20}, {"gold": 0, "income": 10}))
    frame = frame_at(30, {"gold": 6300, "income": 140}, {"gold": 0, "income": 70})
    assert Forecaster(replace(stage, rules=dearer)).odds(frame) == pytest.approx(odds)


def test_the_history_follows_reloaded_weights(opening, frame_at):
    stage, _ = opening
    story = MatchStory(stage)
    story.observe(stage, frame_at(0, {"income": 100}))
    story.observe(replace(stage, rules=weighing(0)), frame_at(1, {"income": 100}))
    before, after = story.history.until(1)["odds"][:, 0]
    assert before > after == 0.5


def test_units_that_are_not_for_sale_still_count():
    rules = load_rules(settings=["units.archer.cost={remove=true}"])
    with Match(rules, "duel", armies=[{"archer": 9}, {"archer": 3}]) as match:
        assert Forecaster(match.stage).odds(match.frame())[0] > 0.9


def test_allies_have_one_chance_which_outlasts_either_of_them(odds_of):
    pairs, out = [[1, 3], [2, 4]], realm(0, alive=False, castle_health=0, gold=1e6)
    assert odds_of([realm(1), realm(3), realm(5), realm(3)], alliances=pairs) == pytest.approx([0.5, 0.5])
    assert odds_of([out, realm(), realm(60), realm()], alliances=pairs)[0] > 0.5
    assert odds_of([out, realm(), realm(), out], alliances=pairs) == pytest.approx([0.5, 0.5])
    ended = odds_of([out, out, realm(), out], alliances=[[1, 3]], outcome=Outcome(3, "castle", (1,)))
    assert ended.tolist() == [1, 0, 0]
    assert odds_of([realm()] * 3, alliances=[[1, 3]], outcome=Outcome(None, "time_limit")).tolist() == [0.5, 0.5]


def test_an_ally_at_a_castle_is_no_threat_and_neutrals_have_no_share(odds_of):
    visitor = realm(troops=[(100, 0, 1)] * 3, castle_health=None)
    teams = [realm(), realm(), visitor, realm(castle_health=None)]
    assert odds_of([*teams[:1], teams[1] | {"home": 3000}, *teams[2:]], alliances=[[1, 3], [2, 4]])[0] == pytest.approx(
        0.5
    )
    assert odds_of([realm(), realm(9)], neutrals=[(5000, 5000, 1)] * 50) == pytest.approx(odds_of([realm(), realm(9)]))
