"""The automatic camera. It needs no OpenGL, and knows only the frames that it has been shown so far."""

import math

import numpy as np

from ....engine.ecs import Array
from ....engine.render import Box, Camera, Point
from ...match.stage import Stage
from ...model.frame import Frame
from .camera_subjects import InterestScorer, Spots, Subject

_CHOICE_SECONDS = 0.25  # between choices of a shot
_LINGER_SECONDS = 0.7  # in which the worth of a subject that has gone quiet falls by a factor of e
_CLEAR = 0.8  # share of the screen's width and height that a subject may fill, since panels lie over the edges
_MIDDLE = 0.4  # share of them that holds its center, even if the shot must then look past the edge of the map
_MARGIN = 90  # pixels of the map around a subject
_FIGURE_RISE = 25  # pixels by which the middle of a figure is above its spot
_DRIFT = 0.07  # share of a shot's width that its subject may stray before the camera follows
_REFRAME = 1.25  # factor by which a shot must be too wide before the camera closes in


class Director:
    """Chooses a subject, stays with it until a clearly better one is due, and eases the camera after it.

    Its seconds are the spectator's and not the game's, so a shot lasts as long at any speed. It is on while the
    camera `is_automatic`, which any other use of the camera ends.
    """

    def __init__(self, stage: Stage, camera: Camera) -> None:
        self.shots = 0  # how many it has begun
        self._camera = camera
        self._is_close = False
        self.set_stage(stage)
        self.take_over()

    @property
    def is_on(self) -> bool:
        return self._camera.is_automatic

    def set_stage(self, stage: Stage) -> None:
        self._rule, self._scorer = stage.rules.viewer.director, InterestScorer(stage)
        self._dots_below = stage.rules.viewer.camera.dots_below

    def take_over(self) -> None:
        """Go on from wherever the camera is, to the best subject."""
        self._subject: Subject | None = None
        self._held = self._since_choice = math.inf
        self._shot = self._camera.visible
        self._rest_on(self._shot)

    def toggle(self) -> None:
        if self.is_on:
            self._camera.is_automatic = False
        else:
            self.take_over()

    def cut(self, frame: Frame) -> None:
        """Be on the best subject at once, as at the start or after a seek."""
        self.take_over()
        self._choose_shot(frame)
        self._rest_on(self._shot)

    def update(self, frame: Frame, seconds: float) -> None:
        if not self.is_on:
            return
        self._held += seconds
        self._since_choice += seconds
        if self._since_choice >= _CHOICE_SECONDS and not frame.outcome:
            self._choose_shot(frame)
        self._move(seconds)

    def _choose_shot(self, frame: Frame) -> None:
        rule, widest = self._rule, self._widest()
        # Where even one shot is too far out to show figures, wide shots take turns with close ones.
        is_vast = self._camera.screen.width / widest < self._dots_below
        is_stale = self._subject is not None and is_vast and self._held > rule.alternate
        self._is_close = is_vast and self._is_close != is_stale
        if self._is_close:
            widest = min(2 * rule.narrowest, widest)
        size = widest * _CLEAR, widest * _CLEAR / self._aspect()
        spots = self._scorer.spots(frame, widest)
        subject = None if is_stale else self._followed(spots, size)
        if self._held >= rule.hold and (rival := spots.best(size)):
            if subject is None or rival.worth > rule.loyalty * subject.worth:
                subject, self._held = rival, 0
                self.shots += 1
        self._subject, self._since_choice = subject, 0
        if subject:
            self._frame(subject.bounds._replace(top=subject.bounds.top - _FIGURE_RISE).grown(_MARGIN), widest)

    def _followed(self, spots: Spots, size: Point) -> Subject | None:
        """The present subject, where it now is."""
        if not self._subject:
            return None
        bounds, worth = spots.within(Box.around(self._subject.bounds.center, *size)) or self._subject._replace(worth=0)
        return Subject(bounds, max(worth, self._subject.worth * math.exp(-self._since_choice / _LINGER_SECONDS)))

    def _frame(self, bounds: Box, widest: float) -> None:
        """Change the shot only by as much as it must, so that the camera rests while a fight mills about."""
        needed = max(bounds.width / _CLEAR, bounds.height * self._aspect() / _CLEAR, self._rule.narrowest)
        width = self._shot.width
        if self._held == 0 or not needed <= width <= needed * _REFRAME:
            width = needed * math.sqrt(_REFRAME)
        width, slack = min(width, widest), _DRIFT * width * (self._held > 0)
        center = Box.around(bounds.center, 2 * slack, 2 * slack / self._aspect()).nearest(self._shot.center)
        center = self._camera.confined(center, self._camera.screen.width / width)
        height = width / self._aspect()
        center = Box.around(bounds.center, _MIDDLE * width, _MIDDLE * height).nearest(center)
        center = self._camera.revealing(bounds, center, self._camera.screen.width / width)
        self._shot = Box.around(center, width, height)

    def _move(self, seconds: float) -> None:
        """A leading pose moves to the shot at a limited speed. The camera trails it through two low-pass filters."""
        lead, middle, view = self._poses
        way = _pose(self._shot) - lead
        lead += way * min(self._rule.speed * view[2] * seconds / (math.hypot(*way) or 1), 1)
        share = 1 - math.exp(-2 * seconds / self._rule.ease)
        middle += (lead - middle) * share
        view += (middle - view) * share
        x, y, width = view.tolist()
        self._camera.direct((x, y), self._camera.screen.width / width)

    def _rest_on(self, shot: Box) -> None:
        self._poses = np.tile(_pose(shot), (3, 1))
        self._camera.direct(shot.center, self._camera.screen.width / shot.width)

    def _widest(self) -> float:
        world = self._camera.world
        return max(math.sqrt(self._rule.widest * world.width * world.height * self._aspect()), self._rule.narrowest)

    def _aspect(self) -> float:
        return self._camera.screen.width / self._camera.screen.height


def _pose(shot: Box) -> Array:
    return np.array([*shot.center, shot.width])
