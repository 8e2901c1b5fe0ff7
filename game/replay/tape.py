"""The frames of one match, in a file. A live match has one too, so it takes no more memory as it grows."""

import hashlib
import re
import shutil
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO, NamedTuple

from platformdirs import user_cache_path
from pydantic import TypeAdapter, ValidationError

from ...engine.errors import InputError
from ...engine.files import check_replaceable, replacing, writing
from ...engine.record.blocks import Block, BlockFile, DamagedError, Signature
from ...engine.rules import RulesError, dotted
from ..frame import Frame, Stage
from ..match import Match
from .act import Act
from .reel import MOST_FRAMES, unwind, wind
from .vetting import vet

SUFFIX = ".crenel"
SIGNATURE = Signature("Crenel replay", 1)
LARGEST_REPLAY = 8_000_000_000  # bytes
MOST_ACTS = 1_000
MOST_ART = 1_000_000_000  # bytes

_ACT, _ART, _REEL, _END = b"ACT ", b"ART ", b"REEL", b"END "
_FULL_REEL = 8_000  # figures, over all its frames; a seek unpacks up to two reels
_REELS_AT_HAND = 3
_ACTS = TypeAdapter(Act)


def is_replay(name: str | Path) -> bool:
    return Path(name).suffix.lower() == SUFFIX


class Scene(NamedTuple):
    """An act, where it starts, and its stage."""

    tick: int
    act: Act
    stage: Stage


@dataclass(eq=False)
class _Reel:
    stage: Stage
    last: int  # tick
    block: Block | None = None  # None until it is full
    frames: list[Frame] = field(default_factory=list)  # empty while it is only in the file
    since: int = 0  # the earliest tick that it may hold


