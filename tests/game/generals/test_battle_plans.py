import random

import numpy as np
import pytest
import tomli_w

from crenel.engine.rules import RulesError
from crenel.game import Match, load_rules
from crenel.game.generals.battles.plan_rules import MOST_PLAN_SQUADS, role_machines
from crenel.game.generals.battles.plan_state import PlanSquad, first_part
from crenel.game.match.spec import MatchSpec
from crenel.game.match.tracing import MatchTracer
from crenel.game.model.quantities import TILE
from crenel.game.replay.frame_checks import check_frames
from crenel.game.replay.frame_packing import pack_frames, unpack_frames
from crenel.game.systems.components import Identity, Position

GENERALS = ["fsm", "rusher", "turtle", "fuzzy", "neural", "utility", "minimax", "champion"]
STILL = {"start": "stand", "states": {"stand": {"do": "hold", "final": True}, "attack": {"remove": True}}}
STILL["transitions"] = {"pursue": {"remove": True}}


@pytest.fixture(scope="module")
def rules():
    return load_rules()


@pytest.fixture
def modded(tmp_path):
    """The general `own` follows the squads that are given, and `post` never moves."""

    def load(squads=None, roles=(), **tables):
        post = {"all": {"role": "still"}}
        plans = {"own": {"squads": squads or post}, "post": {"squads": post}}
        generals = {name: {"extends": "fsm", "plan": name} for name in plans}
        content = {"roles": {"still": STILL, **dict(roles)}, "plans": plans, "generals": generals, **tables}
        (tmp_path / "mod.toml").write_text(tomli_w.dumps(content))
        return load_rules([tmp_path / "mod.toml"])

    return load


def doing(**state):
    return {"role": {**STILL, "states": {**STILL["states"], "stand": {"final": True, **state}}}}


def squads(match, team=1):
    """Each squad's state and record, by its name."""
    frame, states = match.frame(), role_machines(match.rules).states
    names = list(match.rules.plans[match.rules.generals[match.stage.generals[team - 1]].plan].squads)
    own = frame.roles[frame.roles["team"] == team]
    return {names[one["id"] % MOST_PLAN_SQUADS]: (states[one["state"]][1], one) for one in own}


def places(match, team, kind=None):
    who = match.world[Identity]
    is_kind = kind is None or who["kind"] == match.stage.kinds.index(kind)
    return match.world[Position][who["present"] & (who["team"] == team) & is_kind]


def test_squads_take_units_by_what_they_are_and_where_they_stand(modded):
    plan = {
        "guard": {"role": "still", "only": ["pike"], "share": 0.25},
        "left": {"role": "still", "takes": "fast", "share": 0.5, "side": "left"},
        "right": {"role": "still", "takes": "fast"},
        "bows": {"role": "still", "takes": "ranged"},
        "foot": {"role": "still", "takes": "slow"},
    }
    rules = modded(plan, units={"spear": {"extends": "infantry", "tags": ["pike"]}})
    army = {"infantry": 10, "spear": 8, "archer": 7, "cavalry": 6}
    with Match(rules, "battle", generals=["own", "own"], armies=[army, army]) as match:
        match.step()
        for team, north in ((1, "left"), (2, "right")):
            found = squads(match, team)
            sizes = {name: one["members"] for name, (_, one) in found.items()}
            assert sizes == {"guard": 2, "left": 3, "right": 3, "bows": 7, "foot": 16}
            assert min(found, key=lambda name: found[name][1]["y"]) == north


def test_a_place_is_measured_from_edge_to_edge(modded):
    role = doing(do="move", at={"of": "enemy", "depth": -1, "ahead": -400, "side": 1, "out": 50}, breadth=1)
    rules = modded({"all": {"role": "role", "side": "left"}}, role)
    with Match(rules, "battle", generals=["own", "post"], armies=[{"infantry": 36}] * 2) as match:
        match.step(450)
        own, enemy = places(match, 1), places(match, 2)
        assert enemy["x"].min() - own["x"].max() == pytest.approx(400, abs=45)
        assert enemy["y"].min() - own["y"].max() == pytest.approx(50, abs=45)
        assert np.ptp(own["x"]) == pytest.approx(np.ptp(own["y"]), rel=0.35)


@pytest.mark.parametrize(("reach", "moves"), [(0, False), (600, True)])
def test_a_line_takes_its_stand_behind_slow_ground(modded, reach, moves):
    rules = modded(
        {"all": {"role": "role"}},
        doing(do="hold", at={"good_ground": reach}),
        maps={"marsh": {"terrain": "\n".join(["." * 22 + "," * 8 + "." * 34] * 30)}},
    )
    with Match(rules, "battle", map="marsh", generals=["own", "post"], armies=[{"infantry": 20}] * 2) as match:
        start = places(match, 1)["x"].max()
        match.step(150)
        assert places(match, 1)["x"].max() == pytest.approx(22 * TILE - 16 if moves else start, abs=TILE)


