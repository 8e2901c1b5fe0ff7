from collections import defaultdict

import pytest

from crenel.game import Match, load_rules
from crenel.game.generals.battles.plan_rules import RoleSenses
from crenel.game.rules.sense_ranges import ranges_by_family
from crenel.game.systems.behavior import AddedSenses, Behavior, SenseValues
from crenel.game.systems.squads import SquadSenses


def messages(*settings, plugins=()):
    return [warning.message for warning in load_rules(settings=settings, plugins=plugins).warnings]


@pytest.mark.parametrize(("scenario", "ticks"), [("skirmish", 1500), ("siege", 600), ("duel", 400), ("battle", 400)])
def test_senses_stay_in_their_ranges(base, scenario, ticks):
    """A row that names every sense of units has them all worked out. It never fires."""
    ranges, seen = ranges_by_family(base.registry), defaultdict(set)
    row = {"priority": 0, "from": "flee", "to": "march", "when": " and ".join(["false", *ranges["behaviors"]])}
    rules = base.amended("test", {"behaviors": {"errand": {"transitions": {"read_all": row}}}})
    with Match(rules, scenario, difficulty=["easy", "hard"]) as match:
        for _ in range(ticks // 5):
            known = match.world[Behavior]["present"].copy()
            match.step(5)
            world = match.world
            # These hold the last unit's and the last squad's, and which those are changes as the match goes on.
            for name, value in zip(ranges["behaviors"], world[SenseValues].tolist(), strict=True):
                seen["behaviors", name].add(value)
            for name in ranges["squads"]:
                seen["squads", name].update(world[SquadSenses][name].ravel().tolist())
            for name in ranges["roles"] if scenario == "battle" else ():
                seen["roles", name].update(world[RoleSenses][name].ravel().tolist())
            for name, column in zip(rules.registry.unit_senses, world[AddedSenses], strict=True):
                seen["behaviors", name].update(column[: len(known)][known].tolist())
            for team in match.frame().teams:
                for name, value in team.senses.items():
                    seen["generals", name].add(value)
    if scenario != "battle":
        del ranges["roles"]
    assert seen.keys() == {(family, name) for family in ranges for name in ranges[family]}
    assert all(len(seen[family, "state_time"]) > 5 for family in ranges if scenario == "skirmish")
    assert not [
        (*key, value) for key, values in seen.items() for value in values if value not in ranges[key[0]][key[1]]
    ]


@pytest.mark.parametrize(
    ("setting", "expected"),
    [
        ("behaviors.errand.transitions.rout.when='retreating and health < 30'", "`health < 30` is always true"),
        ("squads.column.transitions.set_out.when='gathered > 75 or state_time > longest_wait'", "is always false"),
        ("generals.fsm.params.retreat_at=2", "since army_advantage is -1 or more"),
        ("generals.fuzzy.sets.enemy_castle_health.crumbling.most=30", "is crumbling` is always true"),
        ("generals.fuzzy.sets.take_mine.under_way.least=1.5", "is always false, since take_mine is from 0 to 1"),
    ],
)
def test_each_family_is_checked_against_its_ranges(setting, expected):
    (found,) = messages(setting)
    assert expected in found


def test_a_set_that_fades_into_the_range_is_not_constant():
    assert not messages("generals.fuzzy.sets.take_mine.under_way.least=1.2")


def test_a_plug_in_declares_a_range_by_its_return_type(tmp_path):
    (tmp_path / "moods.py").write_text(
        "from crenel.engine.ai.senses import ZeroToOne\n"
        "from crenel.game import Plugin\n"
        "plugin = Plugin()\n"
        "@plugin.sense\n"
        "def mood(match: 'Unimported', team) -> ZeroToOne: return 0.5\n"
        "@plugin.sense\n"
        "def luck(match, team): return 7\n"
        "@plugin.unit_sense\n"
        "def nerve(unit: int) -> ZeroToOne: return 0.5\n"
    )
    found = messages(
        "generals.fsm.transitions.alarm.when='castle_attackers > 0 or mood > 2 or luck > 2'",
        "behaviors.errand.transitions.rout.when='retreating or nerve < 0'",
        plugins=[tmp_path / "moods.py"],
    )
    assert sorted(message.split("`")[1] for message in found) == ["mood > 2", "nerve < 0"]
