import pytest

from crenel.game import Match, load_rules
from crenel.game.rules.price_warnings import most_gold


@pytest.fixture
def warnings_of(tmp_path):
    def find(text):
        (tmp_path / "m.toml").write_text(text, encoding="utf-8")
        return [
            str(found).removeprefix(str(tmp_path / "m.toml")) for found in load_rules([tmp_path / "m.toml"]).warnings
        ]

    return find


@pytest.mark.parametrize(
    "text",
    [
        "generals.fuzzy.tactics.attack_ratio = 2",
        "generals.neural.tactics.defense_ratio = 2",
        "generals.turtle.tactics.least_defense = 2",
        "generals.minimax.tactics.persistence = 2",
        "generals.neural.gates.gold = 'army'",
        "generals.fuzzy.sets.gold.plenty = { least = 500, fade = 100 }",
    ],
)
def test_a_key_that_the_brain_ignores(warnings_of, text):
    (found,) = warnings_of(text)
    assert f"{text.split()[0]}: warning: this brain ignores it" in found


def test_a_key_that_any_heir_reads_is_not_ignored(warnings_of):
    assert not warnings_of("""
        generals.default.tactics = { attack_ratio = 2, persistence = 2 }
        generals."*".tactics.least_defense = 2
        generals.fsm.tactics.defense_ratio = 2
        generals.utility.tactics = { whim = 2, home_weight = 2, defender_weight = 2 }
        generals.neural.gates.army_advantage = "army"
        generals.fuzzy.sets.castle_danger.high.fade = 0.5
    """)


@pytest.mark.parametrize("name", ["fsm", "fuzzy", "neural", "utility", "minimax"])
def test_the_tactics_that_are_called_ignored_change_no_match(base, name):
    def played(*keys):
        rules = base.amended("test", {"generals": {name: {"tactics": dict.fromkeys(keys, 97)}}})
        with Match(rules, "skirmish", generals=[name, name]) as match:
            match.step(1200)
            return match.frame().figures.tobytes()

    ignored = [key[1] for key, _ in base.generals[name].ignored_keys() if key[0] == "tactics"]
    assert ignored
    assert played(*ignored) == played() != played(*ignored, "garrison")


DRAGON = "units.dragon = { extends = 'cavalry', cost = 5e6 }\n"


def test_a_price_that_no_team_can_reach(warnings_of):
    (found,) = warnings_of(DRAGON)
    assert ":1: units.dragon.cost: warning: no team can pay 5,000,000 gold in any scenario" in found


def test_an_earner_that_cannot_be_bought_does_not_help(warnings_of):
    assert warnings_of(DRAGON.replace("cost", "income.gold = 1e6, cost"))


@pytest.mark.parametrize(
    "help_",
    [
        "rules.starting_gold = 5e6",
        "scenarios.skirmish.overrides.rules.time_limit = 8e4",
        "scenarios.skirmish.overrides.units.dragon.cost = 5000",
        "buildings.castle.income.gold = 5000",
        "difficulties.rich.income = 100",
        "units.archer.income.gold = 1",
        "buildings.bank.income.gold = 5000\nscenarios.classic.works.b = { kind = 'bank', count = 1, distance = 99 }",
    ],
)
def test_a_price_that_some_scenario_allows(warnings_of, help_):
    assert not warnings_of(DRAGON + help_)


def test_a_team_that_has_all_the_income_reaches_the_bound_and_no_more(arena):
    field = arena(
        objects=[{"kind": "bank", "team": 1, "at": [9, 9]}],
        buildings={"bank": {"income": {"gold": 50}, "production": {"seconds": 1}}},
        rules={"time_limit": 20, "army_limit": 0},
        difficulties={"hard": {"income": 1}},
    )
    field.spawn("infantry", 1, (5, 5))
    field.spawn("infantry", 2, (50, 30))
    field.run(30)
    most = most_gold(field.match.rules, field.match.rules.scenarios["arena"])
    assert most - 10 < field.team(1).gold <= most


def test_a_mods_change_to_a_machine_that_a_scenario_overrides_is_examined():
    setting = 'scenarios.morale.overrides.behaviors.errand.transitions.break.when="health > 2"'
    assert any("in row 'break'" in warning.message for warning in load_rules(settings=[setting]).warnings)
