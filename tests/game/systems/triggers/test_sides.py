"""Triggers among allies and neutrals."""

import pytest

from crenel.engine.rules import RulesError
from crenel.game import load_rules
from crenel.game.systems.tallies import Dealt

ALLIED = {"generals": ("idle",) * 3}
PACT = 'scenarios.arena.generals = ["idle", "idle", "idle"]\nscenarios.arena.alliances = [[1, 3]]\n'


@pytest.mark.parametrize(
    ("source", "to", "reached"),
    [(1, "friends", [1, 3]), (1, "enemies", [0, 2]), (0, "friends", [0]), (0, "enemies", [1, 2, 3])],
)
def test_friends_are_allies_too_and_enemies_are_neutrals_too(stage, source, to, reached):
    row = f'{{ on = "spawn", to = "{to}", radius = 190, damage = 5 }}'
    field = stage(f'{PACT}units.source = {{ extends = "dummy", triggers.a = {row} }}', **ALLIED)
    field.spawn("source", source, (20, 20))
    dummies = [field.spawn("dummy", team, (21 + team, 20))[0] for team in range(4)]
    field.run(0.5)
    assert field.lost(*dummies) == [5 * (team in reached) for team in range(4)]


@pytest.mark.parametrize(("victim", "credit"), [(0, 1), (2, 1), (3, 0)])
def test_an_allys_death_is_no_kill(stage, victim, credit):
    field = stage(
        f"""{PACT}
        units.source.extends = "dummy"
        units.source.triggers.a = {{ on = "spawn", to = "all", radius = 100, damage = 1000 }}
        units.source.triggers.b = {{ on = "kill", pay.gold = "kills" }}
    """,
        **ALLIED,
    )
    field.spawn("source", 1, (20, 20))
    field.spawn("dummy", victim, (21, 20))
    field.run(0.5)
    assert (field.find("dummy"), field.team(1).earned, field.world[Dealt][1].sum()) == ([], credit, 1000 * credit)


def test_a_neutral_spawns_neutrals_and_a_free_mine_nothing(stage):
    field = stage(
        """
        units.viper.triggers.a = { every = 1, spawn = "dummy", pay.gold = 5, win = true }
        buildings.mine.triggers.a = { every = 1, spawn = "archer" }
    """,
        objects=[{"kind": "mine", "at": [50, 30]}],
    )
    field.spawn("dummy", 1, (5, 30))
    field.spawn("viper", 0, (20, 20), order=None)
    field.run(2.5)
    assert (len(field.find("dummy", 0)), field.find("archer"), field.match.outcome) == (2, [], None)


@pytest.mark.parametrize("order", ["attack_enemy", "attack_castle"])
def test_a_scenario_sends_waves_of_neutrals(stage, order):
    row = f'every = 1, when = "time > 1.5", times = 1, teams = [0], spawn = "viper", at = [20, 20], order = "{order}"'
    field = stage(f"scenarios.arena.triggers.raid = {{ {row} }}")
    field.spawn("dummy", 1, (8, 8))
    field.run(1.5)
    assert not field.find("viper")
    field.run(8)
    (raider,) = field.find("viper")
    assert (field.owner(raider), max(field.tile(raider)) < 17) == (0, True)


def test_a_wave_passes_over_allies_for_the_nearest_hostile(stage):
    row = 'every = 1, times = 1, teams = [1], spawn = "viper", at = [20, 20], order = "attack_enemy"'
    field = stage(f"{PACT}scenarios.arena.triggers.raid = {{ {row} }}", **ALLIED)
    dummies = [field.spawn("dummy", team, (x, 20))[0] for team, x in [(3, 18), (0, 30), (2, 5)]]
    field.run(15)
    assert field.lost(*dummies) == [0, 10, 0]


@pytest.mark.parametrize(
    ("keys", "message"),
    [("when = 'army > 1'", "only `time`"), ("win = true", "cannot be for"), ("order = 'advance'", "attack_enemy")],
)
def test_a_row_for_neutrals_has_no_general_and_cannot_win(keys, message):
    with pytest.raises(RulesError, match=message):
        load_rules(settings=[f"scenarios.duel.triggers.a={{ every = 1, teams = [0], spawn = 'archer', {keys} }}"])
