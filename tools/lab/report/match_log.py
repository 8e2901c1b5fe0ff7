"""The log of a match: a CSV file with a row for each team at each second."""

import csv
import math
import re
from array import array
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ....engine.ai.examples import Numbers
from ....engine.errors import InputError
from ....engine.io.files import replacing
from ....engine.io.spreadsheets import Row, Spreadsheet, as_text, plain_name, read_sheet
from ....engine.words import shown
from ....game import Frame, Match, Result, Stage
from ....game.generals.brain import BEHAVIORS
from ....game.model.prices import value_of
from ....game.model.quantities import MOST_TEAMS
from ....game.replay import Recorder

FORMAT = 1
LARGEST_LOG = 2_000_000_000  # bytes; the longest match of 8 teams writes about 250 MB

_DECIMALS = 4
_TOTALS = ("army", "gold", "income", "mines", "losses", "castle_health")  # fields of a `Standing`
_WORDS = ("general", "color", "match")
_HEADER = ("format", "seconds", "team", "general", "state", *_TOTALS, *BEHAVIORS)  # and then senses
_TRAILER = ("army_value", "faction", "alliance", "color", "match")
_LONGEST_NAME = 100  # characters, since every row repeats the names
_NOT_FINITE = ("nan", "inf", "-inf")  # what a plug-in's brain may give as an activation
_CURVES = ("seconds", "army", "mines", *BEHAVIORS)
_LARGEST_VALUE = 1e15  # an axis overflows long before a float does


@dataclass(frozen=True)
class TeamLog:
    team: int
    general: str
    color: str
    curves: dict[str, Numbers]
    """`seconds`, and at each of them `army`, `mines` and the activation of each behavior."""


@dataclass(frozen=True)
class Log:
    match: str
    teams: list[TeamLog]


def run_logged(match: Match, path: Path, ticks: int | None = None, recorder: Recorder | None = None) -> Result:
    """Play as `Match.run` does, through its recorder if any. A beaten team's rows end with the one that shows it."""
    end = math.inf if ticks is None else match.tick + ticks
    out: set[int] = set()
    with (
        replacing(path) as scratch,
        scratch.open("w", encoding="utf-8", errors="replace", newline="") as file,
    ):
        writer = csv.writer(file)
        senses = match.frame().teams[0].senses  # with those of plug-ins
        writer.writerow([*_HEADER, *(f"sense_{name}" for name in senses), *_TRAILER])
        while True:
            # It steps first, since nothing is sensed before a tick.
            (recorder or match).step(min(match.world.ticks_in(1), end - match.tick))
            frame = recorder.after if recorder else match.frame()
            writer.writerows(_rows(match.stage, frame, out))
            out = {number for number, team in enumerate(frame.teams, 1) if not team.alive}
            if match.outcome or match.tick >= end:
                return (recorder or match).run(0)


def _rows(stage: Stage, frame: Frame, out: set[int]) -> Iterator[list[object]]:
    title = as_text(f"{stage.scenario[:_LONGEST_NAME]} on {stage.map[-_LONGEST_NAME:]}, seed {stage.seed}")
    for number, (team, look) in enumerate(zip(frame.teams, stage.rules.viewer.teams, strict=False), 1):
        if number not in out:
            values = [*(getattr(team, name) for name in _TOTALS), *team.activations.values(), *team.senses.values()]
            names = (as_text(str(name)[:_LONGEST_NAME]) for name in (team.general, team.state))
            values.append(sum(value_of(stage.rules, kind) * count for kind, count in team.army_by_kind.items()))
            faction = as_text((stage.factions[number - 1] or "")[:_LONGEST_NAME])
            allies = "+".join(str(ally) for group in stage.alliances if number in group for ally in group)
            yield [
                FORMAT,
                _cell(frame.seconds),
                number,
                *names,
                *map(_cell, values),
                faction,
                allies,
                look.color,
                title,
            ]


def _cell(value: float | None) -> str:
    return "" if value is None else f"{round(value, _DECIMALS) + 0:.15g}"


