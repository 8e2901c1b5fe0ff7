"""`python -m crenel.tools.bench.frames` measures the Python time of a frame of the window, with its panels on."""

from collections.abc import Sequence
from time import thread_time
from typing import TYPE_CHECKING, Annotated, NamedTuple

import numpy as np
import typer

from ...engine.ecs import Array
from ...engine.errors import exiting_on_bad_input
from ...game import Match, load_rules
from ...game.replay import Footage
from ...game.viewer.launch import MatchSetup, hidden_app

if TYPE_CHECKING:
    from ...game.viewer.app import App

_FRAME = 1 / 60  # seconds
_WARM_UP = 30  # frames, in which glyphs are rasterized and shaders compiled


class FrameCase(NamedTuple):
    setup: MatchSetup
    at: float  # game seconds, by which the fighting is general


CASES = {
    "skirmish": FrameCase(MatchSetup("skirmish", 1), 12),
    "20,000 units": FrameCase(MatchSetup("battle", 1, units=20_000), 30),
}


def play(app: "App", match: Match, frames: int) -> Array:
    """The milliseconds of each frame: all that the window's loop does for it, less ticks and rasterizing."""
    from ...engine.render.dry_run import dry_run

    scene, costs = app.window.current_view, []
    assert scene
    with dry_run():
        for _ in range(_WARM_UP + frames):
            start = thread_time() - match.cpu_seconds
            scene.on_update(_FRAME)
            scene.on_draw()
            costs.append(thread_time() - match.cpu_seconds - start)
    return 1000 * np.array(costs[_WARM_UP:])


def measure(app: "App", case: FrameCase, frames: int, actions: Sequence[str]) -> dict[str, Array]:
    """The cost of frames as the director shoots them, then of the whole map, and of the most sprites that can show."""
    match = case.setup.start(app.rules)
    scene = app.show_battle(Footage.live(match))
    for action in actions:
        if action not in scene.actions:
            raise typer.BadParameter(f"{action!r} is not one of {', '.join(scene.actions)}", param_hint="--press")
        scene.actions[action]()
    view = scene.view
    view.seek(case.at)
    costs = {"director": play(app, match, frames)}
    view.camera.look_at(view.camera.center, app.rules.viewer.camera.dots_below * 1.001)
    costs["most sprites"] = play(app, match, frames)
    view.cut_to(view.camera.world)
    return costs | {"whole map": play(app, match, frames)}


def main(
    frames: Annotated[int, typer.Option(min=1, help="Frames to time in each view.")] = 300,
    press: Annotated[list[str] | None, typer.Option(help="An action of viewer.keys to take first.")] = None,
    settings: Annotated[list[str] | None, typer.Option("--set", help="Change a rule, as KEY=VALUE.")] = None,
) -> None:
    """Play at normal speed and 60 frames a second, in a window that is never shown, and print milliseconds."""
    rules = load_rules(settings=settings or [])
    typer.echo(f"{'{}x{}'.format(*rules.viewer.layout.window):28}{'mean':>7}{'median':>8}{'95%':>7}")
    for name, case in CASES.items():
        with hidden_app(rules, case.setup, offscreen=True) as app:
            for view, costs in measure(app, case, frames, press or []).items():
                median, slow = np.percentile(costs, [50, 95])
                typer.echo(f"{name:14}{view:14}{costs.mean():7.2f}{median:8.2f}{slow:7.2f}")


if __name__ == "__main__":
    with exiting_on_bad_input():
        typer.run(main)
