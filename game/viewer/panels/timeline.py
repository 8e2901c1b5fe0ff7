"""Along the bottom: the whole match, with each team's chance to win, its turning points, and the moment that shows."""

import math
from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

import numpy as np

from ....engine.ecs import Array
from ....engine.render.box import Box, Point
from ....engine.render.colors import BLACK, CLEAR, WHITE, faded, mixed
from ....engine.render.quads import circles, joined, lines, shapes
from ....engine.words import clock
from ...story.chronicle import Marker
from ...story.news import Milestone
from ..fonts import SMALL
from ..match_view import MatchView
from ..scrubber import Scrubber
from .layout import lay_out
from .widgets import button, plate

_PAD = 12
_HEADER, _LANE = 22, 13  # heights of the words and of the markers, over the graph
_PITCH = 12  # the least room that a marker takes
_COLUMN = 1.5  # width of a slice of the graph
_LEAST_SPAN = 10  # seconds across the bar of a live match
_STATUS = 150  # width of the time and the button at the right
_BOLD = SMALL._replace(bold=True)
_RANKS = {Milestone.SIEGE: 0, Milestone.BATTLE: 1, Milestone.CAPTURE: 2}  # who stays where they are crowded


class Track(NamedTuple):
    """The graph's box, and the game seconds at its ends."""

    box: Box
    start: float
    end: float

    @property
    def lane(self) -> Box:
        return self.box._replace(top=self.box.top - _LANE - 1, height=_LANE)

    def x(self, seconds: float) -> float:
        return self.box.left + self.box.width * (seconds - self.start) / (self.end - self.start)

    def seconds(self, x: float) -> float:
        return self.start + (self.end - self.start) * min(max((x - self.box.left) / self.box.width, 0), 1)


def locate_track(show: MatchView) -> Track:
    playback, box = show.playback, lay_out(show.studio).timeline
    start = playback.footage.start / show.stage.rules.rules.tick_rate
    is_growing = playback.footage.recorder and not playback.footage.recorder.after.outcome
    end = max(math.ceil(playback.played), start + _LEAST_SPAN) if is_growing else max(playback.played, start + 1)
    above = _HEADER + _LANE
    return Track(Box(box.left + _PAD, box.top + above, box.width - 2 * _PAD, box.height - above - 6), start, end)


