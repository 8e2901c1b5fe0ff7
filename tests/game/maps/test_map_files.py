import pickle

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter

from crenel.engine.errors import InputError
from crenel.game import Match, load_rules
from crenel.game.maps.placement import unfairness


def write_map(folder, rows, more=""):
    (folder / "a.map").write_text(f"type octile\nheight {len(rows)}\nwidth {len(rows[0])}\nmap\n" + "\n".join(rows))
    (folder / "a.toml").write_text(f'[maps.a]\nfile = "a.map"\n{more}')
    return folder / "a.toml"


def caves(seed):
    rock = gaussian_filter(np.random.default_rng(seed).normal(size=(60, 90)), 3) > 0.05
    return ["".join(row) for row in np.where(rock, "@", ".")]


def travel_on(base, path):
    with Match(base, map=path) as match:
        return match.stage.landscape.travel


@pytest.mark.parametrize("seed", range(3))
def test_two_teams_get_like_walks_on_uneven_ground(base, tmp_path, seed):
    travel = travel_on(base, write_map(tmp_path, caves(seed)))
    assert travel.shape == (11, 11)
    assert np.isfinite(travel).all()
    assert unfairness(travel[:2, 2:]) < 0.05
    assert travel[0, 1] > 1500


def test_four_teams_get_like_walks_on_open_ground(base, tmp_path):
    travel = travel_on(base, write_map(tmp_path, ["." * 90] * 90, "place = { teams = 4, mines = 8, apart = 1200 }"))
    assert unfairness(travel[:4, 4:]) < 0.15
    assert np.sort(travel[:4, :4])[:, 1] == pytest.approx(1200, rel=0.15)


def test_all_goes_in_the_largest_area(base, tmp_path):
    rules, name = base.with_map(write_map(tmp_path, ["." * 15 + "W" + "." * 30] * 20))
    assert min(thing.at[0] for thing in rules.maps[name].objects) > 15


@pytest.mark.parametrize(
    ("objects", "sites"),
    [
        ('{ kind = "castle", team = 1, at = [4, 4] }, { kind = "castle", team = 2, at = [50, 20] }', 11),
        ('{ kind = "mine", at = [20, 10] }, { kind = "mine", at = [33, 22] }', 4),
    ],
)
def test_only_what_is_missing_is_placed(base, tmp_path, objects, sites):
    travel = travel_on(base, write_map(tmp_path, ["." * 60] * 40, f"objects = [{objects}]"))
    assert len(travel) == sites
    assert unfairness(travel[:2, 2:]) < 0.05


def test_a_tiny_map_still_gets_castles(base, tmp_path):
    assert np.isfinite(travel_on(base, write_map(tmp_path, ["." * 8] * 6))[0, 1])


def test_a_legend_changes_what_symbols_mean(tmp_path):
    mod = write_map(tmp_path, ["." * 20] * 9 + ["GSW@OTx" + "." * 13], 'legend = { T = "forest", x = "road" }')
    assert load_rules([mod]).maps["a"].rows[-1].startswith("..~##T=")


@pytest.mark.parametrize(
    ("rows", "more", "complaint"),
    [
        (["..", "."], "", "a.toml:2: maps.a.file: .*a.map:6: this row has 1 cells"),
        (["....."] * 4, "", "no room for 2 castles"),
        (["." * 9] * 9, "place.mines = 60", "a.toml:3: maps.a.place.mines: the map has room for only"),
        (["."], 'terrain = "."', "only one of terrain, file and generate"),
        (["."], 'legend.TT = "rock"', "must be one character"),
        (["."], "[maps.b]\ndescription = ''", "needs one of"),
        (["."], "[maps.b]\nterrain = '.'\nplace = {}", "goes with file, and not with terrain"),
        (["."], "[maps.b]\nfile = '../a.map'", "outside this mod's folder"),
        (["."], "[maps.b]\nfile = 'a.toml'", "must be a Tiled"),
    ],
)
def test_a_mistake_is_placed(tmp_path, rows, more, complaint):
    with pytest.raises(InputError, match=complaint):
        load_rules([write_map(tmp_path, rows, more)])


def test_a_path_and_a_mod_give_the_same_match_in_any_process(base, tmp_path):
    mod = write_map(tmp_path, caves(0))
    sent = pickle.loads(pickle.dumps(base.with_map(mod)))
    hashes = set()
    for rules, asked in ((base, mod), (base, str(tmp_path / "a.map")), (load_rules([mod]), "a"), sent):
        with Match(rules, map=asked) as match:
            hashes.add(match.run(50).state_hash)
    assert len(hashes) == 1


@pytest.mark.parametrize(
    ("name", "text", "complaint"),
    [
        ("a.toml", "", "holds no map"),
        ("a.toml", "[maps.b]\n[maps.c]", "holds 2 maps"),
        ("a.png", "", "must be a TOML"),
        ("lost.tmx", None, "there is no file 'lost.tmx'"),
    ],
)
def test_a_path_that_is_not_one_map_is_refused(base, tmp_path, name, text, complaint):
    if text is not None:
        (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=complaint):
        Match(base, map=tmp_path / name)
