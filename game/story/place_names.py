"""What to call a spot on the map."""

import math

import numpy as np

from ...engine.ecs import Array
from ...engine.words import spoken
from ..match.stage import Stage
from ..model.frame import Frame
from ..model.quantities import TILE

Spot = tuple[float, float]

_FINE_COMPASS = (
    *("east", "east-southeast", "southeast", "south-southeast", "south", "south-southwest", "southwest"),
    *("west-southwest", "west", "west-northwest", "northwest", "north-northwest", "north", "north-northeast"),
    *("northeast", "east-northeast"),
)
_COMPASS = _FINE_COMPASS[::2]
_CENTER = 0.12  # share of the map's width and height, each way from its middle


class Places:
    """The castles and mines of one frame, and the names that they and the compass give to what is near."""

    def __init__(self, stage: Stage, frame: Frame) -> None:
        self._stage, self._reach = stage, stage.rules.viewer.story.commentary.reach
        self._figures = frame.figures
        kinds = [stage.rules.kind(name) for name in stage.kinds]
        is_castle = np.array([kind.vital for kind in kinds])
        is_mine = np.array([kind.domination is not None for kind in kinds])
        self._landmarks = frame.figures.compress((is_castle | is_mine).take(frame.figures["kind"]))
        self.castles = self._landmarks.compress(is_castle.take(self._landmarks["kind"]))
        self.mines = self._landmarks.compress(~is_castle.take(self._landmarks["kind"]))

    def near(self, spot: Spot, subject: int = 0) -> str:
        """Such as "at Red's castle" or "in the north". The castle of the team `subject` is "its castle"."""
        landmark = nearest(self._landmarks, spot)
        if landmark is not None and math.dist(spot_of(landmark), spot) <= self._reach:
            return f"at {self.name(landmark, subject)}"
        return f"in the {self._bearing(spot) or 'center'}"

    def has_neutrals_near(self, spot: Spot) -> bool:
        """Whether any that is armed stands within reach."""
        is_armed = np.array(
            [bool(kind.weapon or kind.weapons) for kind in map(self._stage.rules.kind, self._stage.kinds)]
        )
        neutral = nearest(
            self._figures.compress((self._figures["team"] == 0) & is_armed.take(self._figures["kind"])), spot
        )
        return neutral is not None and math.dist(spot_of(neutral), spot) <= self._reach

    def name(self, landmark: Array, subject: int = 0) -> str:
        kind = self._stage.kinds[landmark["kind"]]
        if landmark["id"] in self.castles["id"] and landmark["team"]:
            owner = "its" if landmark["team"] == subject else f"{team_name(self._stage, int(landmark['team']))}'s"
            return f"{owner} {spoken(kind).lower()}"
        bearing = self._bearing(spot_of(landmark))
        same_bearing = [spot for spot in map(spot_of, self.mines) if self._bearing(spot) == bearing]
        ring = ""
        if len(same_bearing) == 2 and bearing:
            ring = "inner " if min(same_bearing, key=self._distance_from_center) == spot_of(landmark) else "outer "
        elif len(same_bearing) > 2 and bearing:
            bearing = self._bearing(spot_of(landmark), _FINE_COMPASS)
        return f"the {ring}{bearing or 'central'} {spoken(kind).lower()}"

    def _offset(self, spot: Spot) -> Spot:
        rows, columns = self._stage.tiles.shape
        return spot[0] / (columns * TILE) - 0.5, spot[1] / (rows * TILE) - 0.5

    def _distance_from_center(self, spot: Spot) -> float:
        return math.hypot(*self._offset(spot))

    def _bearing(self, spot: Spot, compass: tuple[str, ...] = _COMPASS) -> str | None:
        x, y = self._offset(spot)
        if max(abs(x), abs(y)) < _CENTER:
            return None
        return compass[round(math.atan2(y, x) / math.tau * len(compass))]


def team_name(stage: Stage, team: int) -> str:
    return stage.rules.viewer.teams[team - 1].name


def spot_of(figure: Array) -> Spot:
    return float(figure["x"]), float(figure["y"])


def nearest(figures: Array, spot: Spot) -> Array | None:
    return figures[np.hypot(figures["x"] - spot[0], figures["y"] - spot[1]).argmin()] if len(figures) else None
