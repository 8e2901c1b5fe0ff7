import esper

from crenel.game import Health, Match, Outcome, load_rules

CASTLES = [{"kind": "castle", "team": team, "at": at} for team, at in [(1, [8, 20]), (2, [51, 20])]]


def topple(field, *teams):
    for team in teams:
        esper.component_for_entity(*field.find("keep", team), Health).current = 0
    field.run(0.1)


def test_a_beaten_team_leaves_the_field_and_the_last_one_wins(arena):
    field = arena(objects=[{"kind": "mine", "at": [20, 22]}], generals=["idle"] * 3)
    units = [field.spawn("infantry", team, (20 * team - 3, 20))[0] for team in (1, 2, 3)]
    field.run(1)
    topple(field, 1)
    assert list(map(esper.entity_exists, units)) == [False, True, True]
    assert field.owner(*field.find("mine")) == 0
    assert field.match.outcome is None
    topple(field, 3)
    assert field.match.outcome == Outcome(2, "castle")


def test_the_last_castles_falling_together_is_a_draw(arena):
    field = arena()
    field.spawn("infantry", 1, (20, 20))
    topple(field, 1, 2)
    assert field.match.outcome == Outcome(None, "castle")


def test_without_castles_a_team_loses_with_its_last_unit(base):
    with Match(base, "duel", armies=[{"infantry": 1}, {"infantry": 4}]) as match:
        assert (match.run().winner, match.outcome.reason) == (2, "army")


def test_the_time_limit_is_a_draw():
    with Match(load_rules(settings=["rules.time_limit=7"])) as match:
        result = match.run()
    assert (result.winner, result.reason, result.seconds) == (None, "time_limit", 7)


def test_no_units_gold_or_income_is_a_draw_at_once(arena):
    result = arena(objects=CASTLES, keeps=False).match.run()
    assert (result.winner, result.reason, result.ticks) == (None, "stalemate", 1)


def test_an_income_keeps_an_empty_field_going(arena):
    field = arena(objects=CASTLES, keeps=False, buildings={"castle": {"income": {"gold": 10}}})
    field.run(15)
    assert field.match.outcome is None
    assert field.standing(1).army == 1
