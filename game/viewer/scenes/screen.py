"""What all of the game's scenes have in common."""

from typing import TYPE_CHECKING

from ....engine.render.scene import Scene

if TYPE_CHECKING:
    from ..theater import Theater


class Screen(Scene):
    def __init__(self, theater: "Theater") -> None:
        super().__init__(theater.studio.canvas, theater.keys)
        self.theater = theater
        self.studio = theater.studio
        self.actions["fullscreen"] = lambda: self.window.set_fullscreen(not self.window.fullscreen)
