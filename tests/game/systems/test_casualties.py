from collections import Counter

import esper
import pytest

from crenel.game import Health, Match, load_rules
from crenel.game.systems import casualties


def test_a_death_is_kept_by_team_kind_time_and_square(arena):
    field = arena()  # 60 tiles wide, so a square has two to a side
    field.spawn("infantry", 1, (20, 10))
    field.run(seconds=10)
    (archer,) = field.spawn("archer", 2, (20.6, 10.6), passive=True)
    esper.component_for_entity(archer, Health).current = 1
    result = field.match.run(300)
    assert result.deaths == [[10, 5, 1]]
    assert [team.deaths for team in result.teams] == [{}, {"archer": [[10 // result.period, 10, 5, 1]]}]
    assert [team.kills for team in result.teams] == [{"infantry": {"archer": 1}}, {}]


def test_the_dead_get_the_credit_for_what_their_triggers_kill(arena):
    blast = {"blast": {"on": "death", "to": "enemies", "radius": 100, "damage": 1000}}
    field = arena(units={"cavalry": {"health": 1, "triggers": blast}})
    field.spawn("infantry", 1, (20, 10))
    field.spawn("cavalry", 2, (20.6, 10), passive=True)
    assert [team.kills for team in field.match.run(100).teams] == [
        {"infantry": {"cavalry": 1}},
        {"cavalry": {"infantry": 1}},
    ]


def test_an_old_wound_earns_no_kill(arena):
    field = arena(units={"cavalry": {"triggers": {"expire": {"every": 10, "when": "health < 1", "damage": 1000}}}})
    (infantry,) = field.spawn("infantry", 1, (20, 10))
    field.spawn("cavalry", 2, (20.6, 10), passive=True)
    field.run(seconds=2)
    esper.delete_entity(infantry)
    first, second = field.match.run(150).teams
    assert (bool(first.damage), second.losses, first.kills) == (True, 1, {})


def test_the_counts_add_up_however_often_their_rows_are_merged(base, monkeypatch):
    with Match(base, "classic") as match:
        roomy = match.run()
    monkeypatch.setattr(casualties, "_FIRST_ROOM", 1)
    with Match(base, "classic") as match:
        result = match.run()
    assert (result.teams, result.deaths) == (roomy.teams, roomy.deaths)
    for team, enemy in (result.teams, result.teams[::-1]):
        lost = {kind: sum(count for *_, count in rows) for kind, rows in team.deaths.items()}
        assert sum(lost.values()) == team.losses > 0
        killed = sum(map(Counter, enemy.kills.values()), Counter())
        assert {kind: count for kind, count in killed.items() if kind in base.units} == lost


@pytest.mark.parametrize("removed", [False, True])
def test_kills_keep_their_names_when_a_reload_renumbers_the_kinds(tmp_path, removed):
    def rules(*names):
        (mod := tmp_path / f"{len(names)}.toml").write_text("".join(f'units.{n}.extends = "archer"\n' for n in names))
        return load_rules([mod])

    with Match(rules("first", "second"), "classic") as match:
        for kind, x in (("first", 300), ("second", 700)):
            match.spawn(kind, 1, (x, 300), count=8)
            match.spawn("archer", 2, (x, 300))
        before = match.run(50).teams[0].kills
        match.reload(rules("second") if removed else rules("other", "second", "first"))
        after = match.run(0).teams[0].kills
    assert before == {"first": {"archer": 1}, "second": {"archer": 1}}
    assert after == ({"second": {"archer": 1}} if removed else before)
