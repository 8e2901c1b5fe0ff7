from pathlib import Path

import pytest

from crenel.data import FOLDER
from crenel.engine.ai.examples import read_training_set
from crenel.game import load_rules
from crenel.game.schooling import THESIS_EXAMPLES, load_network

SHIPPED = FOLDER / "generals" / "neural.toml"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("xor.csv").write_text("a,b,[/x]\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n")


def test_it_reproduces_the_shipped_general(crenel):
    fields = crenel("train --json -o neural.toml", THESIS_EXAMPLES).json
    assert (fields["examples"], fields["reached"]) == (14, True)
    assert Path("neural.toml").read_text() == SHIPPED.read_text()


def test_every_one_of_100_seeds_reaches_the_error_of_the_thesis(crenel):
    reply = crenel("train --seeds 100")
    assert reply.code == 0
    assert "100 of 100 seeds reached error 0.0005" in reply.out
    assert "The median took" in reply.out
    assert "The thesis took 143" in reply.out


PRINTED = [
    *("Evoluir exercito", "Atacar mina", "Atacar castelo inimigo", "Defender castelo", "Vulnerabilidade e castelo"),
    *("Vantagem ataque mina", "Vantagem sobre inimigo", "Vantagem dominio mina"),
]


@pytest.mark.parametrize("saving", ["", "-o net.toml"])
def test_outputs_with_unknown_names_are_refused_and_listed(crenel, saving):
    names = [*read_training_set(THESIS_EXAMPLES).input_names, "defend", "attack", "mine", "build"]
    Path("rows.csv").write_text(",".join(names) + "\n1,0,0,0,0,0,0,0,0,0,0,1\n")
    reply = crenel(f"train rows.csv {saving}")
    assert reply.code == 2
    assert "defend, attack, mine, build" in reply.err
    assert not Path("net.toml").exists()


@pytest.mark.parametrize(
    ("head", "between", "point"),
    [
        ("", ",", "."),
        ("\ufeff", ";", ","),
        ("IN\t\t\t\t\t\t\t\tOUT\t\t\t\n" + "\t".join([*PRINTED, *PRINTED[:4]]) + "\n", "\t", "."),
    ],
)
def test_any_form_of_the_same_rows_trains_the_same_network(crenel, head, between, point):
    rows = read_training_set(THESIS_EXAMPLES).rows
    lines = (between.join(f"{value:.1f}".replace(".", point) for value in row) for row in rows)
    Path("rows.csv").write_text(head + "\n".join(lines), encoding="utf-8")
    assert crenel("train rows.csv -o same.toml").code == 0
    assert load_network(Path("same.toml")) == load_network(SHIPPED)


def test_the_mod_plays_as_it_is_with_the_shipped_commitment(crenel):
    assert "--mod mine.toml --generals mine,fsm" in crenel("train -o mine.toml --hidden 5 --seed 2").out
    generals = load_rules(["mine.toml"]).generals
    assert (generals["mine"].network.shape, generals["mine"].commitment) == ("8-5-4", generals["neural"].commitment)
    team = crenel("run --mod mine.toml --generals mine,fsm --ticks 900 --json").json["teams"][0]
    assert (team["general"], team["captures"] > 0) == ("mine", True)


def test_a_set_that_makes_no_general_is_trained_saved_plotted_and_tried(crenel):
    assert "cannot be a general" in crenel("train xor.csv --outputs 1 -o xor.toml --plot error.png").err
    assert Path("error.png").read_bytes().startswith(b"\x89PNG")
    tries = crenel("train xor.toml --try 1,0 --try a=1,b=1 --json").json["tries"]
    assert [round(each["outputs"][0]) for each in tries] == [1, 0]
    assert "[/x]" in crenel("train xor.toml --try b=1").out


def test_a_missed_goal_exits_with_1_and_keeps_the_best_network(crenel):
    reply = crenel("train -o rough.toml --epochs 3")
    assert (reply.code, "not reached" in reply.err) == (1, True)
    assert "rough" in load_rules(["rough.toml"]).generals


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("xor.csv", "--outputs"),
        ("xor.csv --outputs 1 -o net.csv", "must end in .toml"),
        ("-o fsm.toml", "--name"),
        ("-o nowhere/net.toml", "nowhere"),
        ("--rate 0", "rate must be"),
        ("--try 1,2", "needs 8 numbers"),
        ("--try danger=1", "castle_danger"),
        ("missing.toml --try 1", "cannot be read"),
    ],
)
def test_bad_input_is_named(crenel, words, message):
    reply = crenel(f"train {words}")
    assert reply.code == 2
    assert message in reply.err
