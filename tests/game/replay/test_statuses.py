"""Statuses in frames, and in replays."""

import math
from dataclasses import replace

import pytest

from crenel.engine.errors import InputError
from crenel.game import Match, load_rules
from crenel.game.replay import Footage, Recorder, Tape
from crenel.game.replay.frame_packing import pack_frames

STATUSES = {"proud": {"stacks": 3}, "fresh": {"seconds": 2}}
TRIGGERS = {"arrive": {"on": "spawn", "apply": "fresh"}, "swell": {"every": 0.5, "apply": "proud"}}


@pytest.fixture(scope="module")
def marked(rules):
    return rules.amended("test", {"statuses": STATUSES, "units": {"archer": {"triggers": TRIGGERS}}})


def test_a_frame_has_each_status_with_its_stacks_and_time(marked):
    with Match(marked, "duel", armies=[{"archer": 1}, {"infantry": 1}]) as match:
        match.step(11)
        frame = match.frame()
        (archer,) = frame.figures["id"][frame.figures["team"] == 1]
        assert frame.statuses.tolist() == [(archer, 0, 2, math.inf), (archer, 1, 1, 1.0)]
        match.step(10)
        assert match.frame().statuses.tolist() == [(archer, 0, 3, math.inf)]


def test_a_replay_keeps_them_while_their_bearers_live(marked, tmp_path, essence):
    path, live = tmp_path / "match.crenel", []
    with Match(marked, "duel", armies=[{"archer": 3}, {"cavalry": 6}]) as match, Tape.create(path) as tape:
        recorder = Recorder(match, tape)
        recorder.listeners.append(lambda _, frame: live.append(frame))
        assert recorder.run().winner == 2
    with Footage.open(path) as footage:
        assert [essence(frame) for _, frame in footage.tape][1:] == list(map(essence, live))
    assert (max(len(frame.statuses) for frame in live), len(live[-1].statuses)) == (6, 0)


def test_frames_without_statuses_store_nothing_of_them():
    with Match(load_rules(), "duel") as match:
        assert b"statuses" not in pack_frames([match.frame()])[0]


@pytest.mark.parametrize(
    ("field", "value", "complaint"),
    [
        ("status", 2, "status"),
        ("status", -1, "status"),
        ("status", 0, "their order"),
        ("stacks", 0, "stacks"),
        ("stacks", 2, "stacks"),
        ("seconds_left", math.nan, "seconds_left"),
        ("seconds_left", -1, "seconds_left"),
        ("id", 9999, "their bearers"),
    ],
)
def test_an_impossible_status_is_refused(marked, tmp_path, field, value, complaint):
    path = tmp_path / "odd.crenel"
    with Match(marked, "duel", armies=[{"archer": 1}] * 2) as match, Tape.create(path) as tape:
        Recorder(match, tape)
        match.step(11)
        frame = match.frame()
        frame.statuses[field][-1] = value
        tape.append(replace(frame, events=[], decisions=[]))
    with pytest.raises(InputError, match=rf"impossible statuses \({complaint}\)"):
        Footage.open(path)
