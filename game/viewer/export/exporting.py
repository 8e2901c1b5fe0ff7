"""From footage to a file: play as far as is needed, choose the cuts, draw them and write them."""

import math
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from itertools import accumulate, chain, pairwise
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from ....engine.errors import InputError
from ....engine.io.files import replacing
from ....engine.render.display import hidden_window
from ...model.viewer_rules.export import ExportRule
from ...replay import Footage
from ..state.team_sight import check_view
from .cuts import Cut, FootageSpan
from .gif import write_gif
from .highlights import choose_highlights
from .mp4 import write_mp4
from .request import Request

if TYPE_CHECKING:
    from .offscreen import OffscreenRenderer

Progress: TypeAlias = Callable[[Iterator[Any], int, str], Generator[Any, None, None]]
"""Passes items on, given how many there are at most and a title."""

_PALETTE_SAMPLES = 8


class Exported(NamedTuple):
    size: tuple[int, int]
    cuts: list[Cut]  # a picture has one, of no length
    span: FootageSpan
    seconds: float = 0  # that it lasts


def _no_progress(items: Iterator[Any], *_: object) -> Generator[Any, None, None]:
    yield from items


def export(footage: Footage, request: Request, progress: Progress = _no_progress) -> Exported:
    """Write the file whole, or leave its path as it was."""
    rule = footage.tape.segments[0].stage.rules.viewer.export
    check_view(footage, request.view)
    usual = {"png": rule.png, "gif": rule.gif, "mp4": rule.mp4}[request.format]
    size = request.size or (usual.width, usual.height)
    with hidden_window("Crenel", (1, 1), offscreen=True) as window:
        from .offscreen import OffscreenRenderer  # it imports Arcade, which must wait for the choice of a display

        renderer = OffscreenRenderer(window.ctx, footage, size, request)
        return (_picture if request.format == "png" else _clip)(renderer, request, rule, progress)


def _picture(renderer: "OffscreenRenderer", request: Request, rule: ExportRule, progress: Progress) -> Exported:
    at = rule.at if request.at is None else request.at
    span = _play(renderer.view.playback.footage, at, progress)
    image = renderer.draw_picture(at)
    with replacing(request.path) as scratch:
        image.save(scratch)
    shown = min(renderer.view.playback.seconds, span.end)
    return Exported(image.size, [Cut(shown, shown, shown)], span)


def _clip(renderer: "OffscreenRenderer", request: Request, rule: ExportRule, progress: Progress) -> Exported:
    usual, footage = rule.gif if request.format == "gif" else rule.mp4, renderer.view.playback.footage
    seconds = request.seconds or (rule.highlights.seconds if request.highlights else usual.seconds)
    fps, speed = request.fps or usual.fps, request.speed or rule.speed
    if request.highlights:
        span = _play(footage, math.inf, progress)
        linger = min(rule.linger, seconds / 2) * span.is_finished
        cuts = choose_highlights(footage, rule.highlights, seconds - linger, speed)
    else:
        span = _play(footage, (rule.at if request.at is None else request.at) + seconds * speed, progress)
        linger = rule.linger * span.is_finished
        cuts = [_stretch(span, request.at, rule.at, seconds * speed)]

    ends = list(accumulate((cut.end - cut.start) / speed for cut in cuts))
    ends[-1] = max(min(ends[-1] + linger, seconds), 1 / fps)
    marks = [0, *(round(end * fps) for end in ends)]
    counts = [last - first for first, last in pairwise(marks)]
    clips = (renderer.draw_clip(cut, count, fps, speed) for cut, count in zip(cuts, counts, strict=True))
    frames = progress(chain.from_iterable(clips), marks[-1], "Drawing")
    with replacing(request.path) as scratch, closing(frames):
        if request.format == "gif":
            write_gif(scratch, frames, fps, map(renderer.draw_picture, _moments(cuts, _PALETTE_SAMPLES)), rule.gif)
        else:
            write_mp4(scratch, frames, fps, renderer.size, rule.mp4)
    return Exported(renderer.size, cuts, span, marks[-1] / fps)


def _play(footage: Footage, until: float, progress: Progress) -> FootageSpan:
    """Play a live match as far as a game second, or to its end."""
    if match := footage.match:
        rules = match.stage.rules.rules
        total = math.ceil(min(until, rules.time_limit)) + 1
        with closing(progress(iter(range(1, total + 1)), total, "Playing")) as seconds:
            for second in seconds:
                footage.extend(second * rules.tick_rate)
                if match.outcome:
                    break
    return FootageSpan.of(footage)


def _stretch(span: FootageSpan, at: float | None, usual: float, length: float) -> Cut:
    """With no moment asked for, a match that is too short for the usual one is shown from earlier."""
    if at is not None and at >= span.end:
        what = "the match ends" if span.is_finished else "the replay stops"
        raise InputError(f"--at {at:g}: {what} at {span.end:g} s, so there is nothing to film; start earlier")
    start = max(min(usual, span.end - length) if at is None else at, span.start)
    return Cut(start, min(start + length, span.end), start)


def _moments(cuts: list[Cut], count: int) -> list[float]:
    """About so many, spread over the cuts, with the end of the last among them."""
    each = max(count // len(cuts), 1)
    spread = [cut.start + (cut.end - cut.start) * (step + 0.5) / each for cut in cuts for step in range(each)]
    return [*spread[:: max(len(spread) // count, 1)], cuts[-1].end]
