from random import Random

import esper
import numpy as np
import pytest
import tomli_w

from crenel.engine.ecs.snapshot import state_hash
from crenel.engine.errors import InputError
from crenel.game import Match, load_rules
from crenel.game.model.quantities import TILE
from crenel.game.replay import Footage, branch
from crenel.game.systems.orders import Member
from crenel.game.viewer.insight.paths import PathPredictor

MOVEMENTS = {
    "flying": {"costs": {"water": 1, "rock": 1, "forest": 1}},
    "sailing": {"costs": {"water": 1}, "others": 0},
    "woodcraft": {"costs": {"forest": 0.5}},
}
UNITS = {
    "griffin": {"extends": "cavalry", "movement": "flying"},
    "galley": {"extends": "archer", "movement": "sailing", "speed": 72},
    "ranger": {"extends": "cavalry", "movement": "woodcraft"},
    "ogre": {"extends": "cavalry", "radius": 24},
    "titan": {"extends": "cavalry", "radius": 40},
}
CLASSES = {"movements": MOVEMENTS, "units": UNITS}
RIVER = ["." * 12 + "~" * 6 + "." * 12] * 14


def point(column, row):
    return (column + 0.5) * TILE, (row + 0.5) * TILE


def terrain_under(field, unit):
    column, row = (int(side + 0.5) for side in field.tile(unit))
    return field.match.stage.terrains[field.match.stage.tiles[row, column]]


def rules_with(folder, **tables):
    (path := folder / "classes.toml").write_text(tomli_w.dumps(tables))
    return load_rules([path])


def test_a_mixed_squad_goes_as_far_as_each_class_can(arena):
    field = arena(RIVER, **CLASSES)
    (griffin,), (galley,) = field.spawn("griffin", 1, (3, 7)), field.spawn("galley", 1, (3, 2))
    riders = field.spawn("cavalry", 1, (3, 7), count=4)
    field.match.order([griffin, galley, *riders], "move", point(15, 7))
    field.run(25)
    assert [terrain_under(field, unit) for unit in (griffin, galley)] == ["water", "water"]
    assert [field.tile(rider)[0] for rider in riders] == pytest.approx([10] * 4, abs=1.5)
    assert all(esper.component_for_entity(unit, Member).arrived for unit in (griffin, galley, *riders))


def test_a_squad_does_not_wait_for_those_who_are_cut_off(arena):
    field = arena(RIVER, **CLASSES)
    (griffin,), riders = field.spawn("griffin", 1, (9, 7)), field.spawn("cavalry", 1, (9, 7), count=4)
    field.match.order([griffin, *riders], "move", point(27, 7))
    field.run(25)
    assert field.tile(griffin)[0] > 23
    assert [field.tile(rider)[0] for rider in riders] == pytest.approx([10] * 4, abs=1.5)


def test_a_class_has_its_own_speed_and_its_own_best_way(arena):
    field = arena(["." * 30] * 3 + ["T" * 30] * 11, **CLASSES)
    (ranger,) = field.spawn("ranger", 1, (2, 6), order="move", target=point(28, 6))
    (rider,) = field.spawn("cavalry", 1, (2, 9), order="move", target=point(28, 9))
    field.run(3)
    assert (field.tile(ranger)[0] - 2) / (field.tile(rider)[0] - 2) == pytest.approx(1.8 / 0.5, rel=0.05)


def test_a_flier_takes_a_mine_across_water_and_a_boat_comes_to_its_shore(arena):
    field = arena(RIVER, [{"kind": "mine", "at": [26, 10]}], **CLASSES)
    (mine,) = field.find("mine")
    squad = [unit for kind in ("griffin", "galley", "infantry") for unit in field.spawn(kind, 1, (3, 3))]
    field.match.order(squad, "take_mine", mine)
    field.run(30)
    assert field.owner(mine) == 1
    assert field.tile(squad[1])[0] > 14 and terrain_under(field, squad[1]) == "water"
    assert field.tile(squad[2])[0] < 12


