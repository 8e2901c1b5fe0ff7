import subprocess
import sys
from collections import Counter
from random import Random

import pytest

from crenel.engine.rules.layers import lookup
from crenel.game import load_rules
from crenel.game.replay import Footage, branch
from crenel.tools.fuzz.replays import read_blocks, write_blocks
from crenel.tools.fuzz.target import TargetName, open_target


@pytest.mark.parametrize(
    ("reader", "count"),
    [("conditions", 300), ("examples", 100), ("maps", 20), ("mods", 20), ("replays", 20), ("zips", 300)],
)
def test_every_changed_input_gives_a_result_or_a_message(reader, count):
    with open_target(TargetName(reader)) as target:
        seeds, random = target.seeds(), Random(1)
        assert all(map(target.accepts, seeds))
        verdicts = Counter(target.accepts(target.mutate(random.choice(seeds), random)) for _ in range(count))
    assert verdicts[True] and verdicts[False]


def test_edits_reach_every_key_of_the_schema_and_set_what_they_name():
    with open_target(TargetName.MODS) as target:
        editor, random = target.editor, Random(1)
    base, missed = load_rules().layers[0].values, {key for key in editor.shapes if len(key) > 1}
    assert {("mod", "author"), ("statuses", "*", "triggers", "*", "push"), ("units", "*", "resist", "*")} <= missed
    for _ in range(30_000):
        missed.discard(key := editor.edit(mod := {}, base, random))
        if "*" not in key:
            assert lookup(mod, key) is not None
        if not missed:
            break
    assert not missed


def test_a_seed_replay_has_every_command_and_can_be_branched():
    with open_target(TargetName.REPLAYS) as target:
        path = target.saved("first.crenel", target.seeds()[0])
        with Footage.open(path) as footage, branch(footage, footage.end // 2) as other:
            commands = [type(one).__name__ for one in other.match.inputs]
    assert commands == ["ReloadCommand", "SpawnCommand", "OrderCommand", "BuyCommand"]


def test_blocks_are_sealed_as_a_replay_has_them():
    parts = [(b"ACT ", 0, b"{}"), (b"END ", 7, b"")]
    assert read_blocks(write_blocks(parts)) == parts
    assert read_blocks(write_blocks(parts)[:-1] + b"?") == []


def test_a_saved_input_can_be_tried_again(tmp_path):
    (path := tmp_path / "saved").write_text("heat >")
    command = [sys.executable, "-m", "crenel.tools.fuzz", "conditions", "--again", path]
    assert subprocess.check_output(command, text=True) == "refused with a message\n"
