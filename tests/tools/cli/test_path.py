import math

import pytest

from crenel.engine.space import movingai

MAP = "type octile\nheight 3\nwidth 5\nmap\n.G.W.\n.@ST.\n...O.\n"
SCEN = """version 1.0
0\tsome maps/other.map\t5\t3\t0\t0\t2\t2\t4.00

0 x.map 5 3  0 0  4 0  4
0 x.map 5 3  1 1  0 0  1.41
0 x.map 5 3  4 0  4 2  3e0
0 x.map 5 3  4 1  4 1  0
"""


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.map").write_text(MAP)
    (tmp_path / "a.scen").write_text(SCEN)
    (tmp_path / "a.toml").write_text('[maps.a]\nterrain = """\n.TTT.\n=====\n"""')


def test_each_scenario_gets_a_length_or_null(crenel):
    found = crenel("path a.map --scen a.scen --json").json
    assert (found["lengths"], found["optimal"]) == ([4, None, None, 2, 0], 2)
    assert min(found["setup_seconds"], found["query_seconds"], found["expanded"]) >= 0
    assert "the file says: 2; with no path: 2; of another length: 1" in crenel("path a.map --scen a.scen").out


def test_a_path_on_a_map_of_the_game_minds_its_terrain(crenel):
    found = crenel("path a.toml --from 0,0 --to 4,0 --json").json
    assert found["lengths"] == [pytest.approx(1.75 * math.sqrt(2) + 1.5)]
    assert found["path"] == [[0, 0], [1, 1], [2, 1], [3, 1], [4, 0]]
    assert "Length: 2.50" in crenel("path a.toml --from 0,0 --to 4,0 --set terrain.forest.cost=0.5").out
    assert "no path" in crenel("path a.map --from 0,0 --to 4,0").out


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("a.map", "give either"),
        ("a.map --scen a.scen --to 1,1", "give either"),
        ("a.map --from 1 --to 1,1", "--from: '1' is not a column and a row"),
        ("a.map --from 0,0 --to 5,0", "5,0 is off the map, which runs from 0,0 to 4,2"),
        ("a.map --scen a.scen --set a=1", "searched as it stands"),
        ("a.map --scen a.map", "a.map:1: expected `version 1`"),
        ("a.toml --scen a.scen", "a.scen:2: was made for a map of another size"),
        ("a.toml --scen a.scen", "a.scen:2: 2,2 is off the map"),
        ("plain --from 0,0 --to 1,1", "plains"),
    ],
)
def test_bad_input_is_named(crenel, words, message):
    reply = crenel(f"path {words}")
    assert reply.code == 2
    assert message in reply.err


@pytest.mark.parametrize(
    "line", ["0 x.map 5 3 0 0 1 1", "0 x.map 5 3 0 -1 1 1 1", "0 x.map 5 3 0 0 1 1 nan", "0 x.map 5 3 0 0 1 1 1 7"]
)
def test_a_bad_scenario_is_blamed_on_its_line(crenel, tmp_path, line):
    (tmp_path / "a.scen").write_text(f"version 1\n\n{line}\n")
    assert crenel("path a.map --scen a.scen").err.startswith("a.scen:3: expected")


def test_scenarios_have_a_limit(crenel, monkeypatch):
    monkeypatch.setattr(movingai, "MOST_QUERIES", 2)
    assert "a.scen:5: is past the limit of 2" in crenel("path a.map --scen a.scen").err
