import subprocess
import time
from dataclasses import replace

import pytest

from crenel.engine.ecs import blank
from crenel.game import Match, load_rules
from crenel.game.model.frame import Figure
from crenel.game.viewer.assets.sheets import load_atlas
from crenel.game.viewer.assets.sprite_table import SpriteTable
from crenel.game.viewer.assets.theme import Theme
from crenel.game.viewer.field.figures import FigureRenderer, PlacedFigures


@pytest.fixture(scope="session")
def rules():
    return load_rules()


class FrameMaker:
    """Frames made to order, on a real stage."""

    def __init__(self, rules):
        with Match(rules, "skirmish", seed=1) as match:
            self.stage, self._frame = match.stage, match.frame()
        self.atlas, self.theme = load_atlas(rules), Theme(rules.viewer)
        self.sprite_table = SpriteTable(self.stage, self.atlas)
        self.painter = FigureRenderer(self.sprite_table, self.theme, rules.viewer.effects)

    def records(self, declared, *rows):
        records = blank(declared, len(rows))
        for record, row in zip(records, rows, strict=True):
            defaults = {"kind": "infantry", "team": 1, **({"health": 1} if declared is Figure else {})}
            for name, value in (defaults | row).items():
                record[name] = self.stage.kinds.index(value) if name == "kind" else value
        return records

    def frame(self, tick, *figures, **fields):
        return replace(self._frame, tick=tick, seconds=tick / 10, figures=self.records(Figure, *figures), **fields)

    def seen(self, *figures):
        records = self.records(Figure, *figures)
        return PlacedFigures(records, records["x"], records["y"])

    def showing(self, sprites):
        """The sheet, animation and frame of each sprite."""
        return [
            (sheet, animation, cell - clip.first)
            for cell in sprites["cell"].astype(int).tolist()
            for sheet, clips in self.atlas.clips.items()
            for animation, clip in clips.items()
            if clip.first <= cell < clip.first + clip.frames
        ]


@pytest.fixture(scope="session")
def play(rules):
    return FrameMaker(rules)


class User:
    """Sends real key and mouse events through the X server, and turns the window's loop by hand."""

    def __init__(self, window):
        self.window = window

    @property
    def scene(self):
        return self.window.current_view

    def does(self, *commands):
        """Run xdotool, and handle the events that it causes."""
        subprocess.run(["xdotool", *map(str, commands)], check=True)
        self.window.get_location()  # a round trip to the server, after which every earlier event has arrived
        self.window.dispatch_events()

    def points(self, x, y, *then):
        left, top = self.window.get_location()
        self.does("mousemove", round(left + x), round(top + y), *then)

    def clicks(self, label):
        """Click where the canvas shows a text."""
        self.points(*self.reads()[label], "click", 1)

    def reads(self):
        """Draw a frame, and return each text on it with its place."""
        self.scene.on_draw()
        return self.scene.canvas.texts

    def waits(self, seconds):
        for _ in range(round(seconds * 10)):
            self.scene.on_update(0.1)

    def waits_until(self, happened):
        deadline = time.monotonic() + 120  # only a failure, or a first compilation, takes long
        while not happened():
            assert time.monotonic() < deadline
            time.sleep(0.005)
            self.window.dispatch_events()
            self.waits(0.1)


@pytest.fixture
def user(window):
    return User(window)
