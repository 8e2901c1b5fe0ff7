import tomllib
from random import Random

import pytest

from crenel.engine.errors import InputError
from crenel.game import load_rules
from crenel.tools.modding.spreadsheet import import_sheet
from crenel.tools.modding.spreadsheet.stats import Entry, stats_of


def test_the_mod_has_only_the_change_with_its_cell_and_old_value(rows, imported):
    rows["zeal"]["cost.gold"] = "250"
    changes, notes, output = imported(rows)
    assert (changes, notes) == ({"zeal.cost": 250}, "")
    text = output.read_text()
    assert tomllib.loads(text) == {"format": 1, "mod": {"requires": ["army"]}, "upgrades": {"zeal": {"cost": 250}}}
    assert f"cost = 250  # D{list(rows).index('zeal') + 2}, was 300" in text


def test_heirs_keep_what_their_rows_show_and_scenarios_their_overrides(mod, rows, imported):
    rows["foot"] |= {"health": "110", "speed": "35", "cost.stone": "5", "regeneration.rate": "2"}
    _, notes, output = imported(rows)
    after = load_rules([mod, output])
    foot, guard, royal = (after.units[name] for name in ("foot", "guard", "royal"))
    assert (foot.health, foot.cost, foot.regeneration.rate) == (110, {"gold": 200, "stone": 5}, 2)
    assert (guard.health, guard.cost, guard.regeneration) == (100, 200, None)
    assert (royal.health, royal.cost, royal.regeneration) == (200, {"gold": 200, "stone": 25}, None)
    hard = after.for_scenario("hard").units
    assert [(hard[name].health, hard[name].speed) for name in ("foot", "guard", "royal")] == [
        (330, 7),
        (300, 7),
        (600, 7),
    ]
    assert "has no effect in the scenario hard" in notes


@pytest.mark.parametrize("seed", range(3))
def test_the_rules_under_the_mod_are_what_the_sheet_shows(mod, rules, rows, imported, seed):
    random, wanted = Random(seed), stats_of(rules)
    keys = [("health",), ("defense",), ("cost", "gold"), ("cost", "stone"), ("weapon", "splash"), ("housing",)]
    for _ in range(8):
        name, key, value = random.choice(["foot", "guard", "royal"]), random.choice(keys), random.randint(1, 9)
        rows[name][".".join(key)] = wanted[Entry("units", name)][key] = value
    after = load_rules([mod, imported(rows)[2]])
    assert stats_of(after) == wanted
    hard, before = (stats_of(book.for_scenario("hard")) for book in (after, rules))
    for entry, stats in stats_of(rules).items():
        kept = [key for key, value in stats.items() if wanted[entry][key] == value]
        assert [hard[entry][key] for key in kept] == [before[entry][key] for key in kept]


def test_what_a_scenario_removes_stays_removed(rules, imported):
    over = rules.amended("unarmed", {"scenarios": {"hard": {"overrides": {"units": {"royal": {"remove": True}}}}}})
    text = imported("name,health\nroyal,7\n", over)[2].read_text()
    assert tomllib.loads(text)["scenarios"]["hard"]["overrides"] == {"units": {"royal": {"remove": True}}}


def test_an_old_sheet_does_not_undo_what_the_rules_have_changed_since(rules, rows, imported):
    newer = rules.amended("newer", {"buildings": {"bank": {"health": 900, "upkeep": 2}}})
    rows["bank"]["upkeep"] = "3"
    changes, notes, _ = imported(rows, newer)
    assert changes == {"bank.upkeep": 3}
    assert "not edited, and the rules differ" in notes
    assert "the rules have changed this too" in notes
    assert imported(rows, newer, take_all=True)[0] == {"bank.upkeep": 3, "bank.health": 1500}


def test_a_row_of_a_mod_that_is_not_given_is_refused_only_if_edited(rows, imported):
    base = load_rules()
    changes, notes, _ = imported(rows, base)
    assert not changes
    assert "and 5 more: is not in these rules" in notes
    rows["foot"]["health"] = "5"
    with pytest.raises(InputError, match=r"no units\.foot; give the --mod"):
        imported(rows, base)


def test_new_rows(mod, rows, imported):
    rows["foot"]["health"] = "150"
    rows["late"] = {"name": "late", "extends": "copy", "speed": "9"}
    rows["copy"] = rows["foot"] | {"name": "copy", "health": "100"}
    rows["007"] = {"name": "'007", "extends": "Foot", "cost.stone": "4"}
    changes, _, output = imported(rows)
    assert changes.items() >= {"copy.extends": "foot", "copy.health": 100, "007.extends": "foot"}.items()
    assert "copy.speed" not in changes
    units = load_rules([mod, output]).units
    assert (units["late"].health, units["late"].speed) == (100, 9)
    assert (units["007"].health, units["007"].cost) == (150, {"gold": 200, "stone": 4})


def test_what_is_deleted_emptied_or_added_changes_nothing(rows, imported):
    del rows["guard"]
    rows["foot"] |= {"health": "", "(damage a second)": "999", "health x2": "200"}
    rows["again"], rows["sum"] = rows["royal"], {"name": "Total", "health": "900"}
    rows["remark"] = {"name": "Ask about the bank"}
    for row in rows.values():
        row.pop("speed", None)
    changes, notes, _ = imported(dict(reversed(rows.items())))
    assert not changes
    assert all(words in notes for words in ("is empty", '"health x2" is not a key', "the row is left out"))


@pytest.mark.parametrize(
    ("cells", "complaint"),
    [
        ({"name": "fot"}, "exported as units.foot, and is renamed"),
        ({"extends": "archer"}, "only a mod can change its parent"),
        ({"stamp": "crenel2_abc"}, "reads format 1, not 2"),
        ({"stamp": "", "(damage a second)": "crenel1_abc"}, "not under their titles"),
        ({"health": "-1"}, r"edited.csv:\d+: [A-Z]\d+: units.foot.health: must be at least"),
        ({"limit": "2.5"}, "units.foot.limit: must be a whole number"),
        ({"weapon.least_range": "50"}, r": [A-Z]+\d+: units.foot.weapon"),
        ({"weapon.damge": "5"}, r"[A-Z]1: .* did you mean 'weapon.damage'"),
        ({"Health": "5"}, r"is 5 here and 100 at [A-Z]\d+"),
    ],
)
def test_a_bad_row_is_refused_at_its_cell(rows, imported, tmp_path, cells, complaint):
    rows["foot"] |= cells
    with pytest.raises(InputError, match=complaint):
        imported(rows)
    assert not list(tmp_path.glob("*.toml"))


def test_a_new_warning_is_noted_at_its_cell(imported):
    assert "B2: units.royal.weapon.range: warning:" in imported("name,weapon.range\nroyal,5000\n")[1]


def test_the_mod_may_not_take_the_name_of_one_that_it_builds_on(rules, exported, tmp_path):
    with pytest.raises(InputError, match="choose another name"):
        import_sheet(rules, exported, tmp_path / "army.toml")
