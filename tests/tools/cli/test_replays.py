"""The command behind a figure replays a match of which that figure is true."""

import html
import re
import shlex

import pytest


@pytest.fixture
def replayed(crenel):
    return lambda command: crenel("run --json", *shlex.split(command)[2:]).json


def victor(result):
    return result["teams"][result["winner"] - 1]


def test_a_band_that_seldom_wins_gives_a_fight_that_it_won(crenel, replayed):
    duel = crenel("duel archer twin -n 8 --budget 600 -j 1 --json --set", 'units.twin.extends="archer"').json
    assert all(duel["wins"])
    assert [list(victor(replayed(command))["fielded"]) for command in duel["replays"]] == [["archer"], ["twin"]]


def test_a_tournament_gives_each_general_a_match_of_each_outcome(crenel, replayed):
    for general in crenel("tournament --generals fsm,rusher --map lakeside -n 6 -j 1 --json").json["generals"]:
        assert ("won" in general["replays"], "lost" in general["replays"]) == (
            general["wins"] > 0,
            general["losses"] > 0,
        )
        for outcome in general["replays"].keys() - {"drawn"}:
            assert (victor(replayed(general["replays"][outcome]))["general"] == general["name"]) == (outcome == "won")


def test_a_point_of_a_sweep_gives_the_match_nearest_to_its_mean(crenel, replayed, tmp_path):
    words = (
        "sweep units.archer.speed=30:60:30 --duel archer,cavalry --budget 600 --metric seconds -n 6 -j 1 --json --csv"
    )
    points = crenel(words, tmp_path / "rows.csv").json["points"]
    lengths = [float(length) for length in re.findall(r",army,([\d.]+),", (tmp_path / "rows.csv").read_text())]
    for point, own in zip(points, (lengths[:6], lengths[6:]), strict=True):
        assert replayed(point["replay"])["seconds"] == min(own, key=lambda length: abs(length - point["value"]))


def test_every_link_of_a_page_opens_a_command_and_a_kill_gives_a_match_that_has_it(crenel, replayed, tmp_path):
    assert crenel("duel -n 2 --budget 400 -j 1 --report", tmp_path / "page.html").code == 0
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    commands = dict(re.findall(r'<aside id="(match-\d+)"><pre class="command">(.*?)</pre>', page))
    assert set(re.findall(r'href="#(match-\d+)"', page)) == set(commands)
    table = page.partition("What kills what")[2].partition("</table>")[0]
    victims, row = re.findall(r'<th class="number">(\w+)</th>', table), table.split("<tr>")[2]
    killer, *cells = re.findall(r"<td.*?>\s*(.*?)\s*</td>", row, re.DOTALL)
    victim, link = next(
        (one, link[1]) for one, cell in zip(victims, cells, strict=False) if (link := re.search(r'#(.*?)"', cell))
    )
    assert any(victim in team["kills"].get(killer, {}) for team in replayed(html.unescape(commands[link]))["teams"])
