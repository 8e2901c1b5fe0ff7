import pytest

from crenel.game import load_rules
from crenel.game.model.frame import Figure
from crenel.game.viewer.field.links import link_sprites

EAST, SOUTH, SOUTHEAST, SOUTHWEST = range(4)


@pytest.fixture(scope="module")
def village(play):
    kinds = {name: {"sprite": name, "health": 100} for name in ("wall", "gate", "house")}
    return type(play)(load_rules(["village-art"]).amended("test", {"buildings": kinds}))


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["wgw"], {(0.5, 0, EAST), (1.5, 0, EAST)}),
        (["w", "w"], {(0, 0.5, SOUTH)}),
        (["w.w", ".w."], {(0.5, 0.5, SOUTHEAST), (1.5, 0.5, SOUTHWEST)}),
        (["ww", ".w"], {(0.5, 0, EAST), (1, 0.5, SOUTH)}),
        ([".w", "ww"], {(0.5, 1, EAST), (1, 0.5, SOUTH)}),
        (["w.w", "Wh."], set()),
        (["hh"], set()),
    ],
)
def test_walls_and_gates_of_one_team_are_joined_where_they_touch(village, rows, expected):
    kinds = {"w": "wall", "g": "gate", "h": "house"}
    buildings = [
        {"kind": kinds[letter.lower()], "team": 1 + letter.isupper(), "x": 32 * column + 16, "y": 32 * row + 16}
        for row, letters in enumerate(rows)
        for column, letter in enumerate(letters)
        if letter != "."
    ]
    links, _ = link_sprites(village.records(Figure, *buildings), village.sprite_table, village.theme.teams)
    shown = village.showing(links)
    assert all(animation == "link" for _, animation, _ in shown)
    places = zip(links["x"] / 32 - 0.5, links["y"] / 32 - 0.5, (frame for *_, frame in shown), strict=True)
    assert sorted(places) == sorted(expected)
