"""What a Tiled object inherits, and where it stands, in every mix of XML and JSON."""

import json
from itertools import product
from random import Random
from xml.etree.ElementTree import Element, SubElement, tostring

import pytest

from crenel.engine.space.tiled import read_tiled

THINGS = {
    "name": "things",
    "tilewidth": 16,
    "tileheight": 16,
    "tilecount": 3,
    "tiles": [
        {"id": 0, "type": "mine", "properties": {"team": 1, "size": 1}},
        {"id": 1, "type": "tower"},
        {"id": 40, "type": "keep", "imagewidth": 48, "imageheight": 80},
    ],
}
FIRST = 101  # of `THINGS` in the map. The template numbers them from 7
FLIPPED = 0x8000_0000


def as_xml(tag, table):
    element = Element(tag)
    for key, value in table.items():
        if key == "properties":
            holder = SubElement(element, key)
            for name, number in value.items():
                SubElement(holder, "property", name=name, type="int", value=str(number))
        elif key == "data":
            SubElement(element, key, encoding="csv").text = ",\n".join(map(str, value))
        elif key == "imagewidth":
            SubElement(element, "image", width=str(value), height=str(table["imageheight"]))
        elif isinstance(value, dict):
            element.append(as_xml(key, value))
        elif isinstance(value, list):
            tags = [part["type"].removeprefix("tile") if key == "layers" else key[:-1] for part in value]
            element.extend(map(as_xml, tags, value))
        elif key != "imageheight":
            element.set(key, str(int(value) if isinstance(value, bool) else value))
    return element


def as_json(value):
    if isinstance(value, list):
        return list(map(as_json, value))
    if not isinstance(value, dict):
        return value
    listed = [{"name": name, "type": "int", "value": number} for name, number in value.get("properties", {}).items()]
    return {key: listed if key == "properties" else as_json(part) for key, part in value.items()}


@pytest.fixture
def read(tmp_path):
    def save(name, kind, table, form):
        text = tostring(as_xml(kind, table), "unicode") if form == "xml" else json.dumps(as_json(table))
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)

    def the_objects(thing, forms=("xml",) * 3, template=(), things=(), offsets=(), **head):
        layer = {"type": "objectgroup", "objects": [{"id": 1, "x": 160, "y": 160} | thing]}
        for x, y in offsets:
            layer = {"type": "group", "layers": [layer], "offsetx": x, "offsety": y}
        tilesets = [{"firstgid": 1, "name": "land"}, {"firstgid": FIRST, "source": "sets/things"}]
        layers = [{"type": "tilelayer", "data": [1] * 4}, layer]
        size = {"width": 2, "height": 2, "tilewidth": 16, "tileheight": 16}
        save("map", "map", size | head | {"tilesets": tilesets, "layers": layers}, forms[0])
        save("sets/things", "tileset", THINGS | dict(things), forms[1])
        model = {"gid": 7, "width": 32, "height": 32, "properties": {"team": 2}} | dict(template)
        save(
            "parts/mine",
            "template",
            {"tileset": {"firstgid": 7, "source": "../sets/things"}, "object": model},
            forms[2],
        )
        found = read_tiled(tmp_path / "map", tmp_path, 100).objects
        return [(one.label, one.properties.get("team"), one.column, one.row) for one in found]

    return the_objects


