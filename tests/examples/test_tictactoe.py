import pytest
from typer.testing import CliRunner

from crenel.engine.errors import InputError
from tictactoe.__main__ import app
from tictactoe.board import NOUGHT, Board, X
from tictactoe.machine import choose
from tictactoe.proof import agrees, outcomes, positions, solve
from tictactoe.rules import load_rules

RULES = load_rules()
BOARD = Board(RULES.board)


def position(text):
    return tuple({"X": X, "O": NOUGHT, ".": 0}[sign] for sign in text.replace(" ", ""))


def test_unpruned_search_visits_the_whole_known_tree():
    assert solve(BOARD, BOARD.empty, pruning=False) == (0, 549_946, 255_168)


def test_alpha_beta_gets_the_same_values_from_far_fewer_nodes():
    assert solve(BOARD, BOARD.empty, pruning=True).nodes < 549_946 / 20
    every = positions(BOARD)
    assert len(every) == 5_478
    assert all(agrees(BOARD, one) for one in every)


@pytest.mark.parametrize("side", [X, NOUGHT])
def test_the_machine_never_loses(side):
    assert outcomes(BOARD, BOARD.empty, side, RULES.machine).keys() == {"won", "drawn"}


@pytest.mark.parametrize("setting", ["machine.depth=2", "machine.budget=100"])
def test_a_machine_that_thinks_less_can_be_beaten(setting):
    assert outcomes(BOARD, BOARD.empty, NOUGHT, load_rules([setting]).machine)["lost"]


def test_the_machine_takes_the_nearest_win():
    assert choose(BOARD, position("XO. OX. ..."), RULES.machine) == 8


@pytest.mark.parametrize(("side", "in_a_row", "lines"), [(3, 3, 8), (4, 4, 10), (4, 3, 24)])
def test_lines_run_across_down_and_on_both_slants(side, in_a_row, lines):
    board = Board(load_rules([f"board.side={side}", f"board.in_a_row={in_a_row}"]).board)
    assert len({frozenset(line) for line in board.lines.tolist()}) == len(board.lines) == lines


def test_a_board_too_large_to_search_whole_is_refused():
    with pytest.raises(InputError, match="side 4 is past the limit"):
        CliRunner().invoke(app, ["prove", "--set", "board.side=4"], catch_exceptions=False)


def test_a_line_must_fit_on_the_board():
    with pytest.raises(InputError, match="4 in a row do not fit on a side of 3"):
        load_rules(["board.in_a_row=4"])


@pytest.mark.parametrize(("order", "sign"), [("--first", "X"), ("--second", "O")])
def test_a_game_by_typing(order, sign):
    result = CliRunner().invoke(app, ["play", "--terminal", order], input="\n".join(["ten", *"123456789"]))
    assert f"Your move as {sign}" in result.output
    assert "'ten' is not a free square" in result.output
    assert result.output.endswith("The machine wins.\n")
