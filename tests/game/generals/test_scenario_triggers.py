import esper
import pytest

from crenel.engine.rules import RulesError
from crenel.game import Match, load_rules
from crenel.game.generals import scenario_triggers
from crenel.game.generals.command import sense_afresh
from crenel.game.generals.plans import NO_SITE, Plans
from crenel.game.match.spec import MatchSpec
from crenel.game.match.tracing import MatchTracer
from crenel.game.model.frame import Outcome
from crenel.game.replay import Footage, branch
from crenel.game.systems.orders import Squad

POINTS = {"points": {}}


@pytest.fixture
def play(arena):
    """An arena with these triggers. A unit in a corner keeps the match from being a stalemate."""

    def make(triggers, **more):
        field = arena(resources=POINTS, scenarios={"arena": {"triggers": triggers}}, **more)
        field.spawn("cavalry", 1, (2, 38), passive=True)
        return field

    return make


def points(field):
    return [team.resources["points"] for team in field.match.frame().teams]


def amend(field, **rows):
    field.match.reload(field.match.rules.amended("test", {"scenarios": {"arena": {"triggers": rows}}}))


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ({"every": 1}, [10, 10]),
        ({"every": 3, "teams": [2]}, [0, 3]),
        ({"every": 0.01}, [100, 100]),
        ({"every": 1, "times": 4}, [4, 4]),
        ({"every": 1, "cooldown": 4}, [3, 3]),
        ({"every": 1, "when": "army > 0"}, [10, 0]),
        ({"every": 1, "when": "points < 2"}, [2, 2]),
        ({"every": 5, "when": "time >= 5"}, [2, 2]),
        ({"every": 5, "pay": {"points": "2 * time"}}, [30, 30]),
        ({"every": 1, "chance": 0}, [0, 0]),
    ],
)
def test_when_a_row_fires(play, row, expected):
    field = play({"score": {"pay": {"points": 1}, **row}})
    field.run(10)
    assert points(field) == expected


@pytest.mark.parametrize(("more", "senses"), [("points < 2 and time > 0", False), ("army == 0", True)])
def test_generals_sense_only_for_a_row_that_reads_more_than_time_and_stocks(play, monkeypatch, more, senses):
    sensed = []
    monkeypatch.setattr(scenario_triggers, "sense_afresh", lambda *given: sensed.append(1) or sense_afresh(*given))
    gift = {"every": 1, "times": 1, "teams": [2], "pay": {"gold": 9000}}
    field = play({"gift": gift, "score": {"every": 1, "when": f"gold >= 9000 and {more}", "pay": {"points": 1}}})
    field.run(3)
    assert (points(field), bool(sensed)) == ([0, 2], senses)


def test_each_team_has_its_own_luck(play):
    field = play({"score": {"every": 0.1, "chance": 0.25, "pay": {"points": 1}}})
    seen = set()
    for _ in range(10):
        field.run(4)
        first, second = points(field)
        seen.add(first - second)
    assert len(seen) > 1
    assert all(70 < stock < 130 for stock in points(field))


def test_the_rows_of_one_tick_all_read_the_same_senses(play):
    field = play(
        {
            "score": {"every": 1, "teams": [2], "pay": {"points": 1}},
            "crown": {"every": 1, "when": "points >= 3", "win": True},
        }
    )
    result = field.match.run()
    assert (result.winner, result.reason, result.seconds) == (2, "trigger", 4)


def test_sensing_changes_nothing_in_the_match(base):
    talk = {"every": 0.1, "when": "army >= 0", "say": "Hello"}
    rules = base.amended("test", {"scenarios": {"skirmish": {"triggers": {"talk": talk}}}})
    hashes = []
    for one in (base, rules):
        with Match(one, "skirmish") as match:
            hashes.append(match.run(600).state_hash)
    assert hashes[0] == hashes[1]


@pytest.mark.parametrize(
    ("order", "end"),
    [
        ({"order": "attack_castle"}, (0, 0)),
        ({"order": "defend_castle"}, (59, 0)),
        ({"order": "take_mine"}, (40, 30)),
        ({"order": "attack_enemy"}, (2, 38)),
        ({"order": "move", "goal": [50, 20]}, (50, 20)),
        ({"order": "hold"}, (30, 25)),
    ],
)
def test_a_wave_carries_out_its_order(play, order, end):
    wave = {"every": 1, "times": 1, "teams": [2], "spawn": "infantry", "count": 2, "at": [30, 25], **order}
    units = {"cavalry": {"health": 1e9}, "infantry": {"speed": 200, "sight": 60}}
    field = play({"wave": wave}, objects=[{"kind": "mine", "at": [40, 30]}], units=units)
    field.run(20)
    assert [field.tile(unit) for unit in field.find("infantry", 2)] == [pytest.approx(end, abs=7)] * 2


