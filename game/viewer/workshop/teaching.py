"""The workshop, opened from a match to give one general a lesson."""

from functools import partial

from ....engine.errors import InputError
from ....engine.render import Box, RenderTarget
from ....engine.words import clock, spoken
from ...replay import Change
from ..assets.ui import HEADING
from ..panels.notice import Notice
from ..scenes.base import SceneHost, Screen
from ..scenes.loading import BackgroundJob
from ..view.match_view import MatchView
from .draft import NetworkDraft
from .lessons import MatchLesson
from .scene import WorkshopScene
from .try_panel import TryPanel


class TeachingScene(WorkshopScene):
    def __init__(
        self, app: SceneHost, draft: NetworkDraft, battle: Screen, view: MatchView, lesson: MatchLesson
    ) -> None:
        super().__init__(app, draft, battle)
        self._view, self.lesson = view, lesson
        self._team, standing = self.ui.theme.names[lesson.team], lesson.standing
        title = f"{self._team} at {clock(lesson.frame.seconds)}"
        self.try_panel = TryPanel(title, self.ui.theme.team_text[lesson.team], keeps_to_it=True)
        self.buttons["Play on"] = self._finish
        self._first_answer = draft.wanted.tolist()
        self._branch: BackgroundJob | None = None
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
        if (branch := self._branch) and branch.footage.done():
            self._branch = None
            self.app.show_branch(branch.footage.result(), Change(), f"{self._team} is taught")
            self._announce()

    def draw(self, target: RenderTarget) -> None:
        if not self._branch:
            return super().draw(target)
        self.ui.start_frame(target)
        x, y = self.ui.area.center
        words = f"Playing the match again, up to {clock(self.lesson.frame.seconds)}"
        self.ui.text(words, (x, y - 24), HEADING, self.ui.theme.accent, "center")
        self.ui.meter(Box.around((x, y + 12), 320, 8), self._branch.progress or 0, self.lesson.team)
        return self.ui.draw()

    def _finish(self) -> None:
        """Train and play on. An answer that was chosen but never added as an example is added first."""
        if self.draft.wanted.tolist() != self._first_answer and self.draft.is_example_new:
            self._teach()
        self.when_trained(self._play_on)

    def _play_on(self) -> None:
        if not (training := self.draft.trained):
            raise InputError("the network has yet to be trained on these examples")
        if self.lesson.is_latest:
            self.lesson.play_on(training)
            self._view.set_stage(self._view.resources)
            self._view.playback.paused = False
            self.app.resume()
            self._announce()
        else:
            self._branch = BackgroundJob(partial(self.lesson.play_on, training, self.app.rules.plugins))

    def _announce(self) -> None:
        training, seconds = self.draft.training, self.app.resources.rules.viewer.effects.notice_seconds
        caveat = "" if training and training.reached else "Its training fell short of the goal, so it may not obey."
        self.app.notice = Notice(f"{self._team} plays on with the new network", caveat, seconds * (1 + bool(caveat)))
