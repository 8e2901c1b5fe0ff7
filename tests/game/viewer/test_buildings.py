import pytest

from crenel.game import load_rules
from crenel.game.model.frame import Figure
from crenel.game.systems.construction import start_construction
from crenel.game.viewer.field.construction import ConstructionRenderer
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


def test_a_frame_says_how_much_of_a_building_is_left(arena):
    field = arena(buildings={"hut": {"health": 100, "build_seconds": 4}})
    start_construction(field.world, field.match.stage.kinds.index("hut"), 1, 10, 10)
    for seconds, left in ((1, 0.75), (2, 0.25), (2, 0)):
        field.run(seconds)
        assert field.match.frame().figures["work_left"].tolist() == pytest.approx([0, 0, left])


def test_an_unfinished_building_rises_in_scaffolding_and_is_not_on_fire(village):
    seen = village.seen(*({"kind": "house", "work_left": left, "health": 1.1 - left} for left in (1, 0.5, 0)))
    houses = village.painter.sprites(seen, 0, ahead=0)
    scaffolds, _ = ConstructionRenderer(village.atlas, village.sprite_table).decorate(houses, seen)
    assert village.showing(scaffolds) == [("scaffolding", "idle", 0)] * 2
    assert village.showing(houses) == [("house", "idle", 0)] * 3
    assert 0 < houses["scale_y"][0] < houses["scale_y"][1] < houses["scale_y"][2] == 1


def test_a_bar_shows_how_far_each_unfinished_building_has_got(village):
    seen = village.seen(*({"kind": "house", "work_left": left} for left in (0.75, 0.5, 0)))
    _, _, quarter, half = ConstructionRenderer(village.atlas, village.sprite_table).progress_bars(seen, 1, 0)["width"]
    assert half == pytest.approx(2 * quarter) != 0
