"""What is drawn for a frame, which takes no OpenGL to check."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from crenel.engine.ecs import blank
from crenel.engine.render.box import Box
from crenel.engine.render.colors import CLEAR, WHITE, channels
from crenel.engine.words import brief
from crenel.game import load_rules
from crenel.game.model.frame import Animation, Event, EventKind, Outcome, ProjectileView, StatusView
from crenel.game.rules.asset_checks import ANIMATIONS
from crenel.game.story.event_positions import EventPositions
from crenel.game.viewer.assets.sprite_table import Pose, SpriteTable
from crenel.game.viewer.field.dots import Dots
from crenel.game.viewer.field.event_effects import EventEffects
from crenel.game.viewer.field.figures import FigureRenderer
from crenel.game.viewer.field.interpolation import Tween
from crenel.game.viewer.field.projectiles import projectile_sprites

EVERYWHERE = Box(-1e6, -1e6, 2e6, 2e6)


def test_figures_move_between_frames_by_id_and_newcomers_stand_still(play):
    before = play.frame(1, {"id": 1, "x": 500}, {"id": 2, "x": 10, "y": 20})
    after = play.frame(2, {"id": 2, "x": 30, "y": 60, "health": 0.5}, {"id": 3, "x": 900, "health": 0.1})
    tween = Tween(before, after)
    assert np.column_stack(tween.positions(0.25)).tolist() == [[15, 30], [900, 0]]
    assert tween.hurt.tolist() == [True, False]


@pytest.mark.parametrize(
    ("facing", "animation", "mirror"), [(0, "walk", 1), (3, "walk", -1), (-1.6, "walk_up", 1), (1.6, "walk_down", 1)]
)
def test_a_walker_faces_where_it_goes(play, facing, animation, mirror):
    sprites = play.painter.sprites(play.seen({"animation": Animation.WALK, "facing": facing}), 0, 0)
    assert (play.showing(sprites), sprites["scale_x"][0]) == ([("infantry", animation, 0)], mirror)


def test_an_attack_plays_once_from_the_blow_and_a_walk_loops(play):
    _, blows, blow_time = play.atlas.clips["infantry"]["attack"]
    _, steps, step_time = play.atlas.clips["infantry"]["walk"]
    attacks = [{"animation": Animation.ATTACK, "since_blow": since} for since in (0, 2.5 * blow_time, 60)]
    sprites = play.painter.sprites(play.seen(*attacks, {"animation": Animation.WALK}), (steps + 1.5) * step_time, 0)
    assert [frame for *_, frame in play.showing(sprites)] == [0, 2, blows - 1, 1]


def test_a_castle_shows_its_damage_and_is_never_mirrored(play):
    castles = play.seen(*({"kind": "castle", "health": health, "facing": 3} for health in (1, 0.5, 0.2)))
    sprites = play.painter.sprites(castles, 0, 0)
    assert [animation for _, animation, _ in play.showing(sprites)] == ["idle", "damaged", "burning"]
    assert (sprites["scale_x"] == 1).all()


def test_a_sheet_with_only_idle_serves_for_everything(play):
    clips = {**play.atlas.clips, "infantry": {"idle": play.atlas.clips["infantry"]["idle"]}}
    painter = FigureRenderer(
        SpriteTable(play.stage, replace(play.atlas, clips=clips)), play.theme, play.stage.rules.viewer.effects
    )
    sprites = painter.sprites(play.seen(*({"animation": pose, "facing": 1.6} for pose in Animation)), 0, 0)
    assert play.showing(sprites) == [("infantry", "idle", 0)] * len(Animation)


def test_castles_and_the_wounded_have_bars_as_long_as_their_health(play):
    seen = play.seen({"health": 1}, {"health": 0.8}, {"health": 0.2}, {"kind": "castle"}, {"kind": "mine"})
    _, _, _, strong, weak, castle = play.painter.health_bars(seen, 1)["width"]
    assert strong == pytest.approx(4 * weak)
    assert castle > strong


def test_the_fallen_fade_and_ruins_stay(play):
    event_positions = EventPositions()
    event_effects = EventEffects(play.stage, event_positions, play.sprite_table, play.theme.teams)
    castle = play.stage.kinds.index("castle")
    before = play.frame(9, {"id": 1, "kind": "castle"}, {"id": 2, "facing": 3}, {"id": 3, "team": 2})
    events = [Event(10, EventKind.DIED, 1, 2, id=1, kind=castle), Event(10, EventKind.DEFEATED, 1)]
    after = play.frame(10, {"id": 3, "team": 2}, events=events)
    for frame in (before, after):
        event_positions.observe(play.stage, frame)
    event_effects.set_frames(before, before, None)
    assert (
        len(event_effects.fallen(0.9, EVERYWHERE)) == len(event_effects.ruins(0.9, EVERYWHERE)) == 0
    )  # not after a rewind
    event_effects.set_frames(before, after, None)
    fallen = event_effects.fallen(0.9, EVERYWHERE)
    assert (play.showing(fallen), fallen["scale_x"][0]) == ([("infantry", "death", 0)], -1)
    assert len(event_effects.fallen(600, EVERYWHERE)) == 0
    last = play.atlas.clips["castle"]["death"].frames - 1
    assert play.showing(event_effects.ruins(600, EVERYWHERE)) == [("castle", "death", last)]


def test_an_arrow_climbs_and_falls_above_its_shadow(play):
    arrows = (
        {"id": n, "kind": "archer", "x": flown, "flown": flown, "span": 200} for n, flown in enumerate((20, 100, 180))
    )
    frame = play.frame(1, projectiles=play.records(ProjectileView, *arrows))
    moment = SimpleNamespace(stage=play.stage, before=frame, after=frame, blend=1, seconds=0)
    shadows, flying = np.split(projectile_sprites(moment, play.sprite_table, play.theme.teams, EVERYWHERE), 2)
    rising, highest, falling = shadows["y"] - flying["y"]
    assert highest > rising == pytest.approx(falling)
    assert np.sign(flying["angle"]).tolist() == [-1, 0, 1]


@pytest.mark.parametrize(
    ("shooter", "target", "raised"),
    [("archer", 1, [0, 15, 30]), ("cavalry", 2, [30, 15, 0]), ("cavalry", 1, [30] * 3), ("archer", 9, [0] * 3)],
)
def test_an_arrow_flies_from_its_shooters_altitude_to_its_targets(play, shooter, target, raised):
    rules = load_rules(settings=["movements.flying.altitude=30", "units.cavalry.movement='flying'"])
    arrows = ({"id": n, "kind": shooter, "flown": 100 * n, "span": 200, "target": target} for n in range(3))
    figures = {"id": 1, "kind": "cavalry"}, {"id": 2, "kind": "infantry"}
    frame = play.frame(1, *figures, projectiles=play.records(ProjectileView, *arrows))
    moment = SimpleNamespace(stage=play.stage, before=frame, after=frame, blend=1, seconds=0)
    tables = play.sprite_table, SpriteTable(replace(play.stage, rules=rules), play.atlas)
    level, lifted = (projectile_sprites(moment, table, play.theme.teams, EVERYWHERE)["y"] for table in tables)
    assert (level - lifted).tolist() == pytest.approx([0, 0, 0, *raised])


def test_a_flier_and_its_health_bar_are_drawn_above_its_shadow(play):
    rules = load_rules(settings=["movements.flying.altitude=30", "units.cavalry.movement='flying'"])
    painter = FigureRenderer(
        SpriteTable(replace(play.stage, rules=rules), play.atlas), play.theme, rules.viewer.effects
    )
    seen = play.seen({"kind": "cavalry", "y": 100, "health": 0.5})
    shadows, fliers = painter.raised(painter.sprites(seen, 0, 0), seen.figures["kind"])
    assert (shadows["y"][0], fliers["y"][0]) == (100, 70)
    assert (shadows["flash"][0], fliers["flash"][0]) == (-1, 0)
    assert painter.health_bars(seen, 1)["y"] == pytest.approx(play.painter.health_bars(seen, 1)["y"] - 30)


def test_from_afar_shooters_are_darker_and_riders_are_lighter_dashes_along_their_way(play):
    units = ({"id": n, "kind": kind, "facing": 1} for n, kind in enumerate(("archer", "infantry", "cavalry", "castle")))
    frame = play.frame(1, *units)
    tween = Tween(frame, frame)
    dots = Dots(play.sprite_table, play.theme.teams, np.zeros(0, np.uint32)).shapes(tween, *tween.positions(1), point=3)
    archer, infantry, cavalry = (sum(channels(fill)) for fill in dots["fill"])
    assert archer < infantry < cavalry
    assert (dots["width"] > dots["height"]).tolist() == [False, False, True]
    assert dots["angle"][2] == 1


def test_from_afar_a_tinted_status_colors_the_dot_of_its_bearer_and_no_other(play):
    held = blank(StatusView, 3)
    held["id"], held["status"] = [1, 2, 9], [0, 1, 1]
    frame = play.frame(1, *({"id": n} for n in range(3)), statuses=held)
    tween, tints = Tween(frame, frame), np.array([CLEAR, WHITE], np.uint32)
    plain, untinted, tinted = Dots(play.sprite_table, play.theme.teams, tints).shapes(tween, *tween.positions(1), 3)
    assert untinted == plain
    assert min(channels(tinted["fill"])[:3]) > 0.75 * max(channels(WHITE))
    assert tinted["stroke"] == play.theme.teams[1]


def test_everyone_stands_at_ease_once_the_match_is_over(play):
    last = play.frame(2, {"animation": Animation.WALK}, outcome=Outcome(1, "castle"))
    assert Tween(last, last).figures["animation"].tolist() == [Animation.IDLE]


def test_large_numbers_are_brief():
    assert [brief(n) for n in (0, 9999.9, 12_345, 999_999, 3.2e9)] == ["0", "9,999", "12.3k", "1M", "3.2B"]


def test_check_knows_just_the_animations_that_the_window_plays():
    assert set(ANIMATIONS) == {pose.name.lower() for pose in Pose}
