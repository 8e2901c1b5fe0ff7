"""What if: playing a recorded match again from its seed, and letting it go another way from some moment on."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from ...engine.errors import InputError
from ...engine.rules import setting_layer
from ...engine.rules.layers import lookup
from ...engine.words import listed
from ..match.match import Input, Match
from ..model.frame import Frame
from ..model.scenarios import ScenarioRule
from ..rules.mods import LoadOrder
from ..rules.plugin_loading import Plugins
from ..rules.rulebook import Rulebook
from .footage import Footage
from .recorder import Recorder
from .tape import Tape

_FATE = ["id", "kind", "team", "x", "y", "health"]
_KEPT = ("map", "generals", "difficulty")  # of a scenario: a replay names its own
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
        """A mod that the rules have is not applied twice."""
        order = LoadOrder(self.mods).checked()
        layers = [mod.layer for mod in order.mods if mod.name not in rules.mod_names]
        if self.mods and not layers:
            raise InputError(f"this match has {listed([mod.name for mod in order.mods])} already")
        return rules.topped([*layers, *map(setting_layer, self.settings)])

    def check_bears_on(self, scenario: str, tick: int) -> None:
        """Refuse a setting that could make no difference, or the branch would seem to show that it does not matter."""
        for setting in self.settings:
            values = setting_layer(setting).values
            if any(lookup(values, ("scenarios", scenario, key)) is not None for key in _KEPT):
                raise InputError(f"{setting}: a branch has the map, generals and handicaps of its match")
            keys = [("scenarios", scenario, key) for key in ScenarioRule.model_fields if key != "overrides"]
            if tick and any(lookup(values, key) is not None for key in [("rules", "starting_gold"), *keys]):
                raise InputError(f"{setting}: this counts only as a match starts, so branch from 0:00")

    def leaders(self, generals: Sequence[str]) -> list[str]:
        if strays := self.generals.keys() - range(1, len(generals) + 1):
            raise InputError(f"this match has teams 1 to {len(generals)}, not {min(strays)}")
        return [self.generals.get(team, name) for team, name in enumerate(generals, 1)]


def branch(
    original: Footage,
    tick: int,
    change: Change | None = None,
    plugins: Plugins | None = None,
    tell: Callable[[float], object] = lambda _: None,
) -> Footage:
    """A live match that has been played up to `tick` just as the original was, and has then taken on the change.

    Whatever entered the original later, such as a reload, enters the branch too, under the same change. From tick 0,
    the change also bears on the starting gold and armies.
    `tell` hears what share of the work is done.
    """
    if original.recorder:
        original.recorder.catch_up()
    tape, tick = original.tape, min(max(tick, 0), original.end)
    change, spec = change or Change(), tape.scenes[0].act.spec
    change.check_bears_on(spec.scenario, tick)
    needed = tape.scenes[0].act.rules.plugins.names
    if needed and not (plugins and plugins.names):
        raise UnbranchableError(f"to branch this replay, give its plug-ins with --plugin: {', '.join(needed)}")
    with ExitStack() as on_failure:
        copy = on_failure.enter_context(Tape.blank())
        art = copy.gallery.borrow(tape.gallery)
        first, *later = (
            Input(at, act.rules.open(tape.path.name, art, plugins if needed else None), act.generals)
            for at, act, _ in tape.scenes
        )
        script = _script([first, *later], tick, change)
        work = tape.last_tick + tick or 1
        _check_repeats(partial(spec.start, first.rules), later, tape, lambda done: tell(done / work))

        opening = change.applied_to(first.rules) if change and not tick else first.rules
        recorder = Recorder(on_failure.enter_context(spec.start(opening)), copy, script, watched=True)
        footage = Footage(copy, recorder)
        while footage.end < tick and not recorder.match.outcome:
            footage.extend(min(footage.end + _STRIDE, tick))
            tell((tape.last_tick + footage.end) / work)
        recorder.take_cues()
        on_failure.pop_all()
    return footage


def _script(log: list[Input], tick: int, change: Change) -> list[Input]:
    """All that is to enter the branch. The first of `log` is how the original began."""
    past = sum(entry.tick <= tick for entry in log) or 1
    if not change:
        return log[1:]
    script = log[1:past]
    for at, rules, generals in log[past - 1 :]:
        try:
            entry = Input(max(at, tick), change.applied_to(rules), change.leaders(generals))
        except InputError:
            if at <= tick:
                raise
            break  # this reload took away something that the change needs, so the branch does without it
        if at > tick and not entry.rules.generals.keys() >= set(entry.generals):
            break
        script.append(entry)
    return script


def _check_repeats(start: Callable[[], Match], log: list[Input], tape: Tape, tell: Callable[[int], object]) -> None:
    """The whole match must come out as it did, or a difference could not be put down to the change."""
    refusal = "this replay can be watched but not branched, since this release no longer plays its match the same way"
    try:
        with start() as match:
            for at, rules, generals in [*log, (tape.last_tick, None, None)]:
                while match.tick < at and not match.outcome:
                    match.step(min(at - match.tick, _STRIDE))
                    tell(match.tick)
                if rules:
                    match.reload(rules, generals)
            is_same = _agree(match.frame(), tape.last_frame)
    except InputError as error:
        raise UnbranchableError(f"{refusal}: {error}") from error
    if not is_same:
        raise UnbranchableError(refusal)


def _agree(one: Frame, other: Frame) -> bool:
    books = [(frame.tick, frame.outcome, [(team.gold, team.losses) for team in frame.teams]) for frame in (one, other)]
    return books[0] == books[1] and all(np.array_equal(one.figures[name], other.figures[name]) for name in _FATE)
