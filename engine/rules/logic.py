"""Which conditions can hold together. Nothing is known of the senses, so any of them may take any value."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from .conditions import All, Condition, Less, Not

Measure: TypeAlias = tuple[str | float, ...]
"""What a comparison sets a limit to: one sense, the ratio of two, or one plus a multiple of another."""


class ValueRange(NamedTuple):
    """The values that a measure may still take. An end is (number, 0) if closed, and (number, 1 or -1) if open."""

    low: tuple[float, int] = (-math.inf, 1)
    high: tuple[float, int] = (math.inf, -1)


Constraints: TypeAlias = Mapping[Measure, ValueRange]


class OutOfStepsError(Exception):
    """The solver has used up its steps."""


@dataclass
class Solver:
    steps: int  # left for all its searches together

    def can_hold(self, conditions: Iterable[Condition], given: Constraints | None = None) -> bool:
        return next(self.solutions(conditions, given), None) is not None

    def solutions(self, conditions: Iterable[Condition], given: Constraints | None = None) -> Iterator[Constraints]:
        """Yield each way for all of `conditions` to hold, within what is `given`."""
        branches: list[tuple[tuple[Condition, ...], Constraints | None]] = [(tuple(conditions), given or {})]
        while branches:
            self.steps -= 1
            if self.steps < 0:
                raise OutOfStepsError
            goals, constraints = branches.pop()
            if constraints is None:
                continue
            if not goals:
                yield constraints
                continue
            rest = goals[1:]
            match goals[0]:
                case Less() as comparison:
                    branches.append((rest, _narrowed(constraints, comparison, holds=True)))
                case Not(Less() as comparison):
                    branches.append((rest, _narrowed(constraints, comparison, holds=False)))
                case Not(Not(inner)):
                    branches.append(((inner, *rest), constraints))
                case All(parts):
                    branches.append(((*parts, *rest), constraints))
                case Not(All(parts)):
                    branches += [((Not(part), *rest), constraints) for part in parts]


def _narrowed(constraints: Constraints, comparison: Less, holds: bool) -> Constraints | None:
    """Add what a comparison says, or its opposite. None is a contradiction."""
    weights: dict[str, float] = {}
    for term, sign in ((comparison.left, 1), (comparison.right, -1)):
        if term.sense:
            weights[term.sense] = weights.get(term.sense, 0.0) + sign * term.scale
    limit = comparison.right.offset - comparison.left.offset  # which the weighted sum stays under
    match sorted(pair for pair in weights.items() if pair[1]):
        case [(sense, weight)]:
            measure, bound = (sense,), limit / weight
        case [(sense, weight), (other, other_weight)] if limit == 0:  # senses compared by their ratio are positive
            measure, bound = (sense, other), -other_weight / weight
        case [(sense, weight), (other, other_weight)]:
            measure, bound = (sense, other, other_weight / weight), limit / weight
        case _:
            return constraints if (limit > 0) == holds else None
    low, high = constraints.get(measure, ValueRange())
    if (weight > 0) == holds:
        high = min(high, (bound, -holds))
    else:
        low = max(low, (bound, +holds))
    return {**constraints, measure: ValueRange(low, high)} if low <= high else None
