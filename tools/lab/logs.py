"""The log of a match: a CSV file with a row for each team at each second."""

import csv
import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np

from ...engine.ai.examples import Numbers
from ...engine.errors import InputError
from ...engine.files import replacing
from ...engine.rules.problems import shown
from ...engine.sheets import Row, Sheet, as_text, plain_name, read_sheet
from ...game import Frame, Match, Result, Stage
from ...game.generals.brain import BEHAVIORS, SENSES
from ...game.quantities import MOST_TEAMS
from ...game.replay import Recorder

FORMAT = 1
LARGEST_LOG = 50_000_000  # bytes

_DECIMALS = 4
_TOTALS = ("army", "gold", "income", "mines", "losses", "castle_health")  # fields of a `Standing`
_WORDS = ("general", "color", "match")
_HEADER = (
    *("format", "seconds", "team", "general", "state", *_TOTALS, *BEHAVIORS),
    *(f"sense_{name}" for name in SENSES),
    *("color", "match"),
)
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
        writer.writerow(_HEADER)
        while True:
            # It steps first, since nothing is sensed before a tick.
            (recorder or match).step(min(match.world.ticks_in(1), end - match.tick))
            frame = recorder.after if recorder else match.frame()
            writer.writerows(_rows(match.stage, frame, out))
            out = {number for number, team in enumerate(frame.teams, 1) if not team.alive}
            if match.outcome or match.tick >= end:
                return (recorder or match).run(0)


def _rows(stage: Stage, frame: Frame, out: set[int]) -> Iterator[list[object]]:
    title = as_text(f"{stage.scenario} on {stage.map}, seed {stage.seed}")
    for number, (team, look) in enumerate(zip(frame.teams, stage.rules.viewer.teams, strict=False), 1):
        if number not in out:
            values = [*(getattr(team, name) for name in _TOTALS), *team.activations.values(), *team.senses.values()]
            names = as_text(team.general), as_text(team.state)
            yield [FORMAT, _cell(frame.seconds), number, *names, *map(_cell, values), look.color, title]


def _cell(value: float | None) -> str:
    return "" if value is None else f"{round(value, _DECIMALS) + 0:.15g}"


def read_log(path: Path) -> Log:
    """Read what the plots need. Columns go by name, and rows may be in any order."""
    sheet = read_sheet(path, LARGEST_LOG)
    names = [plain_name(name) for name in sheet.header.cells] if sheet.header else []
    columns = {name: names.index(name) for name in names}
    if "format" in columns and sheet.rows and (version := sheet.number(sheet.rows[0], columns["format"])) != FORMAT:
        raise sheet.refusal(sheet.rows[0], columns["format"], f"this release reads format {FORMAT}, not {version:g}")
    for name in ("format", "team", *_CURVES, *_WORDS):
        if names.count(name) != 1:
            fault = "more than one column" if name in names else "no column"
            raise InputError(f"{path}: it has {fault} named {name!r}; `crenel run --log FILE.csv` writes a log")
    if not sheet.rows:
        raise InputError(f"{path}: this log has no rows")
    teams: dict[int, list[Row]] = defaultdict(list)
    for row in sheet.rows:
        team = sheet.number(row, columns["team"])
        if team not in range(1, MOST_TEAMS + 1):
            raise sheet.refusal(row, columns["team"], f"teams are 1 to {MOST_TEAMS}, not {team:g}")
        teams[int(team)].append(row)
    title = sheet.text(sheet.rows[0], columns["match"])
    return Log(title, [_team_log(sheet, columns, team, teams[team]) for team in sorted(teams)])


def _team_log(sheet: Sheet, columns: dict[str, int], team: int, rows: list[Row]) -> TeamLog:
    color = sheet.text(rows[0], columns["color"])
    if not re.fullmatch("#[0-9a-fA-F]{6}", color):
        raise sheet.refusal(rows[0], columns["color"], f"{shown(color)} is not a color; write it like #2f7de1")
    curves = {name: np.array([sheet.number(row, columns[name]) for row in rows]) for name in _CURVES}
    for name, values in curves.items():
        if (sizes := np.abs(values)).max() > _LARGEST_VALUE:
            raise sheet.refusal(rows[sizes.argmax()], columns[name], f"{sizes.max():g} is too large to draw")
    order = curves["seconds"].argsort(kind="stable")
    for earlier, later in pairwise(order):
        if curves["seconds"][earlier] == curves["seconds"][later]:
            message = f"line {rows[earlier].line} has the same team and time; a log holds one match, and each row once"
            raise sheet.refusal(rows[later], columns["seconds"], message)
    general = sheet.text(rows[0], columns["general"])
    return TeamLog(team, general, color, {name: values[order] for name, values in curves.items()})
