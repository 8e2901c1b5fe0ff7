"""One moment of a match, drawn off screen."""

from arcade.gl import Context
from PIL import Image

from ...engine.render.target import Offscreen, Target
from ..frame import Frame
from ..replay import Footage
from .broadcast import Broadcast
from .panels.hud import paint_hud
from .studio import Studio


def photograph(
    ctx: Context, footage: Footage, at: float, size: tuple[int, int], *, overview: bool, hud: bool
) -> tuple[Image.Image, Frame]:
    """The picture, and the frame that it shows."""
    show = Broadcast(Studio(ctx, footage.tape.scenes[0].stage.rules), footage, size)
    show.seek(at)
    if overview:
        show.cut_to(show.camera.world)
    else:
        show.director.cut(show.readout)

    def draw(target: Target) -> None:
        show.draw_field(target)
        if hud:
            paint_hud(show)
        show.studio.canvas.draw()

    return Offscreen(ctx, size).capture(draw), show.readout
