"""The application: which scene follows which, the open match and its branches, and reloading saved mods."""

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
from .assets.resources import Resources
from .panels.keys import key_cap
from .panels.notice import READING_SECONDS, Notice
from .scenes.base import Screen
from .scenes.battle import BattleScene
from .scenes.loading import LoadingScene
from .scenes.menu import MenuScene
from .state.endless_matches import Channel
from .state.match_setup import MatchSetup
from .state.menu_choice import OfferedMods
from .view.branch_stack import OpenMatch
from .view.footage_loading import start_live
from .view.match_view import MatchView
from .workshop.launcher import WorkshopLauncher
from .workshop.lessons import with_lessons

_SMALLEST_WINDOW = 480, 320


class App(AbstractContextManager["App"]):
    def __init__(self, window: arcade.Window, rules: Rulebook, setup: MatchSetup) -> None:
        self.window = window
        self.setup = setup
        self.rules = rules
        self.mods = OfferedMods(rules)
        self.channel: Channel | None = None
        self._last_settings: tuple[float, set[str]] | None = None  # the speed and the hidden panels of the last match
        self.key_names = rules.viewer.keys
        self.keys = bind_keys(self.key_names.model_dump())
        self.resources = Resources(window.ctx, rules)
        self._battles: list[BattleScene] = []  # the first match, and then each branch of the one before
        self.notice: Notice | None = None
        self.is_muted = False
        self._watch, self._watched_mods = RulesWatch(rules), rules.mod_names
        self.workshop = WorkshopLauncher(self)
        window.set_minimum_size(*_SMALLEST_WINDOW)

    def __exit__(self, *_: object) -> None:
        self.workshop.close()
        self._watch.__exit__()
        if isinstance(screen := self.window.current_view, LoadingScene):
            screen.job.cancel(wait=True)
        self._end_match()

    def run(self) -> None:
        """Show the window until it is closed."""
        self.window.set_visible(True)
        self.window.run()

    def key_for(self, action: str) -> str:
        return " or ".join(map(key_cap, getattr(self.key_names, action)))

    def show(self, screen: Screen) -> None:
        screen.refresh()
        self.window.show_view(screen)

    def show_menu(self, error_text: str = "") -> None:
        self._end_match()
        self.setup, self.channel, self._last_settings = self.setup.adapted_to(self.rules), None, None
        self.use_rules(self.rules.only_for(self.setup.scenario))
        self._watch_mods()
        self.show(MenuScene(self, error_text))

    def use_rules(self, rules: Rulebook) -> None:
        self._load_assets(rules)
        self.rules = rules

    def start_match(self, setup: MatchSetup) -> None:
        self._end_match()
        self.setup, self.rules = setup, self.rules.only_for(setup.scenario)
        self._watch_mods()
        title = spoken(setup.scenario)
        self.show(LoadingScene(self, title, lambda _: start_live(setup, self.rules), self.show_battle, self.show_menu))

    def show_battle(self, footage: Footage) -> BattleScene:
        """A live match or a replay, which is closed when the spectator leaves it."""
        self._end_match()
        gc.collect()  # the last match's scenes hold textures in cycles, which look too small for Python to hurry over
        gc.freeze()  # what is left lasts the match, and searching it again would stall a frame for over 0.1 s
        if footage.match:
            self._load_assets(footage.tape.segments[-1].stage.rules)
        view = MatchView(self.resources, footage, self.window.size, self.channel)
        if self._last_settings:
            speed, view.hidden = self._last_settings
            view.playback.choose_speed(speed)
        if footage.tape.is_cut:
            details = f"{footage.tape.path.name} plays up to the cut, at {clock(view.playback.played)}."
            self.notice = Notice("This replay was cut short", details, READING_SECONDS)
        self._push(OpenMatch(view))
        return self._battles[-1]

    def show_branch(self, footage: Footage, change: Change, words: str) -> None:
        """A branch of the open match, from the same view. The `words` say what is different."""
        original = self._battles[-1].open_match
        view, old = MatchView(self.resources, footage, self.window.size), original.view
        view.hidden, view.insight.shows_mind = old.hidden, old.insight.shows_mind
        view.show_team_view(old.playback.team)
        view.insight.general = old.insight.general
        view.playback.choose_speed(old.playback.speed)
        if not old.director.is_on:
            view.camera.look_at(old.camera.center, old.camera.zoom)
        self._push(OpenMatch(view, original, change, words, view.playback.played))

    def leave_branch(self) -> None:
        if len(self._battles) > 1:
            self._battles.pop().view.playback.footage.__exit__()
            self.resume()
            if (open_match := self._battles[-1].open_match).has_missed_a_save:
                open_match.has_missed_a_save = False
                self._apply(self.rules, self._battles[-1])

    def resume(self) -> None:
        """Go back to the open match."""
        self.resources = self._battles[-1].view.resources
        self.show(self._battles[-1])

    def open_workshop(self) -> None:
        self.workshop.open()

    def teach(self) -> None:
        self.workshop.teach(self._battles[-1], self._battles[-1].view)

    def show_channel(self, first: MatchSetup) -> None:
        self.channel = Channel(first)
        self.show_next()

    def show_next(self) -> None:
        """The channel's next match, or else a rematch."""
        try:
            self.start_match(self.channel.next_setup(self.rules) if self.channel else self.setup.rematch())
        except InputError as error:
            self.show_menu(str(error))

    def toggle_mod(self, name: str, setup: MatchSetup) -> None:
        """Switch a shipped mod in the menu."""
        self.setup = setup
        try:
            self.rules = self.mods.toggle(self.rules, name)
        except InputError as error:
            self.show_menu(str(error))
        else:
            self.show_menu()

    def poll_rule_files(self) -> None:
        """If a mod has been saved, go on under the new rules, or keep the last good ones and say why."""
        screen = self.window.current_view
        if isinstance(screen, Screen) and screen.allows_reload and (loaded := self._watch.take_latest()):
            self._apply(loaded, screen)

    def _apply(self, loaded: Rulebook | InputError, screen: Screen) -> None:
        """Take on the rules that were just loaded, if that worked, and say in a notice what came of it."""
        restart = self.key_for("restart")
        try:
            if isinstance(loaded, InputError):
                raise loaded
            begins_differently = self._adopt(loaded, screen)
        except RestartNeededError as error:
            self.notice = Notice(f"Press {restart} to restart with the new rules", f"They cannot apply now: {error}.")
        except InputError as error:
            logging.getLogger("crenel").error("%s", error)
            self.notice = Notice("That save has a mistake, so the last good rules stay", str(error), is_error=True)
        else:
            advice = f"Press {restart} to restart, and see the new starting gold and armies too."
            details = [advice] if begins_differently else []
            if self._battles and self._battles[-1].open_match.is_from_replay:
                details.append("They are for the next match. A replay and its branches keep their own.")
            details += map(str, loaded.warnings)
            seconds = loaded.viewer.effects.notice_seconds * (1 + len(details))
            self.notice = Notice("Rules reloaded", "\n".join(details), seconds)

    def _adopt(self, rules: Rulebook, screen: Screen) -> bool:
        """Switch the menu or the live match to `rules`. Returns whether a restart would begin differently."""
        if not self._battles:
            self.setup = screen.choice.setup if isinstance(screen, MenuScene) else self.setup
            self.setup.lineup(rules)  # the menu cannot show a scenario or general that is gone
            self.use_rules(rules.only_for(self.setup.scenario))
            self.show_menu()
            return False
        *originals, open_match = self._battles[-1].open_match
        if open_match.is_from_replay or not (recorder := open_match.view.playback.footage.recorder):
            self.rules = rules
            return False
        changed = open_match.changed(rules)
        assets = self._assets_for(changed.for_scenario(self.setup.scenario))  # first, since bad art must change nothing
        try:
            begins_differently = recorder.match.reload(with_lessons(changed, recorder.match))
        except RestartNeededError:
            self.rules = rules
            raise
        self.rules, (self.key_names, self.keys, self.resources) = rules, assets
        recorder.script.clear()  # a branch's script would put the original's later rules back
        for original in originals:
            original.has_missed_a_save = True
        open_match.view.set_stage(self.resources)
        screen.refresh()
        return begins_differently

    def _watch_mods(self) -> None:
        """Watch the files of the present rules, if they have other mods than before."""
        if self.rules.mod_names != self._watched_mods:
            self._watch.__exit__()
            self._watch, self._watched_mods = RulesWatch(self.rules), self.rules.mod_names

    def _push(self, open_match: OpenMatch) -> None:
        self._battles.append(BattleScene(self, open_match))
        self.resume()

    def _load_assets(self, rules: Rulebook) -> None:
        self.key_names, self.keys, self.resources = self._assets_for(rules)

    def _assets_for(self, rules: Rulebook) -> tuple[KeysRule, dict[int, str], Resources]:
        """The keys and the resources for some rules. A scenario or a save may have changed how things look."""
        return rules.viewer.keys, bind_keys(rules.viewer.keys.model_dump()), self.resources.for_rules(rules)

    def _end_match(self) -> None:
        gc.unfreeze()
        while self._battles:
            view = self._battles.pop().view
            self._last_settings = view.playback.speed, view.hidden
            view.playback.footage.__exit__()
        if self.notice and not self.notice.is_error and self.notice.seconds == math.inf:
            self.notice = None  # the restart that it offered
