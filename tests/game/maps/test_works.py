from random import Random

import numpy as np
import pytest

from crenel.engine.errors import InputError
from crenel.game import Match, load_rules
from crenel.game.maps.landscape import tiles_and_places, walking_cost
from crenel.game.model.placed_building import square


def towers(rules, scenario, map_name, teams=2):
    tiles, places = tiles_and_places(rules, scenario, map_name, teams, 1)
    return tiles, places, [place for place in places if place.kind == "tower"]


def with_ring(base, count, distance):
    ring = {"kind": "tower", "count": count, "distance": distance}
    return base.amended("test", {"scenarios": {"skirmish": {"works": {"guard": ring}}}})


def test_a_ring_too_tight_for_its_castle_stands_a_tile_further_out(base):
    with Match(with_ring(base, 4, 100), "skirmish") as match:
        placed = match.stage.landscape.other_buildings
    assert [place.team for place in placed] == [1] * 4 + [2] * 4
    assert all(max(abs(place.column - 5), abs(place.row - 25)) == 3 for place in placed[:4])


def test_every_tower_stands_free_and_a_symmetric_map_stays_symmetric(base):
    random = Random(1)
    for _ in range(6):
        count = random.choice([1, 4, 7, 64])
        rules = with_ring(base, count, random.choice([1, 60, 100, 300]))
        tiles, places, ring = towers(rules, "skirmish", random.choice(["crossing", "highpass", "riverlands"]))
        cost, (height, width) = walking_cost(rules, tiles, places), tiles.shape
        assert len(ring) == 2 * count
        assert all(np.count_nonzero(square(cost, place, 3)) == 8 for place in ring)
        assert [(width - 1 - one.column, height - 1 - one.row) for one in ring[:count]] == [
            one[2:] for one in ring[count:]
        ]


def test_works_with_no_room_are_an_error_when_the_mod_loads_and_on_another_map(base, tmp_path):
    ground = "\n".join(["." * 12] * 5)
    castles = '[{ kind = "castle", team = 1, at = [1, 2] }, { kind = "castle", team = 2, at = [10, 2] }]'
    chart = f"[maps.yard]\nobjects = {castles}\nterrain = '''\n{ground}'''\n"
    (tmp_path / "yard.toml").write_text(chart)
    with pytest.raises(InputError, match=r"works.guard: on map 'yard'.* no room for 9 of 'tower'"):
        Match(with_ring(base, 9, 100), "skirmish", map=tmp_path / "yard.toml")
    (tmp_path / "yard.toml").write_text(f'scenarios.siege.map = "yard"\n{chart}')
    with pytest.raises(InputError, match=r"scenarios.siege.works.towers.count: on map 'yard'.* no room for 6"):
        load_rules([tmp_path / "yard.toml"])


def test_works_on_a_map_with_no_castles_are_warned_of():
    rules = load_rules(settings=['scenarios.duel.works.a={ kind = "tower", count = 1, distance = 99 }'])
    assert ["works stand round castles" in str(warning) for warning in rules.warnings] == [True]


def test_siegecraft_gives_each_of_four_kings_his_towers():
    places = tiles_and_places(load_rules(["siegecraft"]), "four-kings", "four-corners", 4, 1)[1]
    assert [place.team for place in places if place.kind == "watchtower"] == [1, 1, 2, 2, 3, 3, 4, 4]
