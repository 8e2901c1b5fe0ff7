"""`python -m crenel.tools.bench.seeks` measures the Python time of a seek along the timeline and the frame after it."""

import random
from pathlib import Path
from tempfile import TemporaryDirectory
from time import thread_time
from typing import TYPE_CHECKING, Annotated, NamedTuple

import numpy as np
import typer

from ...engine.ecs import Array
from ...engine.errors import exiting_on_bad_input
from ...engine.rules import setting_layer
from ...game import load_rules
from ...game.replay import Footage
from ...game.viewer.launch import MatchSetup, hidden_app

if TYPE_CHECKING:
    from ...game.viewer.app import App


class SeekCase(NamedTuple):
    setup: MatchSetup
    seconds: float  # to play, unless the match ends sooner
    reload: str = ""  # a setting that enters halfway
    is_replay: bool = False


_NEW_LOOK = "terrain.grass.look.color=#889944"
CASES = {
    "skirmish": SeekCase(MatchSetup("skirmish", 1), 120),
    "a whole classic": SeekCase(MatchSetup("classic", 1), 1e6),
    "20,000 units": SeekCase(MatchSetup("battle", 1, units=20_000), 30),
    "across a reload": SeekCase(MatchSetup("skirmish", 1), 120, "units.archer.speed=90"),
    "across new looks": SeekCase(MatchSetup("skirmish", 1), 120, _NEW_LOOK),
    "the same, replayed": SeekCase(MatchSetup("skirmish", 1), 120, _NEW_LOOK, is_replay=True),
}


def measure(app: "App", case: SeekCase, seeks: int) -> Array:
    """The milliseconds of each seek, less rasterizing. They go to the two halves of the match in turn."""
    from ...engine.render.dry_run import dry_run

    footage = Footage.live(match := case.setup.start(app.rules))
    scene, draw, costs = app.show_battle(footage), random.Random(1), []
    view = scene.view
    view.playback.paused = True
    with dry_run(), TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        scene.on_draw()
        if case.reload:
            view.seek(case.seconds / 2)
            match.reload(app.rules.topped([setting_layer(case.reload)]))
            view.set_stage(view.resources.for_rules(match.stage.rules))
        view.seek(case.seconds)
        if case.is_replay:
            footage.save(path := Path(folder, "match.crenel"))
            scene = app.show_battle(Footage.open(path))
            scene.view.playback.paused = True
        scene.on_draw()
        for number in range(seeks):
            start = thread_time()
            scene.scrubber.go_to((number % 2 + draw.random()) / 2 * scene.view.playback.played)
            scene.on_update(1 / 60)
            scene.on_draw()
            costs.append(thread_time() - start)
    return 1000 * np.array(costs)


def main(seeks: Annotated[int, typer.Option(min=1, help="Seeks to time in each match.")] = 40) -> None:
    """Seek at random, in a window that is never shown, and print milliseconds."""
    rules = load_rules()
    typer.echo(f"{'{}x{}'.format(*rules.viewer.layout.window):20}{'median':>8}{'slowest':>9}")
    for name, case in CASES.items():
        with hidden_app(rules, case.setup, offscreen=True) as app:
            costs = measure(app, case, seeks)
        typer.echo(f"{name:20}{np.median(costs):8.1f}{costs.max():9.1f}")


if __name__ == "__main__":
    with exiting_on_bad_input():
        typer.run(main)
