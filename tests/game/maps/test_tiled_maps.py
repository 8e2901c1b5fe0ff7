import base64
import gzip
import json
import zlib
from itertools import count

import numpy as np
import pytest
import tomli_w
import zstandard

from crenel.engine.errors import InputError
from crenel.game import Match, load_rules
from crenel.game.replay.stored_rules import StoredRules
from crenel.game.rules.packed_rules import PackedRules

TILESET = """<tileset firstgid="1" name="land" tilewidth="16" tileheight="16" tilecount="8" columns="8">
<tile id="0"><properties><property name="terrain" value="grass"/></properties></tile>
<tile id="1" type="Water"/><tile id="2" type="bog"/><tile id="3" type="mine"/>
<wangsets><wangset name="w" type="corner" tile="-1">
<wangcolor name="Rock" color="#000000" tile="-1" probability="1"/>
<wangcolor name="Road" color="#000000" tile="-1" probability="1"/>
<wangtile tileid="4" wangid="0,1,0,2,0,2,0,2"/></wangset></wangsets></tileset>"""
TEAM = '<properties><property name="team" type="int" value="{}"/></properties>'
SITES = f"""<object id="1" type="castle" x="0" y="0" width="16" height="16">{TEAM.format(1)}</object>
<object id="2" name="Castle" x="56" y="8">{TEAM.format(2)}<point/></object>
<object id="3" gid="4" x="16" y="32" width="16" height="16"/><object id="4" type="note" x="0" y="0"/>"""
EMPTY_LAYERS = '<layer/><layer><data encoding="csv"/></layer><imagelayer/><objectgroup/><group><group/></group>'
TYPES = "string", "int", "float", "bool", "color", "file", "object", "class"
UNSET = "".join(f'<property name="{kind}" type="{kind}"/>' for kind in TYPES)
FLIPPED = 0xA000_0000
GROUND = [1, 2, 5, 1, 1, 1 | FLIPPED, 1, 1]


def layer(data, name="ground", more=""):
    text = data if isinstance(data, str) else f'<data encoding="csv">{",".join(map(str, data))}</data>'
    return f'<layer id="1" name="{name}" width="4" height="2" {more}>{text}</layer>'


def packed(numbers, pack=zlib):
    text = base64.b64encode(pack.compress(np.array(numbers, "<u4").tobytes())).decode()
    return f'<data encoding="base64" compression="{pack.__name__.replace("zstandard", "zstd")}">{text}</data>'


def chunks(*corners):
    parts = (f'<chunk x="{x}" y="{y}" width="4" height="3">0,0,0,0,1,2,5,1,1,1,1,1</chunk>' for x, y in corners)
    return layer(f'<data encoding="csv">{"".join(parts)}</data>')


def tmx(layers=None, objects=SITES, tileset=TILESET, infinite=0, offset=(0, 0)):
    return f"""<map version="1.9" tiledversion="1.9" orientation="orthogonal" renderorder="right-down" width="4"
    height="2" tilewidth="16" tileheight="16" infinite="{infinite}" nextlayerid="9" nextobjectid="9">{tileset}
    {layers or layer(GROUND)}<group offsetx="{offset[0]}" offsety="{offset[1]}"><objectgroup>{objects}</objectgroup>
    </group></map>"""


@pytest.fixture
def load(tmp_path):
    (tmp_path / "mod").mkdir()

    def write_and_load(text, more="", file="a.tmx"):
        (tmp_path / "mod" / file).write_text(text)
        (tmp_path / "mod/mod.toml").write_text(f'[maps.a]\nfile = "{file}"\n{more}')
        return load_rules([tmp_path / "mod"]).maps["a"]

    return write_and_load


@pytest.mark.parametrize(
    "text",
    [
        tmx(),
        tmx(layer(packed(GROUND))),
        tmx(layer(packed(GROUND, gzip))),
        tmx(layer(packed(GROUND, zstandard))),
        tmx(layer(f'<data encoding="base64"> {base64.b64encode(np.array(GROUND, "<u4")).decode()} </data>')),
        tmx(layer("<data>" + "".join(f'<tile gid="{gid}"/>' for gid in GROUND) + "</data>")),
        tmx(chunks((-8, -3)), infinite=1, offset=(-128, -32)),
        tmx(chunks((0, -1)) + EMPTY_LAYERS, infinite=1),
        tmx(EMPTY_LAYERS + layer(GROUND)),
        tmx(tileset=TILESET.replace(' tilecount="8" columns="8"', "")),
        tmx(layer(GROUND, more='class="soil"')).replace('type="castle"', 'class="castle"'),
        tmx(f'<group offsetx="64">{layer(GROUND)}</group>', offset=(64, 0)),
        tmx().replace("<properties>", f"<properties>{UNSET}"),
    ],
    ids=count(),
)
def test_terrain_comes_from_properties_classes_and_colors_and_buildings_from_objects(load, text):
    chart = load(text)
    assert chart.rows == [".~=.", "...."]
    assert [(thing.kind, thing.team, thing.at) for thing in chart.objects] == [
        ("castle", 1, [0, 0]),
        ("castle", 2, [3, 0]),
        ("mine", None, [1, 1]),
    ]


