"""Along the bottom: the whole match, with each side's chance to win, its turning points, and the moment that shows.

Where a trigger can end the match there are no odds, and it has each side's share of the score or of all strength.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ....engine.ecs import Array
from ....engine.render import CLEAR, WHITE, Box, Point, circles, faded, joined, lines, mixed, shapes
from ....engine.words import clock
from ...story.match_story import Marker
from ...story.news import Milestone
from ...story.sides import sides_in
from ...story.stakes import stakes_of
from ..assets.ui import BOLD, SMALL
from ..view.match_view import MatchView
from ..view.scrubber import Scrubber

_PAD = 12
_HEADER, _LANE = 22, 13  # heights of the words and of the markers, over the graph
_PITCH = 12  # the least room that a marker takes
_COLUMN = 1.5  # width of a slice of the graph
_LEAST_SPAN = 10  # seconds across the bar of a live match
_STATUS = 150  # width of the time and the button at the right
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


def locate_track(view: MatchView) -> Track:
    playback, box = view.playback, view.ui.layout.timeline
    start = playback.footage.start / view.stage.rules.rules.tick_rate
    is_growing = playback.footage.recorder and not playback.footage.recorder.after.outcome
    end = max(math.ceil(playback.played), start + _LEAST_SPAN) if is_growing else max(playback.played, start + 1)
    above = _HEADER + _LANE
    return Track(Box(box.left + _PAD, box.top + above, box.width - 2 * _PAD, box.height - above - 6), start, end)


def thinned(markers: Iterable[Marker], track: Track) -> list[Marker]:
    """The markers that there is room for. A siege goes before a battle, and a battle before a capture."""
    slots: dict[int, tuple[float, Marker]] = {}
    for marker in sorted(markers, key=lambda marker: _RANKS[marker.milestone]):
        slot = int((x := track.x(marker.seconds)) // _PITCH)
        if all(abs(slots[near][0] - x) >= _PITCH for near in (slot - 1, slot, slot + 1) if near in slots):
            slots[slot] = x, marker
    return [marker for _, marker in slots.values()]


def paint_timeline(view: MatchView, scrubber: Scrubber) -> None:
    ui, playback, track = view.ui, view.playback, locate_track(view)
    ui.keep(_paint_match, view, scrubber, track, key=math.ceil(playback.played))
    now, middle, height = track.x(scrubber.now), track.box.center[1], track.box.height
    ahead = track.box.right - now
    shade = faded(ui.theme.panel, 0.55)
    ui.marks(shapes([now + ahead / 2, now], middle, [ahead, 2.5], [height, height + 6], fill=[shade, WHITE]))
    state = int(scrubber.now), int(playback.played), playback.is_live
    ui.keep(_paint_header, view, scrubber, track, key=(state, ui.pointer_in(_drag_area(track))))


def _drag_area(track: Track) -> Box:
    return Box(track.box.left - _PAD, track.lane.top, track.box.width + 2 * _PAD, track.box.bottom + 5 - track.lane.top)


def _paint_match(view: MatchView, scrubber: Scrubber, track: Track) -> None:
    ui, box = view.ui, track.box
    ui.panel(ui.layout.timeline)
    ui.inset(box, 0, 0.35)
    ui.hotspot(_drag_area(track), lambda point: scrubber.drag_to(track.seconds(point[0])), drags=True)
    width = min(track.x(math.ceil(view.playback.played)), box.right) - box.left
    if count := math.ceil(width / _COLUMN):
        xs = box.left + (np.arange(count) + 0.5) * width / count
        odds = _odds(view, np.interp(xs, [box.left, box.right], [track.start, track.end]))
        parts = {team: odds[team - 1] / len(side) for side in sides_in(view.stage) for team in side}
        # Each team's band reaches to the foot and is covered by the next, so no seam shows between them.
        heights = box.height * np.cumsum([*parts.values()][::-1], axis=0)[::-1]
        for team, height in zip(parts, heights, strict=True):
            fill = mixed(ui.theme.bars[team], ui.theme.panel, 0.2)
            ui.marks(shapes(xs, box.bottom - height / 2, 2 * _COLUMN, height, fill=fill))
    ui.marks(shapes(*box.center, box.width, 1, fill=faded(WHITE, 0.35)))
    for marker in thinned(view.playback.story.markers, track):
        at = track.x(marker.seconds), track.lane.center[1]
        ui.marks(_badge(marker.milestone, at, ui.theme.team_text[marker.team]))


def _measure(view: MatchView) -> str:
    return "odds" if view.playback.story.has_odds else "share"


def _odds(view: MatchView, moments: Array) -> Array:
    """Each team's chance to win at each of some game seconds, as [team, moment]."""
    history = view.playback.story.history
    samples = history.until(view.playback.played)[_measure(view)]
    return np.array([np.interp(moments, np.arange(len(samples)) * history.stride, team) for team in samples.T])


