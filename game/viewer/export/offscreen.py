"""Drawing a match off screen."""

from collections.abc import Iterator

from arcade.gl import Context
from PIL import Image

from ....engine.render.render_target import Offscreen, RenderTarget
from ...replay import Footage
from ..match_view import MatchView
from ..panels.hud import paint_hud
from ..resources import Resources
from .captions import caption_for, paint_caption, paint_winner
from .cuts import Cut
from .request import Request


class Crew:
    """Films footage that has been played already, so a slow machine makes the same pictures as a fast one."""

    def __init__(self, ctx: Context, footage: Footage, size: tuple[int, int], request: Request) -> None:
        rules = footage.around(footage.end)[0].rules
        density = min(size[0] / rules.viewer.export.least_view, 1)
        self._request, self._offscreen = request, Offscreen(ctx, size, density)
        target = self._offscreen.target
        self.show = MatchView(Resources(ctx, rules), footage, target.size)
        if request.hud:  # painting the panels tells the camera what they cover
            self.show.studio.begin(target)
            paint_hud(self.show)

    def photograph(self, seconds: float) -> Image.Image:
        self._set_up(Cut(seconds, seconds, seconds))
        return self._capture()

    def film(self, cut: Cut, frames: int, fps: float, speed: float) -> Iterator[Image.Image]:
        self._set_up(cut)
        self.show.playback.speed = speed
        captioned = self.show.stage.rules.viewer.export.highlights.caption_seconds * self._request.highlights
        caption = caption_for(self.show, cut)
        for number in range(frames):
            yield self._capture(caption if number < captioned * fps else None)
            self.show.update(1 / fps)

    def _set_up(self, cut: Cut) -> None:
        show, request = self.show, self._request
        show.seek(cut.middle if request.steady else cut.focus)
        subject = show.readout
        show.seek(cut.start)
        show.director.cut(subject)
        if request.overview:
            show.cut_to(show.camera.world)
        elif request.steady:
            show.director.toggle()

    def _capture(self, caption: str | None = None) -> Image.Image:
        show, request = self.show, self._request

        def draw(target: RenderTarget) -> None:
            show.draw_field(target)
            if request.hud:
                paint_hud(show)
            if (outcome := show.playback.after.outcome) and (request.hud or request.highlights):
                paint_winner(show, outcome)
            elif caption is not None:
                paint_caption(show, caption)
            show.studio.canvas.draw()

        return self._offscreen.capture(draw)
