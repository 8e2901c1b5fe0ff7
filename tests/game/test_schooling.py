from pathlib import Path

import pytest

from crenel.engine.errors import InputError
from crenel.game.generals.brain import BEHAVIORS
from crenel.game.schooling import UnfitError, general_columns, load_network, name_general

THESIS = [*BEHAVIORS, "castle_danger", "mine_attack_advantage", "army_advantage", "mine_hold_advantage"]


def test_columns_go_by_name():
    outputs = list(reversed(BEHAVIORS))
    assert general_columns(["gold", "take_mine"], [f"next_{name}" for name in outputs]) == (
        ["gold", "take_mine"],
        outputs,
    )


def test_strange_names_go_by_position():
    assert general_columns([*"abcdef", "army_advantage", "h"], list("abcd")) == (THESIS, list(BEHAVIORS))


@pytest.mark.parametrize(
    ("inputs", "outputs", "words"),
    [
        (["army_advantage", *"bcdefgh"], "abcd", "unknown input 'b'"),
        (["golds"], "abcd", "did you mean 'gold'"),
        (THESIS, ["take_mine"], "once each"),
    ],
)
def test_other_columns_make_no_general(inputs, outputs, words):
    with pytest.raises(UnfitError, match=words):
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
