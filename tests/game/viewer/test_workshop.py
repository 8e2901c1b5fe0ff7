"""The workshop's state, without a window."""

import numpy as np
import pytest

from crenel.engine.ai.examples import TrainingSet, read_training_set
from crenel.engine.ai.regimen import Regimen
from crenel.engine.ai.training import Training
from crenel.engine.errors import InputError
from crenel.game import Match, load_rules, schooling
from crenel.game.replay import Footage, branch
from crenel.game.viewer.workshop.cell_editor import CellEditor
from crenel.game.viewer.workshop.draft import NetworkDraft
from crenel.game.viewer.workshop.lessons import MatchLesson, with_lessons
from crenel.game.viewer.workshop.mod_folder import ModFolder

ATTACK, DEFEND = 2, 3


@pytest.fixture
def draft(tmp_path):
    return NetworkDraft(read_training_set(schooling.THESIS_EXAMPLES), ModFolder(tmp_path))


@pytest.fixture
def footage(rules):
    with Footage.live(Match(rules, "classic", generals=["neural", "neural"])) as footage:
        footage.extend(30)
        yield footage


def trained(draft):
    draft.train()
    while draft.is_running:
        draft.advance(0.1)
    return draft.trained


def lesson_at(footage, tick, team=1):
    stage, _, frame = footage.around(tick)
    return MatchLesson(footage, stage, frame, team)


def teach(lesson, draft, behavior):
    lesson.load_into(draft)
    draft.want_only(behavior)
    draft.teach(keep_to_it=True)
    return lesson.play_on(trained(draft))


def minds(footage, ticks=10):
    """Each general and its state, by default after its next decision."""
    footage.extend(footage.end + ticks)
    return [(team.general, team.state) for team in footage.around(footage.end)[2].teams]


def test_edits_are_undone_and_redone(draft):
    first = draft.examples.rows
    draft.set_cell(2, 4, "0.5")
    draft.add_row()
    draft.delete_row(1)
    last = draft.examples.rows
    assert (last[0, 4], len(last), last[-1].any(), draft.is_unsaved) == (0.5, 14, False, True)
    for _ in range(4):
        draft.undo()
    assert np.array_equal(draft.examples.rows, first)
    assert not draft.is_unsaved
    for _ in range(4):
        draft.redo()
    assert np.array_equal(draft.examples.rows, last)


@pytest.mark.parametrize(("name", "text"), [("rate", "fast"), ("rate", "nan"), ("momentum", "1"), ("hidden", "2.5")])
def test_a_bad_setting_changes_nothing(draft, name, text):
    with pytest.raises(InputError):
        draft.set_parameter(name, text)
    assert draft.regimen == Regimen()


def test_the_cursor_scrolls_the_table_and_typing_replaces_a_cell(draft):
    editor = CellEditor(draft)
    editor.room = 5, 4
    editor.point_at(99, 99)
    assert (editor.row, editor.column, editor.first_row, editor.first_column) == (14, 11, 10, 8)
    for character in "w.255":
        editor.type(character)
    editor.erase()
    editor.commit()
    assert draft.examples.outputs[13, 3] == draft.wanted[3] == 0.25


def test_training_takes_many_frames_and_can_be_stopped(draft):
    draft.train()
    draft.advance(0.1, timer=lambda: 0)
    draft.stop()
    draft.advance(0.1)
    assert 1 < draft.trained.epochs < 20
    draft.add_row()
    assert draft.trained is None


def test_it_saves_what_the_command_would_as_a_mod(draft, tmp_path):
    draft.set_cell(1, 7, "0.1")
    draft.set_parameter("seed", "7")
    trained(draft)
    draft.save()
    examples = read_training_set(tmp_path / "pupil/pupil.trn")
    schooling.save(Training(examples, Regimen(seed=7)).finish(), tmp_path / "command.toml", "pupil")
    assert (tmp_path / "pupil/pupil.toml").read_text() == (tmp_path / "command.toml").read_text()
    assert not draft.is_unsaved

    rules = load_rules([tmp_path / "pupil"])
    assert rules.warnings == []
    with Footage.live(Match(rules, generals=["pupil", "fsm"])) as footage:
        again = lesson_at(footage, 0).new_draft(tmp_path / "elsewhere")
    assert (again.examples.inputs[0, 7], again.mod_folder.folder) == (0.1, tmp_path / "pupil")


