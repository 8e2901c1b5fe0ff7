import pytest

from crenel.game import load_rules

FEWER_SCENARIOS = "".join(f"scenarios.{name}.remove = true\n" for name in ("duel", "four-kings", "siege"))
EDGE = "upgrades.edge = { cost = 9, apply = 'keen' }\n"
ROW = "generals.default.build_order.first = "
DRAGON = "units.dragon = { extends = 'cavalry', cost = 5e6 }\n"


@pytest.fixture
def warnings_of(tmp_path):
    def find(text):
        (tmp_path / "m.toml").write_text(FEWER_SCENARIOS + text, encoding="utf-8")
        return list(map(str, load_rules([tmp_path / "m.toml"]).warnings))

    return find


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("upgrades.lore.cost = 9", "upgrades.lore: warning: does nothing, and nothing requires it"),
        (EDGE + "statuses.keen = {}", "'keen' changes nothing of infantry, archer or cavalry; give it a `scale`"),
        (EDGE + "statuses.keen.scale.production.speed = 2", "it leaves production.speed missing or as before"),
        (EDGE + "statuses.keen.scale.speed = 1", "changes nothing"),
        (EDGE.replace(" }", ", only = ['archer'] }") + "statuses.keen.scale.defense = 2", "nothing of archer;"),
        (EDGE.replace(" }", ", only = ['castle'] }") + "statuses.keen.boost.weapon.damage = 2", "nothing of castle;"),
        ("units.soldier.population = 2", "units.soldier.population: warning: limits nothing"),
        (
            ROW + "{ buy = 'tower' }",
            "first.buy: warning: can be bought by no team, so the row does nothing: tower has no cost",
        ),
        (
            ROW + "{ buy = 'archer', count = 3 }\nunits.archer.limit = 2\nscenarios.'*'.armies.remove = true",
            "at most 2",
        ),
        (ROW + "{ buy = 'edge', count = 2 }\n" + EDGE + "statuses.keen.scale.speed = 2", "at most 1 of edge"),
        (ROW + "{ buy = 'archer', count = 0 }", "never buys anything"),
        (ROW + "{ buy = 'archer', when = 'cavalry >= 0' }", "`cavalry >= 0` is always true"),
        (ROW + "{ buy = 'archer', when = 'lore > 1' }\nupgrades.lore.cost = 9", "`lore > 1` is always false"),
        (DRAGON + "buildings.quarry = { cost = 9, income.stone = 1 }\nresources.stone = {}", "no team can pay"),
        (DRAGON + EDGE + "statuses.keen.scale.speed = 2", "no team can pay"),
    ],
)
def test_a_fault_is_named_once(warnings_of, text, words):
    (found,) = warnings_of(text)
    assert words in found


@pytest.mark.parametrize(
    "text",
    [
        "upgrades.lore.cost = 9\nunits.archer.requires = ['lore']",
        "upgrades.lore.cost = 9\nscenarios.skirmish.overrides.units.archer.requires = ['lore']",
        "upgrades.lore.cost = 9\n" + ROW + "{ buy = 'archer', when = 'lore and time > 9' }",
        EDGE + "statuses.keen.scale.defense = 2",
        EDGE + "statuses.keen.scale.resist.fire = 0.5",
        EDGE + "statuses.keen.boost.weapon.splash = 9",
        EDGE + "statuses.keen.scale.weapon.bonus.cavalry = 2",
        EDGE + "statuses.keen.triggers.mend = { every = 1, heal = 1 }",
        EDGE + "statuses.keen = {}\nunits.archer.triggers.mend = { every = 1, heal = 1, when = 'keen' }",
        EDGE.replace(" }", ", only = ['castle'] }") + "statuses.keen.scale.production.speed = 2",
        EDGE + "statuses.keen.scale.upkeep.gold = 0.5\nunits.archer.upkeep = 1",
        "units.soldier.population = 2\nbuildings.castle.housing = 50",
        "units.soldier.population = 2\nscenarios.skirmish.overrides.buildings.castle.housing = 50",
        ROW + "{ buy = 'tower' }\nscenarios.skirmish.overrides.buildings.tower.cost = 9",
        ROW + "{ buy = 'archer', count = 2, when = 'population >= housing' }\nunits.archer.limit = 2",
        DRAGON + "buildings.bank = { cost = 9, income.gold = 1 }",
        DRAGON + "units.archer.gather = { gold = 1, load = 5 }\nbuildings.lode = { cost = 9, deposit.gold = 1e7 }",
        DRAGON + EDGE.replace(" }", ", only = ['mine'] }") + "statuses.keen.scale.income.gold = 1000",
    ],
)
def test_a_sound_mod_gets_no_warning(warnings_of, text):
    assert not warnings_of(text)
