import esper
import pytest

from crenel.game import Health, Match, load_rules
from crenel.game.match.live_rows import live_state
from crenel.game.model.quantities import TILE
from crenel.game.systems.components import Identity

ROWS = {
    "faint": {"priority": 90, "from": "march", "to": "flee", "when": "health < least and state_time > 0.2"},
    "engage": {"when": "enemy_distance < 5"},
}


def id_of(entity):
    return esper.component_for_entity(entity, Identity).id


def test_the_rows_out_of_a_state_come_in_order_with_their_present_values(arena):
    field = arena(behaviors={"advance": {"params": {"least": 0.5}, "transitions": ROWS}})
    (unit,), (enemy,) = field.spawn("infantry", 1, (10, 10), order="advance"), field.spawn("infantry", 2, (14, 10))
    assert live_state(field.match, id_of(unit)) is None  # it has yet to start on its order
    field.run(seconds=0.5)
    live = live_state(field.match, id_of(unit))
    assert (live.machine, live.state) == ("advance", "march")
    assert [(row.name, row.holds) for row in live.rows] == [
        (name, False) for name in ("faint", "rout", "engage", "pinned")
    ]
    assert live.rows[0].values == {"health": 1, "least": 0.5, "state_time": pytest.approx(0.5)}
    apart = abs(complex(*field.tile(unit)) - complex(*field.tile(enemy))) * TILE - 2 * 11
    assert live.rows[2].values == {"enemy_distance": pytest.approx(apart)}

    esper.component_for_entity(unit, Health).current /= 4
    row = live_state(field.match, id_of(unit)).rows[0]
    assert (row.values["health"], row.holds) == (0.25, True)
    field.match.step()
    assert field.state(unit) == "flee"
    assert [live_state(field.match, one) for one in (id_of(enemy), id_of(field.find("keep")[0]), 999)] == [None] * 3


def test_looking_changes_nothing_in_the_match():
    rules = load_rules(["hit-and-run"])
    with Match(rules, "classic", 2) as watched, Match(rules, "classic", 2) as alone:
        states = set()
        for _ in range(6):
            watched.step(150)
            before = watched.run(0).state_hash
            states |= {live[:2] for one in watched.frame().figures["id"] if (live := live_state(watched, one))}
            assert watched.run(0).state_hash == before == alone.run(150).state_hash
    assert len(states) > 3
