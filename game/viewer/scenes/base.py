"""What all of the game's scenes have in common."""

from typing import TYPE_CHECKING

from ....engine.render.scene import Scene
from ..assets.ui import Ui
from ..panels.notice import paint_notice

if TYPE_CHECKING:
    from ..app import App


class Screen(Scene):
    allows_reload = True
    """Whether a save of a mod may be applied while it shows."""

    def __init__(self, app: "App") -> None:
        super().__init__(app.resources.ui, app.keys)
        self.app = app
        self.actions["fullscreen"] = lambda: self.window.set_fullscreen(not self.window.fullscreen)

    @property
    def ui(self) -> Ui:
        return self.app.resources.ui

    def refresh(self) -> None:
        """The rules were reloaded, and with them maybe the ui and the keys."""
        self.canvas, self.keys = self.ui, self.app.keys

    def on_update(self, delta_time: float) -> None:
        if self.app.notice:
            self.app.notice.seconds -= delta_time
        super().on_update(delta_time)
        self.app.poll_rule_files()

    def finish(self) -> None:
        """Draw the canvas, with the notice over it."""
        self.ui.draw()
        paint_notice(self.ui, self.app.notice)
        self.ui.draw()