def test_json_is_read_with_its_tileset_and_template(load, tmp_path):
    (tmp_path / "mod/land.tsx").write_text(TILESET)
    common = {"name": "", "visible": True, "opacity": 1, "rotation": 0, "width": 4, "height": 2}
    (tmp_path / "mod/keep.tj").write_text(json.dumps({"object": {**common, "type": "castle"}}))
    team = [{"name": "team", "type": "int", "value": 1}]
    keep = {"id": 1, "template": "keep.tj", "x": 50, "y": 20, "properties": team}
    layers = [
        {**common, "type": "tilelayer", "data": GROUND},
        {**common, "type": "objectgroup", "draworder": "index", "objects": [keep]},
    ]
    head = {"version": "1.9", "nextobjectid": 2, "orientation": "orthogonal", "renderorder": "right-down", **common}
    body = {"tilewidth": 16, "tileheight": 16, "tilesets": [{"firstgid": 1, "source": "land.tsx"}], "layers": layers}
    chart = load(json.dumps(head | body), "place.mines = 0", "a.tmj")
    assert (chart.rows, [thing.at for thing in chart.objects]) == ([".~=.", "...."], [[3, 1]])


def test_a_tower_with_no_team_is_warned_of_unless_it_is_made_neutral(load, tmp_path):
    for team, times in (("", 1), (TEAM.format(0), 0), (TEAM.format(2), 0)):
        load(tmx(objects=f'{SITES}<object id="7" type="tower" x="40" y="24">{team}</object>'))
        warnings = [str(warning) for warning in load_rules([tmp_path / "mod"]).warnings]
        assert sum("object 7 at [2, 1]: this tower has no team. Tiled leaves" in one for one in warnings) == times


@pytest.mark.parametrize(("team", "times"), [(2, 0), (3, 1)])
def test_a_building_of_a_team_with_no_castle_is_warned_of_in_any_form_of_map(load, tmp_path, team, times):
    drawn = load(tmx(objects=f'{SITES}<object type="tower" x="40" y="24">{TEAM.format(team)}</object>'))
    objects = [thing.model_dump(exclude_none=True) for thing in drawn.objects]
    typed = {"maps": {"b": {"terrain": "\n".join(drawn.rows), "objects": objects}}}
    (tmp_path / "typed.toml").write_text(tomli_w.dumps(typed))
    for mod in ("mod", "typed.toml"):
        warnings = [warning.message for warning in load_rules([tmp_path / mod]).warnings]
        assert sum("tower at [2, 1] is left out of every match, since team 3" in one for one in warnings) == times


def test_units_start_where_a_map_of_any_form_has_them_also_in_a_worker_and_a_branch(load, tmp_path):
    units = [f'<object type="Archer" x="40" y="24">{TEAM.format(team)}</object>' for team in (2, 0, 3)]
    drawn = load(tmx(objects=SITES + "".join(units)))
    objects = [thing.model_dump(exclude_none=True) for thing in (*drawn.objects, *drawn.units)]
    typed = {"maps": {"a": {"terrain": "\n".join(drawn.rows), "objects": objects}}}
    (tmp_path / "typed.toml").write_text(tomli_w.dumps(typed))
    for mod in ("mod", "typed.toml"):
        rules = load_rules([tmp_path / mod], ["buildings.castle.footprint=1"])
        stored = StoredRules.of(rules, "a", str).open("a replay", tmp_path)
        for one in (rules, PackedRules.of(rules, "classic", "a").open(), stored):
            with Match(one, map="a") as match:
                figures = match.frame().figures
                archers = figures[figures["kind"] == match.stage.kinds.index("archer")]
                assert archers[["team", "x", "y"]].tolist() == [(2, 80, 48), (0, 80, 48)]


def test_a_unit_with_no_team_and_a_painted_building_are_warned_of(load):
    assert not load(tmx()).warnings
    unit, painted = load(tmx(layer(GROUND) + layer([4] + [0] * 7), f'{SITES}<object type="Archer"/>')).warnings
    assert "this archer has no team" in unit
    assert "tile 3 of 'land' is painted on a tile layer, where it is no mine" in painted


@pytest.mark.parametrize("source", [":/automap-tiles.tsx", "qrc:/automap-tiles.tsx"])
def test_the_tileset_that_is_built_into_tiled_is_decoration(load, source):
    tilesets = f'{TILESET}<tileset firstgid="9" source="{source}"/>'
    rows = load(tmx()).rows
    assert load(tmx(tileset=tilesets)).rows == load(tmx(layer(GROUND) + layer([10] * 8), tileset=tilesets)).rows == rows


