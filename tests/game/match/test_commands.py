"""Spawns, orders, purchases and reloads from outside are logged, and the log repeats the match."""

import random
from contextlib import suppress

import esper
import pytest

from crenel.engine.errors import InputError
from crenel.game import Identity, Match, load_rules
from crenel.game.replay import Change, Footage, Recorder, Tape, branch


def meddle(match, dice):
    team, point = dice.choice([1, 2]), (dice.uniform(0, 1500), dice.uniform(0, 1000))
    everyone = sorted(esper.get_component(Identity), key=lambda found: found[1].id)
    own = [entity for entity, who in everyone if who.is_unit and who.team == team]
    enemy = next(entity for entity, who in everyone if who.team == 3 - team)
    match dice.randrange(6):
        case 0:
            match.order(match.spawn("cavalry", team, point, count=3), "advance")
        case 1:
            match.order(own[::2], "move", point)
        case 2:
            match.order(own[:5], "attack_castle", enemy)
        case 3:
            with suppress(InputError):
                match.buy("archer", team)
        case 4:
            match.reload(load_rules().amended("test", {"units": {"archer": {"speed": dice.randrange(30, 60)}}}))
        case 5:
            match.spawn("infantry", team, point)


def record(path, seed):
    dice = random.Random(seed)
    with Match(load_rules(), "skirmish", seed) as match, Tape.create(path) as tape:
        match.spawn("archer", 1, (300, 300))  # before the recording starts
        recorder = Recorder(match, tape)
        for _ in range(12):
            meddle(match, dice)
            recorder.step(dice.choice([0, 1, 40]))
        return recorder.run(30), match.inputs


@pytest.mark.parametrize("seed", range(4))
def test_a_match_with_commands_can_be_branched_and_repeats_exactly(tmp_path, seed):
    result, _ = record(tmp_path / "a.crenel", seed)
    with Footage.open(tmp_path / "a.crenel") as original:
        for tick in (0, result.ticks // 2):
            with branch(original, tick) as again:
                assert again.recorder.run(result.ticks - tick).state_hash == result.state_hash
                again.save(tmp_path / f"{tick}.crenel")
    with Footage.open(tmp_path / "0.crenel") as copy, branch(copy, result.ticks) as again:
        assert again.match.run(0).state_hash == result.state_hash


def test_the_log_alone_repeats_it(tmp_path):
    result, inputs = record(tmp_path / "a.crenel", 7)
    with Match(load_rules(), "skirmish", 7) as match:
        for command in inputs:
            match.step(command.tick - match.tick)
            match.apply(command)
        assert match.run(result.ticks - match.tick).state_hash == result.state_hash


def test_a_command_after_the_last_frame_and_one_whose_units_have_died_do_not_stop_a_branch():
    with Footage.live(Match(load_rules(), "skirmish")) as live:
        riders = live.match.spawn("cavalry", 1, (300, 300), 2)
        live.extend(20)
        live.match.order(riders, "move", (500, 500))
        live.extend(40)
        live.match.spawn("archer", 2, (900, 300))
        with branch(live, 10, Change(settings=["units.cavalry.remove=true"])) as other:
            other.extend(60)
            assert [(one.tick, type(one).__name__[:-7]) for one in other.match.inputs] == [
                (0, "Spawn"),
                (10, "Reload"),
                (40, "Spawn"),
            ]


def test_what_a_plug_in_does_in_a_tick_is_no_command(tmp_path):
    (path := tmp_path / "ghosts.py").write_text(
        "from crenel.game import Plugin\nplugin = Plugin()\n"
        "plugin.on('death')(lambda match, death: death.id < 5 and match.spawn('archer', 1, (death.x, death.y)))"
    )
    with Match(load_rules(plugins=[path]), "duel", armies=[{"cavalry": 4}, {"infantry": 9}]) as match:
        assert (match.run().teams[0].fielded["archer"], match.inputs) == (4, [])


def test_a_purchase_is_paid_at_once_and_made_ahead_of_what_the_general_wants():
    rules = load_rules(settings=["rules.starting_gold=450"])
    with Match(rules) as match:
        match.buy("archer", team=1, count=2)
        assert match.run(0).teams[0].gold == 50
        ours, theirs = (team.fielded for team in match.run(100).teams)
    assert (ours, "archer" in theirs) == ({"infantry": 1, "archer": 2}, False)


@pytest.mark.parametrize(
    ("scenario", "act", "cause"),
    [
        ("classic", lambda match: match.buy("archer", 1), "costs 200 gold, and team 1 has 100"),
        ("classic", lambda match: match.buy("archer", 3), "teams 1 to 2, not 3"),
        ("duel", lambda match: match.buy("archer", 1), "no building that makes"),
        ("duel", lambda match: match.order([min(esper.get_component(Identity))[0]], "move"), "needs a point"),
        ("duel", lambda match: match.order([min(esper.get_component(Identity))[0]], "move", (-1, 5)), "off the map"),
        ("duel", lambda match: match.spawn("archer", 1, (5, 5), 1.5), "a whole number, not 1.5"),
        ("duel", lambda match: match.order([], "mvoe", (1, 1)), "did you mean 'move'"),
        ("duel", lambda match: match.spawn("archer", 1, "12"), "a point is two numbers"),
        ("duel", lambda match: match.spawn("archer", 1, (5,)), "a point is two numbers"),
    ],
)
def test_a_refused_command_changes_nothing_and_is_not_logged(scenario, act, cause):
    with Match(load_rules(), scenario) as match:
        before = match.run(0).state_hash
        with pytest.raises(InputError, match=cause):
            act(match)
        assert (match.run(0).state_hash, match.inputs) == (before, [])


class Reinforce(esper.Processor):
    def __init__(self, match):
        self.match = match

    def process(self):
        if self.match.tick % 20 == 19:
            self.match.spawn("archer", 1, (300, 300))


def test_reloads_anywhere_and_the_commands_of_a_programs_processor_can_be_branched(tmp_path):
    pikemen, faster = load_rules(["pikemen"]), load_rules(settings=["units.infantry.speed=60"])
    with Match(load_rules(), "skirmish") as match, Tape.create(tmp_path / "a.crenel") as tape:
        esper.add_processor(Reinforce(match))
        match.step(10)
        match.reload(faster)  # before the recording starts
        match.step(10)
        recorder = Recorder(match, tape)
        match.step(30)
        match.reload(pikemen)  # between two frames, and twice in one tick
        match.spawn("pikeman", 1, (300, 300))
        match.reload(pikemen.amended("test", {"units": {"pikeman": {"speed": 70}}}))
        match.step(600)
        result = recorder.run(30)
    with Footage.open(tmp_path / "a.crenel") as original, branch(original, result.ticks) as again:
        assert (original.start, again.match.run(0).state_hash) == (20, result.state_hash)


def test_a_match_cannot_go_back_while_it_is_recorded():
    with Footage.live(Match(load_rules(), "duel")) as live:
        snapshot = live.match.snapshot()
        live.extend(20)
        live.match.restore(snapshot)
        with pytest.raises(InputError, match="cannot go back"):
            live.recorder.step(5)


def test_a_reload_that_removes_a_prepaid_unit_refunds_it():
    with Match(load_rules(["pikemen"], ["rules.starting_gold=1000"])) as match:
        match.buy("pikeman", team=1, count=3)
        match.reload(load_rules(settings=["rules.starting_gold=1000"]))
        assert match.run(0).teams[0].gold == 1000
