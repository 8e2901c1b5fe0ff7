"""An input is a replay. If it opens, it is drawn off screen with every panel and overlay, and with figures picked."""

from typing import TYPE_CHECKING, get_args

from ...engine.errors import InputError
from ...engine.render import Offscreen
from ...engine.render.display import hidden_window
from ...game import load_rules
from ...game.model.viewer_rules.inspector import Overlay
from ...game.replay import Footage
from .replays import Replays

if TYPE_CHECKING:
    from ...game.viewer.view.match_view import MatchView

_SIZE = 1280, 720  # room for every panel


class Viewer(Replays):
    watched = (*Replays.watched, "crenel.game.viewer.panels")
    in_frames = 0.9

    def set_up(self) -> None:
        super().set_up()
        self._ctx = self.closing.enter_context(hidden_window("Crenel", (1, 1), offscreen=True)).ctx
        # These import Arcade, and that must come after the choice of a display.
        from ...engine.render.dry_run import dry_run
        from ...game.viewer.assets.resources import Resources

        self.closing.enter_context(dry_run())
        self._resources, self._target = Resources(self._ctx, load_rules()), Offscreen(self._ctx, _SIZE).target

    def use(self, footage: Footage) -> None:
        from ...game.viewer.view.match_view import MatchView

        view = MatchView(self._resources, footage, _SIZE)
        self._resources = view.resources  # whose art serves again, unless the next input changes the look
        try:
            self._draw(view)
        except InputError as error:
            raise AssertionError("it was refused only once it was on the screen") from error

    def _draw(self, view: "MatchView") -> None:
        from ...game.viewer.export.captions import paint_winner
        from ...game.viewer.panels.hud import paint_hud

        view.insight.overlays = set(get_args(Overlay))
        last = view.playback.footage.tape.last_frame.seconds
        for number, seconds in enumerate((0, last / 3, last * 2 / 3, last)):
            view.seek(seconds)
            view.update(0.05)
            view.insight.show_general(number % len(view.readout.teams) + 1)
            ids = view.readout.figures["id"].tolist()
            view.insight.picked = ids[number * (len(ids) - 1) // 3] if ids else 0
            view.draw_field(self._target)
            paint_hud(view)
            if outcome := view.playback.after.outcome:
                paint_winner(view, outcome)
            view.ui.draw()
        self._ctx.gc()
