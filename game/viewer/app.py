"""The window's program: which scene follows which, and the match that they share."""

import gc
import logging
import math
from contextlib import AbstractContextManager

import arcade

from ...engine.errors import InputError
from ...engine.render.scene import bind_keys
from ...engine.words import clock, spoken
from ..match.reloading import RestartNeededError
from ..model.viewer_rules.appearance import KeysRule
from ..replay import Change, Footage
from ..rules.file_watcher import RulesWatch
from ..rules.rulebook import Rulebook
from .branch_stack import Showing
from .endless_matches import Channel
from .match_setup import MatchSetup
from .match_view import MatchView
from .offered_mods import Repertoire
from .panels.keys import key_cap
from .panels.notice import Notice
from .replay_folder import shelve
from .resources import Resources
from .scenes.base import Screen
from .scenes.battle import BattleScene
from .scenes.loading import MusterScene
from .scenes.menu import MenuScene
from .scenes.result import ResultScene
from .scenes.what_if import WhatIfScene
from .workshop.launcher import Workshop
from .workshop.lessons import with_lessons

_SMALLEST_WINDOW = 480, 320
_READING_SECONDS = 8  # for a notice with a path in it


class App(AbstractContextManager["App"]):
    def __init__(self, window: arcade.Window, rules: Rulebook, billing: MatchSetup) -> None:
        self.window = window
        self.billing = billing
        self.rules = rules
        self.mods = Repertoire(rules)
        self.channel: Channel | None = None
        self._habits: tuple[float, set[str]] | None = None  # the speed and the hidden panels of the last match
        self.key_names = rules.viewer.keys
        self.keys = bind_keys(self.key_names.model_dump())
        self.studio = Resources(window.ctx, rules)
        self._battles: list[BattleScene] = []  # the first match, and then each branch of the one before
        self.notice: Notice | None = None
        self.is_muted = False
        self._watch = RulesWatch(rules)
        self.workshop = Workshop(self)
        window.set_minimum_size(*_SMALLEST_WINDOW)

    def __exit__(self, *_: object) -> None:
        self.workshop.close()
        self._watch.__exit__()
        if isinstance(screen := self.window.current_view, MusterScene):
            screen.abandon()
        self._end_match()

    def key_for(self, action: str) -> str:
        return " or ".join(map(key_cap, getattr(self.key_names, action)))

    def show(self, screen: Screen) -> None:
        screen.refresh()
        self.window.show_view(screen)

    def show_menu(self, complaint: str = "") -> None:
        self._end_match()
        self._dress_for(self.rules)
        self.billing, self.channel, self._habits = self.billing.salvaged(self.rules), None, None
        self.show(MenuScene(self, complaint))

    def show_muster(self, billing: MatchSetup) -> None:
        def prepare(_: object) -> Footage:
            billing.rehearse(self.rules)
            return Footage.live(billing.start(self.rules))

        self._end_match()
        self.billing = billing
        self.show(MusterScene(self, spoken(billing.scenario), prepare, self.show_battle, self.show_menu))

    def show_battle(self, footage: Footage) -> BattleScene:
        """A live match or a replay, which is closed when the spectator leaves it."""
        self._end_match()
        gc.collect()  # the last match's scenes hold textures in cycles, which look too small for Python to hurry over
        gc.freeze()  # what is left lasts the match, and searching it again would stall a frame for over 0.1 s
        if footage.match:
            self._dress_for(footage.tape.scenes[-1].stage.rules)
        show = self._broadcast_of(footage, self.channel)
        if self._habits:
            speed, show.hidden = self._habits
            show.playback.choose_speed(speed)
        if footage.tape.is_cut:
            details = f"{footage.tape.path.name} plays up to the cut, at {clock(show.playback.played)}."
            self.notice = Notice("This replay was cut short", details, _READING_SECONDS)
        self._put_on(Showing(show))
        return self._battles[-1]

    def show_what_if(self) -> None:
        self.show(WhatIfScene(self, self._battles[-1].showing))

    def show_branch(self, footage: Footage, change: Change, words: str) -> None:
        """A branch of the match that is on, from the same view. The `words` say what is different."""
        original = self._battles[-1].showing
        show, old = self._broadcast_of(footage), original.show
        show.hidden, show.insight.shows_mind = old.hidden, old.insight.shows_mind
        show.insight.general = old.insight.general
        show.playback.choose_speed(old.playback.speed)
        if not old.director.is_on:
            show.camera.look_at(old.camera.center, old.camera.zoom)
        self._put_on(Showing(show, original, change, words, show.playback.played))

    def leave_branch(self) -> None:
        if len(self._battles) > 1:
            self._battles.pop().show.playback.footage.__exit__()
            self.resume()
            if (showing := self._battles[-1].showing).has_missed_a_save:
                showing.has_missed_a_save = False
                self._apply(self.rules, self._battles[-1])

    def resume(self) -> None:
        """Go back to the match that is on."""
        self.studio = self._battles[-1].show.studio
        self.show(self._battles[-1])

    def save_replay(self) -> None:
        showing = self._battles[-1].showing
        if not (footage := showing.show.playback.footage).match:
            self.notice = Notice("This replay is saved already", str(footage.tape.path), _READING_SECONDS)
            return
        try:
            path = shelve(footage, "branch" if showing.original else "")
        except InputError as error:
            self.notice = Notice("The replay was not saved", str(error), _READING_SECONDS, is_error=True)
        else:
            self.notice = Notice("Replay saved", str(path), _READING_SECONDS)

    def show_result(self, battle: BattleScene) -> None:
        if battle.show.channel and (outcome := battle.show.playback.after.outcome):
            battle.show.channel.score(battle.show.stage, outcome)
        self.show(ResultScene(self, battle))

    def show_channel(self, first: MatchSetup) -> None:
        self.channel = Channel(first)
        self.show_next()

    def show_next(self) -> None:
        """The channel's next match, or else a rematch."""
        try:
            self.show_muster(self.channel.billing(self.rules) if self.channel else self.billing.rematch())
        except InputError as error:
            self.show_menu(str(error))

    def toggle_mod(self, name: str, billing: MatchSetup) -> None:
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
        if isinstance(screen, Screen) and screen.takes_news and (news := self._watch.news()):
            self._apply(news, screen)

    def _apply(self, news: Rulebook | InputError, screen: Screen) -> None:
        restart = self.key_for("restart")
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
            if self._battles and self._battles[-1].showing.is_from_replay:
                details.append("They are for the next match. A replay and its branches keep their own.")
            details += map(str, news.warnings)
            seconds = news.viewer.effects.notice_seconds * (1 + len(details))
            self.notice = Notice("Rules reloaded", "\n".join(details), seconds)

    def _adopt(self, rules: Rulebook, screen: Screen) -> bool:
        if not self._battles:
            self.billing = screen.selection.billing if isinstance(screen, MenuScene) else self.billing
            self.billing.seating(rules)  # the menu cannot show a scenario or general that is gone
            self._dress_for(rules)
            self.rules = rules
            self.show_menu()
            return False
        *originals, showing = self._battles[-1].showing
        if showing.is_from_replay or not (recorder := showing.show.playback.footage.recorder):
            self.rules = rules
            return False
        changed = showing.changed(rules)
        outfit = self._outfit(changed.for_scenario(self.billing.scenario))  # first, since bad art must change nothing
        try:
            begins_differently = recorder.match.reload(with_lessons(changed, recorder.match))
        except RestartNeededError:
            self.rules = rules
            raise
        self.rules, (self.key_names, self.keys, self.studio) = rules, outfit
        recorder.script.clear()  # a branch's script would put the original's later rules back
        for original in originals:
            original.has_missed_a_save = True
        showing.show.restage(self.studio)
        screen.refresh()
        return begins_differently

    def _broadcast_of(self, footage: Footage, channel: Channel | None = None) -> MatchView:
        return MatchView(self.studio, footage, self.window.size, channel)

    def _put_on(self, showing: Showing) -> None:
        self._battles.append(BattleScene(self, showing))
        self.resume()

    def _dress_for(self, rules: Rulebook) -> None:
        self.key_names, self.keys, self.studio = self._outfit(rules)

    def _outfit(self, rules: Rulebook) -> tuple[KeysRule, dict[int, str], Resources]:
        """The keys and the studio for some rules. A scenario or a save may have changed how things look."""
        return rules.viewer.keys, bind_keys(rules.viewer.keys.model_dump()), self.studio.for_rules(rules)

    def _end_match(self) -> None:
        gc.unfreeze()
        while self._battles:
            show = self._battles.pop().show
            self._habits = show.playback.speed, show.hidden
            show.playback.footage.__exit__()
        if self.notice and not self.notice.is_error and self.notice.seconds == math.inf:
            self.notice = None  # the restart that it offered
