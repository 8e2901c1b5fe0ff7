import math

CASTLES = [{"kind": "castle", "team": team, "at": at} for team, at in [(1, [8, 20]), (2, [51, 20])]]


def test_a_castle_makes_units_beside_itself_while_gold_lasts(arena):
    field = arena(objects=CASTLES, keeps=False, rules={"starting_gold": 700})
    field.run(10)
    frame = field.match.frame()
    assert (frame.teams[0].army, frame.teams[0].gold) == (3, 100)
    births = [event for event in frame.events if event.what == "trained" and event.team == 1]
    assert [64 <= math.dist((event.x, event.y), (272, 656)) < 91 for event in births] == [True] * 3


def test_making_a_unit_takes_its_time(arena):
    slow = {"castle": {"production": {"seconds": 4}}}
    field = arena(objects=CASTLES, keeps=False, rules={"starting_gold": 5000}, buildings=slow)
    field.run(3.9)
    assert field.standing(1).army == 0
    field.run(8.1)
    assert field.standing(1).army == 3


def test_no_unit_is_bought_past_the_army_limit(arena):
    field = arena(objects=CASTLES, keeps=False, rules={"starting_gold": 5000, "army_limit": 2})
    field.run(10)
    assert (field.standing(1).army, field.standing(1).gold) == (2, 4600)


def test_a_banned_unit_is_not_for_sale_to_that_team_alone(arena):
    field = arena(
        objects=CASTLES,
        keeps=False,
        rules={"starting_gold": 5000},
        difficulties={"foot": {"banned": ["cavalry", "archer"]}},
        scenarios={"arena": {"difficulty": ["foot", "normal"]}},
    )
    banned, free = field.match.run(150).teams
    assert banned.fielded.keys() == {"infantry"}
    assert free.fielded.keys() > {"infantry"}
