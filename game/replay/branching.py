"""What if: playing a recorded match again from its seed, and letting it go another way from some moment on."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np

from ...engine.errors import InputError, check_known
from ...engine.rules import RulesError, setting_layer
from ...engine.rules.layers import lookup
from ...engine.words import listed
from ..match.commands import MatchCommand, ReloadCommand
from ..match.match import Match
from ..model.frame import Frame
from ..model.scenarios import ScenarioRule
from ..rules.mods import LoadOrder
from ..rules.plugin_loading import Plugins
from ..rules.rulebook import Rulebook
from .block_index import Segment
from .footage import Footage
from .recorder import Recorder
from .tape import Tape

_COMPARED = ["id", "kind", "team", "x", "y", "health"]
_FIXED_KEYS = ("map", "generals", "difficulty", "factions", "alliances")  # of a scenario: a replay names its own
_REFUSAL = "this replay can be watched but not branched, since playing it again gives another match"
_STRIDE = 100  # ticks between reports of progress


class UnbranchableError(InputError):
    """A replay that can be watched, but not played again."""


@dataclass(frozen=True)
class Change:
    """What is to be different. Mods and settings go on top of all the rules that the match has."""

    generals: Mapping[int, str] = field(default_factory=dict)
    """The new general of some teams, which count from 1."""
    mods: Sequence[str] = ()
    settings: Sequence[str] = ()

    def __bool__(self) -> bool:
        return bool(self.generals or self.mods or self.settings)

    def applied_to(self, rules: Rulebook) -> Rulebook:
        """The rules with its mods and settings on top. A mod that they have already is not applied twice."""
        order = LoadOrder(self.mods).checked()
        if missing := order.missing_plugins(rules.plugins.names):
            raise RulesError(missing)
        layers = [mod.layer for mod in order.mods if mod.name not in rules.mod_names]
        if self.mods and not layers:
            raise InputError(f"this match has {listed([mod.name for mod in order.mods])} already")
        return rules.topped([*layers, *map(setting_layer, self.settings)])

    def check_has_effect(self, scenario: str, resources: Collection[str], tick: int) -> None:
        """Refuse a setting that could make no difference, or the branch would seem to show that it does not matter."""
        for setting in self.settings:
            values = setting_layer(setting).values
            if any(lookup(values, ("scenarios", scenario, key)) is not None for key in _FIXED_KEYS):
                raise InputError(
                    f"{setting}: a branch has the map, generals, handicaps, factions and alliances of its match"
                )
            keys = [("scenarios", scenario, key) for key in ScenarioRule.model_fields if key != "overrides"]
            starts = [("resources", name, "start") for name in values.get("resources", ()) if name in resources]
            if tick and any(lookup(values, key) is not None for key in [("rules", "starting_gold"), *starts, *keys]):
                raise InputError(f"{setting}: this counts only as a match starts, so branch from 0:00")

    def as_reload(self, original: ReloadCommand, tick: int) -> ReloadCommand:
        rules, teams = self.applied_to(original.rules), len(original.generals)
        if absent := self.generals.keys() - range(1, teams + 1):
            raise InputError(f"this match has teams 1 to {teams}, not {min(absent)}")
        generals = [self.generals.get(team, name) for team, name in enumerate(original.generals, 1)]
        for name in generals:
            check_known("general", name, rules.generals)
        return ReloadCommand(tick, rules, generals)


def branch(
    original: Footage,
    tick: int,
    change: Change | None = None,
    plugins: Plugins | None = None,
    on_progress: Callable[[float], object] = lambda _: None,
) -> Footage:
    """A live match that has been played up to `tick` just as the original was, and has then taken on the change.

    Each later command of the original enters the branch too, as far as it still can, and each reload under the same
    change. From tick 0, the change also applies to the starting gold and armies.
    `on_progress` is called with the share of the work that is done.
    """
    if original.recorder:
        original.recorder.flush()
    tape, tick = original.tape, min(max(tick, 0), original.end)
    change, opening = change or Change(), tape.segments[0].record
    spec, needed = opening.spec, opening.rules.plugins.names
    change.check_has_effect(spec.scenario, tape.segments[0].stage.rules.resources, tick)
    if needed and not (plugins and plugins.names):
        raise UnbranchableError(f"to branch this replay, give its plug-ins with --plugin: {', '.join(needed)}")
    with ExitStack() as on_failure:
        copy = on_failure.enter_context(Tape.blank())
        log = list(_commands(tape, copy.art.copy_from(tape.art), plugins if needed else None))
        first = next(one for one in log if isinstance(one, ReloadCommand))  # how the original began
        later = [one for one in log if one is not first]
        script = _script(first, later, tick, change)
        work = tape.last_tick + tick or 1
        _check_repeats(partial(spec.start, first.rules), later, tape, lambda done: on_progress(done / work))

        rules = change.applied_to(first.rules) if change and not tick else first.rules
        recorder = Recorder(on_failure.enter_context(spec.start(rules)), copy, script, watched=True)
        footage = Footage(copy, recorder)
        while footage.end < tick and not recorder.match.outcome:
            footage.extend(min(footage.end + _STRIDE, tick))
            on_progress((tape.last_tick + footage.end) / work)
        recorder.apply_script()
        on_failure.pop_all()
    return footage


def _commands(tape: Tape, art: Path, plugins: Plugins | None) -> Iterator[MatchCommand]:
    """A tape's log, with each segment as a reload of its rules."""
    for one in tape.log:
        if isinstance(one, Segment):
            yield ReloadCommand(one.tick, one.record.rules.open(tape.path.name, art, plugins), one.record.generals)
        else:
            yield one


