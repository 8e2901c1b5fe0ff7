import esper
import pytest

from crenel.game import Match, load_rules
from crenel.game.systems.orders import Order

CASTLES = [{"kind": "castle", "team": team, "at": at} for team, at in [(1, [6, 20]), (2, [53, 20])]]


def front(arena, mines=(), general="fsm", **tables):
    objects = [*CASTLES, *({"kind": "mine", "at": at} for at in mines)]
    return arena(objects=objects, keeps=False, generals=[general, "idle"], **tables)


def strength(field, *orders):
    squads = field.match.frame().squads
    return sum(squad.members for squad in squads if squad.team == 1 and squad.order in orders)


def test_the_party_goes_to_the_mine_that_is_easiest_to_take(arena):
    field = front(arena, mines=[[24, 6], [28, 34]])
    field.spawn("infantry", 2, (24, 7), 3, passive=True)
    field.spawn("cavalry", 1, (9, 20), 2, order=None)
    field.run(15)
    assert [field.owner(mine) for mine in field.find("mine")] == [2, 1]


@pytest.mark.parametrize(("party", "state"), [(6, "build_army"), (7, "take_mine")])
def test_the_party_must_be_over_a_fifth_larger_than_the_defenders(arena, party, state):
    field = front(arena, mines=[[30, 20]])
    field.spawn("infantry", 2, (31, 20), 5, passive=True)
    field.spawn("infantry", 1, (9, 20), party, order=None)
    field.run(3)
    assert field.standing(1).state == state


def test_a_held_mine_keeps_its_garrison_while_the_rest_move_on(arena):
    field = front(arena, mines=[[20, 6], [36, 34]])
    field.spawn("infantry", 2, (56, 38), 6, passive=True)
    riders = field.spawn("cavalry", 1, (9, 20), 6, order=None)
    field.run(35)
    assert sum(field.tile(rider)[1] < 20 for rider in riders) == field.match.rules.generals["fsm"].tactics.garrison
    assert field.standing(1).mines == 2


@pytest.mark.parametrize(("own", "enemy", "attackers"), [(2, 1, 0), (18, 10, 0), (19, 10, 19)])
def test_an_attack_needs_a_large_advantage_and_a_minimum_force(arena, own, enemy, attackers):
    field = front(arena)
    field.spawn("infantry", 2, (56, 36), enemy)
    field.spawn("infantry", 1, (9, 20), own, order=None)
    field.run(5)
    assert strength(field, Order.ATTACK_CASTLE) == attackers


def test_one_raider_does_not_recall_the_whole_army(arena):
    field = front(arena)
    field.spawn("infantry", 2, (56, 36), 8)
    field.spawn("infantry", 1, (9, 20), 20, order=None)
    field.run(20)
    (raider,) = field.spawn("archer", 2, (2, 10), passive=True)
    field.run(1)
    assert field.standing(1).state == "defend_castle"
    assert strength(field, Order.DEFEND_CASTLE, Order.ATTACK_ENEMY) == 2
    while esper.entity_exists(raider) or field.standing(1).state != "attack_castle":
        assert strength(field, Order.ATTACK_CASTLE) >= 18
        assert field.match.tick < 900
        field.run(1)


def test_a_walled_off_mine_stalls_neither_tick_nor_general(arena):
    terrain = (
        ["." * 60] * 4 + ["." * 10 + row + "." * 45 for row in ["#####", "#...#", "#...#", "#####"]] + ["." * 60] * 32
    )
    field = front(arena, mines=[[12, 5], [34, 34]], terrain=terrain)
    field.spawn("cavalry", 1, (9, 20), order=None)
    field.run(20)
    assert [field.owner(mine) for mine in field.find("mine")] == [0, 1]
    field.spawn("cavalry", 1, (9, 20), 12, order=None)
    assert field.match.run().winner == 1