def test_a_wave_whose_target_has_fallen_goes_back_to_its_general(play):
    wave = {"every": 1, "times": 1, "teams": [2], "spawn": "archer", "at": [4, 38], "order": "attack_enemy"}
    field = play({"wave": wave}, units={"cavalry": {"health": 1}, "archer": {"speed": 200}})
    field.run(25)
    assert not field.find("cavalry")
    assert field.tile(field.find("archer")[0]) == pytest.approx((59, 0), abs=8)


@pytest.mark.parametrize(("machine", "arrives"), [({}, True), ({"wave": "column"}, False)])
def test_a_wave_does_not_turn_back_unless_its_general_gives_waves_a_machine_that_does(arena, machine, arrives):
    wave = {"every": 1, "times": 1, "teams": [2], "spawn": "cavalry", "at": [30, 0], "order": "attack_castle"}
    field = arena(
        mod={
            "scenarios": {"arena": {"triggers": {"wave": wave}}},
            "generals": {"idle": {"squads": {"attack_castle": "column", **machine}}},
            "units": {"cavalry": {"speed": 100, "weapon": {"targets": ["keep"]}}},
        }
    )
    field.spawn("infantry", 1, (15, 4), count=6, passive=True)
    field.run(15)
    assert (field.tile(field.find("cavalry")[0])[0] < 5) == arrives


def test_endless_waves_stop_at_the_army_limit_and_share_a_few_squads(play):
    wave = {"every": 0.1, "teams": [2], "spawn": "archer", "at": [30, 20], "order": "hold"}
    field = play({"wave": wave}, rules={"army_limit": 30})
    before = field.world[Squad]["present"].sum()
    field.run(5)
    assert field.team(2).army == 30
    assert field.world[Squad]["present"].sum() == before + 4


def test_a_team_is_in_for_as_long_as_it_has_waves_to_come(arena):
    rows = {
        "guard": {"every": 2, "times": 1, "teams": [1], "spawn": "cavalry", "count": 6, "at": [9, 9], "order": "hold"},
        "wave": {"every": 20, "times": 2, "teams": [2], "spawn": "archer", "at": [10, 9]},
    }
    result = arena(keeps=False, scenarios={"arena": {"triggers": rows}}).match.run()
    assert (result.winner, result.reason, result.teams[1].losses) == (1, "army", 2)


def test_an_empty_field_is_no_stalemate_while_a_row_can_end_the_match(arena):
    field = arena(scenarios={"arena": {"triggers": {"end": {"every": 7, "teams": [1], "lose": True}}}})
    assert (field.match.run().seconds, field.match.outcome) == (7, Outcome(2, "trigger", trigger="end"))


def test_a_snapshot_plays_on_alike(play):
    wave = {"every": 0.7, "chance": 0.5, "times": 6, "spawn": "archer", "order": "attack_castle", "pay": {"points": 1}}
    field = play({"wave": wave})
    field.run(3)
    saved, first = field.match.snapshot(), field.match.run(150)
    amend(field, wave={"remove": True})
    field.match.restore(saved)
    again = field.match.run(150)
    assert (again.state_hash, again.teams) == (first.state_hash, first.teams)


def test_a_reload_keeps_each_rows_firings_by_name_and_starts_new_rows_on_their_beat(play):
    field = play({"old": {"every": 1, "pay": {"gold": 1}}, "score": {"every": 1, "times": 4, "pay": {"points": 1}}})
    field.run(3)
    amend(field, old={"remove": True}, late={"every": 2, "pay": {"points": 100}})
    field.run(0.9)
    assert points(field) == [3, 3]
    field.run(2.1)
    assert points(field) == [204, 204]
    amend(field, score={"remove": True}, late={"remove": True})
    field.run(5)
    assert points(field) == [204, 204]


