"""Paths, territory, memories and costs, which need no window."""

from dataclasses import replace

import esper
import numpy as np
import pytest

from crenel.engine.ecs import Kinds
from crenel.engine.render.box import Box
from crenel.game import Match
from crenel.game.model.frame import Figure
from crenel.game.model.quantities import TILE
from crenel.game.replay import Footage
from crenel.game.story.decision_log import DecisionLog
from crenel.game.systems.spawning import spawn
from crenel.game.viewer.insight.paths import PathPredictor
from crenel.game.viewer.insight.regions import Territories, covered
from crenel.game.viewer.state.playback import Playback

WALLED = ["." * 30] * 3 + ["." * 14 + "~" + "." * 15] * 13 + ["." * 6 + "=" * 18 + "." * 6] + ["." * 30] * 3


@pytest.mark.parametrize("order", ["take_mine", "attack_enemy", "advance"])
def test_a_path_is_the_way_that_the_unit_then_takes(arena, order):
    blind = {"cavalry": {"sight": 1}}
    field = arena(WALLED, [{"kind": "mine", "at": [27, 10]}], keeps=order == "take_mine", units=blind)
    (enemy,) = field.spawn("infantry", 2, (20, 3 if order == "take_mine" else 9), passive=True)
    target = {"take_mine": field.find("mine")[0], "attack_enemy": enemy}.get(order)
    (rider,) = field.spawn("cavalry", 1, (8, 11), order=order, target=target)
    field.run(2.1)
    frame = field.match.frame()
    path = PathPredictor(field.match.stage).path(frame, len(frame.figures) - 1)
    trail = []
    for _ in range(100):
        field.run(0.2)
        trail.append(complex(*field.tile(rider)) * TILE + TILE * (0.5 + 0.5j))
        if abs(trail[-1] - path[-1]) < TILE:
            break
    assert trail[-1].real > 16 * TILE
    assert np.abs(np.array(trail)[:, None] - path).min(1).max() < TILE / 2
    assert abs(path[-1] - trail[-1]) < 3 * TILE


def test_what_stands_has_no_path(play):
    assert not len(PathPredictor(play.stage).path(play.frame(0, {"x": 500, "y": 500}), 0))


def test_overlapping_ranges_have_one_outline_at_their_radius(play):
    figures = play.records(Figure, {"x": 400, "y": 500}, {"x": 600, "y": 500})
    (outline,) = covered(figures, 250, Box(0, 0, 1200, 1200), 24).outlines()
    assert np.abs(outline[:, None] - [400 + 500j, 600 + 500j]).min(1) == pytest.approx(250, abs=4)


def test_ground_goes_with_the_nearest_site_until_an_army_stands_on_it(arena):
    field = arena()
    field.spawn("infantry", 2, (10, 20))
    regions = Territories(field.match.stage).regions(field.match.frame())
    owners = {at: [team for team in regions if regions[team].depths[at] > 0] for at in [(5, 20), (5, 40), (20, 10)]}
    assert owners == {(5, 20): [1], (5, 40): [2], (20, 10): [2]}


def test_a_decision_log_answers_for_any_earlier_moment_at_any_speed(rules):
    def remembered(speed, until):
        with Match(rules, "skirmish", generals=["fuzzy", "fsm"]) as match:
            playback = Playback(Footage.live(match), timer=lambda: 0)
            decision_log = playback.story.decision_log
            playback.speed = speed
            while playback.seconds < until:
                playback.update(0.13)
        return decision_log.activations(1, 30, 20).tolist(), decision_log.decisions(2, 300)

    levels, decisions = remembered(2, until=31)
    assert (len(levels), bool(decisions)) == (20, True)
    assert (levels, decisions) == remembered(32, until=90)


def test_a_decision_log_holds_a_plug_ins_wild_activations_to_their_range(play):
    frame, decision_log = play.frame(0), DecisionLog(2)
    wild = dict(zip(frame.teams[0].activations, [-1, 7, float("nan"), 1], strict=True))
    decision_log.observe(replace(frame, teams=[replace(team, activations=wild) for team in frame.teams]))
    assert decision_log.activations(1, 0, 10).tolist() == [[0, 1, 0, 1]]


def test_timing_the_systems_changes_nothing(rules):
    with Match(rules, "skirmish") as match:
        untimed = match.run(200).state_hash, match.frame().costs
    with Match(rules, "skirmish") as match:
        match.time_systems(True)
        assert (match.run(200).state_hash, {}) == untimed
        assert match.frame().costs["Walk"] > 0


def test_a_path_follows_the_buildings_of_its_frame_to_a_mine_that_was_built(arena):
    buildings = {"block": {}, "mine": {"cost": 1e6}}
    field = arena(["." * 30] * 12, [{"kind": "block", "at": [14, row]} for row in range(12)], buildings=buildings)
    field.spawn("infantry", 1, (2, 2))
    predictor, numbers, blocks = PathPredictor(field.match.stage), field.world.get(Kinds).numbers, field.find("block")
    spawn(field.world, numbers["mine"], 0, [27.5 * TILE], [6.5 * TILE])
    field.run(0.1)
    field.spawn("cavalry", 1, (3, 6), order="take_mine", target=field.find("mine")[0])
    frames = {}
    for gap in (11, 3):
        esper.delete_entity(blocks[gap])
        field.run(1)
        frames[gap] = field.match.frame()
    for gap in (11, 3, 11):
        path = predictor.path(frames[gap], len(frames[gap].figures) - 1) / TILE
        assert {int(point.imag) for point in path if int(point.real) == 14} == {gap}
        assert abs(path[-1] - (27.5 + 6.5j)) < 2
