"""The scenes import Arcade, so each test imports its own once the window is open."""

from tetris import game as tetris
from tetris import rules as tetris_rules
from tictactoe import game as tictactoe
from tictactoe import rules as tictactoe_rules


def press(scene, action):
    symbol = next(symbol for symbol, name in scene.keys.items() if name == action)
    scene.on_key_press(symbol, 0)
    scene.on_key_release(symbol, 0)
    scene.on_draw()


def test_a_click_takes_a_square_and_the_machine_answers(window):
    from tictactoe.window import BoardScene

    scene = BoardScene(tictactoe.Game(tictactoe_rules.load_rules(), first=True))
    scene.on_draw()
    for _ in range(2):  # the second finds the square taken
        scene.on_mouse_press(window.width // 2, window.height // 2, 1, 0)
    assert scene.game.position == (-1, 0, 0, 0, 1, 0, 0, 0, 0)
    press(scene, "second")
    assert "Your move as O" in scene.canvas.texts


def test_keys_move_the_persons_piece_except_in_a_pause(window):
    from tetris.window import WellsScene

    scene = WellsScene(tetris.Game(tetris_rules.load_rules(), 1, "normal", race=True))
    person = scene.game.person
    start = person.left
    for action in "left", "pause", "left":
        press(scene, action)
    assert person.left == start - 1
    assert {"Paused", "You: 0 lines", "Machine: 0 lines"} <= scene.canvas.texts.keys()
    for action in "pause", "drop":
        press(scene, action)
    assert (person.dealt, scene.game.machine.well.dealt) == (2, 1)