def with_row(tmp_path, row):
    (path := tmp_path / "mod.toml").write_text(f"[scenarios.classic.triggers]\nrow = {{ {row} }}\n")
    return load_rules([path])


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("win = true", "row: is never tried"),
        ('every = 1, when = "mynes > 0", win = true', "row.when: unknown sense"),
        ("every = 1, pay = { points = 1 }", "row.pay.points: unknown resource"),
        ('every = 1, spawn = "castle"', "row.spawn: unknown unit"),
        ('every = 1, spawn = "archer", at = [999, 1]', "row.at: is off"),
        ('every = 1, spawn = "archer", order = "move"', "row.order: needs a tile"),
        ('every = 1, spawn = "archer", goal = [1, 1]', "row.goal: is only for"),
        ('every = 1, spawn = "archer", order = "charge"', "row.order: .*attack_castle"),
        ('every = 1, order = "hold"', "row.order: is for spawned units"),
        (r'every = 1, say = "a\u001b[2J"', "row.say: must be one line"),
        ("every = 1, win = true, lose = true", "row.lose: a team cannot both"),
    ],
)
def test_mistakes_are_named(tmp_path, row, message):
    with pytest.raises(RulesError, match=f"mod.toml:2: scenarios.classic.triggers.{message}"):
        with_row(tmp_path, row)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ('every = 1, when = "castle_health < 50", win = true', "is always true"),
        ("every = 1", "does nothing"),
        ("every = 1, teams = [3], win = true", "is for team 3"),
    ],
)
def test_doubtful_rows_get_a_warning(tmp_path, row, message):
    (warning,) = with_row(tmp_path, row).warnings
    assert message in warning.message


def test_a_trace_counts_each_row_and_says_why_one_never_fired(base):
    rows = {
        "score": {"every": 1, "pay": {"points": 1}},
        "crown": {"every": 2, "when": "points > 50", "win": True},
        "never": {"every": 1, "teams": [1], "chance": 0, "win": True},
        "late": {"every": 60, "win": True},
    }
    rules = base.amended("test", {"resources": POINTS, "scenarios": {"classic": {"triggers": rows}}})
    tracer = MatchTracer(rules, MatchSpec(scenario="classic", seed=1))
    traced = [tracer.play(seed, 100) for seed in (1, 2)]
    found = {key[-1]: trace for key, trace in tracer.rows() if key[:3] == ("scenarios", "classic", "triggers")}
    assert {name: (trace.fired, trace.tries, trace.cause) for name, trace in found.items()} == {
        "score": (40, 40, None),
        "crown": (0, 20, "never_held"),
        "never": (0, 20, "unlucky"),
        "late": (0, 0, "not_tried"),
    }
    assert found["crown"].parts[0].values == {"points": (1, 9)}
    with Match(rules, "classic", 2) as match:
        assert match.run(100).state_hash == traced[1].state_hash


def test_a_replay_keeps_stocks_and_sayings_and_a_branch_repeats_it(tmp_path):
    with Footage.live(Match(load_rules(["tower-defense"]), "waves")) as footage:
        footage.extend(450)
        footage.save(path := tmp_path / "waves.crenel")
        expected = footage.match.run(0).state_hash
    with Footage.open(path) as original, branch(original, 250) as again:
        again.extend(450)
        assert again.match.run(0).state_hash == expected
        assert original.around(450)[2].teams[1].resources == {"wave": 2}
        said = [(one.seconds, one.team) for one in again.story.remarks() if one.text == "A wave is coming"]
        assert said == [(20, 2), (40, 2)]


@pytest.mark.parametrize("rival", ["fsm", "fuzzy", "neural", "utility", "minimax"])
def test_a_general_senses_a_resource_even_after_a_reload_has_moved_it(base, rival):
    row = {"priority": 1, "from": "build_army", "to": "attack_castle", "when": "points >= 5"}
    mod = {
        "resources": {"other": {"start": 99}, **POINTS},
        "generals": {"eager": {"brain": "fsm", "start": "build_army", "transitions": {"go": row}}},
        "scenarios": {"classic": {"triggers": {"score": {"every": 1, "pay": {"points": 1}}}}},
    }
    rules = base.amended("test", mod)
    with Match(rules, generals=["eager", rival]) as match:
        match.step(20)
        match.reload(rules.amended("test", {"resources": {"other": {"remove": True}}}))
        match.step(25)
        assert match.frame().teams[0].state == "build_army"
        match.step(20)
        frame = match.frame()
    assert frame.teams[0].state == "attack_castle"
    assert [made.values for made in frame.decisions if made.team == 1] == [{"points": 5}]
    assert frame.teams[1].senses["points"] >= 5


def test_a_general_whose_castle_falls_while_its_team_is_still_sensed_gives_up_its_mine(arena):
    waves = {"wave": {"every": 0.1, "when": "mine_chosen > 0 and mines > 5", "spawn": "archer"}}
    field = arena(objects=[{"kind": "mine", "at": [20, 20]}], scenarios={"arena": {"triggers": waves}})
    field.run(3)
    assert field.world[Plans]["mine"][1] != NO_SITE
    esper.delete_entity(field.find("keep", 1)[0])
    field.run(3)
    assert field.world[Plans]["mine"][1] == NO_SITE
