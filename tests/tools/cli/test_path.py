import math

import numpy as np
import pytest
from PIL import Image

from crenel.engine.space import movingai
from crenel.tools.lab.paths import Query, Strategy, read_costs, solve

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
    assert "A* 2 1 2 6.00" in " ".join(crenel("path a.map --scen a.scen").out.split())


def test_a_path_on_a_map_of_the_game_minds_its_terrain(crenel):
    found = crenel("path a.toml --from 0,0 --to 4,0 --json").json
    assert found["lengths"] == [pytest.approx(1.75 * math.sqrt(2) + 1.5)]
    assert found["path"] == [[0, 0], [1, 1], [2, 1], [3, 1], [4, 0]]
    assert " 2.50 " in crenel("path a.toml --from 0,0 --to 4,0 --set terrain.forest.cost=0.5").out


@pytest.mark.parametrize(
    ("ends", "reason"),
    [
        ("--from 0,0 --to 4,0", "walls part 0,0 from 4,0"),
        ("--from 1,1", "the start, 1,1, is blocked"),
        ("--to 3,0", "the goal, 3,0, is blocked"),
    ],
)
def test_it_says_why_there_is_no_path(crenel, ends, reason):
    assert f"There is no path: {reason}." in crenel(f"path a.map {ends}").out


def test_strategies_are_compared_between_the_castles(crenel):
    broad, deep, greedy, best = found = crenel("path riverlands --strategy all --json").json["strategies"]
    assert [each["strategy"] for each in found] == ["breadth_first", "depth_first", "greedy", "astar"]
    assert best["lengths"] < greedy["lengths"] < deep["lengths"]
    assert len(broad["path"]) == min(len(each["path"]) for each in found)
    assert broad["expanded"] > 5 * best["expanded"]


@pytest.mark.parametrize(
    ("words", "strategy"),
    [
        ("--strategy A*,astar", "astar"),
        ("--strategy breadth-first", "breadth_first"),
        ("--strategy dfs", "depth_first"),
        ("--set rules.navigation.strategy=greedy", "greedy"),
    ],
)
def test_one_strategy_has_its_fields_at_the_top(crenel, words, strategy):
    found = crenel(f"path a.toml {words} --json").json
    assert (found["strategy"], found["path"][0], found["path"][-1]) == (strategy, [0, 0], [4, 1])


@pytest.mark.parametrize("strategy", Strategy)
def test_a_search_spreads_from_the_start(tmp_path, strategy):
    found = solve(read_costs(tmp_path / "a.map"), [Query((0, 0), (2, 2))], strategy)
    assert (found.last_explored[0].tolist(), len(found.last_explored)) == ([0, 0], found.expanded)


def test_a_picture_has_a_red_line_only_if_there_is_a_path(crenel):
    def reds(words):
        assert crenel(f"path a.map {words} -o a.png").code == 0
        with Image.open("a.png") as picture:
            return (np.abs(np.asarray(picture.convert("RGB")) - np.array([200, 30, 60])) < 50).all(2).sum()

    assert reds("--strategy bfs,greedy") > 100 > reds("--to 4,0")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("a.map --strategy gredy", "did you mean 'greedy'"),
        ("a.toml --set rules.navigation.strategy=gredy", "did you mean 'greedy'"),
        ("a.map -o a.gif", "must end in one of"),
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
