"""Choosing the cuts of a match's highlights."""

import numpy as np
from scipy.ndimage import uniform_filter1d

from ....engine.ecs import Array
from ...model.frame import EventKind
from ...model.viewer_rules.export import HighlightsRule, WorthRule
from ...replay import Footage
from ...story.lead import current_lead
from .cuts import Cut, FootageSpan


def choose_highlights(footage: Footage, rule: HighlightsRule, seconds: float, speed: float) -> list[Cut]:
    """Cuts, in order of time, that last `seconds` at a speed. The last is the finish, if there is one."""
    span, rate = FootageSpan.of(footage), footage.tape.segments[0].stage.rules.rules.tick_rate
    if seconds * speed >= span.end - span.start:
        return [Cut(span.start, span.end, span.start)]
    worth = uniform_filter1d(worth_by_tick(footage, rule.worth), 2 * round(rule.margin * rate) + 1, mode="constant")
    ticks = max(min(round(seconds * speed * rate), len(worth)), 1)
    count = min(max(round(seconds / rule.shot), 1), ticks)
    length = ticks // count
    if span.is_finished:
        finish = len(worth) - (ticks - (count - 1) * length)
        shots = [*best_windows(worth[:finish], count - 1, length), range(finish, len(worth))]
    else:
        shots = best_windows(worth, count, length)
    cuts = []
    for shot in joined(shots, rule.least_skip * rate):
        peak = shot.start + int(worth[shot.start : shot.stop][:length].argmax())
        cuts.append(Cut(*((footage.start + tick) / rate for tick in (shot.start, shot.stop, peak))))
    return cuts


def worth_by_tick(footage: Footage, rule: WorthRule) -> Array:
    """How much there is to see in each tick, from the footage's first."""
    deaths, sieges, captures, swings = measures = np.zeros((4, footage.end - footage.start + 1))
    counted, earlier = {EventKind.DIED: deaths, EventKind.CAPTURED: captures}, None
    for stage, frame in footage.tape:
        tick = frame.tick - footage.start
        for event in frame.events:
            if event.what in counted and (event.team or (event.what is EventKind.DIED and event.other)):
                counted[event.what][min(max(event.tick - footage.start, 0), tick)] += 1
        standing = [team.castle_health or 0 for team in frame.teams], current_lead(stage, frame).shares
        if earlier is not None:
            drops = (np.maximum(np.subtract(*pair), 0).sum() for pair in zip(earlier, standing, strict=True))
            sieges[tick], swings[tick] = drops
        earlier = standing
    shares = measures / np.maximum(measures.sum(axis=1, keepdims=True), 1)
    return np.dot([rule.deaths, rule.sieges, rule.captures, rule.swings], shares)[1:]


def best_windows(worth: Array, count: int, length: int) -> list[range]:
    """The windows, none overlapping, that hold the most between them. There must be room for them all.

    >>> best_windows(np.array([0, 3, 4, 4, 3, 0, 1, 1]), 2, 2)
    [range(1, 3), range(3, 5)]
    """
    running = np.append(0, worth.cumsum())
    held, slack = running[length:] - running[:-length], len(worth) - count * length
    # Row n, column k: the most that the first n windows hold, if the last of them has k unused ticks before it.
    totals = [np.zeros(slack + 1)]
    for number in range(count):
        totals.append(np.maximum.accumulate(totals[-1]) + held[number * length :][: slack + 1])
    windows = []
    for number in reversed(range(count)):
        slack = int(totals[number + 1][: slack + 1].argmax())
        windows.append(range(number * length + slack, (number + 1) * length + slack))
    return windows[::-1]


def joined(shots: list[range], least_skip: float) -> list[range]:
    """A short skip looks like a stutter, so the shot before one moves up and becomes part of the next.

    >>> joined([range(0, 5), range(20, 25), range(27, 32)], 3)
    [range(0, 5), range(22, 32)]
    """
    kept = shots[-1:]
    for shot in reversed(shots[:-1]):
        if kept[0].start - shot.stop < max(least_skip, 1):
            kept[0] = range(kept[0].start - len(shot), kept[0].stop)
        else:
            kept.insert(0, shot)
    return kept
