"""The ways into the workshop. Drafts last as long as the window, which asks before it closes on unsaved work."""

from pathlib import Path

from ....engine.ai.examples import read_training_set
from ....engine.errors import InputError
from ...schooling import THESIS_EXAMPLES
from ..panels.notice import Notice
from ..scenes.base import SceneHost, Screen
from ..view.match_view import MatchView
from .draft import NetworkDraft
from .lessons import MatchLesson
from .mod_folder import ModFolder
from .scene import WorkshopScene
from .teaching import TeachingScene


class WorkshopLauncher:
    def __init__(self, app: SceneHost) -> None:
        self._app = app
        self.draft: NetworkDraft | None = None  # the one that the menu opens
        self.drafts: dict[tuple[int, str], NetworkDraft] = {}  # for each team and general that has had a lesson
        app.window.push_handlers(on_close=self._ask_before_closing)

    def close(self) -> None:
        self._app.window.remove_handler("on_close", self._ask_before_closing)

    def open(self, draft: NetworkDraft | None = None) -> None:
        self.draft = draft or self.draft or NetworkDraft(read_training_set(THESIS_EXAMPLES), ModFolder(Path()))
        self._app.show(WorkshopScene(self._app, self.draft, self._app.window.current_view))

    def teach(self, battle: Screen, view: MatchView) -> None:
        """Give a lesson to the general whose mind shows, at the moment that shows."""
        playback = view.playback
        try:
            lesson = MatchLesson(playback.footage, playback.stage, playback.after, view.insight.general)
            general = lesson.team, lesson.parent
            if general not in self.drafts:
                is_offered = self.draft and self.draft.is_general and not lesson.is_neural
                self.drafts[general] = self.draft if self.draft and is_offered else lesson.new_draft(Path())
            lesson.load_into(self.drafts[general])
        except InputError as error:
            seconds = 2 * view.resources.rules.viewer.effects.notice_seconds
            self._app.notice = Notice("It cannot be taught now", str(error), seconds)
        else:
            playback.paused = True
            self._app.show(TeachingScene(self._app, self.drafts[general], battle, view, lesson))

    def _ask_before_closing(self) -> bool:
        """Ask about unsaved work, if there is any. Returning True keeps the window open."""
        unsaved = next((draft for draft in (self.draft, *self.drafts.values()) if draft and draft.is_unsaved), None)
        if unsaved:
            scene = self._app.window.current_view
            if not (isinstance(scene, WorkshopScene) and scene.draft is unsaved):
                self._app.show(scene := WorkshopScene(self._app, unsaved, scene))
            scene.ask_before_closing()
        return bool(unsaved)
