"""Each check of the economy is shown a fault that was planted for it, in what the kernels read."""

from dataclasses import replace

import pytest

from crenel.game import Match, Position, load_rules
from crenel.game.model.lineup import Lineup
from crenel.game.systems.catalog import Good, good_numbers
from crenel.game.systems.components import Identity
from crenel.game.systems.good_rules import ArmyLimitRule
from crenel.game.systems.income import OtherIncomes
from crenel.game.systems.market import ForSale, NeedsHousing
from crenel.game.systems.resources import ResourcesEarned, Stocks
from crenel.game.systems.worker_errands import Gatherer
from crenel.game.systems.worker_rules import Workplace
from crenel.tools.soak import checks
from crenel.tools.soak.checks import InvariantChecker, InvariantError

TABLES = {
    "rules": {"starting_gold": 5_000, "army_limit": 8},
    "resources": {"stone": {"start": 10}, "wood": {}},
    "units": {
        "peasant": {"health": 30, "speed": 90, "gather": {"stone": 5, "load": 5}, "population": 0},
        "cavalry": {"requires": ["tower"]},
        "archer": {"limit": 1},
    },
    "buildings": {"castle": {"housing": 3, "income": {"wood": 1}}, "rock": {"deposit": {"stone": 200}}},
    "factions": {"north": {"units": ["archer", "cavalry"]}},
    "generals": {"default": {"buy": {"infantry": 0, "archer": 0, "cavalry": 0}}},
    "scenarios": {
        "classic": {
            "factions": ["north", "none"],
            "armies": {"crew": {"units": 4, "roster": {"peasant": 1}}},
            "works": {"rocks": {"kind": "rock", "count": 1, "distance": 130}},
        }
    },
}


@pytest.fixture(scope="module")
def rules():
    return load_rules().amended("test", TABLES)


@pytest.fixture
def match(rules):
    with Match(rules, "classic") as match:
        InvariantChecker(match).step(100)
        assert match.world[ResourcesEarned][1].all()
        yield match


def finds(match, fault, *purchase):
    checker = InvariantChecker(match)
    with pytest.raises(InvariantError, match=fault):
        with checker.watching():
            if purchase:
                match.buy(*purchase)
                match.step(100)
        checker.step(600)


def planted(match, key):
    """Tables may be shared with other matches."""
    match.world.provide(key, match.world[key].copy())
    return match.world[key]


def test_a_sound_economy_passes(match):
    checker = InvariantChecker(match)
    with checker.watching():
        match.buy("archer", 1)
        match.buy("infantry", 2, 9)
    for _ in range(20):
        checker.step(30)
    assert match.world[ResourcesEarned][1, 0] == pytest.approx(200)


def test_a_resource_that_is_in_no_ledger(match):
    match.world[Stocks][2, 0] += 0.01
    finds(match, "team 2 has .* stone, from 10")


def test_too_much_income(match):
    planted(match, OtherIncomes)[:] *= 1.01
    finds(match, "was paid .* wood, but what it holds pays")


def test_a_deposit_that_gives_more_than_it_has(match):
    planted(match, Workplace)["amount"] *= 2
    finds(match, "was paid .* stone")


def test_a_load_from_nowhere(match):
    with pytest.raises(InvariantError, match=r"workers have .* stone"), InvariantChecker(match).watching():
        match.step()
        match.world[Gatherer]["carried"][match.world[Gatherer]["resource"].argmax()] += 1


def test_a_good_of_another_faction(match):
    planted(match, ForSale)[:] = True
    finds(match, "bought infantry, which north does not list", "infantry", 1)


def test_a_missing_requirement(match):
    planted(match, Good)["requirements"] = 0
    finds(match, "bought cavalry without tower", "cavalry", 1)


def test_a_limit(match, rules):
    planted(match, Good)["limit"][good_numbers(rules)["archer"]] = 2
    finds(match, "has 2, past its limit of 1", "archer", 1, 2)


def test_housing(match):
    match.world.provide(NeedsHousing, 0)
    finds(match, "population of 4, with housing for 3", "infantry", 2, 4)


def test_the_army_limit(match):
    match.world.provide(NeedsHousing, 0)
    planted(match, ArmyLimitRule)["army_limit"] = 9
    finds(match, "9 units, past the army limit of 8", "infantry", 2, 9)


def test_a_unit_in_a_building_that_the_grid_lacks(match, monkeypatch):
    monkeypatch.setattr(checks, "_bad_positions", lambda world: iter(()))
    castle = match.stage.landscape.sites[0]
    match.world[Position][match.world[Identity]["is_unit"].argmax()] = True, castle.x + 40, castle.y
    with pytest.raises(InvariantError, match="is in castle"):
        InvariantChecker(match).check()


def test_allies_that_fight(rules):
    with Match(rules, "four-kings") as match:
        for team in (1, 2):
            match.spawn("infantry", team, (900, 900), count=2)
        match.world.provide(Lineup, replace(match.world.get(Lineup), alliances=[[1, 2]]))
        with pytest.raises(InvariantError, match="was hurt by its ally"):
            InvariantChecker(match).step(30)
