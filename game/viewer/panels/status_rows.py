"""The rows of a card that list its statuses and, in a live match, its triggers' cooldowns."""

import math

from ....engine.words import spoken
from ...match.live_triggers import live_cooldowns
from ..view.match_view import MatchView

_MOST_ROWS = 4  # of each sort


def status_rows(view: MatchView, body_id: int) -> list[tuple[str, str]]:
    held, names, match = view.readout.statuses, list(view.stage.rules.statuses), view.playback.footage.match
    statuses = [
        _status(names[one["status"]], one["stacks"], one["seconds_left"]) for one in held[held["id"] == body_id]
    ]
    cooldowns = live_cooldowns(match, body_id) if match and view.playback.is_live else []
    return _labeled("Status", statuses) + _labeled("Trigger", [_cooldown(*one) for one in cooldowns])


def _status(name: str, stacks: int, seconds: float) -> str:
    words = spoken(name) + (f" \N{MULTIPLICATION SIGN}{stacks}" if stacks > 1 else "")
    return words if math.isinf(seconds) else f"{words}, {seconds:,.1f} s left"


def _cooldown(name: str, seconds: float) -> str:
    state = "used up" if math.isinf(seconds) else f"ready in {seconds:,.1f} s" if seconds else "ready"
    return f"{spoken(name)}: {state}"


def _labeled(label: str, lines: list[str]) -> list[tuple[str, str]]:
    if len(lines) > _MOST_ROWS:
        lines = [*lines[: _MOST_ROWS - 1], f"and {len(lines) - _MOST_ROWS + 1} more"]
    return [("" if place else label, line) for place, line in enumerate(lines)]
