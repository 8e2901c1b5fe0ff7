"""What all of the game's scenes have in common, and what they may ask of the app that shows them."""

from typing import Protocol

import arcade

from ....engine.render.scene import Scene
from ...model.viewer_rules.appearance import KeysRule
from ...replay import Change, Footage
from ...rules.rulebook import Rulebook
from ..assets.resources import Resources
from ..assets.ui import Ui
from ..panels.notice import Notice, paint_notice
from ..state.match_setup import MatchSetup
from ..state.menu_choice import OfferedMods


class SceneHost(Protocol):
    """The state that scenes share, and the ways from one scene to another."""

    window: arcade.Window
    rules: Rulebook
    setup: MatchSetup
    mods: OfferedMods
    resources: Resources
    key_names: KeysRule
    keys: dict[int, str]
    notice: Notice | None
    is_muted: bool

    def key_for(self, action: str) -> str: ...
    def show(self, screen: "Screen") -> None: ...
    def show_menu(self, error_text: str = "") -> None: ...
    def use_rules(self, rules: Rulebook) -> None: ...
    def start_match(self, setup: MatchSetup) -> None: ...
    def show_battle(self, footage: Footage) -> object: ...
    def show_branch(self, footage: Footage, change: Change, words: str) -> None: ...
    def leave_branch(self) -> None: ...
    def resume(self) -> None: ...
    def show_channel(self, first: MatchSetup) -> None: ...
    def show_next(self) -> None: ...
    def open_workshop(self) -> None: ...
    def teach(self) -> None: ...
    def toggle_mod(self, name: str, setup: MatchSetup) -> None: ...
    def poll_rule_files(self) -> None: ...


class Screen(Scene):
    allows_reload = True  # whether a mod that was saved may be applied while this scene shows

    def __init__(self, app: SceneHost) -> None:
        super().__init__(app.resources.ui, app.keys)
        self.app = app
        self.actions["fullscreen"] = lambda: self.window.set_fullscreen(not self.window.fullscreen)

    @property
    def ui(self) -> Ui:
        return self.app.resources.ui

    def refresh(self) -> None:
        """Take up the app's canvas and keys, which change when the rules do."""
        self.canvas, self.keys = self.ui, self.app.keys

    def on_update(self, delta_time: float) -> None:
        if self.app.notice:
            self.app.notice.seconds -= delta_time
        super().on_update(delta_time)
        self.app.poll_rule_files()

    def draw_ui(self) -> None:
        """Draw the canvas, with the notice over it."""
        self.ui.draw()
        paint_notice(self.ui, self.app.notice)
        self.ui.draw()