@pytest.mark.parametrize(("action", "chases"), [("hold", False), ("charge", True), ("move", False)])
def test_only_a_charge_leaves_its_ranks_for_an_enemy_in_sight(modded, action, chases):
    rules = modded({"all": {"role": "role"}}, doing(do=action))
    with Match(rules, "battle", generals=["own", "post"], armies=[{"infantry": 1}] * 2) as match:
        (start,) = places(match, 1)
        match.order(match.spawn("infantry", 2, (start["x"] + 220, start["y"])), "hold")
        match.step(40)
        assert (places(match, 1)["x"][0] - start["x"] > 80) == chases


def test_two_that_would_wait_for_ever_fight_in_the_end(modded):
    with Match(modded(), "battle", generals=["post", "post"], units=40) as match:
        match.step(590)
        assert len(places(match, 1)) == len(places(match, 2)) == 20
        assert match.run().ticks < 2000


def course(match, squad):
    """The states that a squad of team 1 goes through, up to its attack."""
    states = []
    while "attack" not in states:
        match.step(10)
        states.append(squads(match)[squad][0])
    return list(dict.fromkeys(states))


def test_flankers_get_behind_the_enemy_archers(rules):
    with Match(rules, "field-battle", generals=["champion", "fsm"], units=1000) as match:
        assert course(match, "left_wing") == ["swing_out", "ride_round", "strike_rear", "attack"]
        assert squads(match)["left_wing"][1]["x"] > np.median(places(match, 2, "archer")["x"])


def test_a_wing_whose_way_round_is_blocked_stays_as_a_reserve(modded):
    rows = ["." * 28 + "#" * 8 + "." * 28] * 12 + ["." * 64] * 29
    rules = modded(maps={"cliff": {"terrain": "\n".join(rows)}})
    with Match(rules, "battle", map="cliff", generals=["utility", "post"], units=100) as match:
        match.step(30)
        assert [squads(match)[wing][0] for wing in ("left_wing", "right_wing")] == ["stand_by", "swing_out"]


@pytest.mark.parametrize(("general", "retreat"), [("fuzzy", "fall_back"), ("neural", "feign_retreat")])
def test_horse_that_retreats_rallies_and_returns(rules, general, retreat):
    with Match(rules, "battle", generals=[general, "fsm"], units=200) as match:
        assert course(match, "left_wing")[1:] == [retreat, "rally", "attack"]


@pytest.mark.parametrize(("among", "kind"), [("slow", "infantry"), ("ranged", "archer"), ("fast", None)])
def test_a_place_can_be_measured_from_one_class_of_the_enemy(modded, among, kind):
    rules = modded({"all": {"role": "role"}}, doing(do="move", at={"of": "enemy", "among": among}))
    armies = [{"infantry": 9}, {"infantry": 30, "archer": 30}]
    with Match(rules, "battle", generals=["own", "post"], armies=armies) as match:
        match.step(1)
        goal = match.world[PlanSquad]["goal_x"][first_part(1)]
        assert goal == pytest.approx(places(match, 2, kind)["x"].mean(), abs=1)


@pytest.mark.parametrize(("leeway", "is_whole"), [(0, False), (700, True)])
def test_an_army_with_leeway_is_not_split_by_a_river(modded, leeway, is_whole):
    rules = modded(
        maps={"river": {"terrain": "\n".join(["." * 64] + ["." * 13 + "~" + "." * 50] * 40)}},
        scenarios={"battle": {"deployment": {"leeway": leeway}}},
    )
    with Match(rules, "battle", map="river", armies=[{"infantry": 150}] * 2) as match:
        assert (len(set(places(match, 1)["x"] < 13.5 * TILE)) == 1) == is_whole


@pytest.mark.parametrize(("flip", "sides"), [(False, 1), (True, 2)])
def test_the_seed_may_put_an_odd_horseman_on_either_wing(modded, flip, sides):
    rules, found = modded(scenarios={"battle": {"deployment": {"flip": flip}}}), set()
    for seed in range(8):
        with Match(rules, "battle", seed, armies=[{"infantry": 8, "cavalry": 1}] * 2) as match:
            found.add(places(match, 1, "cavalry")["y"][0] < places(match, 1)["y"].mean())
    assert len(found) == sides