def test_an_advance_crosses_water_only_for_those_who_can(arena):
    field = arena(RIVER, **CLASSES)
    (victim,) = field.spawn("infantry", 2, (22, 11), passive=True)
    (griffin,) = field.spawn("griffin", 1, (9, 11), order="advance")
    field.run(9)
    assert field.tile(griffin)[0] > 18 and field.health(victim) < 145


@pytest.mark.parametrize(
    ("hunter", "start", "prey", "at"), [("galley", 12, "infantry", 21), ("archer", 6, "galley", 15)]
)
def test_a_shooter_closes_in_on_an_enemy_on_other_ground(arena, hunter, start, prey, at):
    field = arena(RIVER, **CLASSES)
    (victim,) = field.spawn(prey, 2, (at, 7), passive=True)
    full = field.health(victim)
    field.spawn(hunter, 1, (start, 7), order="advance")
    field.run(3)
    assert not esper.entity_exists(victim) or field.health(victim) < full


def test_a_boat_is_trained_onto_water_and_is_not_for_sale_without_any(arena):
    castle, rules = [{"kind": "castle", "team": 1, "at": [5, 7]}], {"starting_gold": 200}
    field = arena(RIVER, castle, rules=rules, generals=("idle", "idle"), **CLASSES)
    field.match.buy("galley", 1)
    field.run(10)
    assert {terrain_under(field, galley) for galley in field.find("galley", 1)} == {"water"}
    dry = arena(["." * 30] * 14, castle, rules=rules, **CLASSES)
    with pytest.raises(InputError, match="galley is not for sale"):
        dry.match.buy("galley", 1)
    (stranded,) = dry.spawn("galley", 1, (20, 7), order="move", target=point(25, 7))
    dry.run(1)
    assert dry.tile(stranded) == (20, 7)


@pytest.mark.parametrize(("kind", "row"), [("cavalry", 3), ("ogre", 8.5), ("titan", 15)])
@pytest.mark.parametrize("order", ["move", "take_mine"])
def test_a_unit_takes_the_nearest_gap_that_it_fits(arena, kind, row, order):
    gaps = {3, 8, 9, 14, 15, 16}
    terrain = ["." * 10 + ("." if y in gaps else "#") + "." * 14 for y in range(20)]
    field = arena(terrain, [{"kind": "mine", "at": [21, 3]}], **CLASSES)
    goal = point(17, 3) if order == "move" else field.find("mine")[0]
    (unit,) = field.spawn(kind, 1, (4, 3), order=order, target=goal)
    for _ in range(200):
        field.run(0.1)
        if field.tile(unit)[0] >= 10:
            break
    assert field.tile(unit) == pytest.approx((10, row), abs=0.4)


@pytest.mark.parametrize("kind", ["ogre", "titan"])
@pytest.mark.parametrize("start", [(3, 10), (22, 10), (12, 3), (12, 17), (5, 3), (19, 17)])
def test_a_wide_unit_reaches_a_castle_from_any_side(arena, kind, start):
    units = {name: rule | {"health": 1e6} for name, rule in UNITS.items()}
    field = arena(["." * 25] * 21, [{"kind": "castle", "team": 2, "at": [12, 10]}], movements=MOVEMENTS, units=units)
    (castle,) = field.find("castle")
    full = field.health(castle)
    field.spawn(kind, 1, start, order="attack_castle", target=castle)
    field.run(8)
    assert field.health(castle) < full


@pytest.mark.parametrize("seed", range(4))
def test_no_crowd_or_flight_puts_a_unit_on_ground_that_it_cannot_cross(arena, seed):
    random = Random(seed)
    patches = [random.choices("....~~#T", k=8) for _ in range(6)]
    terrain = ["".join(symbol * 3 for symbol in row) for row in patches for _ in range(3)]
    fleeing = {"start": "run", "states": {"run": {"do": "move_away"}}}
    units = {name: rule | {"health": 1e6, "behaviors": {"move": "flee"}} for name, rule in UNITS.items()}
    field = arena(terrain, keeps=False, movements=MOVEMENTS, units=units, behaviors={"flee": fleeing})
    crowd = {kind: field.spawn(kind, 1, (10, 9), 8, "advance") for kind in UNITS}
    for kind in UNITS:
        crowd[kind] += field.spawn(kind, 2, (13, 9), 8, "move", point(0, 0))
    barred = np.pad(np.isin([list(row) for row in terrain], ["~", "#"]), 1, constant_values=True)
    rows, columns = np.nonzero(barred)
    for _ in range(20):
        field.run(0.5)
        assert {terrain_under(field, galley) for galley in crowd["galley"]} == {"water"}
        for kind, clearance in (("ranger", 0), ("ogre", 0.5), ("titan", 1)):
            for x, y in map(field.tile, crowd[kind]):
                assert np.maximum(abs(columns - 1 - x), abs(rows - 1 - y)).min() > 0.5 + clearance


