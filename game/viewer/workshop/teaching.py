"""The workshop, opened from a match to give one general a lesson."""

from concurrent.futures import Future
from threading import Thread
from typing import TYPE_CHECKING

from ....engine.ai.training import Training
from ....engine.errors import InputError
from ....engine.render.box import Box
from ....engine.render.render_target import RenderTarget
from ....engine.words import clock, spoken
from ...replay import Change, Footage
from ..fonts import HEADING
from ..panels.notice import Notice
from ..panels.widgets import meter
from .draft import Bench
from .lessons import Lesson
from .scene import WorkshopScene
from .trial import Trial

if TYPE_CHECKING:
    from ..app import App
    from ..scenes.battle import BattleScene


class TeachingScene(WorkshopScene):
    def __init__(self, theater: "App", bench: Bench, battle: "BattleScene", lesson: Lesson) -> None:
        super().__init__(theater, bench, battle)
        self.battle, self.lesson = battle, lesson
        self._team, standing = self.studio.theme.names[lesson.team], lesson.standing
        title = f"{self._team} at {clock(lesson.frame.seconds)}"
        self.trial = Trial(title, self.studio.theme.inks[lesson.team], keeps_to_it=True)
        self.buttons["Play on"] = self._conclude
        self._posed = bench.wanted.tolist()
        self._branch: Future[Footage] | None = None
        self._progress = 0.0
        how = "in a branch of this match" if not lesson.is_latest else "with the new network"
        if lesson.is_neural:
            self.say(f"Choose what {self._team} should do now, add it as an example, and play on {how}.")
        else:
            general = spoken(standing.general)
            self.say(f"{self._team}'s general, {general}, is not neural. Play on lets the one trained here take over.")

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        if not self._branch:
            super().on_key_press(symbol, modifiers)

    def update(self, seconds: float) -> None:
        super().update(seconds)
        if (branch := self._branch) and branch.done():
            self._branch = None
            self.theater.show_branch(branch.result(), Change(), f"{self._team} is taught")
            self._announce()

    def draw(self, target: RenderTarget) -> None:
        if not self._branch:
            return super().draw(target)
        self.studio.begin(target)
        x, y = self.canvas.area.center
        words = f"Playing the match again, up to {clock(self.lesson.frame.seconds)}"
        self.canvas.text(words, (x, y - 24), HEADING, self.studio.theme.accent, "center")
        meter(self.studio, Box.around((x, y + 12), 320, 8), self._progress, self.lesson.team)
        return self.canvas.draw()

    def _conclude(self) -> None:
        """An answer that was chosen is meant as a lesson, even if it was never added."""
        if self.bench.wanted.tolist() != self._posed and self.bench.is_example_new:
            self._teach()
        self.when_trained(self._play_on)

    def _play_on(self) -> None:
        if not (training := self.bench.trained):
            raise InputError("the network has yet to be trained on these examples")
        if self.lesson.is_latest:
            show = self.battle.show
            self.lesson.play_on(training)
            show.restage(show.studio)
            show.playback.paused = False
            self.theater.show(self.battle)
            self._announce()
        else:
            self._branch = Future()
            Thread(target=self._make_branch, args=(training, self._branch), daemon=True).start()

    def _make_branch(self, training: Training, branch: Future[Footage]) -> None:
        try:
            plugins = self.theater.rules.plugins
            branch.set_result(self.lesson.play_on(training, plugins, lambda share: setattr(self, "_progress", share)))
        except Exception as error:  # raised again by `update`, on the window's thread
            branch.set_exception(error)

    def _announce(self) -> None:
        training, seconds = self.bench.training, self.studio.rules.viewer.effects.notice_seconds
        doubt = "" if training and training.reached else "Its training fell short of the goal, so it may not obey."
        self.theater.notice = Notice(f"{self._team} plays on with the new network", doubt, seconds * (1 + bool(doubt)))
