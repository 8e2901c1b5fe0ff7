import numpy as np
import pytest

from crenel.engine.rules import RulesError
from crenel.game import load_rules
from crenel.game.model.frame import EventKind, Outcome
from crenel.game.systems.team_effect_rules import TeamTriggerRule
from crenel.game.systems.team_effects import land_team_effects, say
from crenel.game.systems.trigger_spawns import room_for, spawn_groups

FOUR = ("idle",) * 4


def land(field, team, **keys):
    trigger = TeamTriggerRule(**keys)
    land_team_effects(field.world, team, "win" if trigger.win else "lose", trigger, trigger.amounts())


def test_pay_changes_one_teams_stocks_and_gold_stops_at_zero(arena):
    field = arena(resources={"lives": {"start": 3}}, rules={"starting_gold": 50})
    field.spawn("infantry", 1, (9, 9))
    land(field, 1, pay={"lives": -5, "gold": -80})
    land(field, 2, pay={"gold": 7})
    land(field, 0, pay={"lives": 1, "gold": 1}, win=True)
    field.run(1)
    assert [(team.resources, team.gold) for team in field.match.frame().teams] == [
        ({"lives": -2}, 0),
        ({"lives": 3}, 57),
    ]
    assert (field.team(1).spent, field.team(2).earned, field.match.outcome) == (50, 7, None)


def test_stocks_survive_snapshots_and_follow_their_names_over_a_reload(arena):
    field = arena(resources={"a": {}, "b": {"start": 1}})
    land(field, 1, pay={"a": 4, "b": 5})
    saved = field.match.snapshot()
    field.match.reload(field.match.rules.amended("test", {"resources": {"a": {"remove": True}, "c": {"start": 9}}}))
    assert field.standing(1).resources == {"b": 6, "c": 9}
    field.match.restore(saved)
    assert field.match.run(0).teams[0].resources == {"a": 4, "b": 6}


@pytest.mark.parametrize(
    ("winners", "losers", "outcome", "left"),
    [
        ([3], [], Outcome(3, "trigger", trigger="win"), [1, 2, 3, 4]),
        ([2, 4], [], Outcome(None, "trigger", trigger="win"), [2, 4]),
        ([1, 2], [1], Outcome(2, "trigger", trigger="win"), [2, 3, 4]),
        ([], [1], None, [2, 3, 4]),
        ([], [1, 2, 4], Outcome(3, "trigger", trigger="lose"), [3]),
        ([], [1, 2, 3, 4], Outcome(None, "trigger", trigger="lose"), []),
    ],
)
def test_winning_and_losing(arena, winners, losers, outcome, left):
    rows = {key: {"on": "death", key: True} for key in ("win", "lose")}
    field = arena(generals=FOUR, units={"archer": {"triggers": rows}})
    field.spawn("infantry", 3, (9, 9))
    for teams, key in ((winners, "win"), (losers, "lose")):
        for team in teams:
            land(field, team, **{key: True})
    field.match.step()
    assert field.match.outcome == outcome
    assert [team for team in range(1, 5) if field.team(team).alive] == left


def test_a_line_is_said_once_a_second_for_each_team(arena):
    field = arena()
    field.spawn("infantry", 1, (9, 9))
    for _ in range(15):
        for team in (1, 1, 2):
            say(field.world, team, "[b]Hold[/b]", (0, 0))
        field.match.step()
    said = [(one.tick, one.team, one.text) for one in field.match.frame().events if one.what is EventKind.SAID]
    assert said == [(tick, team, "[b]Hold[/b]") for tick in (1, 11) for team in (1, 2)]


def test_spawns_stop_at_the_army_limit_and_stand_on_open_ground(arena):
    field = arena(rules={"army_limit": 50})
    spawn_groups(field.world, "archer", 1, np.array([-50.0]), np.array([16.0]), np.array([30]))
    assert [room_for(field.world, "archer", team) for team in (0, 1, 2)] == [50, 20, 50]
    assert not field.anyone_in_a_wall()


@pytest.mark.parametrize("name", ["gold", "mines", "health", "or", "two-words"])
def test_a_resource_needs_a_name_that_a_condition_can_use(name):
    with pytest.raises(RulesError, match=f"resources.{name}: "):
        load_rules(settings=[f"resources.{name}.start=1"])
