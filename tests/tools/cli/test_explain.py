from pathlib import Path

import pytest

from crenel.game import load_rules


def lines(reply):
    return [Path(place["file"]).read_text().splitlines()[place["line"] - 1] for place in reply["sources"]]


def test_each_line_that_shaped_a_value_is_given_oldest_first(crenel, tmp_path):
    first, second = tmp_path / "first.toml", tmp_path / "second.toml"
    first.write_text("[units.soldier]\ncost = 100")
    second.write_text('\n[units."*"]\ncost = { multiply = 1.5 }')
    reply = crenel("explain units.archer.cost --json --mod", first, "--mod", second).json
    assert reply["value"] == 150
    assert lines(reply) == ["cost = 200", "cost = 100", "cost = { multiply = 1.5 }"]
    assert reply["ancestors"] == ["soldier", "default"]


def test_a_setting_has_no_line(crenel):
    reply = crenel("explain rules.starting_gold --json --set rules.starting_gold={add=1}").json
    assert (reply["value"], reply["sources"][-1]) == (101, {"file": "--set", "line": None})


def test_a_scenario_adds_its_overrides(crenel):
    plain, rich = (crenel(f"explain buildings.mine.income.gold {where} --json").json for where in ("", "skirmish"))
    assert rich["value"] == load_rules().for_scenario("skirmish").buildings["mine"].income.gold != plain["value"]
    assert rich["sources"][-1]["file"].endswith("skirmish.toml")


def test_a_table_shows_each_value_with_its_sources(crenel):
    words = "explain units.archer --set units.archer.weapon.damage=77"
    reply = crenel(f"{words} --json").json
    assert reply["value"]["weapon"]["damage"] == 77
    assert reply["sources"][-1]["file"] == "--set"
    row = next(line for line in crenel(words).out.splitlines() if "weapon.damage" in line)
    assert row.split()[1] == "77"
    assert "units.toml:" in row


@pytest.mark.parametrize("table", list(type(load_rules()).model_fields))
def test_every_table_can_be_explained(crenel, table):
    assert crenel(f"explain {table} --json").json["description"]


def test_defaults_and_unset_keys_say_so(crenel):
    assert "this is the default" in crenel("explain units.archer.weapon.splash").out
    assert "is not set" in crenel("explain units.archer.aura").out
    assert crenel("explain units.archer.aura --json").json["value"] is None


def test_an_abstract_entry_has_only_what_it_hands_down(crenel):
    assert crenel("explain units.soldier.cost --json --set units.soldier.cost=7").json["value"] == 7
    assert "health" not in crenel("explain units.soldier --json").json["value"]


def test_an_item_of_a_list(crenel):
    reply = crenel("explain scenarios.siege.generals[1] --json").json
    assert reply["value"] == "turtle"
    assert lines(reply) == ['generals = ["rusher", "turtle"]']


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("units.archr.speed", "did you mean 'archer'"),
        ("units.archer.weapon.damge", "did you mean 'damage'"),
        ("units.archer.damage", "did you mean 'weapon.damage'"),
        ("archer.speed", "did you mean units.archer.speed"),
        ("units.archer.speed.top", "is a value"),
        ("units.archer.aura.heal", "units.archer.aura is not set"),
        ("scenarios.siege.generals[2]", "a list of 2"),
        ("units.cavalry.speed --set units.cavalry.remove=true", "was removed at --set"),
        ("units..speed", "is not a key"),
        ("rules skirmsh", "did you mean 'skirmish'"),
    ],
)
def test_a_key_that_leads_nowhere_is_refused(crenel, words, message):
    reply = crenel(f"explain {words}")
    assert (reply.code, reply.out) == (2, "")
    assert message in reply.err


def test_explaining_a_trigger_warns_of_nothing(crenel, tmp_path, recwarn):
    (tmp_path / "mod.toml").write_text("units.archer.triggers.a = { every = 1, heal = 1 }")
    assert crenel("explain units.archer.triggers.a --mod", str(tmp_path / "mod.toml")).code == 0
    assert not recwarn.list
