import pytest

from crenel.game.generals.plans import Plans
from crenel.game.systems.orders import Order

BRAINS = ["fsm", "fuzzy", "neural", "utility", "minimax"]
CASTLES = [{"kind": "castle", "team": n, "at": at} for n, at in enumerate([[5, 5], [5, 34], [54, 12], [54, 34]], 1)]


def pairs(arena, general="fsm", mines=(), ally="idle", **tactics):
    """Teams 1 and 2 on the left, against 3 and 4."""
    return arena(
        objects=[*CASTLES, *({"kind": "mine", "at": at} for at in mines)],
        keeps=False,
        generals=[general, ally, "idle", "idle"],
        mod={
            "scenarios": {"arena": {"generals": ["fsm"] * 4, "alliances": [[1, 2], [3, 4]]}},
            "generals": {general: {"tactics": tactics}} if tactics else {},
        },
    )


def bound_for(field, order):
    return [
        (one.members, one.goal_y // 32) for one in field.match.frame().squads if (one.team, one.order) == (1, order)
    ]


@pytest.mark.parametrize("general", BRAINS)
def test_an_ally_is_no_rival_or_threat_and_keeps_its_mine(arena, general):
    field = pairs(arena, general, mines=[[12, 16], [30, 5]])
    field.spawn("infantry", 2, (12, 14), 2)
    field.spawn("cavalry", 1, (8, 5), 4, order=None)
    field.run(2)
    senses = field.standing(1).senses
    assert field.world[Plans]["rival"][1] == 3
    assert (senses["castle_attackers"], senses["enemy_mines"], senses["mine_threat"], senses["defenders"]) == (0,) * 4
    assert bound_for(field, Order.TAKE_MINE) == [(4, 5)]


@pytest.mark.parametrize("general", BRAINS)
def test_help_goes_to_an_allys_castle_and_comes_back(arena, general):
    field = pairs(arena, general)
    field.spawn("infantry", 3, (57, 2), 20)
    field.spawn("cavalry", 1, (8, 5), 5, order=None)
    field.spawn("archer", 4, (9, 33), 2, passive=True)
    field.run(3)
    assert sorted(bound_for(field, Order.DEFEND_CASTLE)) == [(2, 5), (3, 34)]
    field.run(25)
    assert not field.find("archer")
    assert bound_for(field, Order.DEFEND_CASTLE) == [(5, 5)]


@pytest.mark.parametrize(("at_home", "ratio"), [(1, 1.5), (0, 0)])
def test_no_help_goes_while_its_own_castle_is_attacked_or_with_a_ratio_of_zero(arena, at_home, ratio):
    field = pairs(arena, help_ratio=ratio)
    field.spawn("cavalry", 1, (8, 5), 5, order=None, passive=True)
    for at in [(9, 33), (14, 9)][: 1 + at_home]:
        field.spawn("archer", 4, at, passive=True)
    field.run(3)
    assert {row for _, row in bound_for(field, Order.DEFEND_CASTLE)} == {5}


@pytest.mark.parametrize(("teamwork", "rival"), [(0, 3), (2000, 4)])
def test_it_joins_its_allys_attack(arena, teamwork, rival):
    field = pairs(arena, ally="fsm", teamwork=teamwork)
    field.spawn("infantry", 2, (8, 34), 12, order=None)
    field.run(3)
    assert field.world[Plans]["rival"][1:3].tolist() == [rival, 4]


@pytest.mark.parametrize("general", BRAINS)
def test_neutrals_defend_a_mine(arena, general):
    field = pairs(arena, general, mines=[[30, 5]])
    field.spawn("infantry", 0, (30, 7), 5, order=None)
    field.spawn("infantry", 1, (8, 5), 2, order=None)
    field.run(3)
    assert (field.standing(1).senses["defenders"], field.standing(1).senses["mine_threat"]) == (5, 5)
    assert not bound_for(field, Order.TAKE_MINE)


def test_neutrals_near_a_castle_are_attackers_only_while_they_fight(arena):
    field = pairs(arena)
    field.spawn("infantry", 3, (57, 2))  # or the match would be a stalemate
    field.spawn("infantry", 0, (17, 5), 2, order=None)
    field.run(3)
    assert field.standing(1).senses["castle_attackers"] == 0
    field.spawn("infantry", 0, (5, 9), order=None)
    field.run(3)
    assert (field.standing(1).senses["castle_attackers"], field.standing(1).state) == (1, "defend_castle")
