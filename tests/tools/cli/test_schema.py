from jsonschema import Draft7Validator

PLUGIN = """
from crenel.engine.rules import Rule
from crenel.game import Plugin

plugin = Plugin()

@plugin.component("morale")
class Morale(Rule):
    level: float
"""


def test_it_prints_a_schema_that_knows_a_plugins_tables_only_when_told(crenel, tmp_path):
    (tmp_path / "morale.py").write_text(PLUGIN)
    plain, extended = crenel("schema").json, crenel("schema --plugin", tmp_path / "morale.py").json
    Draft7Validator.check_schema(plain)
    mod = {"units": {"archer": {"morale": {"level": 3}}}}
    assert Draft7Validator(extended).is_valid(mod)
    assert not Draft7Validator(plain).is_valid(mod)


def test_it_writes_what_it_would_print(crenel, tmp_path):
    crenel("schema --reference -o", tmp_path / "page.md")
    assert (tmp_path / "page.md").read_text(encoding="utf-8") == crenel("schema --reference").out
