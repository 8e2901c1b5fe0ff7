import esper
import pytest

from crenel.engine.errors import InputError
from crenel.game import Health, Match, Outcome, load_rules

FOUR = {"generals": ["idle"] * 4, "scenarios": {"arena": {"generals": ["fsm"] * 4, "alliances": [[1, 3], [2, 4]]}}}
MINE = [{"kind": "mine", "at": [30, 20]}]


def raze(field, *teams):
    for team in teams:
        esper.component_for_entity(field.find("keep", team)[0], Health).current = 0
    field.run(seconds=0.1)


@pytest.mark.parametrize(("other", "is_hurt"), [(3, False), (2, True), (0, True)])
@pytest.mark.parametrize("weapon", [{}, {"prefer": ["archer"]}])
def test_only_the_hostile_are_attacked(arena, other, is_hurt, weapon):
    field = arena(**FOUR, units={"archer": {"weapon": weapon}})
    field.spawn("archer", 1, at=(20, 20))
    (victim,) = field.spawn("infantry", other, at=(24, 20), passive=True)
    field.run(seconds=2)
    assert (field.health(victim) < 145) == is_hurt


def test_arrows_and_splash_pass_allies(arena):
    field = arena(**FOUR, units={"archer": {"weapon": {"splash": 100}}})
    field.spawn("archer", 1, at=(20, 20))
    allies = [field.spawn("infantry", 3, at=at, passive=True)[0] for at in ((22, 20), (25, 21))]
    (enemy,) = field.spawn("infantry", 2, at=(25, 20), passive=True)
    field.run(seconds=2)
    assert field.health(enemy) < 145
    assert list(map(field.health, allies)) == [145, 145]


def test_allies_hold_a_mine_together_and_do_not_take_it_from_each_other(arena):
    field = arena(**FOUR, objects=MINE)
    (mine,) = field.find("mine")
    for team, count, owner in [(3, 2, 3), (2, 3, 2), (1, 1, 0), (3, 1, 3), (1, 5, 3)]:
        field.spawn("infantry", team, at=(30 + team, 22), count=count, passive=True)
        field.run(seconds=1)
        assert field.owner(mine) == owner


def test_an_alliance_wins_together_even_with_a_team_out(arena):
    field = arena(**FOUR)
    raze(field, 1, 2)
    assert field.match.outcome is None
    raze(field, 4)
    assert field.match.outcome == Outcome(3, "castle", allies=(1,))
    assert field.match.run().winners == [1, 3]


@pytest.mark.parametrize(("teams", "winners"), [([4], [2, 4]), ([2, 4], [2, 4]), ([1, 2], [])])
def test_a_trigger_wins_for_the_whole_alliance(arena, teams, winners):
    scenario = FOUR["scenarios"]["arena"] | {"triggers": {"end": {"every": 1, "teams": teams, "win": True}}}
    result = arena(**FOUR | {"scenarios": {"arena": scenario}}).match.run(20)
    assert (result.reason, result.winners) == ("trigger", winners)


@pytest.mark.parametrize(
    ("alliances", "cause"),
    [([[1, 5]], "names team 5"), ([[1, 2], [2, 3]], "named twice"), ([[1, 2, 3, 4]], "nobody is left"), ([1], "lists")],
)
def test_alliances_that_cannot_be_are_refused(base, alliances, cause):
    with pytest.raises(InputError, match=cause):
        Match(base, "four-kings", alliances=alliances)


@pytest.mark.parametrize(("teams", "kept"), [(4, [[1, 2], [3, 4]]), (3, [[1, 2]]), (2, [])])
def test_a_smaller_match_keeps_what_is_left_of_the_alliances(teams, kept):
    rules = load_rules(settings=["scenarios.four-kings.alliances=[[2, 1], [3, 4]]"])
    with Match(rules, "four-kings", generals=["fsm"] * teams) as match:
        assert match.stage.alliances == kept


def test_a_tower_with_no_team_shoots_all_and_can_be_razed(arena):
    field = arena(objects=[{"kind": "tower", "at": [30, 20]}])
    victims = [field.spawn("infantry", team, at=at, passive=True)[0] for team, at in ((1, (24, 20)), (2, (37, 20)))]
    field.spawn("infantry", 1, at=(2, 2))  # or the match would end with them
    field.run(seconds=15)
    assert not any(map(esper.entity_exists, victims))
    field.spawn("archer", 1, at=(25, 20), count=30)
    field.run(seconds=15)
    assert not field.find("tower")
    assert field.match.outcome is None


def test_a_free_mine_has_no_enemies_even_if_it_is_armed(arena):
    armed = {"health": 100, "sight": 400, "weapon": {"damage": 9, "range": 400, "reload": 1}}
    field = arena(objects=MINE, buildings={"mine": armed | {"domination": {"radius": 40}}})
    (archer,) = field.spawn("archer", 1, at=(25, 20))
    field.run(seconds=4)
    assert (field.health(archer), field.health(field.find("mine")[0])) == (48, 100)


def test_a_camp_keeps_a_mine_from_the_weaker_and_returns_to_it(arena):
    camps = {"wild": {"units": {"cavalry": 3}, "near": "mine"}}
    field = arena(objects=MINE, scenarios={"arena": {"camps": camps}})
    intruders = field.spawn("archer", 1, at=(25, 20), count=2, passive=True)
    field.spawn("infantry", 1, at=(2, 2))  # or the match would end with them
    field.run(seconds=1)
    assert field.owner(field.find("mine")[0]) == 0
    field.run(seconds=20)
    assert not any(map(esper.entity_exists, intruders))
    assert [abs(field.tile(one)[0] - 30) < 3 for one in field.find("cavalry", 0)] == [True] * 3


def test_neutrals_keep_no_match_going(arena):
    field = arena(keeps=False)
    field.spawn("infantry", 0, at=(50, 30), order=None)
    field.spawn("infantry", 1, at=(5, 5))
    field.run(seconds=1)
    assert field.match.outcome == Outcome(1, "army")
