import re
from functools import cache
from pathlib import Path

from crenel import game
from crenel.engine.ecs import dtype_of
from crenel.game.rules.rulebook import BaseRulebook
from crenel.tools.modding.machines import LEVELS
from crenel.tools.modding.reference import COMMAND, components, reference_text

PAGE = Path(__file__).parents[3] / "docs/reference.md"


@cache
def models():
    schema = BaseRulebook.model_json_schema()
    return {"Rulebook": schema, **schema["$defs"]}


def test_the_page_is_up_to_date():
    is_fresh = PAGE.read_text(encoding="utf-8") == reference_text()
    assert is_fresh, f"docs/reference.md is stale; run: {COMMAND}"


def test_every_key_sense_and_action_is_described_on_it():
    text = reference_text()
    for model, shape in models().items():
        for key, field in shape.get("properties", {}).items():
            field = models().get(field.get("$ref", "").rpartition("/")[2], {}) | field
            assert field.get("description"), f"{model}.{key} needs a description"
            assert re.search(rf"\| `{key}` .*{re.escape(field['description'])}", text), f"{model}.{key}"
    for level in LEVELS.values():
        for name, meaning in [*level.senses.items(), *level.actions.items()]:
            assert meaning
            assert f"| `{name}` | {meaning} |" in text


def test_its_links_lead_to_its_headings():
    text = reference_text()
    anchors = [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in re.findall(r"(?m)^#+ (.*)", text)]
    assert len(anchors) == len(set(anchors))
    assert set(re.findall(r"\]\(#(.*?)\)", text)) <= set(anchors)


def test_every_field_that_a_plug_in_can_reach_is_described_on_it():
    sections = dict(re.findall(r"(?s)### `(\w+)`\n(.*?)(?=###|$)", reference_text()))
    with game.Match(game.load_rules()) as match:
        assert set(match.world.tables) <= set(components(BaseRulebook))
        for component in match.world.tables:
            assert getattr(game, component.__name__) is component
            for field in set(dtype_of(component).names) - {"present", "rule"}:
                assert re.search(rf"\| `{field}` \| \w+ \| \w", sections[component.__name__]), (component, field)
