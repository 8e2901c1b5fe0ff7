import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.ndimage import label

from crenel.engine.errors import InputError
from crenel.game import Match
from crenel.game.maps.landscape import survey_land, tiles_and_places


def generated(base, **keys):
    return base.amended("test", {"maps": {"random": {"generate": keys}}})


@st.composite
def recipes(draw):
    teams, sides = draw(st.sampled_from([2, 4, 8])), st.integers(25, 70)
    width = draw(sides.filter(lambda side: teams < 8 or side >= 31))
    height = width if teams == 8 or draw(st.booleans()) else draw(sides)
    spare = width * height // 120 - teams
    mines = draw(st.integers(0, spare // teams)) * teams
    mines += mines < spare and width % 2 and height % 2
    shares = {name: draw(st.sampled_from([0, 0.1, 0.3])) for name in ("water", "forest", "rock")}
    sites = {"teams": teams, "mines": mines, "room": draw(st.sampled_from([0, min(width, height) // 6]))}
    return {"seed": draw(st.integers(0, 2**63 - 1)), "size": [width, height], **sites, **shares}


@settings(derandomize=True, deadline=None, max_examples=40)
@given(recipes())
def test_every_map_is_connected_and_the_same_for_all(base, recipe):
    rules, teams = generated(base, **recipe), recipe["teams"]
    chart = rules.maps["random"]
    tiles = chart.tiles(rules.terrain)
    assert list(tiles.shape[::-1]) == recipe["size"]
    assert len({tuple(thing.at) for thing in chart.objects}) == teams + recipe["mines"]
    assert (tiles == np.rot90(tiles, 2)).all()
    assert label([[symbol not in "~#" for symbol in row] for row in chart.rows])[1] == 1
    travel = survey_land(rules, *tiles_and_places(rules, "classic", "random", teams, 1)).travel
    assert np.isfinite(travel).all()
    for walks in (np.sort(travel[:teams, :teams]), np.sort(travel[:teams, teams:])):
        assert np.allclose(walks, walks[0])


def test_the_seed_alone_decides(base):
    first, again, other = (generated(base, seed=seed).maps["random"] for seed in (5, 5, 6))
    assert (first.rows, first.objects) == (again.rows, again.objects)
    assert first.rows != other.rows


def test_the_amounts_are_kept(base):
    text = "".join(generated(base, water=0, forest=0.3, rock=0.1).maps["random"].rows)
    assert [text.count(symbol) / len(text) for symbol in "~T#"] == pytest.approx([0, 0.3, 0.1], abs=0.03)


def test_the_shipped_one_has_every_terrain_and_is_fought_over(base):
    assert set("".join(base.maps["random"].rows)) == set(".=+,T~#")
    with Match(base, "skirmish", map="random") as match:
        assert all(team.losses for team in match.run(600).teams)


@pytest.mark.parametrize(
    ("keys", "complaint"),
    [
        ({"teams": 3}, "only for 2, 4 or 8 teams"),
        ({"teams": 4, "mines": 7}, "try 5 or 8"),
        ({"teams": 8}, "must be square"),
        ({"size": [64, 64]}, r"try \[65, 65\], or mines = 8"),
        ({"size": [25, 25]}, "need 1,320 tiles"),
        ({"castle": "tower"}, "is no castle"),
        ({"room": 10}, "at most 9"),
    ],
)
def test_what_cannot_be_made_is_explained(base, keys, complaint):
    with pytest.raises(InputError, match=complaint):
        generated(base, **keys)
