import json
import re
import tomllib

import jsonschema
import pytest

from crenel.game import Match, load_rules


@pytest.mark.parametrize(("name", "file"), [("my mod", "my mod/mod.toml"), ("one.toml", "one.toml")])
def test_it_writes_a_mod_that_passes_the_schema_it_names(crenel, tmp_path, name, file):
    assert "crenel watch skirmish --mod" in crenel("new", tmp_path / name).out
    text = (tmp_path / file).read_text()
    schema = (tmp_path / file).parent / re.match(r"#:schema (.*)", text)[1]
    assert jsonschema.Draft7Validator(json.loads(schema.read_text())).is_valid(tomllib.loads(text))
    assert "spearman" in load_rules([tmp_path / name]).units


def test_its_unit_fights_within_seconds(crenel, tmp_path):
    crenel("new", tmp_path / "mod")
    with Match(load_rules([tmp_path / "mod"]), "skirmish") as match:
        teams = match.run(250).teams
    assert any(team.survivors.get("spearman", 0) < team.fielded["spearman"] for team in teams)


def test_its_suggestions_work(crenel, tmp_path):
    mod = tmp_path / "mod.toml"
    crenel("new", mod)
    mod.write_text(re.sub(r"(?m)^# (\[.*\n)# ", r"\1", mod.read_text()))
    assert "cavalry" not in load_rules([mod]).units


def test_it_overwrites_nothing(crenel, tmp_path):
    mod = tmp_path / "mod.toml"
    mod.write_text("mine")
    assert "already exists" in crenel("new", mod).err
    assert crenel("new", mod / "inside").code == 2
    assert mod.read_text() == "mine"
