"""Going back and forth, saving, and branching, in the real window."""

import errno

import pytest

from crenel.engine.render import RenderTarget
from crenel.game import load_rules
from crenel.game.replay import Footage
from crenel.game.story.match_story import Marker
from crenel.game.story.news import Milestone
from crenel.game.viewer.state import replay_folder
from crenel.game.viewer.state.match_setup import MatchSetup


@pytest.fixture(scope="module")
def app(window, tmp_path_factory):
    from crenel.game.viewer.app import App

    (mod := tmp_path_factory.mktemp("mod") / "mod.toml").write_text("")
    with App(window, load_rules([mod]), MatchSetup("skirmish", seed=7)) as app:
        yield app


@pytest.fixture
def watch(app, user):
    def watch(seconds):
        user.points(450, 200)
        view = app.show_battle(Footage.live(app.setup.start(app.rules))).view
        view.seek(seconds)
        view.playback.paused, app.notice = True, None
        return view

    return watch


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv(replay_folder.FOLDER_VARIABLE, str(tmp_path))
    return tmp_path


@pytest.fixture(autouse=True)
def unrasterized(window, request):
    """Software rendering is most of the cost of these tests, and few of them look at pixels."""
    from crenel.engine.render.dry_run import dry_run

    if "pixels" in request.fixturenames:
        yield
    else:
        with dry_run():
            yield


@pytest.fixture
def pixels(user):
    import arcade

    def pixels():
        user.scene.on_draw()
        return arcade.get_image()

    return pixels


def reaches(user, name):
    user.waits_until(lambda: type(user.scene).__name__ == name)
    return user.scene


def test_seeking_900_300_900_shows_the_same_frame(watch, user, pixels):
    from crenel.game.viewer.panels.hud import paint_hud

    view = watch(91)
    user.does("key", "m", "key", "1", "key", "2", "key", "3")
    view.ui.start_frame(RenderTarget(user.window.size))
    paint_hud(view)  # this tells the director what the panels cover
    seen = []
    for tick in (900, 300, 900):
        view.seek(tick / 10)
        seen.append(pixels().tobytes())
    assert [picture == seen[0] for picture in seen] == [True, False, True]


def test_the_graphs_are_the_same_at_1x_and_8x(watch, user, pixels):
    from crenel.game.viewer.panels.graphs import locate_graphs
    from crenel.game.viewer.panels.timeline import locate_track

    def graphs(speed):
        view = watch(0)
        view.playback.paused = False
        view.playback.choose_speed(speed)
        while view.playback.played < 15:
            user.scene.on_update(min(0.1, (15 - view.playback.seconds) / speed))
        view.seek(15)
        view.cut_to(view.camera.world)
        picture, boxes = pixels(), (locate_graphs(view), locate_track(view).box)
        return [picture.crop((box.left, box.top, box.right, box.bottom)).tobytes() for box in boxes]

    assert [slow == fast for slow, fast in zip(graphs(1), graphs(8), strict=True)] == [True, True]


def test_a_drag_keys_and_markers_move_through_the_match(watch, user):
    from crenel.game.viewer.panels.timeline import locate_track

    view = watch(40)
    assert "Live" in user.reads()
    track, playback = locate_track(view), view.playback
    playback.paused = False
    user.points(track.x(30), track.box.center[1], "mousedown", 1)
    user.points(track.x(20), 100)
    user.waits(0.5)
    assert playback.seconds == pytest.approx(20, abs=0.1)  # it holds still under the pointer
    user.does("mouseup", 1, "key", "space")
    user.waits(0.1)
    tick = playback.tick
    user.does("key", "bracketleft", "key", "comma")
    assert playback.tick == tick - 101
    user.does("key", "--repeat", 4, "bracketright")
    assert (playback.seconds, playback.played) == (40, 40)

    last = playback.story.markers[-1]
    user.does("key", "j", "key", "j", "key", "k")
    assert playback.seconds == last.seconds
    user.points(track.x(last.seconds), track.lane.center[1])
    assert any(text.endswith(last.text) for text in user.reads())
    user.clicks("Go live")
    assert (playback.seconds, playback.paused) == (40, False)


