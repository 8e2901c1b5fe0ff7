import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from crenel.data import FOLDER
from crenel.engine.errors import InputError
from crenel.game import Match, load_rules
from crenel.game.replay import Footage, Recorder, Tape, UnbranchableError, branch

VERSION_1 = Path(__file__).with_name("version-1.crenel")
"""Never write this anew: `crenel run skirmish --ticks 200 --mod pikemen --record F` made it, in format 1."""


def test_a_replay_of_format_1_opens_whole():
    with Footage.open(VERSION_1) as footage:
        stage, _, last = footage.around(footage.end)
        assert (footage.end, footage.tape.is_cut, stage.scenario, stage.seed) == (200, False, "skirmish", 1)
        assert "pikeman" in stage.rules.units
        assert sum(team.army for team in last.teams) == sum(last.figures["kind"] < len(stage.rules.units)) > 50
        assert any("first blood" in remark.text for remark in footage.story.remarks())
        assert footage.story.decision_log.decisions(1, 200)[0].reason


def test_a_file_gives_back_every_frame_as_it_was(rules, record, essence):
    with Match(rules, "skirmish", generals=["neural", "minimax"]) as match:
        filmed = [essence(match.frame()), *(match.step() or essence(match.frame()) for _ in range(180))]
    with Tape.open(record(rules, 180, generals=["neural", "minimax"])) as tape:
        assert [essence(frame) for _, frame in tape] == filmed
        assert [tape.around(tick)[2].tick for tick in (120.5, 0, 50, 999)] == [121, 0, 50, 180]
        assert all(tape.around(tick)[1].tick == tick - 1 for tick in range(180, 0, -1))


def test_a_crowded_match_keeps_fewer_frames_but_every_event_however_it_is_stepped(rules, essence):
    def taped(stride):
        sparse = rules.amended("test", {"viewer": {"recording": {"figures": 300}}})
        with Match(sparse, "skirmish") as match, Tape.blank() as tape:
            recorder = Recorder(match, tape)
            for _ in range(210 // stride):
                recorder.step(stride)
            frames = [frame for _, frame in tape]
            assert [frame.tick for frame in frames[:5]] == [0, 4, 7, 10, 14]
            deaths = [event for frame in frames for event in frame.events if event.what == "died"]
            assert len(deaths) == sum(team.losses for team in frames[-1].teams) > 0
            return list(map(essence, frames))

    assert taped(1) == taped(7) == taped(210)


def test_only_a_few_blocks_of_frames_are_in_memory(rules):
    with Footage.live(Match(rules, "duel", armies=[{"infantry": 60}] * 2)) as footage:
        footage.extend(300)
        footage.around(10)
        assert sum(len(block.frames) for block in footage.tape.frame_blocks) <= 200


def test_it_opens_without_its_mod_its_art_or_its_map(tmp_path, record):
    mod = tmp_path / "mod"
    mod.mkdir()
    shutil.copy(FOLDER / "sprites/tower.png", mod / "keep.png")
    (mod / "field.map").write_text("type octile\nheight 40\nwidth 60\nmap\n" + ("." * 60 + "\n") * 40)
    (mod / "mod.toml").write_text("""
        maps.field.file = "field.map"
        units.giant = { extends = "infantry", health = { multiply = 3 } }
        [scenarios.classic.overrides]
        sprites.keep = { extends = "tower", file = "keep.png" }
        buildings.castle.sprite = "keep"
    """)
    rules = load_rules([mod])
    path, health = record(rules, 20, "classic", map="field"), rules.units["giant"].health
    shutil.rmtree(mod)
    with Footage.open(path) as footage:
        stage = footage.around(0)[0]
        assert (stage.rules.units["giant"].health, stage.tiles.shape) == (health, (40, 60))
        again = branch(footage, 10)
    with again:
        assert (
            again.match.rules.file("sprites", "keep", "file").read_bytes()
            == (FOLDER / "sprites/tower.png").read_bytes()
        )


def test_it_opens_without_its_plug_in_and_branches_with_it(tmp_path, record):
    page = (Path(__file__).parents[3] / "docs/plugins.md").read_text(encoding="utf-8")
    for name, language in (("decay.py", "python"), ("decay.toml", "toml")):
        (tmp_path / name).write_text(re.search(f"```{language}\n(.*?)```", page, re.S)[1])
    rules = load_rules([tmp_path / "decay.toml"], plugins=[tmp_path / "decay.py"])
    with Footage.open(record(rules, 30, generals=["timer", "fsm"])) as footage:
        stage, _, frame = footage.around(30)
        assert (stage.rules.generals["timer"].brain, stage.rules.plugins.scripts) == ("clockwork", ())
        assert "withering" in frame.teams[0].senses
        with pytest.raises(UnbranchableError, match=r"--plugin: decay\.py"):
            branch(footage, 10)
        with branch(footage, 10, plugins=rules.plugins) as again:
            assert again.end == 10


def test_a_crash_leaves_what_was_played_and_spares_an_older_replay(rules, record):
    path = record(rules, 5)
    older = path.read_bytes()
    with pytest.raises(KeyboardInterrupt), Match(rules) as match, Tape.create(path) as tape:
        Recorder(match, tape).step(70)
        raise KeyboardInterrupt
    assert path.read_bytes() == older
    part = path.with_suffix(".part.crenel")
    for lost, end in ((0, 70), (9, 49)):
        part.write_bytes(part.read_bytes()[: -lost or None])
        with Footage.open(part) as footage:
            assert (footage.tape.is_cut, footage.end) == (True, end)


def test_another_file_is_neither_opened_nor_replaced(rules, record, tmp_path):
    (path := tmp_path / "match.crenel").write_text("my notes")
    with pytest.raises(InputError, match="this is no Crenel replay"):
        Tape.open(path)
    with pytest.raises(InputError, match="did not write that file"):
        record(rules, 1)


@pytest.mark.parametrize(
    ("field", "value"), [("kind", 99), ("field", 500), ("x", float("nan")), ("team", 3), ("id", 1), ("health", 2)]
)
def test_a_frame_that_cannot_be_is_refused(rules, tmp_path, field, value):
    with Match(rules) as match, Tape.create(tmp_path / "odd.crenel") as tape:
        frame = Recorder(match, tape).after
        figures = frame.figures.copy()
        figures[field][-1] = value
        tape.append(replace(frame, tick=1, figures=figures))
    with pytest.raises(InputError, match=r"odd\.crenel: this file is damaged: near tick 0, it has impossible figures"):
        Footage.open(tmp_path / "odd.crenel")
