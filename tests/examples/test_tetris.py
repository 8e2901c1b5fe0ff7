from statistics import median

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from crenel.engine.errors import InputError
from tetris.__main__ import app
from tetris.game import Game
from tetris.grid import HEADROOM, fits, landing, turns_of
from tetris.machine import FEATURES, Machine, measure, play_alone
from tetris.rules import WeightsRule, load_rules
from tetris.well import Well

RULES, NARROW = load_rules(), load_rules(["well.width=5"])


def grid_of(*rows):
    rows = ["." * len(rows[0])] * (HEADROOM + 4) + list(rows)
    return np.array([[sign == "#" for sign in row] for row in rows], np.int8)


def test_the_median_game_clears_a_thousand_lines():
    assert (RULES.well.width, RULES.well.height, len(RULES.pieces)) == (10, 20, 7)
    assert median(play_alone(RULES, seed, cap=1000) for seed in range(1, 6)) == 1000


def test_pieces_have_their_known_turns():
    turns = {name: len(turns_of(piece)) for name, piece in RULES.pieces.items()}
    assert turns == {"I": 2, "O": 1, "T": 4, "S": 2, "Z": 2, "J": 4, "L": 4}


def test_the_five_features_of_a_place():
    assert tuple(WeightsRule.model_fields) == FEATURES
    grid, square, features = grid_of("#....", "#....", "###..", ".###."), turns_of(RULES.pieces["O"])[0], np.zeros(5)
    measure(grid, square, landing(grid, square, 0, 3), 3, features)
    expected = {"height": 2, "lines": 1, "holes": 2, "blocks_over_holes": 3, "snug_fit": 4}
    assert dict(zip(FEATURES, features, strict=True)) == expected
    assert (grid == grid_of(".....", "#....", "#..##", ".###.")).all()


@settings(derandomize=True, deadline=None, max_examples=15)
@given(st.integers(0, 99), st.lists(st.sampled_from(["left", "right", "rotate", "fall", "drop", "steer"]), min_size=60))
def test_no_block_is_lost_and_none_overlap(seed, moves):
    well = Well(NARROW, seed)
    special = {"left": lambda: well.shift(-1), "right": lambda: well.shift(1), "steer": Machine(NARROW, well).steer}
    for move in moves:
        (special.get(move) or getattr(well, move))()
        if well.topped_out:
            break
        assert fits(well.grid, well.blocks, well.top, well.left)
        assert np.count_nonzero(well.grid) + 5 * well.lines == 4 * (well.dealt - 1)


def test_four_turns_bring_a_piece_back():
    well = Well(RULES, 1)
    for _ in range(10):
        before = well.turn, well.top, well.left
        for _ in range(4):
            well.rotate()
        assert (well.turn, well.top, well.left) == before
        well.drop()
        well.grid[:] = 0


def test_a_watched_game_is_the_one_that_is_measured():
    rules = load_rules(["well.height=6"])
    game = Game(rules, 3, "blur", race=False)
    while not game.verdict:
        game.advance(0.1)
    assert 0 < game.machine.well.lines == play_alone(rules, 3, cap=10_000)


def test_racers_get_the_same_pieces_at_any_pace():
    game, dealt = Game(RULES, 5, "hard", race=True), {"You": {}, "Machine": {}}
    while not game.verdict:
        for name, well in game.wells.items():
            dealt[name][well.dealt] = well.piece
        game.advance(0.05)
    assert game.verdict == "The machine wins"
    assert len(dealt["You"]) > len(dealt["Machine"]) > 4
    assert dealt["Machine"].items() <= dealt["You"].items()


def test_the_first_to_the_goal_wins_the_race():
    game = Game(RULES, 1, "easy", race=True)
    stand_in = Machine(RULES, game.person)
    while not game.verdict:
        stand_in.steer()
        game.person.drop()
        game.advance(1)
    assert game.verdict == "You win"
    assert game.person.lines >= RULES.race.lines > game.machine.well.lines


@pytest.mark.parametrize("speed", ["easy", "normal", "hard"])
def test_difficulty_is_the_speed_of_the_fall(speed):
    game = Game(RULES, 1, speed, race=True)
    start = game.person.top
    game.advance(1)
    assert game.person.top - start == RULES.speeds[speed]


def test_the_report_says_which_games_were_cut_off():
    result = CliRunner().invoke(app, ["measure", "--games", "2", "--cap", "10"])
    assert result.output.splitlines()[1:] == [
        "Seed 2: 10 lines (cut off)",
        "Median: at least 10 lines in 2 games, with 2 cut off at 10",
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--speed", "esay"], "did you mean 'easy'"),
        (["--set", "weights.hole=1"], "did you mean 'holes'"),
        (["--set", 'pieces.I.shape=[".."]'], 'needs at least one "#"'),
    ],
)
def test_a_mistake_is_named(options, message):
    with pytest.raises(InputError, match=message):
        CliRunner().invoke(app, ["race", *options], catch_exceptions=False)