def test_the_topmost_tile_with_a_terrain_decides(load):
    layers = layer(GROUND) + layer([0, 1, 7, 0, 0, 0, 0, 0], "decor") + layer([2] * 8, "draft", 'visible="0"')
    layers += layer([0, 0, 0, 0, 0, 0, 0, 8], "walls", 'visible="0"')
    assert load(tmx(layers), 'legend = { "layer:walls" = "rock", "land:4" = "ford", bog = "ford" }').rows == [
        "..,.",
        "...#",
    ]


def test_the_advice_for_unknown_tiles_can_be_pasted(load):
    text = tmx(layer([1, 3, 6, 1, 7, 1, 0, 1]))
    with pytest.raises(InputError, match=r"mod.toml:2: maps.a.file: .*4 of its tiles, the first at \[1, 0\]") as error:
        load(text)
    advice = error.value.problems[0].message.partition("\n\n")[2]
    assert '"land:5-6" = "grass"' in advice
    assert load(text, advice.replace('bog = "grass"', 'bog = "ford"')).rows == [".,..", "..~."]


@pytest.mark.parametrize(
    ("text", "more", "complaint"),
    [
        (tmx(), 'legend.Watr = "ford"', "mod.toml:3: maps.a.legend.Watr: unknown class"),
        (tmx(), 'legend."lnd:1" = "ford"', "did you mean 'land'"),
        (tmx(), 'legend.Water = "fordd"', "did you mean 'ford'"),
        (tmx(), 'legend."land:0" = "rock"', r"mod.toml:2: .*a.tmx: object 1 at \[0, 0\]: is on rock"),
        (tmx(), "place.teams = 4", "has no effect"),
        (tmx().replace('"grass"', '"gras"'), "", "tile 0 of 'land': unknown terrain 'gras'"),
        (tmx().replace('"castle"', '"castel"'), "", "object 1 .* did you mean 'castle'"),
        (tmx().replace('value="2"', 'value="9"'), "", "object 2 .* team must be a whole number from 1 to 8"),
        (tmx().replace("orthogonal", "hexagonal"), "", "is hexagonal"),
        (tmx().replace('tilewidth="16" tileheight="16" infinite', "infinite"), "", "tilewidth: field required"),
        (tmx().replace('x="56"', 'x="nan"'), "", r"layers.1.layers.0.objects.1.x: "),
        (tmx().replace(TEAM.format(1), ""), "", "object 1 .* needs a team. Tiled leaves a class's default out"),
        (tmx().replace('type="int" value="1"', 'type="class"'), "", "team must be a whole number"),
        (tmx(objects='<object type="mine"/>' * 2), "", "already holds a mine"),
        (tmx(layer([1, 1, 1, "x", 1, 1, 1, 1])), "", "layer 'ground' has damaged tile data"),
        (tmx(layer(packed(GROUND).replace("zlib", "lzma"))), "", "'lzma' is not zlib, gzip or zstd"),
        (tmx(layer(packed(np.zeros(10**6), zstandard))), "", "more tiles than 4 by 2"),
        (tmx(layer(GROUND).replace('height="2"', 'height="9999999"')), "", "limit of 4,194,304 tiles"),
        ('{"layers":[' * 40 + "]}" * 40, "", "limit of 32 levels"),
        ("[" + "{}," * 500_000 + "{}]", "", "limit of 500,000 objects"),
        ("[" * 10**5, "", "limit of 32 levels"),
        ("", "", "a.tmx: is empty"),
        (tmx()[:-20], "", r"a.tmx:\d+: not valid XML"),
        (tmx(layer(GROUND[1:])), "", "holds 7 tiles, not 4 by 2"),
        (tmx(layer([9] * 8)), "", "in none of its tilesets"),
        ('<!DOCTYPE map [<!ENTITY a "b">]>' + tmx(), "", "XML entity"),
        (tmx(layer(packed(np.zeros(10**6)))), "", "more tiles than 4 by 2"),
        (tmx(chunks((0, 0), (10**9, 10**9)), infinite=1), "", "limit of 2,048 tiles a side"),
        (tmx("<group>" * 40 + "</group>" * 40), "", "limit of 32 levels"),
        (tmx(objects='<object template="a.tmx"/>'), "", "a.tmx: is not a Tiled template"),
        (tmx(tileset='<tileset firstgid="1" source="../land.tsx"/>'), "", "outside the folder"),
        (tmx(objects='<object template="keep.tx"/>'), "", "keep.tx: names '../land.tsx', which is outside"),
        (tmx(objects='<object template="lost.tx"/>'), "", "no such file"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_or_an_excess_is_named(load, tmp_path, text, more, complaint):
    (tmp_path / "land.tsx").write_text(TILESET)
    (tmp_path / "mod/keep.tx").write_text('<template><tileset source="../land.tsx"/><object/></template>')
    with pytest.raises(InputError, match=complaint):
        load(text, more)
