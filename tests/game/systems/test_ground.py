import math

import esper
import numpy as np
import pytest

from crenel.engine.ecs import Kinds
from crenel.engine.ecs.snapshot import state_hash
from crenel.engine.space.grid import Grid
from crenel.engine.space.search import Search
from crenel.game import Health, Match, load_rules
from crenel.game.generals.plans import Plans, Site, Travel
from crenel.game.maps import changing_ground
from crenel.game.maps.path_maps import PathMaps, can_walk, is_free
from crenel.game.model.quantities import TILE
from crenel.game.replay.frame_checks import check_frames
from crenel.game.systems.components import Identity
from crenel.game.systems.spawning import spawn
from crenel.tools.bench import ground as benchmark

BUILDINGS = {"block": {"footprint": 1}, "hall": {"footprint": 3, "health": 500, "income": {"gold": 1}}}
PASS = ["." * 10 + "#" + "." * 10] * 4 + ["." * 21] + ["." * 10 + "#" + "." * 10] * 4


def pixels(*tiles):
    return tuple((tile + 0.5) * TILE for tile in tiles)


def build(field, kind, team, at):
    x, y = pixels(*at)
    (row,) = spawn(field.world, field.world.get(Kinds).numbers[kind], team, [x], [y])
    return field.world.tables[Identity].entities[row]


def is_open(field, at, footprint=1):
    return is_free(field.world[Grid], *at, footprint)


def joined(field, start, end, team=1, kind="infantry", half_side=0.0):
    number = field.world.get(Kinds).numbers[kind]
    return can_walk(field.world.get(PathMaps), number, team, *pixels(*start), *pixels(*end), half_side)


def test_a_new_building_blocks_its_tiles_and_moves_units_out(arena):
    field = arena(buildings=BUILDINGS)
    units = field.spawn("infantry", 1, (20, 20), count=5)
    assert is_open(field, (20, 20), 3)
    build(field, "hall", 1, (20, 20))
    assert [is_open(field, (column, 20)) for column in range(18, 23)] == [True, False, False, False, True]
    assert [is_open(field, (column, 20), 3) for column in (22, 23, 58, 59, 99)] == [False, True, True, False, False]
    assert all(max(abs(x - 20), abs(y - 20)) == 2 for x, y in map(field.tile, units))


@pytest.mark.parametrize("how", ["razed", "deleted", "cleared away", "moved"])
def test_a_building_that_is_gone_can_be_walked_over(arena, how):
    objects = [{"kind": "hall", "team": 3, "at": [20, 20]}]
    field = arena(objects=objects, generals=["idle"] * 3, buildings=BUILDINGS)
    (hall,) = field.find("hall")
    field.spawn("infantry", 1, (5, 5))  # or the match would end in a stalemate
    field.run(1)
    assert not is_open(field, (20, 20))
    if how == "deleted":
        esper.delete_entity(hall)
    elif how == "moved":
        field.move(hall, (30, 30))
    else:
        esper.component_for_entity(hall if how == "razed" else field.find("keep", 3)[0], Health).current = 0
    field.run(0.2)
    assert is_open(field, (20, 20), 3)
    assert is_open(field, (30, 30)) == (how != "moved")
    assert not is_free(field.match.stage.landscape.grid, 20, 20, 1)  # which other matches share


def test_a_match_that_ends_with_a_castle_never_copies_the_map(base):
    with Match(base, "skirmish", 1) as match:
        assert match.run().reason == "castle"
        assert match.world[PathMaps] is match.stage.landscape.path_maps


def test_regions_and_travel_follow_a_pass_that_is_shut_and_opened(arena):
    field = arena(PASS, buildings=BUILDINGS)
    field.spawn("infantry", 1, (2, 2))
    way = field.world[Travel][0, 1]
    block = build(field, "block", 0, (10, 4))
    field.run(0.1)
    assert field.world[Travel][0, 1] == np.inf
    assert (joined(field, (2, 4), (18, 4)), joined(field, (2, 4), (8, 8))) == (False, True)
    assert joined(field, (2, 4), (10, 4), half_side=TILE / 2)
    esper.delete_entity(block)
    field.run(0.1)
    assert joined(field, (2, 4), (18, 4))
    assert field.world[Travel][0, 1] == pytest.approx(way)


@pytest.mark.parametrize("order", ["move", "attack_castle", "advance"])
def test_a_unit_goes_round_what_is_built_in_its_way(arena, order):
    field = arena(["." * 30] * 12, buildings=BUILDINGS)
    target = {"move": pixels(27, 1), "attack_castle": field.find("keep", 2)[0], "advance": None}[order]
    (unit,) = field.spawn("cavalry", 1, (3, 1), order=order, target=target)
    field.run(1)
    for row in range(10):
        build(field, "block", 0, (12, row))
    field.run(25)
    assert field.tile(unit)[0] > 25