@pytest.mark.parametrize(
    ("instance", "template", "expected"),
    [
        ({}, {}, ("mine", 2, 11, 9)),
        ({"type": "", "name": "", "width": 0, "height": 0}, {"type": "fort"}, ("fort", 2, 11, 9)),
        ({"type": "tower"}, {"type": "fort"}, ("tower", 2, 11, 9)),
        ({"class": "tower"}, {"type": "fort"}, ("tower", 2, 11, 9)),
        ({"name": "tower"}, {"gid": 0, "name": "fort"}, ("tower", 2, 11, 11)),
        ({"properties": {"Team": 3}}, {}, ("mine", 3, 11, 9)),
        ({}, {"properties": {}}, ("mine", 1, 11, 9)),
        ({"gid": FIRST | FLIPPED}, {}, ("mine", 2, 11, 9)),
        ({"gid": FIRST + 1}, {}, ("tower", 2, 11, 9)),
        ({}, {"gid": 8 | FLIPPED}, ("tower", 2, 11, 9)),
        ({"width": 64, "height": 96}, {}, ("mine", 2, 12, 7)),
        ({"rotation": 90}, {}, ("mine", 2, 11, 11)),
        ({}, {"rotation": 180}, ("mine", 2, 9, 11)),
        ({"rotation": 0}, {"rotation": 180}, ("mine", 2, 11, 9)),
        ({"visible": True}, {"visible": False}, ("mine", 2, 11, 9)),
        ({}, {"visible": False}, None),
    ],
)
def test_an_instance_overrides_its_template_which_overrides_its_tile(read, instance, template, expected):
    for forms in product(("xml", "json"), repeat=3):
        assert read(instance | {"template": "parts/mine"}, forms, template) == [expected] * bool(expected)


@pytest.mark.parametrize("form", ["xml", "json"])
def test_a_tile_with_no_size_has_that_of_its_picture(read, form):
    assert read({"gid": FIRST}, [form] * 3) == [("mine", 1, 10, 9)]
    assert read({"gid": FIRST + 40}, [form] * 3) == [("keep", None, 11, 7)]


@pytest.mark.parametrize(
    ("alignment", "at"),
    {"topleft": (11, 11), "top": (10, 11), "right": (9, 10), "center": (10, 10), "bottomright": (9, 9)}.items(),
)
def test_the_alignment_of_a_templates_tileset_counts(read, alignment, at):
    assert read({"template": "parts/mine"}, things={"objectalignment": alignment}) == [("mine", 2, *at)]


@pytest.mark.parametrize("form", ["xml", "json"])
@pytest.mark.parametrize(
    ("thing", "tileset", "at"),
    [
        ({}, {}, (12, 8)),
        ({"gid": FIRST | FLIPPED}, {}, (12, 8)),
        ({"width": 32, "height": 48}, {}, (15, 5)),
        ({"width": 32, "height": 48}, {"fillmode": "preserve-aspect-fit"}, (15, 6)),
        ({"rotation": 90}, {}, (11, 12)),
        ({"gid": 0, "template": "parts/mine"}, {}, (15, 7)),
    ],
)
def test_a_tilesets_offset_is_scaled_and_turned_with_the_object(read, form, thing, tileset, at):
    things = tileset | {"tileoffset": {"x": 32, "y": -16}}
    assert read({"gid": FIRST} | thing, [form] * 3, things=things)[0][2:] == at


def test_the_offsets_of_nested_groups_add_up(read):
    random = Random(1)
    for depth in range(12):
        steps = [(random.randint(-3, 3), random.randint(-3, 3)) for _ in range(depth)]
        forms = random.choices(("xml", "json"), k=3)
        found = read({"template": "parts/mine"}, forms, offsets=[(16 * x, 16 * y) for x, y in steps])
        assert found == [("mine", 2, 11 + sum(x for x, _ in steps), 9 + sum(y for _, y in steps))]


@pytest.mark.parametrize(
    ("thing", "more", "at"),
    [
        ({"type": "mine", "width": 16, "height": 48}, {}, (10, 11)),
        ({"gid": FIRST, "width": 32, "height": 64}, {}, (9, 9)),
        ({"gid": FIRST, "width": 32, "height": 64}, {"offsets": [(32, 0)]}, (10, 8)),
        ({"gid": FIRST, "width": 32, "height": 64}, {"things": {"objectalignment": "top"}}, (13, 13)),
    ],
)
def test_an_isometric_picture_stands_on_its_lowest_point(read, thing, more, at):
    assert read(thing, orientation="isometric", tilewidth=32, **more)[0][2:] == at
