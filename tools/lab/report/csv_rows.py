"""A CSV file with a row for each match."""

import csv
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryFile

from ....engine.io.files import check_replaceable, replacing, writing
from ....engine.io.spreadsheets import as_text
from ....game.rules.lineup import alliances_text
from ..run.observers import PlayedMatch

FORMAT = 1

_MATCH = ("format", "match", "scenario", "map", "seed", "rules", "winner", "victor", "reason", "seconds", "state_hash")
_TEAM = ("team", "general", "difficulty", "fielded", "units", "losses", "damage", "gold", "captures", "faction")
_ALLIES = ("alliances", "winners")


class MatchCsv:
    """The rows wait in a temporary file, since the header depends on the most teams that any match has."""

    def __init__(self, path: Path) -> None:
        check_replaceable(path)
        self._path = path
        self._count = self._teams = 0
        with writing(path):
            folder = path.resolve().parent  # which the check has probed
            self._spool = TemporaryFile("w+", encoding="utf-8", errors="replace", newline="", dir=folder)  # noqa: SIM115

    def add(self, played: PlayedMatch) -> None:
        self._count += 1
        self._teams = max(self._teams, len(played.result.teams))
        cells = [FORMAT, self._count, *_cells(played)]
        with writing(self._path):
            csv.writer(self._spool).writerow(as_text(cell) if isinstance(cell, str) else cell for cell in cells)

    def save(self) -> None:
        header = [
            *_MATCH,
            "replay",
            *_ALLIES,
            *(f"{name}_{team}" for team in range(1, self._teams + 1) for name in _TEAM),
        ]
        with replacing(self._path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
            self._spool.seek(0)
            writer = csv.writer(file)
            writer.writerow(header)
            writer.writerows(row + [""] * (len(header) - len(row)) for row in csv.reader(self._spool))

    def close(self) -> None:
        with writing(self._path):
            self._spool.close()


def _cells(played: PlayedMatch) -> Iterator[object]:
    result, lineup = played.result, played.lineup
    yield from (lineup.scenario, lineup.map, result.seed, str(played.changes), result.winner, played.victor)
    yield from (result.reason, result.seconds, result.state_hash, played.replay)
    yield from (alliances_text(lineup.alliances) if lineup.alliances else "", "+".join(map(str, result.winners)))
    for name, level, team in zip(played.team_names, lineup.difficulty, result.teams, strict=True):
        yield from (name, team.general, level, sum(team.fielded.values()), team.units, team.losses)
        yield from (round(sum(team.damage.values()), 2), team.gold, team.captures, team.faction)