def _script(first: ReloadCommand, log: list[MatchCommand], tick: int, change: Change) -> list[MatchCommand]:
    """The commands for the branch: the original's, with the change put in at `tick` and into each later reload."""
    if not change:
        return log
    script, later = [one for one in log if one.tick <= tick], [one for one in log if one.tick > tick]
    current = [first, *(one for one in script if isinstance(one, ReloadCommand))][-1]
    script.append(change.as_reload(current, tick))
    can_reload = True
    for command in later:
        if not isinstance(command, ReloadCommand):
            script.append(command)
        elif can_reload:
            try:
                script.append(change.as_reload(command, command.tick))
            except InputError:
                can_reload = False  # this reload took away something that the change needs
    return script


def _check_repeats(
    start: Callable[[], Match], log: list[MatchCommand], tape: Tape, on_progress: Callable[[int], object]
) -> None:
    """The whole match must come out as it did, or a difference could not be put down to the change."""
    past = [one for one in log if one.tick < tape.last_tick]
    try:
        with start() as match:
            for command in [*past, None]:
                end = command.tick if command else tape.last_tick
                while match.tick < end and not match.outcome:
                    match.step(min(end - match.tick, _STRIDE))
                    on_progress(match.tick)
                if command:
                    match.apply(command)
            # The last frame may have been taken before or after any command of its own tick.
            for command in [None, *log[len(past) :]]:
                if command:
                    match.apply(command)
                if _agree(match.frame(), tape.last_frame):
                    return
    except InputError as error:
        raise UnbranchableError(f"{_REFUSAL}: {error}") from error
    plugins = tape.segments[0].record.rules.plugins.names
    others = (
        f"it needs these plug-ins as they were: {', '.join(plugins)}"
        if plugins
        else "a program wrote to its components"
    )
    raise UnbranchableError(f"{_REFUSAL}: either this release no longer plays it the same way, or {others}")


def _agree(one: Frame, other: Frame) -> bool:
    totals = [(frame.tick, frame.outcome, [(team.gold, team.losses) for team in frame.teams]) for frame in (one, other)]
    return totals[0] == totals[1] and all(np.array_equal(one.figures[name], other.figures[name]) for name in _COMPARED)
