import os
import pickle
import shutil
import sys
import time
from dataclasses import replace

import pytest

from crenel.engine.errors import InputError
from crenel.game import MatchSpec, load_rules
from crenel.game.rules import packed_rules
from crenel.game.rules.packed_rules import PackedRules

PLUGIN = "from crenel.game import Plugin\nplugin = Plugin()\n"


@pytest.fixture(scope="module")
def base():
    return load_rules()


def fingerprint(rules, asked=None):
    return PackedRules.of(rules, "duel", asked).fingerprint


def glimpse(rules, spec):
    with spec.start(rules) as match:
        return replace(match.run(60), cpu_seconds=0)


def write_map(path, corner="."):
    path.write_text("type octile\nheight 40\nwidth 40\nmap\n" + corner + ("." * 40 + "\n")[1:] + ("." * 40 + "\n") * 39)
    return str(path)


@pytest.mark.parametrize(
    "spec",
    [
        MatchSpec("classic", 3, "random"),
        MatchSpec("siege", 3),
        MatchSpec("skirmish", 3, generals=["neural", "fuzzy"]),
        MatchSpec("duel", 3, armies=[{"pikeman": 5}, {"cavalry": 5}]),
    ],
    ids=lambda spec: spec.scenario,
)
def test_it_plays_as_the_rules_that_it_was_made_of(spec):
    rules = load_rules(["pikemen"])
    assert glimpse(PackedRules.of(rules, spec.scenario, spec.map).open(), spec) == glimpse(rules, spec)


def test_its_generals_sense_resources():
    rules = load_rules(settings=["resources.stone.start=5", 'generals.fsm.transitions.raid.when="stone > 4"'])
    spec = MatchSpec("skirmish", 1)
    assert glimpse(PackedRules.of(rules, spec.scenario, spec.map).open(), spec) == glimpse(rules, spec)


def test_it_needs_none_of_their_files(tmp_path):
    (tmp_path / "extra.py").write_text(PLUGIN)
    (tmp_path / "mod.toml").write_text("units.archer.speed = 50")
    rules = load_rules([tmp_path / "mod.toml"], plugins=[tmp_path / "extra.py"])
    spec = MatchSpec("skirmish", 1, write_map(tmp_path / "field.map"))
    expected, sent = glimpse(rules, spec), pickle.dumps(PackedRules.of(rules, spec.scenario, spec.map))
    shutil.rmtree(tmp_path)
    packed = pickle.loads(sent)
    assert glimpse(packed.open(), replace(spec, map=packed.map)) == expected


@pytest.mark.parametrize(
    ("change", "counts"),
    [
        ({"units": {"archer": {"speed": 45.5}}}, True),
        ({"terrain": {"forest": {"cost": 9}}}, True),
        ({"scenarios": {"duel": {"overrides": {"rules": {"time_limit": 7}}}}}, True),
        ({"scenarios": {"duel": {"deployment": {"scatter": 33}}}}, True),
        ({"scenarios": {"siege": {"overrides": {"rules": {"time_limit": 7}}}}}, False),
        ({"units": {"archer": {"sprite": "cavalry"}}}, False),
        ({"generals": {"fsm": {"description": "Other words."}}}, False),
        ({"generals": {"fsm": {"display_name": "Other", "portrait": "archer"}}}, False),
        ({"viewer": {"effects": {"arc": 0.2}}}, False),
    ],
    ids=str,
)
def test_its_fingerprint_follows_what_can_change_a_match(base, change, counts):
    assert (fingerprint(base.amended("test", change)) != fingerprint(base)) == counts


def test_a_statuss_look_does_not_count(base):
    plain, green, slow = (
        fingerprint(base.amended("test", {"statuses": {"ill": status}}))
        for status in ({}, {"look": {"tint": "#00ff00"}}, {"scale": {"speed": 0.5}})
    )
    assert plain == green != slow


