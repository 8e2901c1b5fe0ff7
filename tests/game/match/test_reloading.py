import time

import esper
import pytest

from crenel.engine.errors import InputError
from crenel.game import Health, Match, RestartNeededError, load_rules
from crenel.game.rules.file_watcher import RulesWatch
from crenel.game.systems.healing import Regeneration

EDITS = [
    ["units.archer.weapon.damage=40", "units.infantry.health=90"],
    ["units.pikeman={ extends = 'infantry', cost = 100 }", "units.archer.regeneration.rate=2"],
    ["behaviors.errand.states.dawdle.do=hold", "squads.column.states.wait.do=gather", "units.pikeman.extends=archer"],
    [
        "generals.fsm.params.attack_at=0.1",
        "generals.turtle.extends=rusher",
        "generals.turtle.params.enough_mines=1",
        "units.pikeman.extends=cavalry",
    ],
]


def changed(*settings):
    return load_rules(settings=settings)


def test_living_units_take_new_stats_and_keep_their_share_of_health(base):
    with Match(base) as match:
        (rider,) = match.spawn("cavalry", 1, (400, 1000))
        health = esper.component_for_entity(rider, Health)
        health.current = hurt = base.units["cavalry"].health / 4
        match.reload(changed("units.cavalry.health=1000", "units.cavalry.regeneration.rate=10"))
        match.step(10)
        assert health.current == pytest.approx(260)
        health.current = 250
        match.reload(base)
        match.step(10)
        assert health.current == pytest.approx(hurt)
        assert not esper.has_component(rider, Regeneration)


@pytest.mark.parametrize(
    "edit", [[], ["units.aaa={ extends = 'archer', cost = 1e6 }", "behaviors.errand.states.zzz.do=hold"]]
)
def test_an_edit_that_is_undone_leaves_the_match_as_it_was(base, edit):
    with (
        Match(base, "skirmish", generals=["fsm", "turtle"]) as plain,
        Match(base, "skirmish", generals=["fsm", "turtle"]) as edited,
    ):
        edited.step(333)
        edited.reload(changed(*edit))
        edited.reload(base)
        assert edited.run(600).state_hash == plain.run(933).state_hash


def test_a_new_table_drives_living_units_and_a_new_unit_is_bought(base):
    with Match(base, "skirmish") as match:
        match.step(20)
        still = "behaviors.advance={ start = 'rest', states.rest.do = 'hold', states.march.do = 'hold' }"
        match.reload(changed(still, "units.giant={ extends = 'infantry', health = 5000 }"))
        match.step(50)
        frame = match.frame()
        veterans = frame.figures[(frame.figures["id"] < 88) & (frame.figures["state"] >= 0)]
        assert {match.stage.states[state] for state in veterans["state"]} <= {
            ("advance", "march"),
            ("advance", "fight"),
        }
        assert frame.teams[0].army_by_kind["giant"] > 0  # no more than that, since nobody advances in the trials either
        assert {match.stage.kinds[kind] for kind in frame.figures["kind"][:7]} == {"castle", "mine"}


def test_rules_seed_and_inputs_reproduce_a_match_and_snapshots_cross_reloads(base):
    with Match(base, "skirmish", 4) as match:
        first = match.snapshot()
        for edit in EDITS:
            match.step(97)
            match.reload(changed(*edit))
        last, inputs, end = match.snapshot(), match.inputs, match.run(400).state_hash
        match.restore(first)
        for tick, rules, _ in inputs:
            match.step(tick - match.tick)
            match.reload(rules)
        assert match.run(400).state_hash == end
        match.restore(first)
        match.restore(last)
        assert match.run(400).state_hash == end


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("scenarios.skirmish.map=riverlands", "map"),
        ("terrain.road.cost=0.5", "terrain"),
        ("rules.tick_rate=20", "tick rate"),
        ("scenarios.skirmish.generals=['rusher', 'rusher']", "other generals"),
    ],
)
def test_what_cannot_apply_live_asks_for_a_restart_and_changes_nothing(base, setting, cause):
    with Match(base, "skirmish") as match:
        before = match.run(5).state_hash
        with pytest.raises(RestartNeededError, match=cause):
            match.reload(changed(setting, "units.archer.health=1"))
        assert (match.run(0).state_hash, match.inputs) == (before, [])


def test_undoing_a_new_unit_takes_it_off_the_field(base):
    with Match(changed("units.giant={ extends = 'archer', health = 5000 }"), "skirmish") as match:
        match.step(200)
        assert match.frame().teams[0].army_by_kind["giant"]
        match.reload(base)
        assert set(match.run(300).teams[0].survivors) <= set(base.units)


def test_it_says_when_the_start_would_differ(base):
    with Match(base) as match:
        assert match.reload(changed("rules.starting_gold=900"))
        assert not match.reload(changed("units.archer.speed=50"))


def test_a_snapshot_of_another_match_is_refused(base):
    with Match(base, "duel") as one, Match(base) as other, pytest.raises(InputError, match="another match"):
        other.restore(one.snapshot())


def test_the_watch_hears_of_saves_mistakes_and_new_files(tmp_path):
    def news():
        deadline = time.monotonic() + 30
        while not (latest := watch.take_latest()):
            assert time.monotonic() < deadline
            time.sleep(0.01)
        return latest

    mod = tmp_path / "a.toml"
    mod.write_text("units.archer.speed = 50")
    with RulesWatch(load_rules([tmp_path])) as watch:
        mod.write_text("units.archer.speed = 60")
        assert news().units["archer"].speed == 60
        mod.write_text("units.archer.speed = ")
        assert "a.toml:1" in str(news())
        mod.write_text("")
        assert "a.toml: is empty" in str(news())
        (tmp_path / "swap").write_text("units.archer.speed = 60")
        (tmp_path / "swap").replace(mod)
        assert news().units["archer"].speed == 60
        (tmp_path / "more").mkdir()
        time.sleep(0.3)
        (tmp_path / "more/b.toml").write_text("units.cavalry.speed = 70")
        assert news().units["cavalry"].speed == 70
