"""The ways into the workshop. Benches last as long as the window, which asks before it closes on unsaved work."""

from pathlib import Path
from typing import TYPE_CHECKING

from ....engine.ai.examples import read_training_set
from ....engine.errors import InputError
from ...schooling import THESIS_EXAMPLES
from ..panels.notice import Notice
from .draft import Bench
from .lessons import Lesson
from .mod_folder import Shelf
from .scene import WorkshopScene
from .teaching import TeachingScene

if TYPE_CHECKING:
    from ..app import App
    from ..scenes.battle import BattleScene


class Workshop:
    def __init__(self, theater: "App") -> None:
        self._theater = theater
        self.bench: Bench | None = None
        """The one that the menu opens."""
        self.pupils: dict[tuple[int, str], Bench] = {}
        """One for each team and general that has had a lesson."""
        theater.window.push_handlers(on_close=self._ask_before_closing)

    def close(self) -> None:
        self._theater.window.remove_handler("on_close", self._ask_before_closing)

    def open(self, bench: Bench | None = None) -> None:
        self.bench = bench or self.bench or Bench(read_training_set(THESIS_EXAMPLES), Shelf(Path()))
        self._theater.show(WorkshopScene(self._theater, self.bench, self._theater.window.current_view))

    def teach(self, battle: "BattleScene") -> None:
        """Give a lesson to the general whose mind shows, at the moment that shows."""
        show, playback = battle.show, battle.show.playback
        try:
            lesson = Lesson(playback.footage, playback.stage, playback.after, show.insight.general)
            pupil = lesson.team, lesson.parent
            if pupil not in self.pupils:
                is_offered = self.bench and self.bench.is_general and not lesson.is_neural
                self.pupils[pupil] = self.bench if self.bench and is_offered else lesson.new_bench(Path())
            lesson.pose(self.pupils[pupil])
        except InputError as error:
            seconds = 2 * show.studio.rules.viewer.effects.notice_seconds
            self._theater.notice = Notice("It cannot be taught now", str(error), seconds)
        else:
            playback.paused = True
            self._theater.show(TeachingScene(self._theater, self.pupils[pupil], battle, lesson))

    def _ask_before_closing(self) -> bool:
        """True keeps the window open."""
        unsaved = next((bench for bench in (self.bench, *self.pupils.values()) if bench and bench.is_unsaved), None)
        if unsaved:
            scene = self._theater.window.current_view
            if not (isinstance(scene, WorkshopScene) and scene.bench is unsaved):
                self._theater.show(scene := WorkshopScene(self._theater, unsaved, scene))
            scene.ask_before_closing()
        return bool(unsaved)