def test_the_predicted_path_is_that_of_the_class(arena):
    field = arena(RIVER, **CLASSES)
    field.spawn("griffin", 1, (3, 7), order="move", target=point(26, 7))
    field.run(1)
    path = PathPredictor(field.match.stage).path(frame := field.match.frame(), len(frame.figures) - 1)
    assert abs(path[-1] - complex(*point(26, 7))) < TILE


def test_a_reload_lands_fliers_and_a_snapshot_brings_them_back(tmp_path):
    flying = rules_with(tmp_path, movements=MOVEMENTS, units={"cavalry": {"movement": "flying"}})
    with Match(flying, "skirmish", map="lakeside") as match:
        water = np.argwhere(match.stage.tiles == match.stage.terrains.index("water"))

        def over_water():
            figures = match.frame().figures
            under = match.stage.tiles[(figures["y"] // TILE).astype(int), (figures["x"] // TILE).astype(int)]
            return (under == match.stage.terrains.index("water")).sum()

        def hash_after(ticks):
            match.step(ticks)
            return state_hash(match.world)

        match.step(100)
        match.spawn("cavalry", 1, point(*water[len(water) // 2][::-1]))
        moment, flown = match.snapshot(), over_water()
        expected = hash_after(100)
        match.restore(moment)
        match.reload(load_rules())
        assert flown > 0 and over_water() == 0
        assert hash_after(100) != expected
        match.restore(moment)
        match.reload(flying)
        assert hash_after(100) == expected


def test_a_branch_repeats_a_match_whose_classes_were_reloaded(tmp_path):
    rules = rules_with(tmp_path, movements=MOVEMENTS, units={"cavalry": {"movement": "flying"}})
    with Footage.live(Match(rules, "skirmish", map="lakeside")) as footage:
        footage.extend(60)
        footage.match.reload(rules.amended("test", {"units": {"archer": {"movement": "sailing", "radius": 20}}}))
        footage.extend(160)
        footage.save(path := tmp_path / "match.crenel")
        expected = footage.match.run(0).state_hash
    with Footage.open(path) as original, branch(original, 100) as again:
        again.extend(160)
        assert again.match.run(0).state_hash == expected


def test_a_class_that_no_unit_has_is_not_built_and_changes_nothing(base, tmp_path):
    hashes = []
    for rules in (base, rules_with(tmp_path, movements=MOVEMENTS)):
        with Match(rules, "skirmish") as match:
            match.step(300)
            hashes.append(state_hash(match.world))
            assert len(match.stage.landscape.path_maps.fields) == 1
    assert hashes[0] == hashes[1]


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        ({"units": {"archer": {"movement": "flyng"}}}, r"units.archer.movement: unknown movement 'flyng'.*flying"),
        ({"movements": {"odd": {"costs": {"watr": 1}}}}, r"movements.odd.costs.watr: unknown terrain 'watr'.*water"),
        ({"movements": {"odd": {"costs": {"water": 0.01}}}}, r"costs.water: must be at least 0.1, or 0 to block"),
        ({"movements": {"odd": {"others": 0.01}}}, r"odd.others: must be at least 0.1, or 0 to block"),
        ({"movements": {f"class{number}": {} for number in range(17)}}, r"movements: .*16"),
    ],
)
def test_mistakes_are_named(tmp_path, tables, message):
    with pytest.raises(InputError, match=message):
        rules_with(tmp_path, **{"movements": MOVEMENTS} | tables)
