import pytest

from crenel.engine.render.box import Box
from crenel.game.model.frame import Animation, Event, EventKind
from crenel.game.viewer.view.sound_effects import SoundEffects

VIEW = Box(0, 0, 1000, 600)
STRIKING = {"animation": Animation.ATTACK, "x": 500, "y": 300}


def heard(play, *figures, events=(), view=VIEW):
    cues = SoundEffects(play.stage, play.sprite_table).listen(play.frame(1, *figures, events=list(events)), view, 0.1)
    return {cue.sound: cue.volume for cue in cues}


def test_each_happening_has_its_sound_but_only_on_the_screen(play):
    unit, castle = (play.stage.kinds.index(name) for name in ("infantry", "castle"))
    events = [Event(1, EventKind.DIED, 1, kind=kind, x=9, y=9) for kind in (unit, castle)]
    events.append(Event(1, EventKind.CAPTURED, 1, x=9, y=9))
    figures = STRIKING, STRIKING | {"kind": "archer"}
    assert heard(play, *figures, events=events).keys() == set(play.stage.rules.viewer.sounds.by_name)
    assert heard(play, *figures, events=events, view=VIEW._replace(left=600)) == {}


def test_waiting_for_the_next_blow_makes_no_sound(play):
    assert heard(play, STRIKING | {"since_blow": 0.5}) == {}


def test_a_wider_view_is_quieter(play):
    assert heard(play, STRIKING, view=VIEW.grown(4000))["blow"] < heard(play, STRIKING)["blow"] / 2


def test_a_whole_army_at_any_speed_sounds_no_more_often_than_the_gap_allows(play):
    sound_effects, gap = SoundEffects(play.stage, play.sprite_table), play.stage.rules.viewer.sounds.blow.gap
    cues = [cue for tick in range(200) for cue in sound_effects.listen(play.frame(tick, *[STRIKING] * 5), VIEW, 0.01)]
    assert len(cues) == pytest.approx(2 / gap, abs=1)


def test_a_pause_is_silent(play):
    sound_effects, frame = SoundEffects(play.stage, play.sprite_table), play.frame(1, STRIKING)
    assert [len(sound_effects.listen(frame, VIEW, 1)) for _ in range(3)] == [1, 0, 0]
