from pathlib import Path

import pytest

from crenel.engine.ai.examples import TrainingSet, numbered
from crenel.engine.errors import InputError
from crenel.game.generals.brain import BEHAVIORS
from crenel.game.schooling import (
    NotAGeneralError,
    column_notes,
    general_columns,
    load_network,
    matched_rows,
    name_general,
)

THESIS = [*BEHAVIORS, "castle_danger", "mine_attack_advantage", "army_advantage", "mine_hold_advantage"]


def test_columns_go_by_name():
    outputs = list(reversed(BEHAVIORS))
    assert general_columns(["gold", "take_mine"], [f"next_{name}" for name in outputs]) == (
        ["gold", "take_mine"],
        outputs,
    )


PRINTED = ["Evoluir exército", "Atacar mina", "Atacar castelo inimigo", "Defender castelo"]
PRINTED_SENSES = [
    "Vulnerabilidade e castelo",
    "Vantagem ataque mina",
    "Vantagem sobre inimigo",
    "Vantagem dominio mina",
]


def test_the_thesis_s_own_headings_are_names_too():
    assert general_columns(PRINTED + PRINTED_SENSES, PRINTED[::-1]) == (THESIS, list(BEHAVIORS)[::-1])


def test_rows_under_the_thesis_s_headings_join_a_set_by_name():
    printed = TrainingSet.of(PRINTED_SENSES + PRINTED, PRINTED[::-1], [[4, 5, 6, 7, 0, 1, 2, 3, 11, 10, 9, 8]])
    for inputs, outputs in ((THESIS, list(BEHAVIORS)), (numbered("input", 8), numbered("output", 4))):
        assert matched_rows(TrainingSet.of(inputs, outputs, []), printed).tolist() == [list(range(12))]


def test_only_columns_with_no_names_go_by_position_and_it_says_so():
    inputs, outputs = column_notes(TrainingSet.of(numbered("input", 8), numbered("output", 4), []))
    assert ", ".join(THESIS) in inputs
    assert ", ".join(BEHAVIORS) in outputs


@pytest.mark.parametrize(
    ("inputs", "outputs", "words"),
    [
        (THESIS, ["defend", "attack", "mine", "build"], "rename defend, attack, mine, build"),
        ([*THESIS[:6], "hold", "army advantag"], list(BEHAVIORS), "rename hold, army advantag"),
        (list("abcdefgh"), list("dcba"), "rename d, c, b, a"),
        (2 * list(BEHAVIORS), THESIS[4:], "rename castle_danger, "),
    ],
)
def test_a_set_that_is_meant_for_a_general_is_refused_with_its_unknown_names(inputs, outputs, words):
    with pytest.raises(NotAGeneralError, match=words):
        column_notes(TrainingSet.of(inputs, outputs, []))


def test_a_set_about_something_else_is_no_general_whatever_its_shape():
    [note] = column_notes(TrainingSet.of(["time", *"bcdefgh"], list("wxyz"), []))
    assert "cannot be a general" in note


@pytest.mark.parametrize(
    ("inputs", "outputs", "words"),
    [
        (["army_advantage", *"bcdefgh"], BEHAVIORS, "unknown input 'b'"),
        (["golds"], BEHAVIORS, "did you mean 'gold'"),
        (THESIS, ["take_mine"], "once each"),
    ],
)
def test_other_columns_make_no_general(inputs, outputs, words):
    with pytest.raises(NotAGeneralError, match=words):
        general_columns(inputs, list(outputs))


def test_a_general_is_named_after_its_file():
    assert name_general(Path("my net, v1.2.toml")) == "my_net_v1_2"


@pytest.mark.parametrize("name", ["fsm", "default", "*", "a,b", ""])
def test_a_name_that_would_not_play_is_refused(name):
    with pytest.raises(InputError, match="name"):
        name_general(Path("net.toml"), name)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("generals = 3", "holds 0 networks"),
        ("[network]\ninputs = 1", r"net.toml:2: .*inputs"),
        (
            '[network]\ninputs = ["a"]\noutputs = ["b"]\nhidden_weights = [[1]]\noutput_weights = [[1, 2]]',
            r"net.toml:4: .*needs 2 numbers",
        ),
    ],
)
def test_a_damaged_network_is_refused(tmp_path, text, words):
    (tmp_path / "net.toml").write_text(text)
    with pytest.raises(InputError, match=words):
        load_network(tmp_path / "net.toml")
