"""The frames of one match, in a file. A live match has one too, so it takes no more memory as it grows."""

import shutil
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from platformdirs import user_cache_path

from ...engine.errors import InputError
from ...engine.io.files import growing, probe_folder, replacing, writing
from ...engine.io.overwriting import note_input
from ...engine.record.blocks import BlockFile
from ..match.commands import FieldCommand
from ..match.match import Match
from ..match.stage import Stage
from ..model.frame import Frame
from .block_index import (
    COMMANDS,
    COMMANDS_JSON,
    END,
    FRAMES,
    SIGNATURE,
    STAGE,
    STAGE_JSON,
    BlockIndex,
    FrameBlock,
    Segment,
)
from .frame_packing import MOST_FRAMES, pack_frames
from .stage_record import StageRecord

LARGEST_REPLAY = 8_000_000_000  # bytes

_FULL_REEL = 8_000  # figures, over all its frames; a seek unpacks up to two reels
_REELS_AT_HAND = 3


class Tape(BlockIndex, AbstractContextManager["Tape"]):
    """Get one from `blank`, `create` or `open`."""

    def __init__(self, file: IO[bytes], path: Path, reels_at_hand: int = _REELS_AT_HAND) -> None:
        super().__init__(BlockFile(file, path))
        self._most_at_hand = reels_at_hand
        self._at_hand: list[FrameBlock] = []

    @classmethod
    def blank(cls) -> "Tape":
        """One that is gone when it is closed. It is not in the usual temporary folder, which may be held in memory."""
        folder = user_cache_path("crenel")
        with writing(folder):
            folder.mkdir(parents=True, exist_ok=True)
            probe_folder(folder)
            tape = cls(TemporaryFile(buffering=0, dir=folder), folder)  # noqa: SIM115 - the tape closes it
        tape._blocks.begin(SIGNATURE)
        return tape

    @classmethod
    @contextmanager
    def create(cls, path: Path) -> Iterator["Tape"]:
        """One that is written as it grows. A replay that is there already stays until the new one is whole."""
        with growing(path) as part:
            with writing(part):
                tape = cls(part.open("w+b", buffering=0), part, reels_at_hand=0)  # nobody is watching it
            with tape:
                tape._blocks.begin(SIGNATURE)
                try:
                    yield tape
                finally:
                    tape._shelve()
                tape._blocks.append(END, tape.last_tick)

    @classmethod
    def open(cls, path: Path) -> "Tape":
        """Its frames are read, and checked, only as they are asked for."""
        try:
            if not path.is_file():
                raise InputError(f"{path}: there is no such file")
            if path.stat().st_size > LARGEST_REPLAY:
                raise InputError(f"{path}: is past the limit of {LARGEST_REPLAY:,} bytes for a replay")
            note_input(path)
            tape = cls(path.open("rb"), path)
        except OSError as error:
            raise InputError(f"{path}: cannot be read: {error.strerror}") from error
        with ExitStack() as on_failure:
            on_failure.enter_context(tape).read()
            on_failure.pop_all()
        return tape

    def __exit__(self, *_: object) -> None:
        self.gallery.close()
        self._blocks.file.close()

    @property
    def last_frame(self) -> Frame:
        return self._frames(self.reels[-1])[-1]

    def begin_act(self, match: Match) -> None:
        self._shelve()
        act = StageRecord.of(match, self.gallery.keep)
        self._blocks.append(STAGE, match.tick, STAGE_JSON.dump_json(act))
        self.add_segment(Segment(match.tick, act, match.stage))

    def append_commands(self, commands: list[FieldCommand]) -> None:
        if commands:
            self._command_blocks.append(
                self._blocks.append(COMMANDS, commands[-1].tick, COMMANDS_JSON.dump_json(commands))
            )
            self.log += commands

    def append(self, frame: Frame) -> None:
        if not self.reels or self.reels[-1].block:
            self.reels.append(FrameBlock(self.scenes[-1].stage, frame.tick))
        reel = self.reels[-1]
        reel.frames.append(frame)
        reel.last = frame.tick
        if len(reel.frames) >= min(MOST_FRAMES, _FULL_REEL / (len(frame.figures) or 1)):
            self._shelve()

    def around(self, tick: float) -> tuple[Stage, Frame, Frame]:
        """The first frame at or after a moment, or else the last, with its stage and the frame before it."""
        tick = min(tick, self.last_tick)
        number = bisect_left(self.reels, tick, key=lambda reel: reel.last)
        reel, earlier = self.reels[number], self.reels[max(number - 1, 0)]
        frames = self._frames(reel)
        index = bisect_left(frames, tick, key=lambda frame: frame.tick)
        if index == 0 and earlier is not reel and earlier.stage is reel.stage:
            return reel.stage, self._frames(earlier)[-1], frames[0]
        return reel.stage, frames[max(index - 1, 0)], frames[index]

    def __iter__(self) -> Iterator[tuple[Stage, Frame]]:
        return ((reel.stage, frame) for reel in self.reels for frame in self._frames(reel))

    def save(self, path: Path) -> None:
        """Write all that it has so far as a replay. It can go on growing."""
        self._shelve()
        with replacing(path) as scratch, scratch.open("w+b") as copy:
            self._blocks.file.seek(0)
            shutil.copyfileobj(self._blocks.file, copy)
            last = self.reels[-1].block
            assert last
            copy.truncate(max(block.offset + block.length for block in (last, *self._command_blocks[-1:])))
            BlockFile(copy, path).append(END, self.last_tick)

    def _shelve(self) -> None:
        if self.reels and not (reel := self.reels[-1]).block:
            reel.block = self._blocks.append(FRAMES, reel.last, *pack_frames(reel.frames))
            self._hold(reel)

    def _frames(self, reel: FrameBlock) -> list[Frame]:
        frames = reel.frames
        if reel.block and not frames:
            frames = reel.frames = self.frames_in(reel, reel.block)
            self._hold(reel)
        return frames

    def _hold(self, reel: FrameBlock) -> None:
        self._at_hand.append(reel)
        if len(self._at_hand) > self._most_at_hand:
            self._at_hand.pop(0).frames = []