def test_plans_are_for_scenarios_that_ask_for_them_and_teams_with_no_castle(rules):
    for asked, scenario in (
        (rules, "duel"),
        (load_rules(settings=["scenarios.skirmish.battle_plans=true"]), "skirmish"),
    ):
        with Match(asked, scenario) as match:
            match.step(200)
            assert not len(match.frame().roles)


def test_each_general_fights_its_own_battle(rules):
    ends = set()
    for general in GENERALS:
        with Match(rules, "battle", generals=[general, "fsm"], units=200) as match:
            match.step(250)
            ends.add(places(match, 1).tobytes())
    assert len(ends) == len(GENERALS)


@pytest.mark.parametrize("units", [600, 2000])
@pytest.mark.parametrize("seat", [1, 2])
def test_the_champion_beats_fsm(rules, units, seat):
    generals = ["champion", "fsm"][:: 1 if seat == 1 else -1]
    assert MatchSpec("battle", 7, generals=generals, units=units).play(rules).winner == seat


@pytest.mark.parametrize("seed", range(16))
def test_any_armies_on_any_map_fight_to_an_end(rules, seed):
    luck = random.Random(seed)
    teams, kinds = luck.choice([2, 2, 3, 8]), ["infantry", "archer", "cavalry"]
    armies = [{kind: luck.choice([1, 3, 25]) for kind in luck.sample(kinds, luck.randint(1, 3))} for _ in range(teams)]
    spec = MatchSpec(
        luck.choice(["battle", "field-battle"]),
        seed,
        luck.choice(["plains", "riverlands", "highpass", "lakeside", "crown"]),
        luck.choices(GENERALS, k=teams),
        armies=armies,
    )
    with spec.start(rules) as match:
        match.run()
        assert match.outcome.reason != "time_limit"


def test_under_fog_a_plan_does_not_follow_what_its_team_cannot_see():
    def goals(fog, y):
        rules = load_rules(settings=[f"rules.fog={fog}"])
        with Match(rules, "field-battle", generals=["utility", "turtle"], units=200) as match:
            match.order(match.spawn("infantry", 2, (1900, y), 40), "hold")
            match.step(21)
            return match.world[PlanSquad][first_part(1) : first_part(2)].tolist()

    assert goals("true", 300) == goals("true", 1000)
    assert goals("false", 300) != goals("false", 1000)


def test_a_snapshot_plays_on_the_same(rules):
    with Match(rules, "field-battle", units=200) as match:
        match.step(155)
        snapshot = match.snapshot()
        first = match.run()
        match.restore(snapshot)
        assert match.run().state_hash == first.state_hash


def test_a_reload_keeps_states_by_name_and_starts_a_changed_plan_again(rules, modded):
    with Match(rules, "field-battle", generals=["utility", "turtle"], units=400) as match:
        while not match.tick or squads(match)["left_wing"][0] == "swing_out":
            match.step(10)
        before = {name: state for name, (state, _) in squads(match).items()}
        match.reload(renumbered := modded(roles={"attacker": {"states": {"spare": {"do": "hold"}}}}))
        assert {name: state for name, (state, _) in squads(match).items()} == before
        match.reload(renumbered, ["post", "turtle"])
        match.step(11)
        assert [(state, one["members"]) for state, one in squads(match).values()] == [("stand", len(places(match, 1)))]


def test_frames_keep_their_plans_in_a_replay(rules):
    with Match(rules, "battle", units=100) as match:
        frames = [match.frame(), match.step(30) or match.frame()]
        opened = unpack_frames(b"".join(pack_frames(frames)), match.stage)
        check_frames(opened, match.stage)
        assert len(opened[1].roles) == 8
        assert opened[1].roles.tolist() == frames[1].roles.tolist()


def test_a_trace_counts_the_rows_of_roles(rules):
    tracer = MatchTracer(rules, MatchSpec("battle", 1, units=100))
    tracer.play(1)
    fired = {key[1::2]: trace.fired for key, trace in tracer.rows() if key[0] == "roles"}
    assert (fired["marcher", "close"], fired["flanker", "pass"]) == (2, 0)


@pytest.mark.parametrize(
    ("squad", "message"),
    [
        ({"role": "flankr"}, "flanker"),
        ({"role": "still", "partner": "foot"}, "unknown squad 'foot'"),
        ({"role": "still", "partner": "all"}, "is the squad itself"),
        ({"role": "still", "only": ["archers"]}, "unknown tag 'archers'"),
    ],
)
def test_a_mistake_in_a_plan_is_named(modded, squad, message):
    with pytest.raises(RulesError, match=message):
        modded({"all": squad})
