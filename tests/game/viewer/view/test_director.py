"""The automatic camera, which takes no OpenGL."""

from itertools import islice

import pytest

from crenel.engine.render.box import Box
from crenel.engine.render.camera import Camera
from crenel.game import Match
from crenel.game.model.frame import Animation
from crenel.game.viewer.view.director import Director
from crenel.tools.bench.director import SIZES, frames_of, review

WEST, EAST = (700, 1500), (3300, 600)


def brawl(at, pairs, first_id=1):
    x, y = at
    for n in range(first_id, first_id + 2 * pairs, 2):
        yield {"id": n, "team": 1, "x": x - 10, "y": y, "animation": Animation.ATTACK, "target": n + 1}
        yield {"id": n + 1, "team": 2, "x": x + 10, "y": y, "animation": Animation.ATTACK, "target": n}


class Recording:
    def __init__(self, play, *figures, side=4000):
        self.play = play
        self.camera = Camera(Box(0, 0, side, side * 0.6), (1280, 720), closest=4)
        self.director = Director(play.stage, self.camera)
        self.director.cut(play.frame(0, *figures))

    def watch(self, seconds, *figures):
        frame = self.play.frame(1, *figures)
        for _ in range(round(seconds * 30)):
            self.director.update(frame, 1 / 30)
        return self.camera.visible


@pytest.mark.parametrize(("seed", "size"), list(enumerate(SIZES, 1)))
def test_in_a_skirmish_most_deaths_are_seen_in_close_long_and_smooth_shots(rules, seed, size):
    with Match(rules, "skirmish", seed) as match:
        found = review(match.stage, islice(frames_of(match), 1500), size)
    assert found.seen >= 0.7 * found.deaths > 0
    assert found.widest <= 0.15
    assert min(found.shots) >= 3
    assert found.fastest < 2
    assert found.hardest < 4


def test_it_holds_a_shot_and_then_goes_to_a_clearly_larger_fight(play):
    shoot = Recording(play, *brawl(WEST, 4))
    assert shoot.watch(3, *brawl(WEST, 4), *brawl(EAST, 20, 101)).center == pytest.approx(WEST, abs=25)
    assert shoot.watch(6, *brawl(WEST, 4), *brawl(EAST, 20, 101)).center == pytest.approx(EAST, abs=26)


def test_it_keeps_still_while_a_fight_mills_about_and_another_is_a_little_larger(play):
    shoot = Recording(play, *brawl(WEST, 4))
    shot = shoot.camera.visible
    assert shoot.watch(10, *brawl((WEST[0] + 25, WEST[1]), 4), *brawl(EAST, 5, 101)) == pytest.approx(shot)


def test_it_goes_where_enemies_are_about_to_meet_before_a_larger_army_at_peace(play):
    host = [{"id": n, "x": WEST[0], "y": WEST[1], "animation": Animation.WALK} for n in range(1, 30)]
    rivals = [{"id": 100 + n, "team": 1 + n % 2, "x": EAST[0] + n % 2 * 150, "y": EAST[1]} for n in range(8)]
    assert Recording(play, *host, *rivals).camera.visible.holds(EAST)


def test_on_a_vast_field_wide_shots_take_turns_with_close_ones(play):
    front = [figure for n in range(40) for figure in brawl((9000, 4000 + 100 * n), 1, 1 + 2 * n)]
    shoot = Recording(play, *front, side=20_000)
    wide, close, again = (shoot.watch(seconds, *front).width for seconds in (8, 9, 9))
    assert wide > 4 * close < again


def test_an_empty_field_leaves_the_camera_where_it_is(play):
    shoot = Recording(play, *brawl(WEST, 1))
    assert shoot.watch(6).center == pytest.approx(WEST, abs=25)


@pytest.mark.parametrize(
    "move",
    [
        lambda camera: camera.pan(5, 0),
        lambda camera: camera.look_at(WEST),
        lambda camera: camera.glide_to(WEST, 1),
        lambda camera: camera.magnify(1.2, (0, 0)),
    ],
)
def test_it_yields_to_any_other_move_and_takes_over_from_there(play, move):
    shoot = Recording(play, *brawl(WEST, 4))
    move(shoot.camera)
    left = shoot.camera.visible
    assert shoot.watch(6, *brawl(EAST, 4)) == left
    shoot.director.toggle()
    assert shoot.camera.visible == pytest.approx(left)
    assert shoot.watch(6, *brawl(EAST, 4)).holds(EAST)
