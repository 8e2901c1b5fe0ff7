"""`python -m crenel.tools.bench.director` measures what the automatic camera shows. It needs no display."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from statistics import median
from typing import Annotated

import typer

from ...engine.errors import exiting_on_bad_input
from ...engine.render import Box, Camera, Point
from ...game import Match, load_rules
from ...game.match.stage import Stage
from ...game.model.frame import EventKind, Frame
from ...game.model.quantities import TILE
from ...game.viewer.view.director import Director

SIZES = (1280, 720), (1920, 1080)
_DRAWS_A_TICK = 3
_MIDDLE = 0.6, 0.75  # shares of the screen's width and height that lie between the panels


@dataclass
class DirectorScore:
    """What a spectator saw at normal speed."""

    deaths: int = 0
    seen: int = 0  # of those, on the screen
    central: int = 0  # of those, in its middle
    widest: float = 0  # share of the map's area
    fastest: float = 0  # screen widths a second
    hardest: float = 0  # the same, a second: the sharpest start or stop
    shots: list[float] = field(default_factory=list)  # seconds of each but the last


def frames_of(match: Match) -> Iterator[Frame]:
    yield match.frame()
    while not match.outcome:
        match.step(1)
        yield match.frame()


def review(stage: Stage, frames: Iterable[Frame], size: Point) -> DirectorScore:
    """A death counts as seen if it is on the screen before the director has been shown the frame that holds it."""
    world = Box(0, 0, stage.tiles.shape[1] * TILE, stage.tiles.shape[0] * TILE)
    camera = Camera(world, size, stage.rules.viewer.camera.closest)
    director, found, frames = Director(stage, camera), DirectorScore(), iter(frames)
    director.cut(next(frames))
    seconds, velocity, held = 1 / stage.rules.rules.tick_rate / _DRAWS_A_TICK, 0j, 0.0
    for frame in frames:
        _count_deaths(found, frame, camera.visible)
        for _ in range(_DRAWS_A_TICK):
            start, shots = complex(*camera.center), director.shots
            director.update(frame, seconds)
            view, held = camera.visible, held + seconds
            earlier, velocity = velocity, (complex(*camera.center) - start) / view.width / seconds
            found.widest = max(found.widest, view.width * view.height / (world.width * world.height))
            found.fastest = max(found.fastest, abs(velocity))
            found.hardest = max(found.hardest, abs(velocity - earlier) / seconds)
            if director.shots > shots:
                found.shots.append(held)
                held = 0
    return found


def _count_deaths(found: DirectorScore, frame: Frame, view: Box) -> None:
    middle = Box.around(view.center, view.width * _MIDDLE[0], view.height * _MIDDLE[1])
    for event in frame.events:
        if event.what is EventKind.DIED:
            found.deaths += 1
            found.seen += view.holds((event.x, event.y))
            found.central += middle.holds((event.x, event.y))


def main(
    scenario: Annotated[str, typer.Argument()] = "skirmish",
    seeds: Annotated[int, typer.Option(min=1, help="How many matches to watch, from seed 1.")] = 20,
) -> None:
    """Watch whole matches through the director, and print how many of the deaths it showed."""
    rules, reviews = load_rules(), {size: list[DirectorScore]() for size in SIZES}
    for seed in range(1, seeds + 1):
        with Match(rules, scenario, seed) as match:
            frames = list(frames_of(match))
            for size in SIZES:
                reviews[size].append(review(match.stage, frames, size))
    for (width, height), found in reviews.items():
        typer.echo(f"{scenario}, {seeds} seeds, {width}x{height}\n{summary(found)}")


def summary(reviews: list[DirectorScore]) -> str:
    deaths, shots = sum(each.deaths for each in reviews) or 1, [shot for each in reviews for shot in each.shots]
    worst = min((each.seen / each.deaths for each in reviews if each.deaths), default=math.nan)
    return (
        f"  of {deaths:,} deaths, {sum(each.seen for each in reviews) / deaths:.1%} on screen (worst match {worst:.1%})"
        f" and {sum(each.central for each in reviews) / deaths:.1%} in its middle\n"
        f"  widest shot {max(each.widest for each in reviews):.1%} of the map\n"
        f"  shortest shot {min(shots, default=math.nan):.1f} s, median {median(shots or [math.nan]):.1f} s\n"
        f"  fastest move {max(each.fastest for each in reviews):.2f} screens/s,"
        f" sharpest {max(each.hardest for each in reviews):.2f} screens/s/s"
    )


if __name__ == "__main__":
    with exiting_on_bad_input():
        typer.run(main)