class Tape(AbstractContextManager["Tape"]):
    """Get one from `blank`, `create` or `open`."""

    def __init__(self, file: IO[bytes], path: Path) -> None:
        self.path = path
        self.scenes: list[Scene] = []
        self.is_cut = False
        """Whether its file stops short, as after a crash."""
        self._blocks = BlockFile(file, path)
        self._reels: list[_Reel] = []
        self._at_hand: list[_Reel] = []
        self._art: dict[str, Block] = {}
        self._closing = ExitStack()
        self._closing.enter_context(file)
        self._art_folder: Path | None = None

    @classmethod
    def blank(cls) -> "Tape":
        """One that is gone when it is closed. It is not in the usual temporary folder, which may be held in memory."""
        folder = user_cache_path("crenel")
        with writing(folder):
            folder.mkdir(parents=True, exist_ok=True)
            tape = cls(TemporaryFile(buffering=0, dir=folder), folder)  # noqa: SIM115 - the tape closes it
        tape._blocks.begin(SIGNATURE)
        return tape

    @classmethod
    @contextmanager
    def create(cls, path: Path) -> Iterator["Tape"]:
        """One that is written as it grows. A replay that is there already stays until the new one is whole."""
        cls.check_writable(path)
        growing = path.with_suffix(f".part{SUFFIX}") if path.exists() else path
        cls.check_writable(growing)
        with writing(growing):
            tape = cls(growing.open("w+b", buffering=0), growing)
        with tape:
            tape._blocks.begin(SIGNATURE)
            try:
                yield tape
            finally:
                tape._shelve()
            tape._blocks.append(_END, tape.last_tick, b"")
        with writing(path):
            growing.replace(path)

    @classmethod
    def open(cls, path: Path) -> "Tape":
        """Its frames are read, and checked, only as they are asked for."""
        try:
            if not path.is_file():
                raise InputError(f"{path}: there is no such file")
            if path.stat().st_size > LARGEST_REPLAY:
                raise InputError(f"{path}: is past the limit of {LARGEST_REPLAY:,} bytes for a replay")
            tape = cls(path.open("rb"), path)
        except OSError as error:
            raise InputError(f"{path}: cannot be read: {error.strerror}") from error
        with ExitStack() as on_failure:
            on_failure.enter_context(tape)._index()
            on_failure.pop_all()
        return tape

    @staticmethod
    def check_writable(path: Path) -> None:
        """Refuse a place that cannot be written, or that holds anything but a replay."""
        check_replaceable(path, SIGNATURE.title)

    def __exit__(self, *_: object) -> None:
        self._closing.close()

    @property
    def last_tick(self) -> int:
        return self._reels[-1].last

    @property
    def last_frame(self) -> Frame:
        return self._frames(self._reels[-1])[-1]

    @property
    def art(self) -> Path:
        """A folder with its mods' sheets and sounds."""
        if not self._art_folder:
            self._art_folder = Path(self._closing.enter_context(TemporaryDirectory(prefix="crenel-"))).resolve()
        for name, block in self._art.items():
            if not (path := self._art_folder / name).exists():
                with writing(path):
                    path.write_bytes(self._blocks.read(block).partition(b"\n")[2])
        return self._art_folder

    def borrow_art(self, other: "Tape") -> Path:
        """Copy another tape's art into its own folder, so that it outlasts the other."""
        with writing(self.art):
            return Path(shutil.copytree(other.art, self.art, dirs_exist_ok=True))

    def begin_act(self, match: Match) -> None:
        self._shelve()
        act = Act.of(match, self._keep_art)
        self._blocks.append(_ACT, match.tick, _ACTS.dump_json(act))
        self.scenes.append(Scene(match.tick, act, match.stage))

    def append(self, frame: Frame) -> None:
        if not self._reels or self._reels[-1].block:
            self._reels.append(_Reel(self.scenes[-1].stage, frame.tick))
        reel = self._reels[-1]
        reel.frames.append(frame)
        reel.last = frame.tick
        if len(reel.frames) >= min(MOST_FRAMES, _FULL_REEL / (len(frame.figures) or 1)):
            self._shelve()

    def around(self, tick: float) -> tuple[Stage, Frame, Frame]:
        """The first frame at or after a moment, or else the last, with its stage and the frame before it."""
        tick = min(tick, self.last_tick)
        number = bisect_left(self._reels, tick, key=lambda reel: reel.last)
        reel, earlier = self._reels[number], self._reels[max(number - 1, 0)]
        frames = self._frames(reel)
        index = bisect_left(frames, tick, key=lambda frame: frame.tick)
        if index == 0 and earlier is not reel and earlier.stage is reel.stage:
            return reel.stage, self._frames(earlier)[-1], frames[0]
        return reel.stage, frames[max(index - 1, 0)], frames[index]

    def __iter__(self) -> Iterator[tuple[Stage, Frame]]:
        return ((reel.stage, frame) for reel in self._reels for frame in self._frames(reel))

    def save(self, path: Path) -> None:
        """Write all that it has so far as a replay. It can go on growing."""
        self._shelve()
        with replacing(path, SIGNATURE.title) as scratch, scratch.open("w+b") as copy:
            self._blocks.file.seek(0)
            shutil.copyfileobj(self._blocks.file, copy)
            last = self._reels[-1].block
            assert last
            copy.truncate(last.offset + last.length)
            BlockFile(copy, path).append(_END, self.last_tick, b"")

    def _shelve(self) -> None:
        if self._reels and not (reel := self._reels[-1]).block:
            reel.block = self._blocks.append(_REEL, reel.last, wind(reel.frames))
            self._hold(reel)

    def _frames(self, reel: _Reel) -> list[Frame]:
        if reel.block and not reel.frames:
            content = self._blocks.read(reel.block)
            with self._blaming():
                frames = unwind(content, reel.stage)
                vet(frames, reel.stage)
                ticks = [frame.tick for frame in frames]
                if ticks != sorted(set(ticks)) or ticks[0] < reel.since or ticks[-1] != reel.last:
                    raise InputError("its frames are out of order")
            reel.frames = frames
            self._hold(reel)
        return reel.frames

    def _hold(self, reel: _Reel) -> None:
        self._at_hand.append(reel)
        if len(self._at_hand) > _REELS_AT_HAND:
            self._at_hand.pop(0).frames = []

    def _keep_art(self, path: Path) -> str:
        content = path.read_bytes()
        name = hashlib.sha256(content).hexdigest()[:32] + (".png" if content.startswith(b"\x89PNG") else ".wav")
        if name not in self._art:
            self._art[name] = self._blocks.append(_ART, len(content), f"{name}\n".encode() + content)
        return name

    def _index(self) -> None:
        self.is_cut, art = True, 0
        for block in self._blocks.scan(SIGNATURE):
            if block.tag == _REEL and self.scenes:
                self._add_reel(block)
            elif block.tag == _ACT:
                self._add_scene(block)
            elif block.tag == _ART:
                name, _, content = self._blocks.read(block).partition(b"\n")
                if (art := art + len(content)) > MOST_ART:
                    raise InputError(f"{self.path}: its art is past the limit of {MOST_ART:,} bytes")
                if not re.fullmatch(rb"[0-9a-f]{32}\.(png|wav)", name):
                    raise DamagedError(self.path, "a piece of its art has a bad name")
                self._art[name.decode()] = block
            elif block.tag == _END:
                self.is_cut = False
                break
            else:
                raise DamagedError(self.path, f"the block at byte {block.offset:,} is out of place")
        if not self._reels:
            raise InputError(f"{self.path}: this replay was cut short before its first frame")

    def _add_reel(self, block: Block) -> None:
        stage = self.scenes[-1].stage
        self._check_order(block, stage)
        self._reels.append(_Reel(stage, block.key, block, since=self._latest))

    @property
    def _latest(self) -> int:
        """The tick that the blocks so far have come to."""
        return max(self.last_tick if self._reels else 0, self.scenes[-1].tick if self.scenes else 0)

    def _check_order(self, block: Block, stage: Stage) -> None:
        # Frames are at most a second apart, except that a recording may start in the middle of a match.
        rules = stage.rules.rules
        seconds = MOST_FRAMES + 1 if self.scenes else rules.time_limit + 1
        if not 0 <= block.key - self._latest <= seconds * (rules.tick_rate + 1):
            raise DamagedError(self.path, "its frames are out of order")

    def _add_scene(self, block: Block) -> None:
        if len(self.scenes) == MOST_ACTS:
            raise InputError(f"{self.path}: is past the limit of {MOST_ACTS:,} changes of rules")
        content, art = self._blocks.read(block), self.art
        with self._blaming():
            act = _ACTS.validate_json(content)
            stage = act.stage(self.path.name, art)
            first = self.scenes[0].stage if self.scenes else stage
            if _lasting(stage) != _lasting(first):
                raise InputError("its teams, its map or its tick rate change on the way")
        self._check_order(block, stage)
        self.scenes.append(Scene(block.key, act, stage))

    @contextmanager
    def _blaming(self) -> Iterator[None]:
        try:
            yield
        except ValidationError as error:
            first = error.errors()[0]
            raise DamagedError(self.path, f"{dotted(first['loc'])}: {first['msg'].lower()}") from error
        except RulesError as error:
            problem = error.problems[0]
            advice = "if a later release wrote it, upgrade"
            raise InputError(
                f"{self.path}: its rules cannot be read: {dotted(problem.key)}: {problem.message}; {advice}"
            ) from error
        except InputError as error:
            raise DamagedError(self.path, str(error)) from error


def _lasting(stage: Stage) -> object:
    return len(stage.generals), stage.tiles.shape, stage.rules.rules.tick_rate
