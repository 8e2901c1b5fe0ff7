"""An input is a replay. Checksums would stop nearly every change, so most are made inside the blocks."""

import io
import json
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import Any
from unittest.mock import patch

import numpy as np

from ...engine.errors import InputError
from ...engine.record.blocks import BlockFile
from ...engine.record.series import SeriesLayout, pack, unpack
from ...game import Match, Rulebook, load_rules
from ...game.replay import Footage, Recorder, Tape, branch
from ...game.replay.art_store import ART
from ...game.replay.block_index import COMMANDS, FRAMES, SIGNATURE, STAGE
from ...game.replay.stored_rules import StoredRules
from .art import art_mod, mutate_art
from .maps import SMALL_MAP
from .mutations import FRACTIONS, NUMBERS, mutate_bytes, mutate_json
from .target import Target

RawBlock = tuple[bytes, int, bytes]
"""A block's tag, key and content."""

_LINEUPS = (["fsm", "minimax"], ["fuzzy", "neural"], ["utility", "turtle"])
_SERIES = ("figures", "missiles", "companies", "statuses")
_ARMY = {"infantry": 1, "archer": 2}
# Few frames, with deaths and an ending in them.
_SETTINGS = (
    "viewer.recording.frames=1",
    "units.*.health=15",
    "buildings.castle.health=15",
    "statuses.fresh={ seconds = 4, look = { tint = '#00ff00', icon = 'arrow', particles = '#00ff00' } }",
    "units.archer.triggers.arrive={ on = 'spawn', apply = 'fresh' }",
    "scenarios.skirmish.armies.host.standoff=150",
)
_TICKS = 80
_RARE_BLOCKS = {COMMANDS: 0.5, ART: 0.8}  # the share of changes that each gets, in a replay that has it
_RULEBOOKS_KEPT = 8


class Replays(Target):
    watched = ("crenel.engine.record", "crenel.game.replay", "crenel.game.story")
    in_frames = 0.7
    """The share of changes that are made to frames."""

    def set_up(self) -> None:
        """Most inputs have the rules of a seed, and checking those again would take most of the time."""
        check, known = StoredRules.open, dict[str, Rulebook]()

        def open_once(bundle: StoredRules, source: str, art: Path, *plugins: Any) -> Rulebook:
            if any(art.iterdir()):
                return check(bundle, source, art, *plugins)
            key = repr(bundle)
            known[key] = known.pop(key, None) or check(bundle, source, art, *plugins)
            if len(known) > _RULEBOOKS_KEPT:
                del known[next(iter(known))]
            return known[key]

        self.closing.enter_context(patch.object(StoredRules, "open", open_once))

    def seeds(self) -> list[bytes]:
        plain, with_art = load_rules([SMALL_MAP], _SETTINGS), load_rules([SMALL_MAP, art_mod(self.folder)], _SETTINGS)
        path, seeds = self.folder / "seed.crenel", []
        for rules, generals in [*((plain, generals) for generals in _LINEUPS), (with_art, _LINEUPS[0])]:
            match = Match(rules, "skirmish", map="small", generals=generals, armies=[_ARMY] * 2)
            with match, Tape.create(path) as tape:
                recorder = Recorder(match, tape)
                if not seeds:
                    recorder.step(_TICKS // 8)
                    match.reload(rules, generals[::-1])
                    match.order(match.spawn("archer", 1, (100, 100)), "move", (200, 100))
                    match.buy("infantry", 2)
                recorder.run(_TICKS - match.tick)
            seeds.append(path.read_bytes())
        return seeds

    def mutate(self, data: bytes, random: Random) -> bytes:
        parts = read_blocks(data)
        if not parts or random.random() < 0.05:
            return mutate_bytes(data, random)
        wanted = FRAMES if random.random() < self.in_frames else STAGE
        for rare, share in _RARE_BLOCKS.items():
            if any(tag == rare for tag, _, _ in parts) and random.random() < share:
                wanted = rare
        number = random.choice([at for at, part in enumerate(parts) if part[0] == wanted] or [0])
        tag, key, content = parts[number]
        match random.randrange(20):
            case 0:
                parts[number] = tag, random.choice([one for one in NUMBERS if abs(one) < 2**63]), content
            case 1:
                parts.insert(
                    random.randrange(len(parts)), parts[number] if random.random() < 0.5 else parts.pop(number)
                )
            case 2:
                parts[number] = tag, key, mutate_bytes(content, random)
            case _:
                change = {FRAMES: _mutate_frames, ART: mutate_art}.get(tag, mutate_json)
                parts[number] = tag, key, change(content, random)
        return write_blocks(parts)

    def read(self, data: bytes) -> None:
        with Footage.open(self.saved("input.crenel", data)) as footage:
            for tick in (footage.start, footage.end / 2, footage.end):
                footage.around(tick)
            footage.story.remarks()
            self.use(footage)

    def use(self, footage: Footage) -> None:
        with suppress(InputError), branch(footage, footage.end // 2) as other:
            other.extend(other.end + 1)


def read_blocks(data: bytes) -> list[RawBlock]:
    """The blocks of a replay, or none if it is damaged."""
    file = BlockFile(io.BytesIO(data), Path())
    try:
        return [(block.tag, block.key, file.read(block)) for block in file.scan(SIGNATURE)]
    except InputError:
        return []


def write_blocks(parts: list[RawBlock]) -> bytes:
    file = BlockFile(buffer := io.BytesIO(), Path())
    file.begin(SIGNATURE)
    for part in parts:
        file.append(*part)
    return buffer.getvalue()


def _mutate_frames(content: bytes, random: Random) -> bytes:
    head, _, packed = content.partition(b"\n")
    if random.random() < 0.35:
        with suppress(ArithmeticError, LookupError, TypeError, ValueError):  # an earlier change may have spoiled it
            return head + b"\n" + _mutate_records(head, packed, random)
    return mutate_json(head, random) + b"\n" + packed


def _mutate_records(head: bytes, packed: bytes, random: Random) -> bytes:
    """Give one field an odd value, in one record of each frame or in all."""
    tables = json.loads(head)
    *before, layout = (SeriesLayout(**tables[name]) for name in _SERIES[: random.choice((1, 1, 2, 3, 4))])
    start = sum(one.size for one in before)
    arrays = unpack(packed[start : start + layout.size], layout, layout.dtype)
    field, value = random.choice(list(layout.fields)), random.choice(NUMBERS[:10] + FRACTIONS)
    first = random.randrange(max(layout.counts) + 1)
    records = random.choice((slice(first, first + 1), slice(None)))
    with np.errstate(all="ignore"):
        for array in arrays:
            array[field][records] = np.array(value).astype(array.dtype[field])
    return packed[:start] + pack(arrays) + packed[start + layout.size :]
