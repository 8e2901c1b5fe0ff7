"""Effects on the field: when, where and how large they are drawn, and who sees and hears them."""

from dataclasses import replace

import pytest

from crenel.engine.render.box import Box
from crenel.game import Match
from crenel.game.model.frame import Effect
from crenel.game.model.viewer_rules.appearance import EffectLook
from crenel.game.story.event_positions import EventPositions
from crenel.game.viewer.field.ability_effects import AbilityEffects
from crenel.game.viewer.state.team_sight import TeamSight
from crenel.game.viewer.view.sound_effects import SoundEffects

VIEW = Box(0, 0, 1000, 600)


def effect(radius=80, x=500, **look):
    return Effect(11, EffectLook(**{"sprite": "infantry", "seconds": 2.0} | look), 1, 0, x, 300, radius)


def drawn(play, effects, seconds, **options):
    """On the ground, and overhead. The effects began at 1 s, and the story goes on past the moment."""
    positions = EventPositions()
    renderer = AbilityEffects(play.stage, play.atlas, positions, play.theme.teams)
    positions.observe(play.stage, play.frame(11, effects=effects))
    renderer.set_frames(play.frame(int(seconds * 10)), play.frame(int(seconds * 10) + 1), None)
    return renderer.sprites(seconds, VIEW, **options)


def test_an_effect_plays_its_frames_once_in_its_time(play):
    frames = play.atlas.clips["infantry"]["idle"].frames
    shown = [play.showing(drawn(play, [effect()], seconds)[0]) for seconds in (0.9, 1.01, 2.99, 3.01)]
    assert shown == [[], [("infantry", "idle", 0)], [("infantry", "idle", frames - 1)], []]


@pytest.mark.parametrize(("least", "radius"), [(0, 80), (200, 200)])
def test_its_widest_frame_reaches_its_radius_or_the_least_that_shows(play, least, radius):
    sprite, clip = drawn(play, [effect()], 2, least_radius=least)[0][0], play.atlas.clips["infantry"]["idle"]
    extents = [play.atlas.extent(clip.first + frame) for frame in range(clip.frames)]
    assert max(max(-box.left, box.right) for box in extents) * sprite["scale_x"] == pytest.approx(radius)


def test_only_those_with_a_sprite_that_reach_the_screen_are_drawn_each_in_its_layer(play):
    unseen = effect(x=1090), effect(sprite="gone"), effect(sprite=None, seconds=None, sound="blow")
    ground, overhead = drawn(play, [*unseen, effect(x=1070), effect(over=True)], 2)
    assert (ground["x"].tolist(), overhead["x"].tolist()) == ([1070], [500])


def test_its_sound_is_heard_only_on_the_screen(play):
    frame = play.frame(11, effects=[effect(sound="collapse"), effect(sound="capture", x=1500), effect(sound="gone")])
    cues = SoundEffects(play.stage, play.sprite_table).listen(frame, VIEW, 0.1)
    assert [cue.sound for cue in cues] == ["collapse"]


def test_under_fog_a_rivals_effect_shows_only_in_sight_and_not_on_a_hidden_unit(rules):
    look = {"every": 1, "look": {"sprite": "mine"}}
    mod = {
        "rules": {"fog": True},
        "statuses": {"cloaked": {"hide": True}},
        "units": {
            "archer": {"triggers": {"cloak": {"on": "spawn", "apply": "cloaked"}, "spell": look}},
            "infantry": {"triggers": {"spell": look}},
        },
    }
    with Match(rules.amended("test", mod), "classic", armies=[{"cavalry": 1}] * 2) as match:
        match.frame()
        x, y = next((site.x, site.y) for site in match.stage.landscape.sites if site.team == 1)
        far = next((site.x, site.y) for site in match.stage.landscape.sites if site.team == 2)
        for kind, team, at in (("infantry", 1, (x, y + 90)), ("archer", 2, (x + 60, y + 90)), ("infantry", 2, far)):
            match.order(match.spawn(kind, team, at), "hold")
        match.order(match.spawn("infantry", 2, (x - 60, y + 90)), "hold")
        match.step(10)
        stage, whole = match.stage, match.frame()
    positions = EventPositions()
    positions.observe(stage, replace(whole, events=[]))
    logged = positions.effects.between(0, whole.tick, 99)
    for team, visible in ((1, [0, 3]), (2, [0, 1, 2, 3])):
        sight, ids = TeamSight(stage, whole, team), sorted(one.id for one in whole.effects)
        assert sorted(one.id for one in sight.frame.effects) == [ids[place] for place in visible]
        assert sorted(logged["id"][sight.shows_effects(logged)]) == [ids[place] for place in visible]
