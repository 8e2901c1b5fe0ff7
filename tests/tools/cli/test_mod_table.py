from pathlib import Path

import pytest

PLUGIN = "from pathlib import Path\nfrom crenel.game import Plugin\nPath('ran').touch()\nplugin = Plugin()\n"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_name_version_and_author_are_shown(crenel):
    Path("m.toml").write_text('mod = { name = "Horse", version = "1.2", author = "Me" }')
    assert crenel("check m").out == "No errors and no warnings in the base game, Horse 1.2 by Me.\n"
    facts = crenel("list mods --mod m --json").json["mods"]["m"]
    assert (facts["name"], facts["version"], facts["author"]) == ("Horse", "1.2", "Me")
    assert ["m", "Horse", "1.2", "Me"] in [line.split() for line in crenel("list mods --mod m").out.splitlines()]
    assert "Version" not in crenel("list mods").out


def test_a_requirement_finds_a_named_mod_by_its_own_name(crenel):
    Path("core-2.toml").write_text("mod.name = 'core'\nrules.starting_gold = 7")
    Path("top.toml").write_text("mod.requires = ['core']\nrules.starting_gold = 8")
    assert crenel("check --strict core-2 top").code == 0
    assert "unknown mod 'core'" in crenel("check top").err


def test_a_conflict_fails_a_strict_check_and_only_warns_elsewhere(crenel):
    Path("a.toml").write_text("units.archer.cost = 50")
    Path("b.toml").write_text("units.archer.cost = 60")
    assert crenel("check --strict a b").code == 1
    reply = crenel("list units --json --mod a --mod b")
    assert reply.json["units"]["archer"]["cost"] == 60
    assert "b.toml:1: units.archer.cost: warning: a.toml:1 sets it to 50" in reply.err


def test_a_needed_plugin_is_asked_for_and_never_run(crenel):
    Path("m").mkdir()
    Path("m/extra.py").write_text(PLUGIN)
    Path("m/mod.toml").write_text("[mod]\nplugins = ['extra.py']\n[units.archer.decay]\nrate = 1")
    reply = crenel("check m")
    assert reply.code == 2 and not Path("ran").exists()
    assert reply.err.startswith("m/mod.toml:2: mod.plugins[0]: this mod needs the plug-in 'extra.py'")
    assert "add --plugin m/extra.py\n" in reply.err and "decay" not in reply.err
    Path("m/mod.toml").write_text("mod.plugins = ['extra.py']")
    assert crenel("list mods --json --mod m --plugin m/extra.py").json["mods"]["m"]["plugins"] == "extra.py"


def test_a_branch_asks_for_the_plugins_of_its_new_mod(crenel):
    Path("m.toml").write_text("mod.plugins = ['extra']")
    assert crenel("run --ticks 2 --record a.crenel").code == 0
    assert "add --plugin extra" in crenel("run a.crenel --at 0 --ticks 2 --mod m").err
