import esper
import numpy as np
import pytest

from crenel.game import Health, Match, load_rules
from crenel.game.model.quantities import TILE
from crenel.game.systems.orders import Order
from crenel.game.systems.picture import Memory, MemorySizes
from crenel.game.systems.vision import InSight

OPEN = ["." * 60] * 40
ROCK = [row[:30] + "#" + row[31:] if 10 <= y < 30 else row for y, row in enumerate(OPEN)]


@pytest.fixture
def foggy(arena):
    def make(*args, rules=(), **tables):
        return arena(*args, rules={"fog": True, **dict(rules)}, **tables)

    return make


def tiles_in_sight(field, alliance=1):
    height, width = field.match.stage.tiles.shape
    bits = np.unpackbits(field.world[InSight][alliance - 1].astype("<u4").view(np.uint8), bitorder="little")
    return bits[: (height + 2) * (width + 2)].reshape(height + 2, -1)[1:-1, 1:-1].astype(bool)


def known(field, kind):
    """Team 1's memories of a kind."""
    memories = field.world[Memory][: field.world[MemorySizes][1]]
    return memories[memories["kind"] == field.match.stage.kinds.index(kind)]


def kill(entity):
    esper.component_for_entity(entity, Health).current = 0


def test_a_unit_sees_a_disc_and_a_building_without_sight_a_small_one(foggy):
    field = foggy(objects=[{"kind": "shed", "team": 1, "at": [50, 30]}], buildings={"shed": {"health": 9}})
    field.spawn("infantry", 1, (30, 20))
    field.run(0.1)
    rows, columns = np.indices((40, 60))
    discs = [np.hypot(columns - x, rows - y) * TILE <= far for x, y, far in [(30, 20, 290), (50, 30, 96), (0, 0, 420)]]
    assert (tiles_in_sight(field) == np.any(discs, axis=0)).all()


def test_rock_is_seen_but_nothing_behind_it(foggy):
    field = foggy(ROCK)
    field.spawn("infantry", 1, (27, 20))
    field.spawn("archer", 2, (33, 20))
    field.run(1)
    assert tiles_in_sight(field)[20, 28:34].tolist() == [True] * 3 + [False] * 3
    assert not len(known(field, "archer"))


def test_allies_share_their_sight(foggy):
    field = foggy(generals=["idle"] * 3, scenarios={"arena": {"generals": ["fsm"] * 3, "alliances": [[1, 3]]}})
    field.spawn("infantry", 3, (30, 20), passive=True)
    field.spawn("archer", 2, (35, 20), 4, passive=True)
    field.run(1)
    assert len(known(field, "archer")) == field.standing(1).senses["enemy_strength"] == 4


def test_a_hidden_unit_is_not_seen(foggy):
    cloak = {"on": "spawn", "apply": "cloaked"}
    field = foggy(statuses={"cloaked": {"hide": True}}, units={"archer": {"triggers": {"cloak": cloak}}})
    field.spawn("archer", 2, (35, 20), passive=True)
    field.run(1)
    field.spawn("infantry", 1, (30, 20), passive=True)
    field.spawn("cavalry", 2, (35, 22), passive=True)
    field.run(1)
    assert (len(known(field, "archer")), len(known(field, "cavalry"))) == (0, 1)


def test_a_unit_is_remembered_until_it_is_seen_to_be_gone_and_counted_until_that_is_old(foggy):
    field = foggy(rules={"vision": {"memory": 10}})
    (scout,), (archer,) = (
        field.spawn(*one, passive=True) for one in [("cavalry", 1, (30, 20)), ("archer", 2, (35, 20))]
    )
    field.run(1)
    field.move(scout, (5, 20))
    field.run(1)
    kill(archer)
    field.run(1)
    assert known(field, "archer")[["x", "is_placed", "is_in_view"]].tolist() == [(35.5 * TILE, True, False)]
    field.move(scout, (30, 20))
    field.run(1)
    assert known(field, "archer")["is_placed"].tolist() == [False]
    field.run(8)
    assert not len(known(field, "archer"))


def test_a_unit_that_is_seen_to_die_is_no_longer_counted(foggy):
    field = foggy()
    field.spawn("cavalry", 1, (30, 20), passive=True)
    archers = field.spawn("archer", 2, (35, 20), 3, passive=True)
    field.run(2)
    kill(archers[0])
    field.run(2)
    assert field.standing(1).senses["enemy_army"] == 2