@pytest.mark.parametrize(("enemy", "counter"), [("infantry", "archer"), ("archer", "cavalry"), ("cavalry", "infantry")])
def test_it_buys_counters_to_what_the_enemy_fields(arena, enemy, counter):
    field = front(arena, rules={"starting_gold": 2000})
    field.spawn(enemy, 2, (56, 36), 200, passive=True)
    field.run(12)
    army = field.standing(1).army_by_kind
    assert max(army, key=army.get) == counter


def test_walking_that_is_called_off_counts_as_wasted(arena):
    timid = {"extends": "fsm", "transitions": {"raid": {"when": "time < 5"}, "raid_over": {"when": "time > 5"}}}
    field = arena(
        objects=[*CASTLES, {"kind": "mine", "at": [40, 20]}],
        keeps=False,
        generals=["timid", "idle"],
        mod={"generals": {"timid": timid}},
    )
    field.spawn("cavalry", 1, (9, 20), order=None)
    assert field.match.run(200).teams[0].wasted_march == pytest.approx(0.5, abs=0.06)


@pytest.mark.parametrize(("commitment", "marching"), [(0, 0), (90, 20)])
def test_commitment_holds_an_attack_to_its_order_when_the_activation_falls(arena, commitment, marching):
    field = front(arena, general="neural", mod={"generals": {"neural": {"commitment": commitment}}})
    field.spawn("infantry", 1, (9, 20), 20, order=None)
    field.run(10)
    assert strength(field, Order.ATTACK_CASTLE) == 20
    field.spawn("infantry", 2, (56, 36), 20, passive=True)
    field.run(3)
    assert strength(field, Order.ATTACK_CASTLE) == marching


@pytest.mark.parametrize(("raiders", "least", "most"), [(1, 1, 1), (18, 18, 40)])
def test_a_committed_army_answers_an_attack_on_its_castle_at_the_next_decision(arena, raiders, least, most):
    field = front(arena, general="neural")
    field.spawn("infantry", 1, (9, 20), 40, order=None)
    field.run(20)
    assert strength(field, Order.ATTACK_CASTLE) >= 39
    field.spawn("archer", 2, (3, 12), raiders, passive=True)
    field.run(1)
    assert least <= strength(field, Order.DEFEND_CASTLE, Order.ATTACK_ENEMY) <= most


def test_commitment_cuts_the_wasted_march_of_neural_to_a_fifth():
    def wasted(*settings):
        rules, total = load_rules(settings=settings), 0
        for seed in range(1, 7):
            with Match(rules, seed=seed, generals=["neural", "fsm"]) as match:
                total += match.run().teams[0].wasted_march
        return total

    assert wasted() < wasted("generals.neural.commitment=0") / 5


@pytest.mark.parametrize(
    ("stats", "wanted"),
    [
        ({"weapon": {"bonus": {"cavalry": 3}}}, True),
        ({"weapon": {"splash": 70}}, True),
        ({"regeneration": {"rate": 8}}, True),
        ({"aura": {"heal": 10, "radius": 100}}, True),
        ({"cost": 600}, False),
        ({"health": 20}, False),
    ],
)
def test_a_new_unit_is_bought_when_it_is_good(arena, stats, wanted):
    field = front(arena, rules={"starting_gold": 4000}, units={"newcomer": {"extends": "infantry", **stats}})
    field.spawn("cavalry", 2, (56, 36), 200, passive=True)
    field.run(22)
    army = field.standing(1).army_by_kind
    assert army.get("newcomer", 0) > army.get("infantry", 0) if wanted else "newcomer" not in army


@pytest.mark.parametrize("fog", [False, True])
def test_workers_are_no_part_of_an_army(arena, fog):
    field = front(arena, rules={"fog": fog}, units={"peasant": {"health": 1e6, "speed": 1, "repair": 1}})
    for team, at in [(1, (9, 20)), (2, (15, 20))]:
        field.spawn("peasant", team, at, 5, order=None)
        field.spawn("infantry", team, at, 2, passive=True)
    field.run(2)
    names = "army", "strength", "enemy_army", "enemy_strength", "castle_attackers"
    assert [field.standing(1).senses[name] for name in names] == [2] * 5
