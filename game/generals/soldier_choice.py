"""What a general weighed when it last picked its next soldier, and how that is put to a spectator."""

from enum import IntEnum
from functools import lru_cache
from typing import Any, NamedTuple, NewType

import numpy as np

from ...engine.ecs import Array, Record, World, as_named, blank, helper
from ...engine.words import listed
from ..model.quantities import SIDES
from ..model.rules import GameRules
from .wording import plain

Finalists = NewType("Finalists", Array)
"""[team, place, field of `Score`]: the soldier that it picked, and the runner-up."""
ChoiceNames = NewType("ChoiceNames", tuple[str, ...])
"""The unit behind each `Score.kind`."""


class Readiness(IntEnum):
    """Whether a team can have a soldier. It considers only those from `TOO_DEAR` up."""

    UNWANTED = 0  # it is not for sale, or its `buy` weight is 0
    AT_LIMIT = 1
    NO_REQUIREMENT = 2
    NO_UPKEEP = 3
    NO_PRODUCER = 4
    NO_HOUSING = 5
    TOO_DEAR = 6  # saving for it would outlast its `patience`
    PRODUCERS_BUSY = 7
    CAN_START = 8


class Choice(Record):
    """One team's latest."""

    found: int  # a bit for each `Readiness` of a soldier that it did not weigh
    weighed: int  # soldiers
    is_racing: bool  # its army was smaller than its `scouts`
    knows_enemies: bool
    may_attack: bool  # its rival had a castle, and the smaller army
    is_far_ahead: bool  # by more than `sapper_lead`
    is_cut_off: bool  # no way led to that castle


class Score(NamedTuple):
    """One soldier's, with the terms that add up to it."""

    kind: float
    total: float
    luck: float
    haste: float
    variety: float
    edge: float
    favor: float  # from its `buy` weight
    support: float  # what it is worth more as a small part of an army
    siege: float  # and against buildings
    reach: float  # for one that can strike the enemy castle, while too few of its army can
    cheapness: float  # 0 for one that is within reach
    share: float  # no term: its share of the army
    speed: float  # likewise


_LACKS = {
    Readiness.AT_LIMIT: "room under its limit",
    Readiness.NO_REQUIREMENT: "a requirement",
    Readiness.NO_UPKEEP: "the means for its upkeep",
    Readiness.NO_PRODUCER: "a producer",
    Readiness.NO_HOUSING: "housing",
}
_TOTAL = Score._fields.index("total")


@helper
def note_score(choice: Choice, finalists: Array, score: Score) -> bool:
    """Keep it if it is one of the best two so far, and say whether it is the best."""
    is_best = choice.weighed == 0 or score.total > finalists[0, _TOTAL]
    if is_best or choice.weighed == 1 or score.total > finalists[1, _TOTAL]:
        for field in range(len(score)):
            finalists[1, field] = finalists[0, field] if is_best else score[field]
            finalists[0, field] = score[field] if is_best else finalists[0, field]
    choice.weighed += 1
    return is_best


def provide_choices(world: World, rules: GameRules) -> None:
    """They are forgotten when a reload changes the list of units."""
    if world.resources.get(ChoiceNames) != tuple(rules.units):
        world.provide(ChoiceNames, tuple(rules.units), saved=True)
        world.provide(Choice, blank(Choice, SIDES), saved=True)
        world.provide(Finalists, np.zeros((SIDES, 2, len(Score._fields))), saved=True)


def explain_choice(world: World, team: int, has_mines: bool) -> tuple[str | None, str]:
    """The soldier, if any, and a clause that says why. That is empty until the general has had to choose."""
    return _explain(as_named(world[Choice], team), world[Finalists][team].tobytes(), world[ChoiceNames], has_mines)


@lru_cache(maxsize=64)  # many frames go by between two choices
def _explain(choice: Any, finalists: bytes, names: tuple[str, ...], has_mines: bool) -> tuple[str | None, str]:
    if not choice.weighed:
        return None, _why_none(choice) if choice.found else ""
    best, second = map(Score._make, np.frombuffer(finalists).reshape(2, -1).tolist())
    why = _why_alone(choice) if choice.weighed == 1 else _why_better(choice, best, second, has_mines)
    return names[int(best.kind)], why.format(plain(names[int(second.kind)]))


def _why_none(choice: Choice) -> str:
    lacks = [words for readiness, words in _LACKS.items() if choice.found >> readiness & 1]
    if not lacks:
        return "no soldier that it would buy is for sale"
    return f"each soldier that it would buy lacked {listed(lacks, last=' or ')}"


def _why_alone(choice: Choice) -> str:
    faults = {Readiness.TOO_DEAR: "have to be saved for", Readiness.PRODUCERS_BUSY: "have to wait for a producer"}
    if found := [words for readiness, words in faults.items() if choice.found >> readiness & 1]:
        return f"its other choices would {' or '.join(found)}"
    return "it had no other choice of soldier"


def _why_better(choice: Choice, best: Score, second: Score, has_mines: bool) -> str:
    """From the term that favors it most over the runner-up, for which `{}` stands."""
    variety, is_rarer = best.variety - second.variety, best.share < second.share
    is_faster = best.speed > second.speed
    motive = "it likes speed" if not choice.is_racing else "it races for mines" if has_mines else "it wants scouts"
    foes = "the enemy's known army" if choice.knows_enemies else "an even mix, as it knows of no enemy army"
    gains = {
        "it rated this and {} alike": 0.0,
        f"this does better than {{}} against {foes}": best.edge - second.edge,
        f"{motive}, and this is faster than {{}}": (best.haste - second.haste) * is_faster,
        "{} is too weak a fighter for its speed to count": (best.haste - second.haste) * (not is_faster),
        "it likes variety, and had fewer of these than of {}": variety * is_rarer,
        # A greater weight also makes it mind less that it has many.
        "its buy weights favor this over {}": best.favor - second.favor + variety * (not is_rarer),
        "its army has few who help the others, and this helps more than {}": best.support - second.support,
        "its army has few who are good against buildings, and this is better at that than {}": best.siege
        - second.siege,
        "too few of its army can strike the enemy castle, which this can and {} cannot": best.reach - second.reach,
        "it could afford no soldier soon, and this costs less than {}": (best.cheapness - second.cheapness)
        * bool(best.cheapness),
        "it could not soon afford {}": -second.cheapness * (not best.cheapness),
        "chance tipped its choice between this and {}": best.luck - second.luck,
    }
    return max(gains, key=gains.__getitem__)