def read_log(path: Path) -> Log:
    """Read what the plots need. Columns go by name, and rows may be in any order."""
    sheet = _without_unnamed_senses(read_sheet(path, LARGEST_LOG))
    names = [plain_name(name) for name in sheet.header.cells] if sheet.header else []
    columns = {name: names.index(name) for name in names}
    number = sheet.number_reader([columns[name] for name in ("format", "team", *_CURVES) if name in columns])
    first = next(sheet.rows(), None)
    if "format" in columns and first and (version := number(first, columns["format"])) != FORMAT:
        raise sheet.refusal(first, columns["format"], f"this release reads format {FORMAT}, not {version:g}")
    for name in ("format", "team", *_CURVES, *_WORDS):
        if names.count(name) != 1:
            fault = "more than one column" if name in names else "no column"
            raise InputError(f"{path}: it has {fault} named {name!r}; `crenel run --log FILE.csv` writes a log")
    if not first:
        raise InputError(f"{path}: this log has no rows")
    curves = [(columns[name], _NOT_FINITE if name in BEHAVIORS else ()) for name in _CURVES]
    firsts: dict[int, Row] = {}
    values: dict[int, array[float]] = defaultdict(lambda: array("d"))
    for row in sheet.rows():
        team = number(row, columns["team"])
        if team not in range(1, MOST_TEAMS + 1):
            raise sheet.refusal(row, columns["team"], f"teams are 1 to {MOST_TEAMS}, not {team:g}")
        firsts.setdefault(int(team), row)
        cells = (float(row.cells[at]) if row.cells[at] in words else number(row, at) for at, words in curves)
        values[int(team)].extend([row.line, *cells])
    teams = [_team_log(sheet, columns, team, firsts[team], np.array(values[team])) for team in sorted(firsts)]
    return Log(_text(first, columns["match"]), teams)


def _without_unnamed_senses(sheet: Spreadsheet) -> Spreadsheet:
    """Version 0.1.0 wrote the senses of plug-ins before a row's last two cells, and left them out of the header."""
    if sheet.first.cells[-2:] != ["color", "match"]:
        return sheet
    named = len(sheet.first.cells) - 2

    def trimmed(row: Row) -> Row:
        has_more = len(row.cells) > named + 2 and row.cells[-2].startswith("#")
        return Row(row.line, row.cells[:named] + row.cells[-2:]) if has_more else row

    return replace(sheet, uneven_rows=lambda: map(trimmed, sheet.uneven_rows()))


def _team_log(sheet: Spreadsheet, columns: dict[str, int], team: int, first: Row, values: Numbers) -> TeamLog:
    """`values` holds, for one row after another, its line and then each curve."""
    color = _text(first, columns["color"])
    if not re.fullmatch("#[0-9a-fA-F]{6}", color):
        raise sheet.refusal(first, columns["color"], f"{shown(color)} is not a color; write it like #2f7de1")
    table = values.reshape(-1, 1 + len(_CURVES))
    lines, *series = table[table[:, 1].argsort(kind="stable")].T
    curves = dict(zip(_CURVES, series, strict=True))

    def refusal(index: int, name: str, message: str) -> InputError:
        return sheet.refusal(Row(int(lines[index]), []), columns[name], message)

    for name in ("seconds", "army", "mines"):
        if (sizes := np.abs(curves[name])).max() > _LARGEST_VALUE:
            raise refusal(int(sizes.argmax()), name, f"{sizes.max():g} is too large to draw")
    for earlier in np.flatnonzero(np.diff(curves["seconds"]) == 0):
        message = f"line {lines[earlier]:.0f} has the same team and time; a log holds one match, and each row once"
        raise refusal(int(earlier) + 1, "seconds", message)
    return TeamLog(team, _text(first, columns["general"]), color, curves)


def _text(row: Row, column: int) -> str:
    """Undo `as_text`."""
    return row.cells[column].removeprefix("'")
