from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_an_edit_comes_back_as_a_mod_that_passes_check(crenel):
    rules = "--mod pikemen --set units.pikeman.health=1717"
    assert crenel(f"sheet export -o a.csv {rules}").out.startswith("Exported")
    Path("a.csv").write_text(Path("a.csv").read_text().replace("1717", "180"))
    (change,) = crenel(f"sheet import a.csv -o a.toml {rules} --json").json["changes"]
    assert (change["key"], change["before"], change["after"]) == ("units.pikeman.health", 1717, 180)
    assert crenel("check a.toml --strict").code == 0


def test_a_bad_cell_leaves_the_last_mod_as_it_was(crenel):
    Path("a.csv").write_text("name,health\narcher,1717\n")
    assert "units.archer.health" in crenel("sheet import a.csv -o a.toml").out
    Path("a.csv").write_text("name,health\narcher,0\n")
    reply = crenel("sheet import a.csv -o a.toml")
    assert (reply.code, reply.out) == (2, "")
    assert reply.err.startswith("a.csv:2: B2: units.archer.health: must be")
    assert "1717" in Path("a.toml").read_text()
