"""What `check` says of tech trees. Each finding is shown its fault, and then each sound mod that looks like it."""

from contextlib import suppress

import pytest

from crenel.engine.errors import InputError
from crenel.engine.rules import RulesError
from crenel.game import Match, load_rules
from crenel.game.model.prices import goods
from crenel.game.rules.reach import reaches_of
from crenel.tools.soak.dice import Dice
from crenel.tools.soak.random_economy import random_economy

SOUND = """
scenarios = { duel.remove = true, four-kings.remove = true, siege.remove = true }  # fewer to check
resources.stone = {}
units.paladin = { extends = "cavalry", cost = { gold = 40, stone = 5 }, requires = ["chapel"] }
units.mason = { extends = "infantry", build = 1 }
buildings.chapel = { cost = 30, builders = ["mason"] }
buildings.quarry = { cost = 30, income.stone = 1 }
factions.north = { units = ["mason", "paladin"], buildings = ["chapel", "quarry"] }
"""
NO_CHAPEL = "factions.north.buildings = ['quarry']\n"
NO_QUARRY = "factions.north.buildings = ['chapel']\n"
GATHERING = NO_QUARRY + "units.mason.gather = { stone = 1, load = 5 }\nbuildings.rock.deposit.stone = 99\n"
ROCKS = "scenarios.skirmish.works.rocks = { kind = 'rock', count = 1, distance = 200 }\n"
CHAPELS = "scenarios.skirmish.works.holy = { kind = 'chapel', count = 1, distance = 200, teams = [2] }\n"
MASON_ON_A_MAP = "maps.yard = { terrain = '...', objects = [{ kind = 'mason', team = 1, at = [1, 0] }] }"
CIRCLE = "buildings.chapel.requires = ['paladin']\n"


@pytest.fixture
def warnings_of(tmp_path):
    def find(text):
        (tmp_path / "a.toml").write_text(SOUND, encoding="utf-8")
        (tmp_path / "b.toml").write_text(f"mod.requires = ['a']\n{text}", encoding="utf-8")
        return [problem.message for problem in load_rules([tmp_path / "b.toml"]).warnings]

    return find


@pytest.mark.parametrize(
    ("text", "ending"),
    [
        (NO_CHAPEL, "buy paladin: paladin requires chapel; chapel is not among north's buildings"),
        (NO_CHAPEL + CHAPELS + "scenarios.skirmish.factions = ['north', 'south']\nfactions.south = {}", "buildings"),
        ("buildings.chapel.cost.remove = true", "chapel has no cost, and no scenario or trigger gives it to north"),
        ("units.paladin.limit = 0", "paladin has limit = 0, and no scenario or trigger gives it to north"),
        (
            "buildings.castle.production.units = ['mason']",
            "paladin is made by nothing; name it in some `production.units`",
        ),
        ("factions.north.units = ['paladin']", "chapel is built only by mason; mason is not among north's units"),
        (NO_QUARRY, "than the 0 at the start, and more comes only from quarry; quarry is not among north's buildings"),
        (NO_QUARRY + "resources.stone.start = 4.9", "quarry is not among north's buildings"),
        ("buildings.quarry.income.remove = true", "than the 0 at the start, and nothing brings in more"),
        (
            "buildings.quarry.cost.stone = 1",
            "quarry costs more stone than the 0 at the start, and more comes only from quarry",
        ),
        (
            GATHERING + "buildings.quarry.income.remove = true",
            "rock has no cost, and no scenario or trigger gives it to north",
        ),
        (
            GATHERING
            + ROCKS
            + "buildings.castle.drop_off = []\nbuildings.quarry = { drop_off = ['stone'], income.remove = true }",
            "gathering stone needs a drop-off, quarry; quarry is not among north's buildings",
        ),
        (
            "buildings.hut = { cost = 5, housing = 5 }",
            "mason needs housing, which comes only from hut; hut is not among north's buildings",
        ),
        (
            "buildings.castle.production.units = ['paladin']\nbuildings.chapel.production = { seconds = 1 }",
            "mason is made only by chapel; chapel is built only by mason",
        ),
    ],
)
def test_what_a_faction_can_never_get_is_named_with_its_cause(warnings_of, text, ending):
    (found,) = (message for message in warnings_of(text) if message.startswith("north can never buy"))
    assert "paladin" in found
    assert found.endswith(ending)


