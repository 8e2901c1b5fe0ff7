import pytest

from crenel.engine.errors import InputError
from crenel.game import Match, load_rules
from crenel.game.systems.catalog import on_offer

WOLVES = """
[units.wolf]
extends = "infantry"

[buildings.lair]
extends = "castle"

[factions.pack]
units = ["wolf", "archer"]
replaces = { infantry = "wolf", castle = "lair" }

[scenarios.hunt]
map = "crossing"
generals = ["fsm", "fsm"]
factions = ["pack", "none"]
armies.first = { units = 6, roster = { infantry = 1 } }
triggers.wave = { every = 1, times = 1, spawn = "infantry", count = 2 }
overrides.rules.starting_gold = 0
"""


@pytest.fixture
def rules_with(tmp_path):
    (tmp_path / "wolves.toml").write_text(WOLVES)
    return lambda *settings: load_rules([tmp_path / "wolves.toml"], settings)


def test_a_faction_gets_its_own_kinds_from_the_map_the_armies_and_the_rows(rules_with):
    with Match(rules_with(), "hunt") as match:
        match.step(2 * match.world.tick_rate)
        figures, kinds = match.frame().figures, match.stage.kinds
    pack, plain = ([kinds[kind] for kind in figures["kind"][figures["team"] == team]] for team in (1, 2))
    assert sorted(pack) == ["lair", *["wolf"] * 8]
    assert sorted(plain) == ["castle", *["infantry"] * 8]


def test_only_what_an_exclusive_faction_lists_is_kept_from_a_team_with_none(rules_with):
    assert {"wolf", "archer", "cavalry"} <= {*on_offer(rules_with(), None)}
    rules = rules_with("factions.pack.exclusive=true")
    assert {*on_offer(rules, None)} & {"wolf", "archer", "cavalry"} == {"cavalry"}
    assert {*on_offer(rules, "pack")} == {"wolf", "archer"}


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("buildings.lair.footprint=2", "lair differs from castle in `footprint`"),
        ("buildings.lair.vital=false", "lair differs from castle in `vital`"),
        ('factions.pack.replaces.infantry="lair"', "unknown unit 'lair'"),
        ('factions.pack.replaces.infantri="wolf"', "infantri"),
    ],
)
def test_a_kind_that_cannot_stand_in_for_the_usual_one_is_refused(rules_with, setting, cause):
    with pytest.raises(InputError, match=cause):
        rules_with(setting)
