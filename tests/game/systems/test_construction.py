import pytest

from crenel.engine.ecs import Kinds, state_hash
from crenel.game import load_rules
from crenel.game.model.frame import EventKind
from crenel.game.systems.components import Construction, Identity
from crenel.game.systems.construction import start_construction
from crenel.game.systems.movement import walk
from crenel.game.systems.unit_index import index_units

FORT = {"extends": "tower", "build_seconds": 4, "health": 1000, "income": {"gold": 10}, "vital": True}


def begin(field, kind, team=1, at=(10, 10)):
    row = start_construction(field.world, field.world.get(Kinds).numbers[kind], team, *at)
    return field.world.tables[Identity].entities[row]


def unfinished(field):
    return field.world[Construction]["progress"][field.world[Construction]["present"]].tolist()


def test_it_gains_health_as_it_rises_and_is_done_on_time(arena):
    field = arena(buildings={"fort": FORT})
    fort = begin(field, "fort")
    assert field.health(fort) == pytest.approx(100)
    field.run(seconds=2)
    assert (field.health(fort), unfinished(field)) == (pytest.approx(550), [pytest.approx(0.5)])
    field.run(seconds=2)
    assert (field.health(fort), unfinished(field)) == (pytest.approx(1000), [])
    events = [(event.what, event.tick, event.team) for event in field.match.frame().events]
    assert events == [(EventKind.STARTED, 1, 1), (EventKind.BUILT, 40, 1)]


def test_it_does_nothing_until_it_is_done(arena):
    field = arena(buildings={"fort": FORT})
    begin(field, "fort")
    (enemy,) = field.spawn("infantry", team=2, at=(14, 10), passive=True)
    field.run(seconds=3.9)
    assert (field.health(enemy), field.team(1).earned, field.team(1).castles) == (145, 0, 1)
    field.run(seconds=2.1)
    assert field.health(enemy) < 145
    assert (field.team(1).earned, field.team(1).castles) == (pytest.approx(20), 2)


def test_it_can_be_razed_meanwhile(arena):
    field = arena(buildings={"fort": {**FORT, "build_seconds": 400, "health": 100}})
    begin(field, "fort")
    field.spawn("archer", team=2, at=(14, 10))
    field.run(seconds=3)
    assert not field.find("fort")
    assert not unfinished(field)


def test_damage_is_still_there_when_it_is_done(arena):
    field = arena(buildings={"fort": FORT})
    fort = begin(field, "fort")
    field.spawn("archer", team=2, at=(14, 10))
    field.run(seconds=4)
    assert not unfinished(field)
    assert 900 < field.health(fort) < 980


def test_it_goes_on_from_a_snapshot_as_it_did(arena):
    field = arena(buildings={"fort": FORT})
    begin(field, "fort")
    field.run(seconds=1)
    snapshot = field.match.snapshot()
    field.run(seconds=5)
    first = state_hash(field.world)
    field.match.restore(snapshot)
    assert unfinished(field) == [pytest.approx(0.25)]
    field.run(seconds=5)
    assert state_hash(field.world) == first


def test_new_rules_change_its_pace_and_its_traits_wait(arena, tmp_path):
    field = arena(buildings={"hut": {"build_seconds": 10, "health": 50}})
    begin(field, "hut")
    field.spawn("infantry", team=1, at=(30, 30))
    field.run(seconds=5)
    changes = ["buildings.hut.build_seconds=2", "buildings.hut.income={ gold = 10 }"]
    field.match.reload(load_rules([tmp_path / "stage.toml", tmp_path / "test.toml"], changes))
    field.run(seconds=1)
    assert (unfinished(field), field.team(1).earned) == ([], 0)
    field.run(seconds=1)
    assert field.team(1).earned == pytest.approx(10)
    assert field.health(field.find("hut")[0]) == pytest.approx(50)


def test_its_triggers_begin_when_it_is_done(arena):
    rows = {"gift": {"on": "spawn", "pay": {"gold": 100}}, "toll": {"every": 1, "pay": {"gold": 1}}}
    field = arena(buildings={"shrine": {"build_seconds": 4, "triggers": rows}})
    begin(field, "shrine")
    field.spawn("infantry", team=1, at=(30, 30))
    field.run(seconds=4)
    assert field.team(1).earned == 0
    field.run(seconds=2.5)
    assert field.team(1).earned == 102


def test_a_walker_stays_out_of_a_building_that_is_begun_in_the_middle_of_a_tick(arena):
    field = arena(buildings={"fort": FORT})
    (walker,) = field.spawn("infantry", team=1, at=(10, 10), order="move", target=(1_500, 336))
    field.run(seconds=1)
    field.world.call(index_units)
    site = tuple(map(round, field.tile(walker)))
    begin(field, "fort", at=site)
    field.world.call(walk)
    assert tuple(map(round, field.tile(walker))) != site
