"""The director's and the sound's controls, in the real window."""

import pytest

from crenel.data import FOLDER
from crenel.engine.errors import InputError
from crenel.game import load_rules
from crenel.game.replay import Footage
from crenel.game.viewer.state.match_setup import MatchSetup

MIDDLE = 450, 270


@pytest.fixture(scope="module")
def app(window, rules):
    from crenel.game.viewer.app import App

    with App(window, rules, MatchSetup("skirmish", seed=7)) as app:
        app.show_battle(Footage.live(app.setup.start(rules)))
        yield app


def test_the_director_starts_on_and_yields_to_each_way_of_moving_the_camera(app, user):
    from crenel.game.viewer.panels.minimap import locate_minimap

    user.points(*MIDDLE)
    user.waits(0.2)
    assert "Director on" in user.reads()
    view = user.scene.view
    scale = user.window.width / view.ui.area.width
    moves = [
        lambda: (user.does("keydown", "Left"), user.waits(0.1), user.does("keyup", "Left")),
        lambda: user.points(*MIDDLE, "click", 4),
        lambda: user.points(*MIDDLE, "mousedown", 1, "mousemove_relative", 40, 0, "mouseup", 1),
        lambda: user.points(*(side * scale for side in locate_minimap(view).box.center), "click", 1),
        lambda: user.does("key", "o"),
        lambda: user.does("key", "c"),
    ]
    for move in moves:
        move()
        assert not view.director.is_on
        user.does("key", "c")
        user.waits(0.1)
        assert view.director.is_on
    user.clicks("Director on")
    assert "Director off" in user.reads()


def test_the_mute_key_silences_this_match_and_the_next(app, user, monkeypatch):
    played = []
    monkeypatch.setattr(app.resources.speaker, "play", lambda *cue: played.append(cue))

    def fight():
        user.scene.view.seek(15)
        user.scene.view.director.cut(user.scene.view.readout)
        user.waits(2)

    user.does("key", "x", "key", "r")
    user.waits_until(lambda: hasattr(user.scene, "view"))
    fight()
    assert not played
    user.clicks("Sound off")
    fight()
    assert played


def test_a_sound_reaches_the_driver_unless_there_is_no_device(window):
    from pyglet.media import Source

    from crenel.engine.render.speaker import Speaker

    speaker = Speaker({"blow": FOLDER / "sounds/blow.wav"})
    for speaker.has_device, started in ((False, []), (True, [(0, 1.1)])):
        earlier = list(Source._players)
        speaker.play("blow", 0, 1.1)
        assert [(player.volume, player.pitch) for player in Source._players if player not in earlier] == started


@pytest.mark.parametrize("kept", [0, 3, 20, 44])
def test_a_sound_that_is_cut_short_is_refused_with_the_rules(tmp_path, kept):
    (tmp_path / "bad.wav").write_bytes((FOLDER / "sounds/blow.wav").read_bytes()[:kept])
    (tmp_path / "mod.toml").write_text('viewer.sounds.blow.file = "bad.wav"')
    with pytest.raises(InputError, match=r"mod\.toml:1: viewer\.sounds\.blow\.file: 'bad\.wav' holds no sound"):
        load_rules(mods=[str(tmp_path)])
