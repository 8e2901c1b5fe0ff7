"""Who led a match in army value, and how early the lead told the winner.

`sides` are the teams of each alliance, such as [[1, 3], [2, 4]], with a team that has no ally as a side of its own.
"""

from collections.abc import Sequence

import numpy as np

from ....game import Result

Sides = Sequence[Sequence[int]]


def leaders(result: Result, sides: Sides) -> list[int | None]:
    """At each sample, the index of the side whose armies are worth more than any other's, or None on a tie."""
    teams = np.array([team.history.get("army_value", []) for team in result.teams])
    values = np.array([teams[[team - 1 for team in side]].sum(axis=0) for side in sides])
    is_best = np.isclose(values, values.max(axis=0))
    return [int(best.argmax()) if best.sum() == 1 else None for best in is_best.T]


def decided_at(result: Result, sides: Sides) -> float | None:
    """The share of the match from which the winning side leads for good. It is 1 if it won without the lead.

    A draw has none.
    """
    if (winner := _winning_side(result, sides)) is None:
        return None
    found = leaders(result, sides)
    first = next((number + 1 for number in reversed(range(len(found))) if found[number] != winner), 0)
    return 1.0 if first == len(found) else first * result.period / result.seconds


def half_time_leader_wins(result: Result, sides: Sides) -> bool | None:
    """It goes by the last sample of the first half. It is None for a draw, or if nobody led then."""
    winner, found = _winning_side(result, sides), leaders(result, sides)
    if winner is None or not found:
        return None
    leader = found[int(result.seconds / 2 / result.period)]
    return None if leader is None else leader == winner


def _winning_side(result: Result, sides: Sides) -> int | None:
    return next((number for number, side in enumerate(sides) if result.winner in side), None)
