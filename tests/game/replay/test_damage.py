"""Replays whose checksums hold, though what is in them cannot be."""

import json
from pathlib import Path

import pytest

from crenel.engine.errors import InputError
from crenel.game.replay import Footage
from crenel.tools.fuzz.replays import read_blocks, write_blocks

STAGE, FRAMES = 0, 1


@pytest.fixture(scope="module")
def short():
    """The stage of a real replay, and its first block of frames."""
    parts = read_blocks(Path(__file__).with_name("version-1.crenel").read_bytes())
    return [next(part for part in parts if part[0] == tag) for tag in (b"ACT ", b"REEL")]


@pytest.fixture
def opened(tmp_path):
    def opened(parts):
        (path := tmp_path / "odd.crenel").write_bytes(write_blocks(parts))
        return Footage.open(path)

    return opened


def changed(parts, number, key, value):
    tag, tick, content = parts[number]
    head, line_end, packed = content.partition(b"\n")
    table = root = json.loads(head)
    for name in key[:-1]:
        table = table[name]
    table[key[-1]] = value
    return [*parts[:number], (tag, tick, json.dumps(root).encode() + line_end + packed), *parts[number + 1 :]]


@pytest.mark.parametrize(
    ("number", "key", "value", "complaint"),
    [
        (STAGE, ("rules", "layers", -1, "units"), {"archer": {"health": {"multiply": 10**400}}}, "limit of 64 bits"),
        (STAGE, ("rules", "plugins"), {"names": ["a.py"], "components": ["model_config"]}, "that name is taken"),
        (STAGE, ("rules", "plugins"), {"names": ["a.py"], "components": ["aura"]}, "that name is taken"),
        (FRAMES, ("figures", "fields"), {"": "i4", "f0": "i4"}, "figures.fields"),
        (FRAMES, ("figures", "fields", "target"), "f4", "'target' has the wrong type"),
        (FRAMES, ("frames", 0, "tick"), 10**400, "frames.*tick"),
        (FRAMES, ("frames", 0, "teams", 0, "army_by_kind", "archer"), -5, "impossible teams"),
        *(
            (FRAMES, ("frames", 0, "teams", 0, field), value, "impossible teams")
            for field, value in [
                ("rates", {"stone": 1}),
                ("housing", float("nan")),
                ("upgrades", ["plate"]),
                ("saving_for", "dragon"),
                ("jobs", [{"good": "dragon", "progress": 0}]),
                ("jobs", [{"good": "archer", "progress": 7}]),
                ("jobs", [{"good": "archer", "progress": 0}] * 500),
            ]
        ),
    ],
    ids=lambda value: str(value)[:30],
)
def test_an_impossible_value_is_refused(short, opened, number, key, value, complaint):
    with pytest.raises(InputError, match=complaint):
        opened(changed(short, number, key, value))


@pytest.mark.parametrize("tick", [-5, 3, 2**62])
def test_a_segment_must_start_where_its_frames_do(short, opened, tick):
    with pytest.raises(InputError, match="out of order"):
        opened([(b"ACT ", tick, short[STAGE][2]), short[FRAMES]])


def test_a_match_cannot_go_on_with_every_team_out(short, opened):
    for team in (0, 1):
        short = changed(short, FRAMES, ("frames", 0, "teams", team, "alive"), False)
    with pytest.raises(InputError, match="impossible outcomes"):
        opened(short)


def test_a_network_is_not_told_what_it_cannot_hear(short, opened):
    short = changed(short, FRAMES, ("frames", 0, "teams", 0, "general"), "neural")
    with pytest.raises(InputError, match="impossible teams"):
        opened(changed(short, FRAMES, ("frames", 0, "teams", 0, "workings"), {"build_army": float("nan")}))


def test_a_block_of_frames_cannot_come_twice(short, opened):
    with pytest.raises(InputError, match="out of order"):
        opened([*short, short[FRAMES]])