def test_a_mod_that_was_edited_is_kept_and_so_are_its_examples(draft, tmp_path):
    trained(draft)
    draft.save()
    examples, mod = tmp_path / "pupil/pupil.trn", tmp_path / "pupil/pupil.toml"
    mod.write_text(edited := mod.read_text() + "# mine")
    before = examples.stat().st_ino
    with pytest.raises(InputError, match="changed since"):
        draft.save()
    assert (mod.read_text(), examples.stat().st_ino) == (edited, before)


def test_it_replaces_no_file_that_it_has_not_seen(draft, tmp_path):
    trained(draft)
    draft.save()
    draft.save()
    assert ModFolder(tmp_path).name == "pupil_2"
    (tmp_path / "pupil/pupil.trn").write_text("mine")
    with pytest.raises(InputError, match="choose another name"):
        draft.save()
    assert (tmp_path / "pupil/pupil.trn").read_text() == "mine"
    with pytest.raises(InputError, match="letters"):
        draft.mod_folder.rename("../up")


def test_other_columns_are_saved_as_a_bare_network(tmp_path):
    draft = NetworkDraft(TrainingSet.of(["a"], ["not_a"], [[0, 1], [1, 0]]), ModFolder(tmp_path))
    trained(draft)
    draft.save()
    assert schooling.load_network(tmp_path / "pupil/pupil.toml") == draft.network


def test_an_example_overrules_one_that_is_too_like_it(draft):
    draft.inputs[0] = 0.97
    draft.want_only(ATTACK)
    assert draft.teach() == (1, 1)
    assert draft.teach() == (0, 0)
    assert trained(draft).reached


def test_lessons_change_one_team_add_up_and_outlast_a_reload(footage, rules, tmp_path):
    draft = (lesson := lesson_at(footage, 30)).new_draft(tmp_path)
    assert teach(lesson, draft, DEFEND) is footage
    (general, state), rival = minds(footage)
    assert (general, state, rival[0]) == ("taught_1", "defend_castle", "neural")
    assert footage.match.rules.generals["neural"].network == rules.generals["neural"].network

    told = footage.around(footage.end)[2].teams[0].workings
    assert list(told.values())[:4] == list(lesson.standing.activations.values())  # it has the old network's memory

    first = draft.inputs
    teach(lesson_at(footage, footage.end), draft, ATTACK)
    network = footage.match.rules.generals["taught_1"].network
    assert [network.fire(inputs).output.argmax() for inputs in (first, draft.inputs)] == [DEFEND, ATTACK]

    footage.match.reload(
        with_lessons(rules.amended("a save", {"generals": {"neural": {"commitment": 5}}}), footage.match)
    )
    pupil = footage.match.rules.generals["taught_1"]
    assert (pupil.network.hidden_weights, pupil.commitment) == (draft.network.hidden_weights, 5)


def test_a_lesson_in_the_past_makes_a_branch_that_can_be_played_again(footage, rules, tmp_path):
    footage.extend(50)
    footage.match.reload(rules)  # which enters the branch later, and must not undo the lesson
    footage.extend(60)
    lesson = lesson_at(footage, 30, team=2)
    with teach(lesson, lesson.new_draft(tmp_path), DEFEND) as taught:
        assert taught.end == lesson.frame.tick
        assert minds(taught)[1] == ("taught_2", "defend_castle")
        assert minds(taught, 20)[1][0] == "taught_2"
        with branch(taught, taught.end) as again:
            assert minds(again) == minds(taught)
            assert "taught_2" in with_lessons(rules, again.match).generals
    assert footage.match.stage.generals == ["neural", "neural"]
