import math

import esper
import numpy as np
import pytest

from crenel.engine.space.strategies import Strategy
from crenel.game import Match
from crenel.game.viewer.insight.paths import PathPredictor


def river(ford):
    return ["." * 30 + ("," if row == ford else "~") + "." * 29 for row in range(40)]


@pytest.mark.parametrize("strategy", Strategy)
def test_a_hunter_finds_the_far_ford(arena, strategy):
    field = arena(river(ford=38), rules={"navigation": {"strategy": strategy.key}})
    (quarry,) = field.spawn("archer", 2, (33, 5), passive=True)
    field.spawn("cavalry", 1, (27, 5), order="attack_enemy", target=quarry)
    field.run(400 if strategy == Strategy.DEPTH_FIRST else 45)
    assert not esper.entity_exists(quarry)


@pytest.mark.parametrize(("ford", "caught"), [(23, True), (2, False)])
def test_a_passer_by_makes_only_a_short_detour_for_an_enemy(arena, ford, caught):
    field = arena(river(ford), [{"kind": "mine", "at": [20, 35]}])
    (enemy,) = field.spawn("archer", 2, (32, 20), passive=True)
    (rider,) = field.spawn("cavalry", 1, (28, 18), order="take_mine", target=field.find("mine")[0])
    field.run(30)
    assert esper.entity_exists(enemy) != caught
    assert math.dist(field.tile(rider), (20, 35)) * 32 < 200


def test_a_road_round_a_forest_beats_the_straight_line(arena):
    terrain = ["=" * 60] * 8 + ["=" * 12 + "T" * 36 + "=" * 12] * 32
    field = arena(terrain, [{"kind": "mine", "at": [54, 12]}])
    (rider,) = field.spawn("cavalry", 1, (6, 12), order="take_mine", target=field.find("mine")[0])
    field.run(7)
    column, row = field.tile(rider)
    assert 12 < column < 48
    assert row < 7.5


@pytest.mark.parametrize("speed", [92, 700])
@pytest.mark.parametrize("seed", range(5))
def test_nobody_sticks_among_scattered_rocks(arena, seed, speed):
    tiles = np.where(np.random.default_rng(seed).random((40, 60)) < 0.22, "#", ".")
    tiles[:, :8] = tiles[:, -14:] = "."
    field = arena(list(map("".join, tiles)), [{"kind": "mine", "at": [53, 20]}], units={"cavalry": {"speed": speed}})
    mine = field.find("mine")[0]
    units = [field.spawn("cavalry", 1, (3, row), 2, order="take_mine", target=mine)[0] for row in range(8, 38, 3)]
    field.run(60)
    assert all(math.dist(field.tile(unit), (53, 20)) * 32 < 200 for unit in units)


def test_an_advance_finds_an_enemy_far_out_of_sight(arena):
    field = arena(river(ford=2), keeps=False)
    field.spawn("cavalry", 1, (5, 35), 3, order=None)
    field.spawn("archer", 2, (55, 35))
    assert field.match.run().winner == 1


@pytest.mark.parametrize("enemy_row", [3, 36])
def test_an_advance_with_no_way_across_goes_to_the_bank_opposite_the_enemy(arena, enemy_row):
    field = arena(river(ford=None), keeps=False)
    (archer,) = field.spawn("archer", 1, (20, 20), order="advance")
    field.spawn("infantry", 2, (33, enemy_row), passive=True)
    field.run(60)
    assert field.match.outcome.winner == 1
    assert field.tile(archer)[0] < 30


@pytest.mark.parametrize("is_reloaded", [False, True])
@pytest.mark.parametrize(("strategy", "goes_north"), [("astar", False), ("breadth_first", True)])
def test_a_mod_picks_which_way_a_unit_goes_round_a_wall(arena, strategy, goes_north, is_reloaded):
    """The way to the north has fewer steps, but they are through a forest."""
    terrain = ["." * 26 + "TTTT" + ("~" if 17 < row < 25 else "T") + "TTTT" + "." * 25 for row in range(19)]
    terrain += ["." * 30 + ("~" if row < 24 else ".") + "." * 29 for row in range(19, 40)]
    mod = {"rules": {"navigation": {"strategy": strategy}}}
    field = arena(terrain, mod={"terrain": {"forest": {"cost": 3}}} | ({} if is_reloaded else mod))
    if is_reloaded:
        field.match.reload(field.match.rules.amended("test", mod))
    (quarry,) = field.spawn("archer", 2, (32, 20), passive=True)
    (rider,) = field.spawn("cavalry", 1, (28, 20), order="attack_enemy", target=quarry)
    field.run(0.5)
    frame = field.match.frame()
    overlay = PathPredictor(field.match.stage).path(frame, len(frame.figures) - 1)
    assert (overlay.imag.min() < 18 * 32) == goes_north
    while field.tile(rider)[0] < 30 and field.match.tick < 300:
        field.run(0.1)
    column, row = field.tile(rider)
    assert (column >= 30, row < 20) == (True, goes_north)


@pytest.mark.parametrize("strategy", [Strategy.BREADTH_FIRST, Strategy.DEPTH_FIRST, Strategy.GREEDY])
def test_a_whole_match_is_fought_out_under_the_other_strategies(base, strategy):
    with Match(base.amended("test", {"rules": {"navigation": {"strategy": strategy.key}}}), "skirmish", 1) as match:
        assert match.run().winner is not None