def thinned(markers: Iterable[Marker], track: Track) -> list[Marker]:
    """Those that there is room for. A siege goes before a battle, and a battle before a capture."""
    slots: dict[int, tuple[float, Marker]] = {}
    for marker in sorted(markers, key=lambda marker: _RANKS[marker.milestone]):
        slot = int((x := track.x(marker.seconds)) // _PITCH)
        if all(abs(slots[near][0] - x) >= _PITCH for near in (slot - 1, slot, slot + 1) if near in slots):
            slots[slot] = x, marker
    return [marker for _, marker in slots.values()]


def paint_timeline(show: MatchView, scrubber: Scrubber) -> None:
    canvas, playback, track = show.studio.canvas, show.playback, locate_track(show)
    canvas.keep(_paint_match, show, scrubber, track, key=math.ceil(playback.played))
    now, middle, height = track.x(scrubber.now), track.box.center[1], track.box.height
    ahead = track.box.right - now
    canvas.marks(shapes([now + ahead / 2, now], middle, [ahead, 2.5], [height, height + 6], fill=[_shade(show), WHITE]))
    state = int(scrubber.now), int(playback.played), playback.is_live
    canvas.keep(_paint_header, show, scrubber, track, key=(state, _pointed(show, track)))


def _shade(show: MatchView) -> int:
    return faded(show.studio.theme.panel, 0.55)


def _pointed(show: MatchView, track: Track) -> Point | None:
    canvas = show.studio.canvas
    point = canvas.pointer and canvas.locate(canvas.pointer)
    return point if point and _grip(track).holds(point) else None


def _grip(track: Track) -> Box:
    return Box(track.box.left - _PAD, track.lane.top, track.box.width + 2 * _PAD, track.box.bottom + 5 - track.lane.top)


def _paint_match(show: MatchView, scrubber: Scrubber, track: Track) -> None:
    canvas, theme, box = show.studio.canvas, show.studio.theme, track.box
    plate(show.studio, lay_out(show.studio).timeline)
    canvas.box(box, faded(BLACK, 0.35))
    canvas.hotspot(_grip(track), lambda point: scrubber.drag_to(track.seconds(point[0])), drags=True)
    width = min(track.x(math.ceil(show.playback.played)), box.right) - box.left
    if count := math.ceil(width / _COLUMN):
        xs = box.left + (np.arange(count) + 0.5) * width / count
        odds = _odds(show, np.interp(xs, [box.left, box.right], [track.start, track.end]))
        # Each team's band reaches to the foot and is covered by the next, so no seam shows between them.
        heights = box.height * np.cumsum(odds[::-1], axis=0)[::-1]
        for team, height in enumerate(heights, 1):
            fill = mixed(theme.bars[team], theme.panel, 0.2)
            canvas.marks(shapes(xs, box.bottom - height / 2, 2 * _COLUMN, height, fill=fill))
    canvas.marks(shapes(*box.center, box.width, 1, fill=faded(WHITE, 0.35)))
    for marker in thinned(show.playback.chronicle.markers, track):
        at = track.x(marker.seconds), track.lane.center[1]
        canvas.marks(_badge(marker.milestone, at, theme.inks[marker.team]))


def _odds(show: MatchView, moments: Array) -> Array:
    """[team, moment]."""
    history = show.playback.chronicle.history
    samples = history.until(show.playback.played)["odds"]
    return np.array([np.interp(moments, np.arange(len(samples)) * history.stride, team) for team in samples.T])


def _badge(milestone: Milestone, at: Point, ink: int) -> Array:
    """A coin for a capture, crossed swords for a battle, and a tower for a siege."""
    (x, y), middle = at, complex(*at)
    if milestone is Milestone.CAPTURE:
        return circles(x, y, 3.5, fill=ink)
    if milestone is Milestone.BATTLE:
        arms = np.array([3.4 + 3.4j, 3.4 - 3.4j])
        return lines(middle - arms, middle + arms, 2.2, fill=ink)
    return joined([shapes(x, y + 1.5, 10, 7, fill=ink), shapes([x - 4, x, x + 4], y - 3, 2, 4, fill=ink)])


def _paint_header(show: MatchView, scrubber: Scrubber, track: Track) -> None:
    """The present odds. Under the pointer, those of another moment, or what a marker stands for."""
    canvas, theme = show.studio.canvas, show.studio.theme
    row = Box(track.box.left, lay_out(show.studio).timeline.top + 3, track.box.width, _HEADER - 4)
    _status(show, scrubber, row)
    row = row._replace(width=row.width - _STATUS)
    if not (point := _pointed(show, track)):
        _chances(show, row, "Chance to win", scrubber.now)
        return
    markers = thinned(show.playback.chronicle.markers, track) if point[1] < track.box.top else []
    marker = min(markers, key=lambda marker: abs(track.x(marker.seconds) - point[0]), default=None)
    if marker and abs((x := track.x(marker.seconds)) - point[0]) <= _PITCH / 2:
        spot = Box.around((x, track.lane.center[1]), _PITCH + 3, _PITCH + 3)
        canvas.box(spot, CLEAR, 4, theme.text, 1)
        canvas.hotspot(spot, partial(_snap, scrubber, marker.seconds))
        words = SMALL.fit(f"{clock(marker.seconds)}  {marker.text}", row.width)
        canvas.text(words, (row.left, row.center[1]), SMALL, theme.text)
    else:
        seconds = min(track.seconds(point[0]), show.playback.played)
        canvas.marks(shapes(track.x(seconds), track.box.center[1], 1, track.box.height, fill=faded(WHITE, 0.8)))
        _chances(show, row, f"Chance at {clock(seconds)}", seconds)


def _snap(scrubber: Scrubber, seconds: float, _: Point) -> None:
    scrubber.go_to(seconds)


def _chances(show: MatchView, row: Box, title: str, seconds: float) -> None:
    """Every team's, or else as many of the likeliest as fit."""
    canvas, theme, y = show.studio.canvas, show.studio.theme, row.center[1]
    canvas.text(title, (row.left, y), SMALL, theme.muted)
    left, odds = row.left + 96, show.playback.chronicle.history.until(seconds)["odds"][-1].tolist()
    words = {team: f"{theme.names[team]} {chance:.0%}" for team, chance in enumerate(odds, 1)}
    do_all_fit = left + sum(_BOLD.width(one) + 10 for one in words.values()) <= row.right
    for team in words if do_all_fit else sorted(words, key=lambda team: -odds[team - 1]):
        if left + _BOLD.width(words[team]) > row.right:
            return
        canvas.text(words[team], (left, y), _BOLD, theme.inks[team])
        left += _BOLD.width(words[team]) + 10


def _status(show: MatchView, scrubber: Scrubber, row: Box) -> None:
    canvas, theme, playback = show.studio.canvas, show.studio.theme, show.playback
    tag, recorder = row._replace(left=row.right - 62, width=62), playback.footage.recorder
    times = f"{clock(show.readout.seconds)} / {clock(playback.played)}"
    canvas.text(times, (tag.left - 8, row.center[1]), SMALL, theme.text, "right")
    if not recorder or recorder.after.outcome:
        canvas.text("Over" if recorder else "Replay", tag.center, _BOLD, theme.muted, "center")
    elif playback.is_live:
        canvas.marks(circles(tag.left + 14, tag.center[1], 3.5, fill=theme.alarm))
        canvas.text("Live", (tag.left + 23, tag.center[1]), _BOLD, theme.text)
    else:
        button(show.studio, tag, "", scrubber.to_edge, primary=True)
        canvas.text("Go live", tag.center, _BOLD, theme.panel, "center")