@pytest.mark.parametrize(
    "text",
    [
        "",
        NO_CHAPEL + CHAPELS,
        NO_CHAPEL + CHAPELS + "scenarios.skirmish.factions = ['south', 'north']\nfactions.south = {}",
        NO_CHAPEL + "buildings.chapel.domination.radius = 99",
        NO_CHAPEL + "scenarios.skirmish.overrides.units.paladin.requires = []",
        NO_CHAPEL + "scenarios.skirmish.overrides.factions.north.buildings = ['chapel', 'quarry']",
        NO_QUARRY + "resources.stone.start = 5",
        NO_QUARRY + "buildings.mine.income.stone = 1",
        NO_QUARRY + "scenarios.skirmish.triggers.tithe = { every = 9, pay.stone = 1 }",
        NO_QUARRY + "units.mason.triggers.loot = { on = 'kill', pay.stone = '2 * kills' }",
        NO_QUARRY
        + "statuses.deep.boost.income.stone = 1\nupgrades.dig = { cost = 9, apply = 'deep', only = ['mine'] }\n"
        + "factions.north.upgrades = ['dig']",
        GATHERING + ROCKS,
        "factions.north.units = ['paladin']\nscenarios.skirmish.armies.crew = { units = 1, roster.mason = 1 }",
        "factions.north.units = ['paladin']\nbuildings.quarry.triggers.hire = { on = 'spawn', spawn = 'mason' }",
        "factions.north.units = ['paladin']\nunits.archer.triggers.learn = { on = 'kill', become = 'mason' }",
        "factions.north.units = ['paladin']\n" + MASON_ON_A_MAP,
        "units.mason.limit = 0\nscenarios.skirmish.armies.crew = { units = 1, roster.mason = 1 }",
        "buildings.chapel.housing = 5\nunits.mason.population = 0",
        "units.archer.limit = 0",
        "units.paladin.remove = true",
        "buildings.castle.production.units = ['mason', 'paladin']",
        CIRCLE + CHAPELS,
        CIRCLE + "units.mason.triggers.rise = { on = 'kill', become = 'paladin' }",
        "units.soldier.requires = ['infantry']",
    ],
)
def test_a_sound_tree_gets_no_word(warnings_of, text):
    assert not warnings_of(text)


def test_a_good_that_no_faction_lists_and_no_team_can_buy(warnings_of):
    (found,) = warnings_of("units.giant = { extends = 'cavalry', requires = ['den'] }\nbuildings.den = {}")
    assert found.startswith("no team can ever buy giant: giant requires den; den has no cost")


@pytest.mark.parametrize(
    ("text", "error"),
    [
        (CIRCLE, r"b.toml:2: buildings.chapel.requires: .* circle.*: chapel -> paladin -> chapel;"),
        ("upgrades.a = { cost = 1, requires = ['a'] }", "a -> a; give it a `requires` without itself"),
        ("scenarios.skirmish.overrides." + CIRCLE, "chapel -> paladin -> chapel"),
        ("factions.none = {}", 'b.toml:2: factions.none: cannot be called "none"'),
    ],
)
def test_an_error(warnings_of, text, error):
    with pytest.raises(RulesError, match=error) as caught:
        warnings_of(text)
    assert len(caught.value.problems) == 1


def test_a_long_chain_is_told_once_and_briefly(warnings_of):
    chain = "".join(f"buildings.b{n} = {{ cost = 1, requires = ['b{n + 1}'] }}\n" for n in range(1_500))
    (found,) = warnings_of(chain + "buildings.b1500 = {}")
    assert "1,490 more: b0 requires b1" in found and "b1500 has no cost" in found and len(found) < 400
    with pytest.raises(RulesError, match=r"b0 -> b1 -> b2 -> b3 -> \(1,494 more\) -> b1498 -> b1499 -> b1500 -> b0"):
        warnings_of(chain + "buildings.b1500 = { cost = 1, requires = ['b0'] }")


@pytest.mark.parametrize("seed", range(4))
def test_a_rich_team_can_buy_just_what_the_analysis_says(base, seed):
    dice = Dice(seed)
    tables = random_economy(dice)
    for good in (good for family in ("units", "buildings", "upgrades") for good in tables[family].values()):
        good.update({key: 0 for key in ("build_seconds", "seconds", "population") if key in good})
        good.pop("builders", None)  # they may take any time
    rich = {
        "rules": {"starting_gold": 1e9, "army_limit": 99, "construction": {"seconds": 0}},
        "resources": {"*": {"start": 1e9}},
        "buildings": {"castle": {"housing": 999}},
        "generals": {
            "default": {"buy": dict.fromkeys(goods(base.amended("a", tables)), 0), "build_order": {"remove": True}}
        },
        "scenarios": {
            name: {"remove": True} for name in base.scenarios if name not in base.tree.lineage("scenarios", "classic")
        },
    }
    rules, bought = base.amended("a", tables).amended("b", rich), set()
    with Match(rules, "classic", factions=["random_east"]) as match:
        castle = next(site for site in match.stage.landscape.sites if site.team == 1)
        for _ in range(10):
            for name in [name for name in goods(rules) if name not in bought] * 30:
                at = (castle.x + dice.gauss(0, 200), castle.y + dice.gauss(0, 200)) if name in rules.buildings else None
                with suppress(InputError):
                    if name not in bought:
                        match.buy(name, 1, at=at)
                        bought.add(name)
            match.step(110)
    assert bought == reaches_of(rules, {}, "random_east")[0].bought & goods(rules).keys()