def test_the_looks_of_triggers_and_upgrades_do_not_count(base):
    def with_look(sprite, heal=1):
        look = {"look": {"sprite": sprite}}
        mod = {
            "units": {"archer": {"triggers": {"mend": {"every": 1, "heal": heal} | look}}},
            "upgrades": {"lore": look},
        }
        return fingerprint(base.amended("test", mod))

    assert with_look("mine") == with_look("castle") != with_look("castle", heal=2)


def test_ancestry_counts_since_bonuses_follow_it(base):
    def heir_of(parent):
        middle = {"extends": "infantry", "abstract": True}
        return base.amended("test", {"units": {"guard": middle, "heir": {"extends": parent}}})

    assert fingerprint(heir_of("guard")) != fingerprint(heir_of("infantry"))


def test_a_map_counts_by_its_contents(tmp_path):
    first, edited, undone = (fingerprint(load_rules(), write_map(tmp_path / "a.map", corner)) for corner in ".@.")
    assert first == undone != edited


def test_a_plugin_counts_by_the_source_that_was_loaded(tmp_path):
    path = tmp_path / "extra.py"
    path.write_text(PLUGIN)
    rules = load_rules(plugins=[path])
    before = fingerprint(rules)
    path.write_text(PLUGIN + "LUCK = 2\n")
    assert fingerprint(rules) == before != fingerprint(load_rules(plugins=[path]))


def test_a_plugin_in_a_package_brings_the_source_of_all_of_it(tmp_path, monkeypatch):
    (tmp_path / "lucky").mkdir()
    for name, text in {"__init__": PLUGIN, "odds": "LUCK = 2"}.items():
        (tmp_path / "lucky" / f"{name}.py").write_text(text)
    monkeypatch.syspath_prepend(tmp_path)
    (script,) = load_rules(plugins=["lucky"]).plugins.scripts
    del sys.modules["lucky"]
    assert b"LUCK = 2" in script.source


def test_the_code_counts_but_not_the_viewer(tmp_path, monkeypatch):
    (tmp_path / "viewer").mkdir()
    monkeypatch.setattr(packed_rules, "__file__", str(tmp_path / "rules" / "packed_rules.py"))

    def after(name, text):
        (tmp_path / name).write_text(text)
        return packed_rules.simulation_code.__wrapped__()

    assert after("match.py", "a = 1") == after("viewer/theme.py", "") != after("match.py", "a = 2")


@pytest.mark.parametrize(("age", "reusable"), [(120, True), (30, False), (-3600, True)])
def test_results_are_not_reused_if_the_source_was_saved_after_its_import(base, tmp_path, monkeypatch, age, reusable):
    packed_rules.simulation_code()
    (tmp_path / "match.py").touch()
    os.utime(tmp_path / "match.py", (time.time() - age,) * 2)
    monkeypatch.setattr(packed_rules.engine, "IMPORTED_AT", time.time() - 60)
    monkeypatch.setattr(packed_rules, "_source_files", lambda: {"match.py": tmp_path / "match.py"})
    monkeypatch.setattr(packed_rules, "is_edited_since_import", packed_rules.is_edited_since_import.__wrapped__)
    assert PackedRules.of(base, "duel", None).reusable == reusable


def test_python_the_libraries_and_numbas_settings_count(base, monkeypatch):
    codes, usual = {packed_rules.simulation_code.__wrapped__()}, fingerprint(base)
    for newer in ("llvmlite", "pydantic"):
        monkeypatch.setattr(packed_rules, "version", lambda library, newer=newer: library == newer)
        codes.add(packed_rules.simulation_code.__wrapped__())
    with monkeypatch.context() as patch:
        patch.setattr(sys, "version_info", (3, 99))
        codes.add(packed_rules.simulation_code.__wrapped__())
    monkeypatch.setenv("NUMBA_OPT", "1")
    assert (len(codes), fingerprint(base) != usual) == (4, True)


def test_other_code_has_another_fingerprint_and_refuses_it(base, monkeypatch):
    packed = PackedRules.of(base, "duel", None)
    monkeypatch.setattr(packed_rules, "simulation_code", lambda: "newer")
    assert fingerprint(base) != packed.fingerprint
    with pytest.raises(InputError, match="another version"):
        packed.open()
