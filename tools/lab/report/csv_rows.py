"""A CSV file with a row for each match."""

import csv
import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from ....engine.io.files import check_replaceable, replacing, writing
from ....engine.io.spreadsheets import as_text
from ....game.model.result import TeamResult
from ....game.rules.lineup import alliances_text
from ..run.observers import PlayedMatch

FORMAT = 1

_MATCH = ("format", "match", "scenario", "map", "seed", "rules", "winner", "victor", "reason", "seconds", "state_hash")
_TEAM = ("team", "general", "difficulty", "fielded", "units", "losses", "damage", "gold", "captures", "faction")
_ALLIES = ("alliances", "winners")
_OF_UNITS = ("fielded", "units", "losses", "kills", "damage", "spent")


class MatchCsv:
    """The rows wait in a temporary file, since the header depends on the teams and kinds of all the matches."""

    def __init__(self, path: Path) -> None:
        check_replaceable(path)
        self._path = path
        self._count = self._teams = 0
        self._figures: set[tuple[str, str]] = set()  # each with the name of a kind that has had it
        with writing(path):
            folder = path.resolve().parent  # which the check has probed
            self._spool = TemporaryFile("w+", encoding="ascii", dir=folder)  # noqa: SIM115

    def add(self, played: PlayedMatch) -> None:
        self._count += 1
        self._teams = max(self._teams, len(played.result.teams))
        cells = [as_text(cell) if isinstance(cell, str) else cell for cell in (FORMAT, self._count, *_cells(played))]
        teams = list(map(_by_kind, played.result.teams))
        for team in teams:
            self._figures.update((figure, kind) for figure, kinds in team.items() for kind in kinds)
            self._figures.update((figure, unit) for figure in _OF_UNITS for unit in team["fielded"])
        with writing(self._path):
            print(json.dumps([cells, teams]), file=self._spool)

    def save(self) -> None:
        numbers, order = range(1, self._teams + 1), (*_OF_UNITS, "built")
        figures = sorted(self._figures, key=lambda pair: (order.index(pair[0]), pair[1]))
        totals = [*_MATCH, "replay", *_ALLIES, *(f"{name}_{team}" for team in numbers for name in _TEAM)]
        header = [*totals, *(f"{figure}_{team}.{kind}" for team in numbers for figure, kind in figures)]
        with (
            replacing(self._path) as scratch,
            scratch.open("w", encoding="utf-8", errors="replace", newline="") as file,
        ):
            self._spool.seek(0)
            writer = csv.writer(file)
            writer.writerow(header)
            for cells, teams in map(json.loads, self._spool):
                by_kind = [team[figure].get(kind, 0) for team in teams for figure, kind in figures]
                writer.writerow(_padded(_padded(cells, len(totals)) + by_kind, len(header)))

    def close(self) -> None:
        with writing(self._path):
            self._spool.close()


def _padded(cells: list[Any], length: int) -> list[Any]:
    return cells + [""] * (length - len(cells))


def _cells(played: PlayedMatch) -> Iterator[object]:
    result, lineup = played.result, played.lineup
    yield from (lineup.scenario, lineup.map, result.seed, str(played.changes), result.winner, played.victor)
    yield from (result.reason, result.seconds, result.state_hash, played.replay)
    yield from (alliances_text(lineup.alliances) if lineup.alliances else "", "+".join(map(str, result.winners)))
    for name, level, team in zip(played.team_names, lineup.difficulty, result.teams, strict=True):
        yield from (name, team.general, level, sum(team.fielded.values()), team.units, team.losses)
        yield from (round(sum(team.damage.values()), 2), team.gold, team.captures, team.faction)


def _by_kind(team: TeamResult) -> dict[str, Mapping[str, float]]:
    return {
        "fielded": team.fielded,
        "units": team.survivors,
        "losses": {kind: sum(count for *_, count in rows) for kind, rows in team.deaths.items()},
        "kills": {kind: sum(victims.values()) for kind, victims in team.kills.items()},
        "damage": team.damage,
        "spent": team.spent,
        "built": team.built,
    }
