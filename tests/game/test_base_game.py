"""The shipped rules make a good game. These are small samples; docs/figures.md has the large ones."""

import statistics

import numpy as np
import pytest

from crenel.game import Match, load_rules

TWO_TEAM_MAPS = [
    name for name, chart in load_rules().maps.items() if max((o.team or 0 for o in chart.objects), default=0) == 2
]


def duel(rules, seed, one, other):
    with Match(rules, "duel", seed, armies=[one, other]) as match:
        return match.run().winner


@pytest.mark.parametrize("count", [5, 10, 50])
@pytest.mark.parametrize(("hunter", "prey"), [("infantry", "cavalry"), ("archer", "infantry"), ("cavalry", "archer")])
def test_each_unit_beats_its_prey(base, hunter, prey, count):
    assert sum(duel(base, seed, {hunter: count}, {prey: count}) == 1 for seed in range(20)) >= 16


@pytest.mark.parametrize("kind", ["infantry", "archer", "cavalry"])
def test_a_mirror_duel_favors_no_spawn_order(base, kind):
    winners = [duel(base, seed, {kind: 4}, {kind: 4}) for seed in range(200)]
    first, second = winners.count(1), winners.count(2)
    assert abs(first - second) < 3 * (first + second) ** 0.5


def test_classic_is_fought_to_a_finish(base):
    results = []
    for seed in range(20):
        with Match(base, "classic", seed) as match:
            results.append(match.run())
    assert sum(result.reason == "castle" for result in results) >= 17
    assert 240 < statistics.median(result.seconds for result in results) < 720
    assert all(sum(team.captures for team in result.teams) > 7 for result in results)
    assert all(len(team.fielded) == 3 for result in results for team in result.teams)


def test_skirmish_comes_to_blows_within_fifteen_seconds(base):
    with Match(base, "skirmish") as match:
        assert all(team.losses > 0 for team in match.run(150).teams)


@pytest.mark.parametrize("units", [160, 20_000])
def test_a_tenth_of_a_battle_falls_within_a_minute(base, units):
    with Match(base, "battle", units=units) as match:
        assert len(match.frame().figures) == units
        while sum(team.losses for team in match.run(50).teams) <= units / 10:
            assert match.tick < 600


@pytest.mark.parametrize("name", TWO_TEAM_MAPS)
def test_a_two_team_map_is_the_same_from_both_sides(base, name):
    chart = base.maps[name]
    tiles = chart.tiles(base.terrain)
    assert (tiles == np.rot90(tiles, 2)).all()
    things = {(thing.kind, thing.team, *thing.at) for thing in chart.objects}
    assert things == {
        (kind, team and 3 - team, tiles.shape[1] - 1 - x, tiles.shape[0] - 1 - y) for kind, team, x, y in things
    }
    with Match(base, map=name) as match:
        assert np.isfinite(match.stage.landscape.travel).all()


@pytest.mark.parametrize("name", [*TWO_TEAM_MAPS, "crown", "four-corners"])
def test_on_every_map_both_sides_get_a_mine_before_they_meet(base, name):
    with Match(base, "classic", map=name, generals=["fsm", "rusher"]) as match:
        assert all(team.captures and not team.losses for team in match.run(200).teams)
