import pytest

CASTLES = [{"kind": "castle", "team": team, "at": at} for team, at in [(1, [6, 20]), (2, [53, 20])]]
MINES = [{"kind": "mine", "at": [16, 8]}, {"kind": "mine", "at": [34, 34]}]
RAID = {"do": "take_mine", "needs": ["party"], "weights": {"party": 2}}


def led_by(arena, options, **mine_weights):
    general = {"brain": "utility", "options": options, "mine_weights": mine_weights}
    field = arena(objects=CASTLES + MINES, keeps=False, generals=["own", "idle"], mod={"generals": {"own": general}})
    field.spawn("cavalry", 1, (9, 20), order=None)
    return field


@pytest.mark.parametrize(("weight", "owners"), [(-1, [1, 0]), (1, [0, 1])])
def test_its_weights_pick_the_mine(arena, weight, owners):
    field = led_by(arena, {"raid": RAID}, distance=weight)
    field.run(12)
    assert [field.owner(mine) for mine in field.find("mine")] == owners


@pytest.mark.parametrize(("loyalty", "switch"), [(0, 4), (5, 9)])
def test_an_option_in_force_keeps_its_loyalty(arena, loyalty, switch):
    wait = {"do": "build_army", "base": 3.5, "loyalty": loyalty}
    field = led_by(arena, {"wait": wait, "raid": RAID | {"weights": {"time": 1}}})
    field.run(10)
    assert field.match.frame().decisions[0].tick == 10 * switch + 1


def test_an_option_that_lacks_what_it_needs_is_out(arena):
    field = led_by(arena, {"defend": {"do": "defend_castle", "needs": ["castle_attackers"], "base": 99}})
    field.run(2)
    assert field.standing(1).state == "build_army"


def test_its_reason_gives_the_scores(arena):
    field = led_by(arena, {"wait": {"do": "build_army", "base": 0.5}, "raid": RAID}, gold=3)
    field.run(3)
    decision = field.match.frame().decisions[0]
    assert decision.values == {"raid": 2, "wait": 0.5}
    assert decision.reason == (
        "Raid scores 2, ahead of wait at 0.5. Its party has 1 unit. It chose the mine mostly on gold (+30)"
    )
