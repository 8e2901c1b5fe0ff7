"""Playing one case, with its checks and its disruptions."""

import traceback
from contextlib import suppress
from itertools import count
from random import Random
from typing import NamedTuple

import numpy as np

from ...engine.ecs import state_hash
from ...engine.errors import InputError
from ...engine.space.grid import Grid, extent
from ...game import Match
from ...game.match.commands import ReloadCommand
from ...game.match.reloading import RestartNeededError
from ...game.model.prices import goods
from ...game.systems.components import NOBODY, Identity, Position, Team
from .cases import Case, Disruption, draw_case
from .checks import InvariantChecker, InvariantError

MOST_TICKS = 6_000
MOST_UNIT_TICKS = 100_000
_LONGEST_STRIDE = 700  # ticks between checks, which come closer together early on, as some matches are very short
_REPLAYED = 40  # ticks
_PURCHASES = 40
_SCATTER = 100  # pixels


class CaseResult(NamedTuple):
    case: int
    fault: str | None = None
    state_hash: str = ""
    ticks: int = 0
    ended: bool = False


def attempt(number: int) -> CaseResult:
    """Play a case. Any exception becomes the result's `fault`."""
    try:
        return play(draw_case(number))
    except InvariantError as error:
        return CaseResult(number, str(error))
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        return CaseResult(number, f"{place.filename}:{place.lineno}: {type(error).__name__}: {error}")


def play(case: Case, most_ticks: int = MOST_TICKS) -> CaseResult:
    with case.start() as match:
        checker = InvariantChecker(match)
        checker.check()
        for checks in count():
            work = match.world[Team]["unit_ticks"].sum()
            if match.outcome or match.tick >= most_ticks or work >= MOST_UNIT_TICKS:
                break
            if disruption := case.disruptions.get(checks):
                _disrupt(match, case, disruption, checker)
                checker.check()
            checker.step(min(2 * match.tick + 5, _LONGEST_STRIDE, most_ticks - match.tick))
        result = match.run(0)
        return CaseResult(case.number, None, result.state_hash, result.ticks, match.outcome is not None)


def _disrupt(match: Match, case: Case, disruption: Disruption, checker: InvariantChecker) -> None:
    match disruption:
        case Disruption.RELOAD:
            with suppress(RestartNeededError):
                match.reload(case.shared.reloaded_rules)
        case Disruption.NEW_GENERALS:
            reloads = [one.rules for one in match.inputs if isinstance(one, ReloadCommand)]
            match.reload([case.shared.rules, *reloads][-1], case.next_generals)
        case Disruption.RESTORE:
            play_twice(match)
        case Disruption.TAKE_FRAMES:
            match.frame()  # from now on, events are kept
            match.step()
            match.frame()
        case Disruption.COMMANDS:
            _give_commands(match, Random(case.number), len(case.generals))
        case Disruption.PURCHASES:
            with checker.watching():
                buy_at_random(match, Random(case.number))


def _give_commands(match: Match, random: Random, teams: int) -> None:
    unit, team = random.choice(list(match.rules.units)), random.randint(1, teams)
    width, height = extent(match.world[Grid])
    start, goal = ((random.uniform(0, width), random.uniform(0, height)) for _ in range(2))
    match.order(match.spawn(unit, team, start, count=3), "move", goal)


def buy_at_random(match: Match, random: Random) -> None:
    """Most of these are refused. A building is put near something of its team, and so often on a unit."""
    world = match.world
    for _ in range(_PURCHASES):
        rows = np.flatnonzero(world[Identity]["team"] != NOBODY).tolist()
        if not rows:
            return
        row, name = random.choice(rows), random.choice(list(goods(match.rules)))
        team, (x, y) = world[Identity]["team"].item(row), (world[Position][axis].item(row) for axis in "xy")
        with suppress(InputError):
            if name in match.rules.buildings:
                match.buy(name, team, at=(x + random.gauss(0, _SCATTER), y + random.gauss(0, _SCATTER)))
            else:
                match.buy(name, team, random.choice((1, 1, 5)))


def play_twice(match: Match) -> None:
    """From a snapshot. The second time is timed, which makes Python run the ticks in place of the compiled loop."""
    moment = match.snapshot()
    match.step(_REPLAYED)
    first = state_hash(match.world)
    match.restore(moment)
    match.time_systems(True)
    match.step(_REPLAYED)
    match.time_systems(False)
    if state_hash(match.world) != first:
        raise InvariantError(f"a snapshot of tick {moment.state.tick:,} played on differently once it was restored")
