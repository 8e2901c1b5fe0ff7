"""Drawing a match off screen, for pictures and clips."""

from collections.abc import Iterator

from arcade.gl import Context
from PIL import Image

from ....engine.render import Offscreen, RenderTarget
from ...replay import Footage
from ..assets.resources import Resources
from ..panels.hud import paint_hud
from ..view.match_view import MatchView
from .captions import caption_for, paint_caption, paint_winner
from .cuts import Cut
from .request import Request


class OffscreenRenderer:
    """Draws footage that has been played already, so a slow machine makes the same pictures as a fast one."""

    def __init__(self, ctx: Context, footage: Footage, size: tuple[int, int], request: Request) -> None:
        rules = footage.around(footage.end)[0].rules
        density = min(size[0] / rules.viewer.export.least_view, 1)
        self.size, self._request, self._offscreen = size, request, Offscreen(ctx, size, density)
        target = self._offscreen.target
        self.view = MatchView(Resources(ctx, rules), footage, target.size)
        self.view.show_team_view(request.view or 0)
        if request.hud:  # painting the panels tells the camera what they cover
            self.view.ui.start_frame(target)
            paint_hud(self.view)

    def draw_picture(self, seconds: float) -> Image.Image:
        self._set_up(Cut(seconds, seconds, seconds))
        return self._capture()

    def draw_clip(self, cut: Cut, frames: int, fps: float, speed: float) -> Iterator[Image.Image]:
        self._set_up(cut)
        self.view.playback.speed = speed
        captioned = self.view.stage.rules.viewer.export.highlights.caption_seconds * self._request.highlights
        caption = caption_for(self.view, cut)
        for number in range(frames):
            yield self._capture(caption if number < captioned * fps else None)
            self.view.update(1 / fps)

    def _set_up(self, cut: Cut) -> None:
        view, request = self.view, self._request
        view.seek(cut.middle if request.steady else cut.focus)
        subject = view.readout
        view.seek(cut.start)
        view.director.cut(subject)
        if request.overview:
            view.cut_to(view.camera.world)
        elif request.steady:
            view.director.toggle()

    def _capture(self, caption: str | None = None) -> Image.Image:
        view, request = self.view, self._request

        def draw(target: RenderTarget) -> None:
            view.draw_field(target)
            if request.hud:
                paint_hud(view)
            if (outcome := view.playback.after.outcome) and (request.hud or request.highlights):
                paint_winner(view, outcome)
            elif caption is not None:
                paint_caption(view, caption)
            view.ui.draw()

        return self._offscreen.capture(draw)
