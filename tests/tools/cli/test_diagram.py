import json
from xml.etree import ElementTree

import pytest
import tomli_w
from PIL import Image

from crenel.game import load_rules
from crenel.tools.lab.report.state_diagram import draw_diagram
from crenel.tools.modding.machines import find_machine


def test_the_text_has_each_state_with_its_rows_in_the_order_tried(crenel):
    text = crenel("diagram column").out
    gather = text.split("[gather]")[1].split("\n\n")[0]
    assert gather.index("fall_back") < gather.index("contact") < gather.index("set_out")
    assert "regroup" not in gather
    assert all(row.when in text for row in load_rules().squads["column"].transitions.values())


def test_it_shows_what_is_inherited_and_modded(crenel):
    text = crenel("diagram rusher --set generals.fsm.transitions.alarm.when=gold>7").out
    assert "when gold>7" in text
    assert "[errand]" not in crenel("diagram errand").out
    assert "[flee] does go_home" in crenel("diagram errand").out


def test_a_fuzzy_machine_shows_each_rule(crenel):
    text = crenel("diagram fuzzy").out
    assert all(rule.when in text for rule in load_rules().generals["fuzzy"].rules.values())


@pytest.mark.parametrize("name", ["take_mine", "loose", "fsm", "fuzzy"])
def test_the_picture_names_each_state_and_row(name):
    machine = find_machine(load_rules(), name)
    words = "\n".join(text.get_text() for text in draw_diagram(machine).axes[0].texts)
    assert all(word in words for word in [*machine.table.states, *machine.table.transitions])


def test_it_writes_svg_and_png_whatever_a_state_is_called(crenel, tmp_path):
    odd = "squads.loose.states.'<b>$\\x$ &'.do=march"
    for file in ("a.svg", "a.png"):
        assert crenel("diagram loose --set", odd, "-o", tmp_path / file).code == 0
    assert ElementTree.parse(tmp_path / "a.svg").getroot().tag.endswith("svg")
    with Image.open(tmp_path / "a.png") as picture:
        assert picture.format == "PNG"


def test_a_machine_too_tangled_for_a_picture_is_still_told(crenel, tmp_path):
    names = [f"s{number}" for number in range(24)]
    rows = {name: {"priority": 1, "from": names, "to": name, "when": "members > 1"} for name in names}
    web = {"start": "s0", "states": {name: {"do": "march"} for name in names}, "transitions": rows}
    (tmp_path / "web.toml").write_text(tomli_w.dumps({"squads": {"web": web}}))
    assert "limit of 500 arrows" in crenel("diagram web --mod", tmp_path / "web.toml", "-o", tmp_path / "web.png").err
    assert crenel("diagram web --mod", tmp_path / "web.toml").out.count("-> ") == 24 * 24


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("colum", "did you mean 'column'"),
        ("squads.colum", "did you mean 'squads.column'"),
        ("archer", "name one of them: take_mine"),
        ("neural", "no table of transitions"),
        ("generals.default", "is abstract"),
        ("advance --set squads.advance.extends=loose", "write behaviors.advance or squads.advance"),
        ("fsm -o fsm.bmp", "must end in one of"),
    ],
)
def test_what_cannot_be_drawn_is_refused(crenel, words, message):
    reply = crenel(f"diagram {words}")
    assert reply.code == 2
    assert message in reply.err


def test_a_faction_has_its_tech_tree(crenel, tmp_path):
    north = "--set factions.north.units=['archer'] --set units.archer.requires=['tower']"
    text = crenel(f"diagram north {north}").out
    assert "[archer] unit; 200 gold\n  <-- requires tower\n  <-- made by castle" in text
    assert "cavalry" not in text
    assert "[cavalry]" in crenel(f"diagram {north}").out
    found = json.loads(crenel(f"diagram factions.north {north} --json -o {tmp_path / 'tree.svg'}").out)
    assert found["goods"]["archer"]["requires"] == ["tower"]
    assert ElementTree.parse(tmp_path / "tree.svg").getroot().tag.endswith("svg")