def test_a_snapshot_plays_on_exactly_while_fields_are_behind(arena, monkeypatch):
    monkeypatch.setattr(changing_ground.ChangingGround.catch_up, "__defaults__", (1,))
    field = arena(generals=["fsm", "fsm"], buildings=BUILDINGS)
    for team in (1, 2):
        field.spawn("infantry", team, (20 * team, 10), 20, "attack_castle", field.find("keep", 3 - team)[0])

    def play_on():
        for row in range(12):
            build(field, "hall", 1 + row % 2, (30, 1 + 3 * row))
            field.run(0.3)
        field.run(10)
        return state_hash(field.world), field.world.get(PathMaps).fields[:, :3].tobytes()

    before = field.match.snapshot()
    build(field, "castle", 1, (10, 5))
    field.run(0.3)
    assert field.world[changing_ground.ChangingGround].is_behind
    during, played = field.match.snapshot(), play_on()
    field.match.restore(before)
    assert is_open(field, (10, 5))
    assert len(field.world[Site]) == len(field.world[Travel]) == 2
    field.match.restore(during)
    assert play_on() == played


def test_a_reload_keeps_the_changes_and_takes_on_new_rules(arena, tmp_path):
    field = arena(objects=[{"kind": "block", "at": [5, 5]}], buildings=BUILDINGS)
    esper.delete_entity(field.find("block")[0])
    build(field, "hall", 1, (20, 20))
    build(field, "mine", 0, (40, 20))
    field.spawn("infantry", 1, (2, 2))
    field.run(1)
    settings = ["buildings.hall.footprint=5", 'units.ram={ extends = "infantry", radius = 30 }']
    field.match.reload(load_rules([tmp_path / "stage.toml", tmp_path / "test.toml"], settings))
    assert (is_open(field, (5, 5)), is_open(field, (22, 20)), is_open(field, (23, 20))) == (True, False, True)
    (ram,) = field.spawn("ram", 1, (12, 20), order="take_mine", target=field.find("mine")[0])
    field.run(30)
    assert field.tile(ram)[0] > 34


@pytest.mark.parametrize("general", ["fsm", "minimax"])
def test_a_castle_and_a_mine_that_are_built_become_sites(arena, general):
    field = arena(generals=[general, "idle"], buildings={"castle": {"health": 300}, "mine": {"cost": 1e6}})
    field.spawn("infantry", 1, (3, 3), count=30, order=None)
    field.run(1)
    mine, castle = build(field, "mine", 0, (10, 20)), build(field, "castle", 2, (25, 25))
    field.run(1)
    assert (field.world[Plans]["mine"][1], field.world[Plans]["enemy_castle"][1]) == (2, 3)
    frames, was_taken = [], False
    while esper.entity_exists(castle) and field.match.tick < 2000:
        field.run(2)
        frames.append(field.match.frame())
        was_taken |= field.owner(mine) == 1
    assert not esper.entity_exists(castle)
    assert was_taken or general == "minimax"
    check_frames(frames, field.match.stage)


def test_recruits_appear_on_the_side_from_which_they_can_walk_out(arena):
    terrain = ["####" + "." * 16] * 3 + ["." * 20] * 3 + ["####" + "." * 16] * 3
    objects = [{"kind": "castle", "team": 1, "at": [2, 4]}, {"kind": "castle", "team": 2, "at": [18, 4]}]
    field = arena(terrain, objects, keeps=False, rules={"starting_gold": 5000})
    field.match.buy("infantry", 1, 20)
    field.run(21)
    recruits = [event for event in field.match.frame().events if event.what == "trained" and event.team == 1]
    assert len(recruits) >= 20
    assert {event.x // TILE for event in recruits} == {4}
    assert len({event.y for event in recruits}) > 2


def test_a_wide_recruit_appears_on_the_side_with_a_gap_that_it_fits(arena):
    terrain = ["....###" + "." * 13] * 3 + ["." * 20] * 3 + ["....###" + "." * 13] * 3 + ["." * 20]
    objects = [{"kind": "castle", "team": 1, "at": [5, 4]}, {"kind": "castle", "team": 2, "at": [18, 4]}]
    units = {"ram": {"extends": "infantry", "radius": 30}}
    field = arena(terrain, objects, keeps=False, units=units, rules={"starting_gold": 9000})
    field.match.buy("ram", 1, 15)
    field.match.buy("infantry", 1, 15)
    field.run(31)
    sides = {}
    for event in field.match.frame().events:
        if event.what == "trained" and event.team == 1:
            sides.setdefault(field.match.stage.kinds[event.kind], set()).add(event.x > 5 * TILE)
    assert (sides["ram"], sides["infantry"]) == ({True}, {True, False})


def test_crowds_with_several_goals_all_find_their_way_when_they_must_share_searches(arena):
    field = arena(["." * 120] * 90, buildings=BUILDINGS)
    for row in range(88):
        build(field, "block", 0, (60, row))
    goals = [(70, row) for row in range(5, 80, 10)]
    squads = [field.spawn("cavalry", 1, (50, 45), 25, "move", pixels(*goal)) for goal in goals]
    field.run(0.1)
    assert field.world[Search].progress.allowance < 0
    field.run(150)
    for goal, units in zip(goals, squads, strict=True):
        assert all(math.dist(field.tile(unit), goal) < 7 for unit in units)


def test_the_benchmark_times_every_tick_of_each_case():
    for case in benchmark.CASES.values():
        assert benchmark.measure(case, side=160, units=40, ticks=5, seed=1).shape == (5,)
