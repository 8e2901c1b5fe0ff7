"""One screen of a program. It turns Arcade's events into named actions and points from the top left."""

import math
from collections.abc import Callable, Mapping, Sequence

import arcade

from ..errors import InputError, unknown
from .box import Point
from .canvas import Canvas, Hotspot
from .render_target import RenderTarget

_LONGEST_FRAME = 0.25  # seconds; after a longer stall, time goes on from there instead of leaping
_CLICK_SLACK = 4  # points by which the pointer may move during a click


def bind_keys(names: Mapping[str, Sequence[str]]) -> dict[int, str]:
    """The action for each key's symbol, given the names of the keys for each action."""
    symbols = {name: symbol for name, symbol in vars(arcade.key).items() if name.isupper() and name[:4] != "MOD_"}
    for action, keys in names.items():
        for key in set(keys) - symbols.keys():
            raise InputError(f"the keys for {action}: {unknown('key', key, symbols)}")
    return {symbols[key]: action for action, keys in names.items() for key in keys}


class Scene(arcade.View):
    """A subclass fills in `actions` and `draw`, and any of `update`, `click`, `drag` and `scroll`."""

    def __init__(self, canvas: Canvas, keys: Mapping[int, str]) -> None:
        super().__init__()
        self.canvas = canvas
        self.actions: dict[str, Callable[[], None]] = {}
        self.held: set[str] = set()  # actions whose keys are down
        self.keys = keys
        self._grabbed: Hotspot | None = None
        self.is_pressed = False  # whether a mouse button is down
        self._dragged = 0.0  # points, since the button went down

    @property
    def hovering(self) -> Point | None:
        """Where the pointer is, if it is in the window with no button down and over nothing on the canvas."""
        pointer = self.canvas.pointer
        return None if pointer is None or self.is_pressed or self.canvas.hotspot_at(pointer) else pointer

    def update(self, seconds: float) -> None:
        """Let time pass."""

    def draw(self, target: RenderTarget) -> None:
        raise NotImplementedError

    def click(self, at: Point) -> None:
        """What lies behind the canvas was clicked, and not dragged."""

    def drag(self, dx: float, dy: float) -> None:
        """The pointer was dragged over what lies behind the canvas."""

    def scroll(self, notches: float, at: Point) -> None:
        """The wheel turned, away from the user if positive."""

    def on_update(self, delta_time: float) -> None:
        self.update(min(delta_time, _LONGEST_FRAME))

    def on_draw(self) -> None:
        size = max(self.window.width, 1), max(self.window.height, 1)
        self.draw(RenderTarget(size, self.window.get_pixel_ratio()))

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        if action := self.keys.get(symbol):
            self.held.add(action)
            if action in self.actions:
                self.actions[action]()

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        action = self.keys.get(symbol, "")
        self.held.discard(action)
        # Under X11, a key that goes down as "+" and comes up as "=" stays down for pyglet, which then ignores it.
        stuck: set[int] = getattr(self.window, "pressed_keys", set())
        stuck -= {twin for twin, same in self.keys.items() if same == action}

    def on_deactivate(self) -> None:
        self.held.clear()  # the release will go to another window
        self.canvas.pointer = None

    def on_hide_view(self) -> None:
        self.held.clear()
        self.canvas.forget()  # a click may come before the next scene is drawn
        self._grabbed, self.is_pressed = None, False

    def on_mouse_motion(self, x: int, y: int, dx: int, dy: int) -> None:
        self._point_at(x, y)

    def on_mouse_leave(self, x: int, y: int) -> None:
        self.canvas.pointer = None

    def on_mouse_press(self, x: int, y: int, button: int, modifiers: int) -> None:
        point = self._point_at(x, y)
        self._grabbed, self.is_pressed, self._dragged = self.canvas.hotspot_at(point), True, 0.0
        if self._grabbed and button == arcade.MOUSE_BUTTON_LEFT:
            self._grabbed.press(self.canvas.locate(point))

    def on_mouse_drag(self, x: int, y: int, dx: int, dy: int, _buttons: int, _modifiers: int) -> None:
        before, point = self.canvas.pointer, self._point_at(x, y)
        if self._grabbed and self._grabbed.drags:
            self._grabbed.press(self.canvas.locate(point))
        elif self.is_pressed and not self._grabbed and before:
            self._dragged += math.dist(point, before)
            self.drag(point[0] - before[0], point[1] - before[1])

    def on_mouse_release(self, x: int, y: int, button: int, modifiers: int) -> None:
        is_click = self.is_pressed and not self._grabbed and self._dragged <= _CLICK_SLACK
        if is_click and button == arcade.MOUSE_BUTTON_LEFT:
            self.click(self._point_at(x, y))
        self._grabbed, self.is_pressed = None, False

    def on_mouse_scroll(self, x: int, y: int, scroll_x: float, scroll_y: float) -> None:
        self.scroll(scroll_y, self._point_at(x, y))

    def _point_at(self, x: float, y: float) -> Point:
        self.canvas.pointer = x, self.window.height - 1 - y
        return self.canvas.pointer
