import itertools
import math

import esper

MINE = [{"kind": "mine", "at": [40, 20]}]


def states_over(field, unit, seconds):
    seen = []
    for _ in range(seconds * 10):
        field.run(0.1)
        seen.append(field.state(unit))
    return [state for state, _ in itertools.groupby(seen)]


def march_past_an_enemy(arena, **tables):
    field = arena(objects=MINE, **tables)
    (enemy,) = field.spawn("archer", 2, (22, 24), passive=True)
    (rider,) = field.spawn("cavalry", 1, (8, 20), order="take_mine", target=field.find("mine")[0])
    return states_over(field, rider, 30), esper.entity_exists(enemy)


def test_a_unit_breaks_off_to_fight_and_then_resumes_its_order(arena):
    assert march_past_an_enemy(arena) == (["march", "fight", "march", "guard"], False)


def test_removing_a_row_changes_what_units_do(arena):
    behaviors = {"take_mine": {"transitions": {"engage": {"remove": True}}}}
    assert march_past_an_enemy(arena, behaviors=behaviors) == (["march", "guard"], True)


def test_a_kind_may_have_its_own_machine_for_an_order(arena):
    lazy = {"lazy": {"start": "rest", "states": {"rest": {"do": "hold"}}}}
    assert march_past_an_enemy(arena, behaviors=lazy, units={"cavalry": {"behaviors": {"take_mine": "lazy"}}})[0] == [
        "rest"
    ]


def test_a_guard_chases_no_farther_than_its_leash(arena):
    field = arena(objects=MINE)
    (guard,) = field.spawn("cavalry", 1, (38, 20), order="take_mine", target=field.find("mine")[0])
    field.run(2)
    (lure,) = field.spawn("infantry", 2, (32, 20), passive=True)
    farthest = 0
    for _ in range(100):
        field.move(lure, (field.tile(guard)[0] - 4, 20))
        field.run(0.1)
        farthest = max(farthest, math.dist(field.tile(guard), (40, 20)) * 32)
    leash = field.match.rules.behaviors["take_mine"].params["leash"]
    assert leash < farthest < leash + 20


def test_a_hunter_passes_by_others_and_stops_when_its_quarry_is_dead(arena):
    field = arena()
    (bystander,), (quarry,) = (field.spawn("archer", 2, at, passive=True) for at in [(20, 23), (40, 20)])
    (hunter,) = field.spawn("cavalry", 1, (10, 20), order="attack_enemy", target=quarry)
    assert states_over(field, hunter, 25)[-1] == "done"
    assert esper.entity_exists(bystander)
    assert not esper.entity_exists(quarry)


def test_an_attack_on_a_castle_goes_on_until_it_falls(arena):
    castles = [{"kind": "castle", "team": team, "at": at} for team, at in [(1, [5, 20]), (2, [50, 20])]]
    field = arena(objects=castles, keeps=False)
    for kind in ("infantry", "archer", "cavalry"):
        field.spawn(kind, 1, (30, 12), 4, order="attack_castle", target=field.find("castle", 2)[0])
    result = field.match.run()
    assert (result.winner, result.reason) == (1, "castle")
    assert result.seconds < 70
