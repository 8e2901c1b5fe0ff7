"""Firings for which there is not enough: of time, of room for units, or of a resource."""

import numpy as np
import pytest

from crenel.game import MatchSpec, Position, load_rules
from crenel.game.match.tracing import MatchTracer
from crenel.game.systems.area_limit import AreaDebt
from crenel.game.systems.components import Identity
from crenel.game.systems.resources import Stocks
from crenel.game.systems.trigger_spawns import MOST_SPAWNED, army_room

MANA = "resources.mana.start = 25\n"


def mana(field):
    return field.world[Stocks][1:3, 0].tolist()


def test_a_flood_of_spawns_comes_in_parts_and_is_spread_out(stage):
    field = stage("""
        rules.army_limit = 200000
        units.dummy.radius = 4
        units.dummy.triggers.a = { every = 0.1, spawn = "dummy", count = 200000 }
    """)
    for team in (1, 2):
        field.spawn("dummy", team, (20 * team, 20))
    field.run(0.1)
    assert [field.team(team).army for team in (1, 2)] == [1 + MOST_SPAWNED] * 2
    places = field.world[Position][["x", "y"]][field.world[Identity]["is_unit"]]
    assert len(np.unique(places)) >= 2 * MOST_SPAWNED


def test_spawns_stop_when_the_map_is_full(stage, monkeypatch):
    field = stage("rules.army_limit = 200000")
    monkeypatch.setattr("crenel.game.systems.trigger_spawns._MOST_PER_TILE", 0.1)
    room = army_room(field.world)[1]
    field.spawn("dummy", 1, (20, 20), count=5)
    assert (0 < room < MOST_SPAWNED, army_room(field.world)[1]) == (True, room - 5)


@pytest.mark.parametrize(("count", "is_rationed"), [(100, False), (1000, True)])
def test_narrow_areas_in_a_dense_crowd_are_left_out_for_both_teams_alike(stage, count, is_rationed):
    row = '{ on = "spawn", to = "enemies", radius = 200, damage = 0.01 }'
    field = stage("units.dummy.radius = 1\n" + "".join(f"units.dummy.triggers.r{n} = {row}\n" for n in range(8)))
    victims = [field.spawn("dummy", team, (20, 20), count=count)[0] for team in (1, 2)]
    field.run(0.1)
    share = 7e6 / (8 * (2 * count) ** 2) if is_rationed else 1
    assert [1000 - field.health(one) for one in victims] == pytest.approx([0.08 * count * share] * 2, rel=0.1)


@pytest.mark.parametrize(("count", "is_rationed"), [(20, False), (400, True)])
def test_so_is_splash(stage, count, is_rationed):
    field = stage("""
        units.viper.radius = 1
        units.viper.weapon = { damage = 0.001, range = 100, reload = 0.1, splash = 200 }
        units.dummy.triggers.a = { on = "hurt", heal = 1 }
    """)
    for team in (1, 2):
        field.spawn("viper", team, (20, 20), count=count)
    field.run(0.3)
    assert (field.world[AreaDebt]["left_out"].item(0) > 0) == is_rationed


@pytest.mark.parametrize(
    ("keys", "left"),
    [
        ('spawn = "king"', 15),
        ('become = "king"', 15),
        ('spawn = "king", heal = 1', -15),
        ('spawn = "king", pay.gold = 1', -15),
        ('spawn = "archer"', -15),
    ],
)
def test_a_row_with_no_room_and_nothing_else_to_do_pays_nothing(stage, keys, left):
    field = stage(f"""{MANA}
        units.king = {{ extends = "viper", limit = 1 }}
        units.dummy.triggers.a = {{ every = 1, pay.mana = -10, {keys} }}
    """)
    for team in (1, 2):
        field.spawn("dummy", team, (25 * team, 20), count=2)
    field.run(2)
    assert mana(field) == [left, left]


@pytest.mark.parametrize(("when", "left"), [("mana >= 10", 5), ("true", -15)])
def test_casters_do_not_spend_the_same_stock(stage, when, left):
    field = stage(MANA + f'units.dummy.triggers.a = {{ every = 1, when = "{when}", pay.mana = -10, damage = 1 }}')
    casters = [field.spawn("dummy", team, (25 * team, 20), count=4) for team in (1, 2)]
    field.run(1)
    assert mana(field) == [left, left]
    assert [sum(1000 - field.health(one) for one in own) for own in casters] == [(25 - left) / 10] * 2


def trace(tmp_path, text, count):
    (tmp_path / "mod.toml").write_text(text)
    tracer = MatchTracer(load_rules([tmp_path / "mod.toml"]), MatchSpec("duel", 1, armies=[{"infantry": count}] * 2))
    tracer.play(1, 2)
    return tracer


@pytest.mark.parametrize("owner", ["units.infantry", "scenarios.duel"])
def test_a_trace_says_what_blocked_a_row(tmp_path, owner):
    text = f"""{MANA}rules.army_limit = 1
        [{owner}.triggers]
        full = {{ every = 0.1, spawn = "archer", pay.mana = -20 }}
        first = {{ every = 0.1, when = "mana >= 20", pay.mana = -20 }}
        second = {{ every = 0.1, when = "mana >= 20", pay.mana = -20 }}
    """
    tracer = trace(tmp_path, text, 1)
    rows = {key[-1]: (row.fired, row.why) for key, row in tracer.rows() if ".".join(key[:2]) == owner}
    assert rows == {
        "full": (0, "It would have fired 4 times, but a limit on units left no room."),
        "first": (2, None),
        "second": (0, "It would have fired 2 times, but other firings had spent its price."),
    }
    assert tracer.areas == {"narrowed": 0, "left_out": 0}


def test_a_trace_counts_the_areas_that_were_narrowed(tmp_path):
    row = '{ on = "tick", to = "all", radius = 10000, heal = 1 }'
    tracer = trace(tmp_path, "".join(f"units.infantry.triggers.r{n} = {row}\n" for n in range(12)), 1000)
    assert tracer.areas == {"narrowed": 2 * 12 * 2000, "left_out": 0}  # the first as well as the last
