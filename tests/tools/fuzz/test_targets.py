import subprocess
import sys
from collections import Counter
from contextlib import suppress
from random import Random

import pytest

from crenel.engine.errors import InputError
from crenel.engine.rules.layers import lookup
from crenel.game import load_rules
from crenel.game.replay import Footage, branch
from crenel.game.rules.rulebook import BaseRulebook
from crenel.tools.fuzz.replays import read_blocks, write_blocks
from crenel.tools.fuzz.schema_edits import SchemaEditor
from crenel.tools.fuzz.target import TargetName, open_target
from crenel.tools.modding.schema import mod_tables


@pytest.mark.parametrize(
    ("reader", "count"),
    [("conditions", 300), ("examples", 100), ("maps", 20), ("mods", 8), ("replays", 20), ("sheets", 6), ("zips", 300)],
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
    missed = {key for key in editor.shapes if len(key) > 1}
    assert {("mod", "author"), ("statuses", "*", "triggers", "*", "push"), ("units", "*", "resist", "*")} <= missed
    for _ in range(30_000):
        missed.discard(key := editor.edit(mod := {}, random))
        if "*" not in key:
            assert lookup(mod, key) is not None
        if not missed:
            break
    assert not missed


def test_edits_of_triggers_are_often_valid_so_that_they_get_played():
    rules, random, valid = load_rules(["bestiary"]), Random(1), 0
    tables = mod_tables(BaseRulebook)
    triggers = {
        "type": "object",
        "properties": {"triggers": tables["units"]["additionalProperties"]["properties"]["triggers"]},
    }
    editor = SchemaEditor({"units": {"type": "object", "additionalProperties": triggers}}, rules.tree.values)
    for _ in range(20):
        editor.edit(mod := {}, random)
        with suppress(InputError):
            valid += bool(rules.amended("edit", mod))
    assert valid >= 5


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
