"""The window's program: which scene follows which, and the match that they share."""

import gc
import logging
import math
from contextlib import AbstractContextManager

import arcade

from ...engine.errors import InputError
from ...engine.render.scene import bind_keys
from ..reloading import RestartNeededError
from ..replay import Footage
from ..rulebook import Rulebook
from ..watching import RulesWatch
from .billing import Billing
from .broadcast import Broadcast
from .channel import Channel
from .panels.notice import Notice
from .repertoire import Repertoire
from .scenes.battle import BattleScene
from .scenes.menu import MenuScene
from .scenes.muster import MusterScene
from .scenes.result import ResultScene
from .scenes.screen import Screen
from .studio import Studio
from .workshop.door import Workshop
from .workshop.lessons import with_lessons

_SMALLEST_WINDOW = 480, 320


class Theater(AbstractContextManager["Theater"]):
    def __init__(self, window: arcade.Window, rules: Rulebook, billing: Billing) -> None:
        self.window = window
        self.billing = billing
        self.rules = rules
        self.mods = Repertoire(rules)
        self.channel: Channel | None = None
        self._habits: tuple[float, set[str]] | None = None  # the speed and the hidden panels of the last match
        self.keys = bind_keys(rules.viewer.keys.model_dump())
        self.studio = Studio(window.ctx, rules)
        self._broadcast: Broadcast | None = None
        self.notice: Notice | None = None
        self.is_muted = False
        self._watch = RulesWatch(rules)
        self.workshop = Workshop(self)
        window.set_minimum_size(*_SMALLEST_WINDOW)

    def __exit__(self, *_: object) -> None:
        self.workshop.close()
        self._watch.__exit__()
        self._end_match()

    def show(self, screen: Screen) -> None:
        screen.refresh()
        self.window.show_view(screen)

    def show_menu(self, complaint: str = "") -> None:
        self._end_match()
        self._dress_for(self.rules)
        self.billing, self.channel, self._habits = self.billing.salvaged(self.rules), None, None
        self.show(MenuScene(self, complaint))

    def show_muster(self, billing: Billing) -> None:
        self._end_match()
        self.billing = billing
        self.show(MusterScene(self))

    def show_battle(self, footage: Footage) -> None:
        self._end_match()
        gc.collect()  # the last match's scenes hold textures in cycles, which look too small for Python to hurry over
        self._dress_for(footage.tape.scenes[-1 if footage.match else 0].stage.rules)
        self._broadcast = Broadcast(self.studio, footage, self.window.size, self.channel)
        if self._habits:
            speed, self._broadcast.hidden = self._habits
            self._broadcast.playback.choose_speed(speed)
        self.show(BattleScene(self, self._broadcast))

    def show_result(self, battle: BattleScene) -> None:
        if self.channel and (outcome := battle.show.playback.after.outcome):
            self.channel.score(battle.show.stage, outcome)
        self.show(ResultScene(self, battle))

    def show_channel(self, first: Billing) -> None:
        self.channel = Channel(first)
        self.show_next()

    def show_next(self) -> None:
        """The channel's next match, or else a rematch."""
        try:
            self.show_muster(self.channel.billing(self.rules) if self.channel else self.billing.rematch())
        except InputError as error:
            self.show_menu(str(error))

    def toggle_mod(self, name: str, billing: Billing) -> None:
        """Switch a shipped mod in the menu, and watch the files of the rules that result."""
        self.billing = billing
        try:
            self.rules = self.mods.toggle(self.rules, name)
        except InputError as error:
            self.show_menu(str(error))
        else:
            self._watch.__exit__()
            self._watch = RulesWatch(self.rules)
            self.show_menu()

    def take_news(self) -> None:
        """If a mod has been saved, go on under the new rules, or keep the last good ones and say why."""
        screen = self.window.current_view
        if isinstance(screen, MusterScene) or not isinstance(screen, Screen) or not (news := self._watch.news()):
            return
        restart = " or ".join(self.studio.rules.viewer.keys.restart)
        try:
            if isinstance(news, InputError):
                raise news
            begins_differently = self._adopt(news, screen)
        except RestartNeededError as error:
            self.notice = Notice(f"Press {restart} to restart with the new rules", f"They cannot apply now: {error}.")
        except InputError as error:
            logging.getLogger("crenel").error("%s", error)
            self.notice = Notice("That save has a mistake, so the last good rules stay", str(error), is_error=True)
        else:
            details = [
                f"Press {restart} to restart, and see the new starting gold and armies too."
            ] * begins_differently
            details += map(str, news.warnings)
            seconds = news.viewer.effects.notice_seconds * (1 + len(details))
            self.notice = Notice("Rules reloaded", "\n".join(details), seconds)

    def _adopt(self, rules: Rulebook, screen: Screen) -> bool:
        if not self._broadcast:
            self.billing = screen.selection.billing if isinstance(screen, MenuScene) else self.billing
            self.billing.seating(rules)  # the menu cannot show a scenario or general that is gone
            self.keys, self.studio = self._outfit(rules)
            self.rules = rules
            self.show_menu()
            return False
        if not (match := self._broadcast.playback.footage.match):
            self.rules = rules  # for the next match; a replay keeps its own
            return False
        outfit = self._outfit(rules.for_scenario(self.billing.scenario))  # first, since bad art must change nothing
        try:
            begins_differently = match.reload(with_lessons(rules, match))
        except RestartNeededError:
            self.rules = rules
            raise
        self.rules, (self.keys, self.studio) = rules, outfit
        self._broadcast.restage(self.studio)
        screen.refresh()
        return begins_differently

    def _dress_for(self, rules: Rulebook) -> None:
        self.keys, self.studio = self._outfit(rules)

    def _outfit(self, rules: Rulebook) -> tuple[dict[int, str], Studio]:
        """The keys and the studio for some rules. A scenario or a save may have changed how things look."""
        return bind_keys(rules.viewer.keys.model_dump()), self.studio.for_rules(rules)

    def _end_match(self) -> None:
        if show := self._broadcast:
            self._habits, self._broadcast = (show.playback.speed, show.hidden), None
            show.playback.footage.__exit__()
        if self.notice and not self.notice.is_error and self.notice.seconds == math.inf:
            self.notice = None  # the restart that it offered
