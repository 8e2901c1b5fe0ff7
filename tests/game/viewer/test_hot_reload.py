"""Saving a mod while its match is in the window."""

import pytest
from PIL import Image

from crenel.game import load_rules
from crenel.game.replay import Footage
from crenel.game.viewer.state.match_setup import MatchSetup

MOD = """
[units.archer]
health = {health}
sprite = "block"
[sprites.block]
file = "block.png"
frame = [32, 32]
anchor = [16, 16]
scale = 4
animations.idle.row = 0
"""


@pytest.fixture
def app(window, user, tmp_path):
    from crenel.game.viewer.app import App

    (tmp_path / "mod.toml").write_text(MOD.format(health=50))
    Image.new("RGBA", (32, 32), "black").save(tmp_path / "block.png")
    with App(window, load_rules([tmp_path / "mod.toml"]), MatchSetup("skirmish", 1)) as app:
        user.points(450, 270)
        app.show_battle(Footage.live(app.setup.start(app.rules)))
        user.waits(0.5)
        user.scene.view.playback.paused = True
        yield app


def archer_health(user):
    return user.scene.view.stage.rules.units["archer"].health


def test_a_save_applies_a_mistake_shows_and_the_last_good_rules_stay(app, user, tmp_path):
    tick = user.scene.view.playback.after.tick
    (tmp_path / "mod.toml").write_text(MOD.format(health=70))
    user.waits_until(lambda: archer_health(user) == 70)
    assert "Rules reloaded" in user.reads()
    assert user.scene.view.playback.after.tick == tick
    (tmp_path / "mod.toml").write_text(MOD.format(health=-1))
    user.waits_until(lambda: app.notice.is_error)
    assert "units.archer.health" in " ".join(user.reads())
    assert archer_health(user) == 70
    (tmp_path / "mod.toml").write_text(MOD.format(health=50))
    user.waits_until(lambda: archer_health(user) == 50)
    assert not app.notice.is_error


def test_new_art_shows(app, user, tmp_path):
    def magenta():
        import arcade

        user.scene.on_draw()
        return sum(count for count, color in arcade.get_image().getcolors(1 << 20) if color[:3] == (255, 0, 255))

    assert magenta() == 0
    Image.new("RGBA", (32, 32), "magenta").save(tmp_path / "block.png")
    user.waits_until(lambda: app.notice)
    assert magenta() > 1000


def test_a_new_map_offers_a_restart(app, user, tmp_path):
    (tmp_path / "mod.toml").write_text("scenarios.skirmish.map = 'riverlands'")
    user.waits_until(lambda: app.notice)
    assert "Press R to restart with the new rules" in user.reads()
    assert user.scene.view.stage.map == "crossing"
    user.does("key", "r")
    user.waits_until(lambda: type(user.scene).__name__ == "BattleScene" and user.scene.view.stage.map == "riverlands")
    assert app.notice is None


def test_a_saved_map_file_is_offered_and_played_on_a_restart(window, user, base, tmp_path):
    from crenel.game.viewer.app import App

    path, text = tmp_path / "a.map", "type octile\nheight 20\nwidth 40\nmap\n" + ("." * 40 + "\n") * 20
    path.write_text(text)
    rules, name = base.with_map(path)
    with App(window, rules, MatchSetup("classic", 1, name)) as app:
        first = app.show_battle(Footage.live(app.setup.start(rules)))
        path.write_text(text.replace(".", "W", 1))
        user.waits_until(lambda: app.notice)
        assert "the map or its terrain has changed" in " ".join(user.reads())
        user.does("key", "r")
        user.waits_until(lambda: user.scene is not first and hasattr(user.scene, "open_match"))
        stage = user.scene.view.stage
        assert stage.terrains[stage.tiles[0, 0]] == "water"