def test_buildings_stay_as_they_were_last_seen(foggy):
    objects = [{"kind": "mine", "at": [35, 30]}, {"kind": "shed", "team": 2, "at": [35, 20]}]
    field = foggy(objects=objects, buildings={"shed": {"health": 9}}, rules={"vision": {"memory": 1}})
    (scout,) = field.spawn("cavalry", 1, (5, 20), passive=True)
    field.spawn("archer", 2, (36, 31), passive=True)
    seen = []
    for place, is_razed in [((5, 20), False), ((29, 24), False), ((5, 20), False), ((5, 20), True), ((29, 24), False)]:
        field.move(scout, place)
        if is_razed:
            kill(*field.find("shed"))
        field.run(2)
        seen.append((len(known(field, "shed")), field.standing(1).senses["enemy_mines"]))
    assert seen == [(0, 0), (1, 1), (1, 1), (1, 1), (0, 1)]


def test_an_unseen_rival_is_taken_for_an_equal_and_less_so_in_time(foggy):
    field = foggy(rules={"vision": {"doubt": 30}})
    field.spawn("infantry", 1, (5, 20), 20)
    field.run(0.1)
    assert field.standing(1).senses["enemy_army"] == 20
    field.run(30)
    assert field.standing(1).senses["enemy_army"] == 7


def test_a_chase_goes_to_where_its_quarry_was_last_seen_and_then_searches(foggy):
    field = foggy()
    (quarry,) = field.spawn("archer", 2, (30, 20), passive=True)
    (hunter,) = field.spawn("cavalry", 1, (22, 20), order="attack_enemy", target=quarry)
    field.run(0.5)
    field.move(quarry, (22, 38))
    field.run(2)
    assert field.tile(hunter)[0] > 26
    assert field.tile(hunter)[1] == pytest.approx(20, abs=0.2)
    field.run(2)
    assert [squad.order for squad in field.match.frame().squads if squad.team == 1] == [Order.ADVANCE]
    field.move(quarry, (field.tile(hunter)[0], 26))
    field.run(15)
    assert not field.find("archer")


@pytest.mark.parametrize("hideout", [(57, 3), (57, 36), (3, 37)])
def test_an_advance_takes_the_same_way_wherever_the_enemy_hides_and_finds_it(foggy, hideout):
    places = []
    for at in [(50, 20), hideout]:
        field = foggy(keeps=False)
        (rider,) = field.spawn("cavalry", 1, (5, 20), order="advance")
        field.spawn("archer", 2, at, passive=True)
        field.run(8)
        places.append(field.tile(rider))
    assert places[0] == places[1]
    assert places[0][0] > 15
    assert field.match.run(3000).winner == 1


def test_a_scenarios_triggers_read_the_truth(foggy):
    field = foggy(scenarios={"arena": {"triggers": {"end": {"every": 1, "when": "enemy_army == 5", "win": True}}}})
    field.spawn("archer", 2, (50, 30), 5)
    field.run(2)
    assert (field.match.outcome.winner, field.standing(1).senses["enemy_army"]) == (1, 0)


def test_memory_survives_a_snapshot():
    with Match(load_rules(settings=["rules.fog=true"]), "skirmish", generals=["utility", "fuzzy"], units=150) as match:
        match.step(401)
        snapshot, first = match.snapshot(), match.run(600)
        match.restore(snapshot)
        assert match.run(600).state_hash == first.state_hash


def test_fog_can_fall_and_lift_and_kinds_can_change_during_a_match(base):
    fog, fewer = (load_rules(settings=["rules.fog=true", *more]) for more in ([], ["units.archer.remove=true"]))
    with Match(base, "skirmish", generals=["turtle", "turtle"]) as match:
        for rules in (fog, fewer, base):
            match.step(30)
            match.reload(rules)
            match.step(20)
            first, second = match.frame().teams
            assert first.senses["enemy_army"] == pytest.approx(second.army, abs=10)
        for _ in range(100):
            match.step(0 if match.frame().teams[1].income else 10)
        incomes = []  # a general's senses are up to a second old, and a mine may just have changed hands
        for _ in range(15):
            match.step(1)
            incomes.append(match.frame().teams[1].income)
        assert match.frame().teams[0].senses["enemy_income"] in set(incomes[-11:]) - {0}
