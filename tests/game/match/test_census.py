"""What frames tell of each team's economy."""

import esper
import pytest

from crenel.game import Match, load_rules
from crenel.game.model.frame import MOST_JOBS, NOWHERE, UNLISTED, Job
from crenel.game.replay import Footage, Recorder, Tape
from crenel.game.systems.components import Identity
from crenel.game.systems.market import Occupancy, inventory_of
from crenel.game.systems.purchases import purchase

NO_BUYING = {"buy": dict.fromkeys(["infantry", "archer", "cavalry", "house", "forge", "plate", "drill"], 0)}
ECONOMY = {
    "rules": {"starting_gold": 1e6},
    "resources": {"stone": {"start": 100}, "glory": {}},
    "units": {"archer": {"build_seconds": 4, "population": 2, "upkeep": {"gold": 3, "stone": 2}}},
    "buildings": {
        "keep": {"housing": 9, "income": {"stone": 0.5}},
        "forge": {"health": 100, "production": {"seconds": 10, "speed": 2, "upgrades": ["plate"]}},
        "house": {"health": 100, "housing": 500, "cost": 10, "build_seconds": 10},
    },
    "upgrades": {"plate": {"cost": 10, "seconds": 2}, "drill": {"cost": 10, "seconds": 5}},
    "generals": {"idle": NO_BUYING},
}


def forges(count):
    return [{"kind": "forge", "team": 1, "at": [4 + number % 16 * 3, 4 + number // 16 * 3]} for number in range(count)]


def id_of(entity):
    return esper.component_for_entity(entity, Identity).id


def test_jobs_are_told_from_the_queue_to_the_end(arena):
    field = arena(objects=forges(1), mod=ECONOMY)
    purchase(field.world, 1, "cavalry", 3)
    for good in ("plate", "drill", "house"):
        purchase(field.world, 1, good, tile=(30, 30))
    field.run(2)
    forge, house = (id_of(*field.find(kind)) for kind in ("forge", "house"))
    assert field.standing(1).jobs == [
        Job("drill", 0.4),
        Job("cavalry", 0.4, forge),
        Job("house", 0.2, house),
        Job("cavalry", None, forge, 2),
        Job("plate", None, forge),
    ]
    assert (field.standing(1).housing, field.standing(2).jobs) == (9, [])
    field.run(15)
    done = field.standing(1)
    assert (done.jobs, done.upgrades, done.housing, field.standing(2).upgrades) == ([], ["drill", "plate"], 509, [])


def test_rates_are_after_upkeep_and_population_is_what_housing_is_tested_against(arena):
    field = arena(objects=forges(2), mod=ECONOMY)
    field.match.buy("archer", 1, 7)
    for _ in range(12):
        field.run(0.5)
        field.world.call(inventory_of, 1)
        assert field.standing(1).population == field.world[Occupancy]["population"][0]
    now = field.standing(1)
    assert (now.army, now.population, now.upkeep, now.rates) == (4, 8, 12, {"stone": -7.5})
    field.run(1)
    assert field.standing(1).resources["stone"] == pytest.approx(now.resources["stone"] - 7.5)


def test_an_investment_comes_before_the_next_soldier_for_as_long_as_it_is_saved_for(arena):
    general = {"build_order": {"first": {"buy": "drill"}}, "buy": {"house": 0, "plate": 0}}
    buildings = ECONOMY["buildings"] | {"keep": {"housing": 9, "income": {"gold": 2}}}
    poor = {"rules": {"starting_gold": 0}, "generals": {"idle": general}, "buildings": buildings}
    field = arena(objects=forges(1), mod=ECONOMY | poor)
    field.run(3)
    assert (field.standing(1).saving_for, "build order" in field.standing(1).why) == ("drill", True)
    field.run(5)
    assert field.standing(1).saving_for in field.match.rules.units
    assert "build order" not in field.standing(1).why


def test_a_queue_outlasts_its_producer(arena):
    field = arena(objects=forges(1), mod=ECONOMY)
    field.match.buy("cavalry", 1, 3)
    field.run(1)
    esper.delete_entity(*field.find("forge"))
    field.run(1)
    assert field.standing(1).jobs == [Job("cavalry", None, NOWHERE, 2)]


def test_a_vast_base_has_few_jobs_that_still_add_up(arena):
    field = arena(objects=forges(100), mod=ECONOMY | {"buildings": ECONOMY["buildings"] | {"keep": {"housing": 90}}})
    field.match.buy("cavalry", 1, 1000)
    field.run(1)
    standing = field.standing(1)
    assert standing.jobs[MOST_JOBS:] == [Job("cavalry", 0.2, UNLISTED, 42), Job("cavalry", None, UNLISTED, 910)]
    assert standing.population == 90


@pytest.fixture(scope="module")
def rules():
    castle = {"housing": 9, "income": {"stone": 0.5}, "production": {"seconds": 2}}
    mod = ECONOMY | {"buildings": ECONOMY["buildings"] | {"castle": castle}, "generals": {}}
    return load_rules().amended("economy", mod)


def test_frames_change_nothing_and_snapshots_and_replays_tell_the_same(rules, tmp_path):
    with Match(rules, "classic", 3) as unseen:
        unseen.buy("archer", 1, 3)
        unseen.step(300)
        expected = unseen.frame()
    with Match(rules, "classic", 3) as match, Tape.create(tmp_path / "a.crenel") as tape:
        match.buy("archer", 1, 3)
        recorder = Recorder(match, tape)
        recorder.run(30)
        early, snapshot = match.frame(), match.snapshot()
        recorder.run(270)
        assert (match.frame().teams, match.frame().figures.tobytes()) == (expected.teams, expected.figures.tobytes())
        match.restore(snapshot)
        assert match.frame().teams == early.teams != expected.teams
    assert early.teams[0].jobs
    assert early.teams[0].why
    with Footage.open(tmp_path / "a.crenel") as footage:
        assert early.teams in [frame.teams for frame in footage.around(30)[1:]]


def test_a_reload_that_removes_goods_leaves_none_of_them_in_the_frame(rules):
    more = rules.amended("more", {"units": {"hero": {"extends": "cavalry", "speed": 200}}})
    with Match(more, "classic", 3) as match:
        purchase(match.world, 1, "drill")
        match.buy("hero", 1, 3)
        match.step(5)
        assert {"hero", "drill"} <= {job.good for job in match.frame().teams[0].jobs}
        match.reload(load_rules())
        standing = match.frame().teams[0]
        assert not {"hero", "drill"} & {standing.saving_for, *(job.good for job in standing.jobs)}
        assert (standing.housing, standing.rates, standing.upkeep) == (None, {}, 0)
