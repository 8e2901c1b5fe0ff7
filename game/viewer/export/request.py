"""What to export, checked before any work is done."""

import math
from dataclasses import dataclass
from pathlib import Path

from ....engine.errors import InputError
from ....engine.io.files import check_replaceable
from ...model.viewer_rules.export import LARGEST_IMAGE, MOST_GIF_FPS, MOST_MP4_FPS, SMALLEST_PICTURE, SPEEDS
from .mp4 import find_ffmpeg


@dataclass(frozen=True)
class Request:
    """The options of `crenel render`. Those that are None come from `viewer.export`."""

    path: Path
    at: float | None = None
    size: tuple[int, int] | None = None
    seconds: float | None = None
    fps: float | None = None
    speed: float | None = None
    highlights: bool = False
    overview: bool = False
    steady: bool = False
    hud: bool = True
    view: int | None = None  # the team whose view of the fog it shows

    def __post_init__(self) -> None:
        if self.format not in ("png", "gif", "mp4"):
            raise InputError(f"{self.path}: end the name in .png, .gif or .mp4")
        self._check_numbers()
        self._check_agreement()
        check_replaceable(self.path)
        if self.format == "mp4":
            find_ffmpeg()

    @property
    def format(self) -> str:
        return self.path.suffix.lower().removeprefix(".")

    def _check_numbers(self) -> None:
        if self.size and not SMALLEST_PICTURE <= min(self.size) <= max(self.size) <= LARGEST_IMAGE:
            raise InputError(f"--size: each side must be from {SMALLEST_PICTURE} to {LARGEST_IMAGE} pixels")
        for name, value, least, most in (
            ("at", self.at, 0, math.inf),
            ("seconds", self.seconds, 0.1, math.inf),
            ("fps", self.fps, 1, MOST_GIF_FPS if self.format == "gif" else MOST_MP4_FPS),
            ("speed", self.speed, *SPEEDS),
        ):
            if value is not None and not least <= value <= most:
                allowed = f"{least:g} or more" if math.isinf(most) else f"from {least:g} to {most:g}"
                raise InputError(f"--{name} must be {allowed}, not {value:g}")

    def _check_agreement(self) -> None:
        for name in ("highlights", "seconds", "fps", "speed", "steady") if self.format == "png" else ():
            if getattr(self, name):
                raise InputError(f"--{name} is for clips; leave it out, or end the name in .gif or .mp4")
        if self.highlights and self.at is not None:
            raise InputError("--highlights chooses its own moments; leave out --at")
