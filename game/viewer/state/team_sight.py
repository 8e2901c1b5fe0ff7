"""Under fog, a frame as one team sees it."""

from dataclasses import replace

import numpy as np

from ....engine.ecs import Array, blank
from ....engine.errors import InputError
from ...match.stage import Stage
from ...model.frame import Effect, Event, Figure, Frame, find
from ...model.lineup import alliance_numbers
from ...model.quantities import CELLS_A_WORD, MOST_TEAMS, TILE
from ...replay import Footage


def check_view(footage: Footage, team: int | None) -> None:
    """Refuse a team whose view the command line asks for, if there is no such view."""
    if team is None:
        return
    stages = [segment.stage for segment in footage.tape.segments]
    if not 1 <= team <= len(stages[0].generals):
        raise InputError(f"--view must be a team from 1 to {len(stages[0].generals)}, not {team}")
    if not any(stage.rules.rules.fog for stage in stages):
        raise InputError("--view needs a match with fog, such as one that is played with --set rules.fog=true")


class TeamSight:
    """What a team and its allies see at the moment of one frame."""

    def __init__(self, stage: Stage, whole: Frame, team: int) -> None:
        alliances = np.array(alliance_numbers(stage.alliances, len(stage.generals)))
        self._is_allied, self._alliance = alliances == alliances[team], int(alliances[team])
        self.teams: set[int] = set(np.flatnonzero(self._is_allied).tolist())
        self.tiles = _tiles_in_sight(stage, whole.sight, self._alliance)
        """[row, column]"""
        self._hidden = self._hidden_rivals(stage, whole)
        figures = whole.figures.compress(self.shows(whole.figures) & ~np.isin(whole.figures["id"], self._hidden))
        self.frame = replace(
            whole,
            figures=self._with_remembered(figures, whole.remembered),
            projectiles=whole.projectiles.compress(self.shows(whole.projectiles)),
            squads=whole.squads.compress(self._is_allied.take(whole.squads["team"])),
            roles=whole.roles.compress(self._is_allied.take(whole.roles["team"])),
            events=list(filter(self._notices, whole.events)),
            effects=list(filter(self._notices_effect, whole.effects)),
            statuses=whole.statuses.compress(find(figures, whole.statuses["id"])[1]),
            work=whole.work.compress(find(figures, whole.work["id"])[1]),
        )
        """The frame without what they do not see, and with the buildings that they remember."""

    def sees(self, x: Array | float, y: Array | float) -> Array:
        rows, columns = (
            np.clip(np.floor_divide(along, TILE), 0, side - 1).astype(np.intp)
            for along, side in zip((y, x), self.tiles.shape, strict=True)
        )
        return self.tiles[rows, columns]

    def shows(self, records: Array) -> Array:
        """For records with a team and a place, whether each is theirs or in sight."""
        return self._is_allied.take(records["team"]) | self.sees(records["x"], records["y"])

    def shows_effects(self, records: Array) -> Array:
        """Likewise, except for those that would give away a hidden rival."""
        return self.shows(records) & ~np.isin(records["id"], self._hidden)

    def _notices_effect(self, effect: Effect) -> bool:
        return (effect.team in self.teams or bool(self.sees(effect.x, effect.y))) and effect.id not in self._hidden

    def _notices(self, event: Event) -> bool:
        return not event.id or event.team in self.teams or bool(self.sees(event.x, event.y))

    def _hidden_rivals(self, stage: Stage, whole: Frame) -> Array:
        hides = np.array([status.hide for status in stage.rules.statuses.values()], bool)
        is_hidden = np.isin(whole.figures["id"], whole.statuses["id"][hides.take(whole.statuses["status"])])
        return whole.figures["id"][is_hidden & ~self._is_allied.take(whole.figures["team"])]

    def _with_remembered(self, figures: Array, remembered: Array) -> Array:
        ids, alliances = np.divmod(remembered["id"], MOST_TEAMS)
        is_shown = (alliances == self._alliance - 1) & ~find(figures, ids)[1]
        buildings = blank(Figure, int(is_shown.sum()))
        for name in remembered.dtype.names or ():
            buildings[name] = remembered[name][is_shown]
        buildings["id"], buildings["goal_x"], buildings["goal_y"] = ids[is_shown], buildings["x"], buildings["y"]
        buildings["state"] = buildings["transition"] = buildings["squad"] = -1
        return np.insert(figures, figures["id"].searchsorted(buildings["id"]), buildings)


def _tiles_in_sight(stage: Stage, sight: Array, alliance: int) -> Array:
    rows, columns = np.add(stage.tiles.shape, 2)
    words = np.zeros(-(-rows * columns // CELLS_A_WORD), "<u4")
    alliances, numbers = np.divmod(sight["id"], len(words))
    words[numbers[alliances == alliance - 1]] = sight["cells"][alliances == alliance - 1]
    cells = np.unpackbits(words.view(np.uint8), count=rows * columns, bitorder="little")
    return cells.reshape(rows, columns)[1:-1, 1:-1].astype(bool)
