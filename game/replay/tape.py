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
from ..match.match import Match
from ..match.stage import Stage
from ..model.frame import Frame
from .block_index import END, FRAMES, SIGNATURE, BlockIndex, FrameBlock
from .frame_packing import MOST_FRAMES, pack_frames

LARGEST_REPLAY = 8_000_000_000  # bytes

_FULL_BLOCK = 8_000  # figures, over all its frames; a seek unpacks up to two blocks
_MOST_CACHED = 3


class Tape(BlockIndex, AbstractContextManager["Tape"]):
    """Get one from `blank`, `create` or `open`."""

    def __init__(self, file: IO[bytes], path: Path, most_cached: int = _MOST_CACHED) -> None:
        super().__init__(BlockFile(file, path))
        self._most_cached = most_cached
        self._cached: list[FrameBlock] = []

    @classmethod
    def blank(cls) -> "Tape":
        """A tape that is deleted when it is closed. It avoids the usual temporary folder, which may be in memory."""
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
        """A tape that is written as it grows. A replay that is there already stays until the new one is whole."""
        with growing(path) as part:
            with writing(part):
                tape = cls(part.open("w+b", buffering=0), part, most_cached=0)  # nobody is watching it
            with tape:
                tape._blocks.begin(SIGNATURE)
                try:
                    yield tape
                finally:
                    tape._write_frames()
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
        self.art.close()
        self._blocks.file.close()

    @property
    def last_frame(self) -> Frame:
        return self._frames(self.frame_blocks[-1])[-1]

    def begin_segment(self, match: Match, tick: int, stage: Stage) -> None:
        self._write_frames()
        super().begin_segment(match, tick, stage)

    def append(self, frame: Frame) -> None:
        if not self.frame_blocks or self.frame_blocks[-1].entry:
            self.frame_blocks.append(FrameBlock(self.segments[-1].stage, frame.tick))
        block = self.frame_blocks[-1]
        block.frames.append(frame)
        block.last = frame.tick
        if len(block.frames) >= min(MOST_FRAMES, _FULL_BLOCK / (len(frame.figures) or 1)):
            self._write_frames()

    def around(self, tick: float) -> tuple[Stage, Frame, Frame]:
        """The first frame at or after a moment, or else the last, with its stage and the frame before it."""
        tick = min(tick, self.last_tick)
        number = bisect_left(self.frame_blocks, tick, key=lambda block: block.last)
        block, earlier = self.frame_blocks[number], self.frame_blocks[max(number - 1, 0)]
        frames = self._frames(block)
        index = bisect_left(frames, tick, key=lambda frame: frame.tick)
        if index == 0 and earlier is not block and earlier.stage is block.stage:
            return block.stage, self._frames(earlier)[-1], frames[0]
        return block.stage, frames[max(index - 1, 0)], frames[index]

    def __iter__(self) -> Iterator[tuple[Stage, Frame]]:
        return ((block.stage, frame) for block in self.frame_blocks for frame in self._frames(block))

    def save(self, path: Path) -> None:
        """Write all that it has so far as a replay. It can go on growing."""
        self._write_frames()
        with replacing(path) as scratch, scratch.open("w+b") as copy:
            self._blocks.file.seek(0)
            shutil.copyfileobj(self._blocks.file, copy)
            last = self.frame_blocks[-1].entry
            assert last
            copy.truncate(max(entry.offset + entry.length for entry in (last, self._last_commands or last)))
            BlockFile(copy, path).append(END, self.last_tick)

    def _write_frames(self) -> None:
        if self.frame_blocks and not (block := self.frame_blocks[-1]).entry:
            block.entry = self._blocks.append(FRAMES, block.last, *pack_frames(block.frames))
            self._cache(block)

    def _frames(self, block: FrameBlock) -> list[Frame]:
        frames = block.frames
        if block.entry and not frames:
            frames = block.frames = self.frames_in(block, block.entry)
            self._cache(block)
        return frames

    def _cache(self, block: FrameBlock) -> None:
        self._cached.append(block)
        if len(self._cached) > self._most_cached:
            self._cached.pop(0).frames = []
