from pathlib import Path
from random import Random

import pytest
from PIL import Image

from crenel.game import load_rules

KNIGHT = '[units.knight]\nextends = "cavalry"\ncost = 400\n'
WHOLE = '[units.knight]\nsprite = "cavalry"\ncost = 90\nhealth = 50\nspeed = 30\n'
ROW = 'generals.fsm.transitions.rich = { priority = 1, from = "*", to = "take_mine", when = "gold > 9000" }'


@pytest.fixture
def conflicts(tmp_path, monkeypatch):
    """Load some texts as the mods a, b, c..., and return the warnings that are about two of them."""
    monkeypatch.chdir(tmp_path)

    def load(*texts, settings=()):
        for name, text in zip("abcdefgh", texts, strict=False):
            Path(f"{name}.toml").write_text(text)
        warnings = load_rules(list("abcdefgh"[: len(texts)]), settings).warnings
        return [str(warning) for warning in warnings if "mod.overrules" in warning.message]

    return load


@pytest.mark.parametrize("other", ['[units.knight]\nextends = "infantry"\ncost = 150', WHOLE])
def test_two_definitions_of_one_name_are_reported_once_with_both_lines(conflicts, other):
    (found,) = conflicts(KNIGHT, f"\n\n{other}")
    assert found.startswith("b.toml:3: units.knight: warning: a.toml:1 also defines 'knight'")


@pytest.mark.parametrize(
    ("first", "second", "words"),
    [
        ("units.archer.cost = 50", "units.archer.cost = 60", "units.archer.cost: warning: a.toml:1 sets it to 50,"),
        ("units.archer.cost = 50", "mod.overrules = ['c']\nunits.archer.cost = 60", "a.toml:1 sets it to 50,"),
        ("units.archer.cost.add = 5", "units.archer.cost = 60", "a.toml:1 changes it"),
        ("units.archer.cost = 50", "units.archer.remove = true", "units.archer: warning: a.toml:1 changes it"),
        ('units."*".speed = 50', 'units."*".speed = 60', 'units."*".speed: warning'),
        ("units.default.sight = 500", "units.default.sight = 600", "units.default.sight: warning"),
        ("units.archer.weapon.bonus.archer = 2", "units.archer.weapon.bonus.archer = 3", "bonus.archer: warning"),
        ("units.knight.cost = 1", KNIGHT, "units.knight.cost: warning: a.toml:1 sets it to 1,"),
        (ROW, ROW.replace("9000", "8000"), "rich.when: warning"),
        (*(f"scenarios.classic.overrides.rules.starting_gold = {gold}" for gold in (1, 2)), "starting_gold: warning"),
    ],
)
def test_an_edit_that_a_later_mod_undoes_is_reported(conflicts, first, second, words):
    (found,) = conflicts(first, second)
    assert found.startswith("b.toml:") and words in found


@pytest.mark.parametrize(
    "texts",
    [
        ("units.archer.cost = 50", "units.archer.cost = 50.0"),
        ("units.archer.cost = 50", "units.archer.speed = 60"),
        ("units.archer.cost = 50", "units.archer.cost.multiply = 2", "units.archer.cost.add = 2"),
        ("units.archer.speed = 50", 'units."*".speed.add = 2'),
        ("units.archer.remove = true", "units.archer.remove = true"),
        ("mod.description = 'One.'", "mod.description = 'Two.'"),
        (KNIGHT, KNIGHT),
        (KNIGHT, "units.knight.cost = 300"),
        (WHOLE, "units.knight = { cost = 300, health = 9 }"),
        (KNIGHT, "units.knight.remove = true", WHOLE),
        (KNIGHT, 'units.paladin = { extends = "knight", cost = 500 }'),
        (KNIGHT, f"mod.requires = ['a']\n{WHOLE}"),
        ("units.archer.cost = 50", "mod.overrules = ['a', 'absent']\nunits.archer.cost = 60"),
        (ROW, "generals.fsm.transitions.rich.priority = 2"),
        ("units.archer.cost = 50", "mod.requires = ['a']", "mod.requires = ['b']\nunits.archer.cost = 60"),
    ],
)
def test_mods_that_agree_or_build_on_one_another_are_not_reported(conflicts, texts):
    assert conflicts(*texts, settings=["rules.starting_gold=5"]) == []


def test_two_changes_to_a_third_mods_unit_conflict_with_each_other_alone(conflicts):
    (found,) = conflicts(KNIGHT, "units.knight.cost = 300", "units.knight.cost = 200")
    assert found.startswith("c.toml:1: units.knight.cost: warning: b.toml:1 sets it to 300,")


@pytest.mark.parametrize(("color", "count"), [("red", 0), ("blue", 1)])
def test_one_file_name_conflicts_only_if_the_files_differ(tmp_path, color, count):
    with Image.open(load_rules().file("sprites", "archer", "file")) as sheet:
        size = sheet.size
    for folder, fill in (("one", "red"), ("two", color)):
        (tmp_path / folder).mkdir()
        Image.new("RGBA", size, fill).save(tmp_path / folder / "sheet.png")
        (tmp_path / folder / "mod.toml").write_text('sprites.archer.file = "sheet.png"')
    assert len(load_rules([tmp_path / "one", tmp_path / "two"]).warnings) == count


@pytest.mark.parametrize("seed", range(4))
def test_mods_conflict_on_just_the_keys_that_they_give_different_values(conflicts, seed):
    random, keys = Random(seed), [f"units.{unit}.{key}" for unit in ("archer", "cavalry") for key in ("cost", "speed")]
    mods = [{key: random.choice((50, 60)) for key in random.sample(keys, 3)} for _ in range(3)]
    found = conflicts(*("\n".join(f"{key} = {value}" for key, value in mod.items()) for mod in mods))
    disputed = {key for key in keys if len({mod[key] for mod in mods if key in mod}) > 1}
    assert {warning.split(": ")[1] for warning in found} == disputed
