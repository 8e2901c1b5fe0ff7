"""The blocks of a replay: what each kind holds, and an index of them that is checked as it is read."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Annotated, NamedTuple

from pydantic import Field, TypeAdapter, ValidationError

from ...engine.errors import InputError
from ...engine.record.blocks import BlockEntry, BlockFile, DamagedError, Signature
from ...engine.rules import RulesError, dotted
from ..match.commands import FieldCommand
from ..match.match import Match
from ..match.stage import Stage
from ..model.frame import Frame
from .art_store import ART, ArtStore
from .frame_checks import check_frames
from .frame_packing import MOST_FRAMES, unpack_frames
from .stage_record import StageRecord

SIGNATURE = Signature("Crenel replay", 2)
MOST_RELOADS = 1_000
STAGE, FRAMES, COMMANDS, END = b"ACT ", b"REEL", b"CMDS", b"END "
_STAGE_JSON = TypeAdapter(StageRecord)
_COMMANDS_JSON = TypeAdapter(list[Annotated[FieldCommand, Field(discriminator="command")]])


class Segment(NamedTuple):
    """A stretch of a match under one set of rules, from `tick` on."""

    tick: int
    record: StageRecord
    stage: Stage


@dataclass(eq=False)
class FrameBlock:
    """Consecutive frames of one stage, which are packed together."""

    stage: Stage
    last: int  # tick
    entry: BlockEntry | None = None  # None until it is full
    frames: list[Frame] = field(default_factory=list)  # empty while it is only in the file
    since: int = 0  # the earliest tick that it may hold


class BlockIndex:
    def __init__(self, blocks: BlockFile) -> None:
        self.path = blocks.path
        self.segments: list[Segment] = []
        self.frame_blocks: list[FrameBlock] = []
        self.log: list[Segment | FieldCommand] = []
        """The segments and the commands, in the order in which they came."""
        self.art = ArtStore(blocks)
        self.is_cut = False
        """Whether its file stops short, as after a crash."""
        self._blocks = blocks
        self._last_commands: BlockEntry | None = None

    @property
    def last_tick(self) -> int:
        return self.frame_blocks[-1].last

    def begin_segment(self, match: Match, tick: int, stage: Stage) -> None:
        record = StageRecord.of(match, stage, self.art.add)
        self._blocks.append(STAGE, tick, _STAGE_JSON.dump_json(record))
        self._add_segment(Segment(tick, record, stage))

    def append_commands(self, commands: list[FieldCommand]) -> None:
        if commands:
            self._last_commands = self._blocks.append(COMMANDS, commands[-1].tick, _COMMANDS_JSON.dump_json(commands))
            self.log += commands

    def frames_in(self, block: FrameBlock, entry: BlockEntry) -> list[Frame]:
        content = self._blocks.read(entry)
        with self._reporting_damage():
            frames = unpack_frames(content, block.stage)
            check_frames(frames, block.stage)
            ticks = [frame.tick for frame in frames]
            if ticks != sorted(set(ticks)) or ticks[0] < block.since or ticks[-1] != block.last:
                raise InputError("its frames are out of order")
        return frames

    def read(self) -> None:
        """Index the whole file. Blocks of frames are only noted, and are read when they are needed."""
        self.is_cut = True
        for entry in self._blocks.scan(SIGNATURE):
            if entry.tag == FRAMES and self.segments:
                self._note_frames(entry)
            elif entry.tag == STAGE:
                self._read_segment(entry)
            elif entry.tag == COMMANDS:
                self._read_commands(entry)
            elif entry.tag == ART:
                self.art.register(entry)
            elif entry.tag == END:
                self.is_cut = False
                break
            else:
                raise DamagedError(self.path, f"the block at byte {entry.offset:,} is out of place")
        if not self.frame_blocks:
            raise InputError(f"{self.path}: this replay was cut short before its first frame")

    def _note_frames(self, entry: BlockEntry) -> None:
        stage = self.segments[-1].stage
        self._check_order(entry, stage)
        self.frame_blocks.append(FrameBlock(stage, entry.key, entry, since=self._latest))

    @property
    def _latest(self) -> int:
        """The tick that the blocks so far have come to."""
        return max(self.last_tick if self.frame_blocks else 0, self.segments[-1].tick if self.segments else 0)

    def _check_order(self, entry: BlockEntry, stage: Stage) -> None:
        # Frames are at most a second apart, except where a match has been played on without its recorder.
        rules = stage.rules.rules
        seconds = max(self._latest / rules.tick_rate + MOST_FRAMES, rules.time_limit) + 1
        if not self._latest <= entry.key <= seconds * (rules.tick_rate + 1):
            raise DamagedError(self.path, "its frames are out of order")

    def _read_segment(self, entry: BlockEntry) -> None:
        if len(self.segments) > MOST_RELOADS:  # the first is no change
            raise InputError(f"{self.path}: is past the limit of {MOST_RELOADS:,} changes of rules")
        content, art = self._blocks.read(entry), self.art.unpack()
        with self._reporting_damage():
            record = _STAGE_JSON.validate_json(content)
            stage = record.stage(self.path.name, art)
            first = self.segments[0].stage if self.segments else stage
            if _fixed_parts(stage) != _fixed_parts(first):
                raise InputError("its teams, its map or its tick rate change on the way")
        self._check_order(entry, stage)
        self._add_segment(Segment(entry.key, record, stage))

    def _add_segment(self, segment: Segment) -> None:
        self.segments.append(segment)
        self.log.append(segment)

    def _read_commands(self, entry: BlockEntry) -> None:
        content = self._blocks.read(entry)
        with self._reporting_damage():
            commands = _COMMANDS_JSON.validate_json(content)
            ticks = [self.log[-1].tick if self.log else 0, *(command.tick for command in commands), entry.key]
            if ticks != sorted(ticks):
                raise InputError("its commands are out of order")
        self._last_commands = entry
        self.log += commands

    @contextmanager
    def _reporting_damage(self) -> Iterator[None]:
        try:
            yield
        except ValidationError as error:
            first = error.errors()[0]
            raise DamagedError(self.path, f"{dotted(first['loc'])}: {first['msg'].lower()}") from error
        except RulesError as error:
            problem = error.problems[0]
            fault = f"its rules cannot be read: {dotted(problem.key)}: {problem.message}"
            raise InputError(f"{self.path}: {fault}; if a later release wrote it, upgrade") from error
        except InputError as error:
            raise DamagedError(self.path, str(error)) from error


def _fixed_parts(stage: Stage) -> object:
    """What a reload cannot change."""
    return len(stage.generals), stage.tiles.shape, stage.rules.rules.tick_rate
