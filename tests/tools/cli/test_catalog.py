from crenel.game import load_rules
from crenel.game.rules.shipped_scenarios import shipped_scenarios


def test_every_name_is_listed(crenel):
    rules, listed, text = load_rules(), crenel("list --json").json, crenel("list").out
    for section in ("scenarios", "maps", "generals", "units", "buildings"):
        of_mods = shipped_scenarios() if section == "scenarios" else ()
        assert list(listed[section]) == [*getattr(rules, section), *of_mods]
        assert all(name in text for name in listed[section])


def test_one_section_shows_the_modded_numbers(crenel):
    listed = crenel("list units --json --set units.archer.weapon.damage=77").json
    assert listed.keys() == {"units"}
    assert listed["units"]["archer"]["damage"] == 77


def test_a_mods_text_is_not_markup(crenel):
    text = "[bold]Sly[/red] :smile:"
    assert text in crenel("list generals --set", f"generals.fsm.description='{text}'").out


def test_the_example_mods_are_described_and_draw_no_warning(crenel):
    mods = crenel("list mods --json").json["mods"]
    assert len(mods) >= 5
    assert all(facts["description"] for facts in mods.values())
    assert "no warnings" in crenel("check", *mods).out
