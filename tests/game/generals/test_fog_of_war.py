import random

import numpy as np
import pytest

from crenel.game import Match, load_rules
from crenel.game.generals.plans import Plans
from crenel.game.model.quantities import TILE
from crenel.game.systems.components import Alliances, Identity, Position, Team
from crenel.game.systems.health import Health
from crenel.game.systems.orders import Order
from crenel.game.systems.spawning import on_own_ground

GENERALS = ["fsm", "rusher", "turtle", "fuzzy", "neural", "utility", "minimax", "champion"]
SAFE = 760  # pixels from team 1's alliance: past its sight, and what both sides can walk in the test's time
NEAR = 470  # a tile past what its castle sees
TICKS = 21


@pytest.fixture(scope="module")
def fog():
    return load_rules(settings=["rules.fog=true"])


@pytest.fixture(scope="module")
def league():
    return load_rules(["league"])


def is_friend(world, teams):
    return world[Alliances][teams] == world[Alliances][1]


def distances_to_team_1(world, xs, ys):
    own = world[Position][is_friend(world, world[Identity]["team"])]
    return np.hypot(np.subtract.outer(xs, own["x"]), np.subtract.outer(ys, own["y"])).min(axis=1)


def meddle(match, luck, in_view):
    """Move, hurt, add and remove rivals' units and hurt their buildings, either far from team 1 or right beside it."""
    world, (height, width) = match.world, match.stage.tiles.shape
    who, where, last = world[Identity], world[Position], len(match.stage.generals)
    beside = where[who["team"] == 1][["x", "y"]].tolist()
    anywhere = [(luck.random() * width * TILE, luck.random() * height * TILE) for _ in range(100)]
    xs, ys = on_own_ground(world, 0, *np.array(beside if in_view else anywhere).T)

    def fits(xs, ys):
        distances = distances_to_team_1(world, xs, ys)
        return distances < 60 if in_view else distances > SAFE

    places = [*zip(xs[fits(xs, ys)].tolist(), ys[fits(xs, ys)].tolist(), strict=True)]
    rows = np.flatnonzero(
        ~is_friend(world, who["team"]) & world[Health]["present"] & fits(where["x"], where["y"])
    ).tolist()
    for row in rows:
        world[Health]["current"][row] *= luck.choice([0, 0.3, 1]) if who["is_unit"][row] else 0.5
        if who["is_unit"][row] and places and luck.random() < 0.5:
            where["x"][row], where["y"][row] = luck.choice(places)
    world[Team]["gold"][last] += 5000
    for place in places[:3]:
        match.spawn(luck.choice(["archer", "cavalry"]), last, place, 9)
    return len(rows) + len(places)


def course_of_team_1(match):
    """For each of its next ticks: all that is near it beforehand, and its senses, decisions, orders and purchases."""
    frame, course = match.frame(), []
    for _ in range(TICKS):
        is_near = distances_to_team_1(match.world, frame.figures["x"], frame.figures["y"]) < NEAR
        near = frame.figures[is_near][["kind", "team", "x", "y", "health"]].tolist()
        match.step()
        frame = match.frame()
        near.append(match.world[Team]["losses"].item(1))  # a death in this tick shrinks a squad, and is no decision
        squads = frame.squads[frame.squads["team"] == 1][["id", "order", "state", "members"]].tolist()
        decisions = [one for one in frame.decisions if one.team == 1]
        purchases = match.world[Team][["ordering", "wanted", "spent"]].item(1), frame.teams[0].saving_for
        plans = match.world[Plans][["mine", "rival", "enemy_castle"]].item(1)
        senses, activations = frame.teams[0].senses, frame.teams[0].activations
        course.append((near, (senses, activations, decisions, squads, purchases, plans)))
    return course


def conduct(course):
    return [done for _, done in course]


@pytest.mark.parametrize("general", GENERALS)
@pytest.mark.parametrize("scenario", ["classic", "four-kings", "league"])
def test_what_a_team_cannot_see_changes_nothing_that_its_general_does(fog, league, general, scenario):
    luck, rules = random.Random(general + scenario), league if scenario == "league" else fog
    others = rules.scenarios[scenario].generals[1:]
    with Match(rules, scenario, luck.randrange(1000), generals=[general, *others]) as match:
        thoughts = 0
        for _ in range(3):
            match.step(10 * luck.randrange(20, 50) - 4)
            snapshot = match.snapshot()
            course = course_of_team_1(match)
            match.restore(snapshot)
            assert meddle(match, luck, in_view=True)
            assert conduct(course_of_team_1(match)) != conduct(course)
            match.restore(snapshot)
            assert meddle(match, luck, in_view=False)
            # Rivals act on the change, and recruits get other luck, so in time the team may really see something else.
            for tick, (was, now) in enumerate(zip(course, course_of_team_1(match), strict=True), snapshot.state.tick):
                if was[0] != now[0]:
                    break
                assert was[1] == now[1]
                thoughts += tick % 10 == 0
            match.restore(snapshot)
            match.step(4)
        assert thoughts >= 2


def test_without_fog_the_same_meddling_is_noticed(base):
    with Match(base, "classic") as match:
        match.step(300)
        snapshot, course = match.snapshot(), course_of_team_1(match)
        match.restore(snapshot)
        meddle(match, random.Random(1), in_view=False)
        assert conduct(course_of_team_1(match))[0] != conduct(course)[0]


@pytest.mark.parametrize(("scouting_army", "found"), [(8, 12), (100, 0)])
def test_it_sends_its_fastest_unit_to_look_at_the_enemy_castle(arena, scouting_army, found):
    tactics = {"scouting_army": scouting_army, "scouting_age": 5, "scouting_pause": 5}
    field = arena(
        objects=[{"kind": "castle", "team": team, "at": at} for team, at in [(1, [6, 20]), (2, [53, 20])]],
        keeps=False,
        generals=["fsm", "idle"],
        mod={"rules": {"fog": True}, "generals": {"fsm": {"tactics": tactics}}},
    )
    field.spawn("archer", 2, (48, 20), 12, passive=True)
    field.spawn("infantry", 1, (9, 20), 7, order=None)
    (rider,) = field.spawn("cavalry", 1, (9, 20), order=None, passive=True)
    field.run(15)
    scouts = [squad.members for squad in field.match.frame().squads if (squad.team, squad.order) == (1, Order.MOVE)]
    assert (scouts, field.tile(rider)[0] > 20) == (([1], True) if found else ([], False))
    field.run(12)
    assert field.standing(1).senses["enemy_guards"] == found


@pytest.mark.parametrize("general", GENERALS)
def test_every_general_beats_one_that_does_nothing(general):
    rules = load_rules(settings=["rules.fog=true", 'generals.idle={ brain = "fsm", start = "build_army" }'])
    with Match(rules, "classic", generals=[general, "idle"]) as match:
        assert match.run().winner == 1