def _badge(milestone: Milestone, at: Point, color: int) -> Array:
    """A coin for a capture, crossed swords for a battle, and a tower for a siege."""
    (x, y), middle = at, complex(*at)
    if milestone is Milestone.CAPTURE:
        return circles(x, y, 3.5, fill=color)
    if milestone is Milestone.BATTLE:
        arms = np.array([3.4 + 3.4j, 3.4 - 3.4j])
        return lines(middle - arms, middle + arms, 2.2, fill=color)
    return joined([shapes(x, y + 1.5, 10, 7, fill=color), shapes([x - 4, x, x + 4], y - 3, 2, 4, fill=color)])


def _paint_header(view: MatchView, scrubber: Scrubber, track: Track) -> None:
    """The present odds. Under the pointer, those of another moment, or what a marker stands for."""
    ui = view.ui
    row = Box(track.box.left, ui.layout.timeline.top + 3, track.box.width, _HEADER - 4)
    has_odds, share = view.playback.story.has_odds, f"Share of {stakes_of(view.stage).measure}"
    _status(view, scrubber, row)
    row = row._replace(width=row.width - _STATUS)
    if not (point := ui.pointer_in(_drag_area(track))):
        _chances(view, row, "Chance to win" if has_odds else share, scrubber.now)
        return
    markers = thinned(view.playback.story.markers, track) if point[1] < track.box.top else []
    marker = min(markers, key=lambda marker: abs(track.x(marker.seconds) - point[0]), default=None)
    if marker and abs((x := track.x(marker.seconds)) - point[0]) <= _PITCH / 2:
        spot = Box.around((x, track.lane.center[1]), _PITCH + 3, _PITCH + 3)
        ui.box(spot, CLEAR, 4, ui.theme.text, 1)
        ui.hotspot(spot, lambda _: scrubber.go_to(marker.seconds))
        words = SMALL.fit(f"{clock(marker.seconds)}  {marker.text}", row.width)
        ui.text(words, (row.left, row.center[1]), SMALL, ui.theme.text)
    else:
        seconds = min(track.seconds(point[0]), view.playback.played)
        ui.marks(shapes(track.x(seconds), track.box.center[1], 1, track.box.height, fill=faded(WHITE, 0.8)))
        _chances(view, row, f"{'Chance' if has_odds else share} at {clock(seconds)}", seconds)


def _chances(view: MatchView, row: Box, title: str, seconds: float) -> None:
    """Every side's chance to win, or else as many of the best chances as fit."""
    ui, y = view.ui, row.center[1]
    ui.text(title, (row.left, y), SMALL, ui.theme.muted)
    left = row.left + max(96, SMALL.width(title) + 10)
    odds = view.playback.story.history.until(seconds)[_measure(view)][-1].tolist()
    words = {
        side[0]: f"{' + '.join(ui.theme.names[team] for team in side)} {odds[side[0] - 1]:.0%}"
        for side in sides_in(view.stage)
    }
    do_all_fit = left + sum(BOLD.width(one) + 10 for one in words.values()) <= row.right
    for team in words if do_all_fit else sorted(words, key=lambda team: -odds[team - 1]):
        if left + BOLD.width(words[team]) > row.right:
            return
        ui.text(words[team], (left, y), BOLD, ui.theme.team_text[team])
        left += BOLD.width(words[team]) + 10


def _status(view: MatchView, scrubber: Scrubber, row: Box) -> None:
    ui, playback = view.ui, view.playback
    tag, recorder = row._replace(left=row.right - 62, width=62), playback.footage.recorder
    times = f"{clock(view.readout.seconds)} / {clock(playback.played)}"
    ui.text(times, (tag.left - 8, row.center[1]), SMALL, ui.theme.text, "right")
    if not recorder or recorder.after.outcome:
        ui.text("Over" if recorder else "Replay", tag.center, BOLD, ui.theme.muted, "center")
    elif playback.is_live:
        ui.marks(circles(tag.left + 14, tag.center[1], 3.5, fill=ui.theme.alarm))
        ui.text("Live", (tag.left + 23, tag.center[1]), BOLD, ui.theme.text)
    else:
        ui.button(tag, "Go live", scrubber.to_edge, primary=True, font=BOLD)
