"""What all of the game's scenes have in common."""

from typing import TYPE_CHECKING

from ....engine.render.scene import Scene
from ..panels.notice import paint_notice
from ..resources import Resources

if TYPE_CHECKING:
    from ..app import App


class Screen(Scene):
    takes_news = True
    """Whether a save of a mod may be applied while it shows."""

    def __init__(self, theater: "App") -> None:
        super().__init__(theater.studio.canvas, theater.keys)
        self.theater = theater
        self.actions["fullscreen"] = lambda: self.window.set_fullscreen(not self.window.fullscreen)

    @property
    def studio(self) -> Resources:
        return self.theater.studio

    def refresh(self) -> None:
        """The rules were reloaded, and with them maybe the studio and the keys."""
        self.canvas, self.keys = self.studio.canvas, self.theater.keys

    def on_update(self, delta_time: float) -> None:
        if self.theater.notice:
            self.theater.notice.seconds -= delta_time
        super().on_update(delta_time)
        self.theater.take_news()

    def finish(self) -> None:
        """Draw the canvas, with the notice over it."""
        self.canvas.draw()
        paint_notice(self.studio, self.theater.notice)
        self.canvas.draw()