def test_crowded_markers_give_way_to_the_weightiest(window):
    from crenel.engine.render.box import Box
    from crenel.game.viewer.panels.timeline import Track, thinned

    captures = [Marker(seconds, Milestone.CAPTURE, 1, "") for seconds in (10, 15, 50)]
    siege = Marker(55, Milestone.SIEGE, 2, "")
    assert sorted(thinned([*captures, siege], Track(Box(0, 0, 100, 10), 0, 100))) == [captures[0], siege]


def test_a_saved_match_opens_from_the_menu_and_keeps_the_users_keys(app, user, folder):
    rules = load_rules(settings=['viewer.keys.pause=["Z"]'])
    app.show_battle(Footage.live(MatchSetup("skirmish", 3).start(rules))).view.seek(5)
    user.does("key", "F5", "key", "F5")
    saved = sorted(folder.iterdir())
    assert len(saved) == 2
    assert app.notice.details in map(str, saved)
    saved[0].write_bytes(saved[0].read_bytes()[:-3])
    (folder / "junk.crenel").write_text("junk" * 20)
    app.notice = None
    app.show_menu()
    user.clicks("Replays")
    user.clicks("junk")
    reaches(user, "ReplaysScene")
    assert any(text.startswith("junk.crenel: ") for text in user.reads())

    user.clicks(saved[0].stem)
    playback = reaches(user, "BattleScene").view.playback
    assert {"This replay was cut short", "Seed 3", "Replay"} <= user.reads().keys()
    user.does("key", "End", "key", "space")
    assert playback.paused
    assert "The recording stops here, before the match was over" in user.reads()
    user.does("key", "r")
    assert (playback.tick, playback.paused) == (0, False)
    user.does("key", "Escape")
    assert "Replays" in user.reads()


def test_a_branch_takes_a_typed_value_keeps_it_under_a_save_and_leaves_the_original(watch, app, user):
    original = watch(6)
    original.seek(3)
    user.does("key", "i")
    user.reads()
    user.does("type", "--delay", 1, "units.arc\tsp\te\t-1")
    assert user.scene.entry.text == "units.archer.speed=-1"
    user.does("key", "Return")
    reaches(user, "WhatIfScene")
    assert any(text.startswith("units.archer.speed: ") for text in user.reads())
    user.does("key", "BackSpace", "key", "Left", "key", "Delete", "type", "99")
    user.scene.form.shift_general(1, 1)
    general = user.scene.form.generals[1]
    user.clicks("Branch")
    scene = reaches(user, "BattleScene")
    assert scene.open_match.label == f"Branch from 0:03: {general} leads Red, units.archer.speed=99"
    assert scene.view.stage.generals[1] == general

    scene.view.playback.paused = True
    app.rules.mods[0].path.write_text("units.archer = { health = 11, speed = 5 }")
    user.waits_until(lambda: scene.view.stage.rules.units["archer"].health == 11)
    assert scene.view.stage.rules.units["archer"].speed == 99
    user.clicks("Back to the original")
    assert user.scene.view is original
    assert (original.playback.played, original.stage.rules.units["archer"].speed) == (6, 5)


def test_a_full_disk_halts_the_match_and_what_was_played_can_be_watched(watch, user, monkeypatch):
    def refuse(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    view = watch(6)
    monkeypatch.setattr(view.playback.footage.tape._blocks.file, "write", refuse)
    view.playback.paused = False
    user.waits_until(lambda: view.playback.paused)
    assert "No space left on device" in " ".join(user.reads())
    played = view.playback.played
    user.does("key", "space")
    user.waits(0.5)
    user.does("key", "bracketleft")
    assert (view.playback.played, view.playback.seconds) == (played, pytest.approx(max(played - 10, 0)))
