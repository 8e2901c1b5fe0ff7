"""Which conditions can hold together. Nothing is known of the senses, so any of them may take any value."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from .conditions import All, Condition, Less, Not

Measure: TypeAlias = tuple[str | float, ...]
"""What a comparison sets a limit to: one sense, the ratio of two, or one plus a multiple of another."""


class Span(NamedTuple):
    """The values left to a measure. Each end has a nudge of 1 or -1 if the number itself is left out."""

    low: tuple[float, int] = (-math.inf, 1)
    high: tuple[float, int] = (math.inf, -1)


Situation: TypeAlias = Mapping[Measure, Span]


class TooIntricateError(Exception):
    """The search has used up its steps."""


@dataclass
class Solver:
    steps: int  # left for all its searches together

    def can_hold(self, conditions: Iterable[Condition], given: Situation | None = None) -> bool:
        return next(self.situations(conditions, given), None) is not None

    def situations(self, conditions: Iterable[Condition], given: Situation | None = None) -> Iterator[Situation]:
        """Yield each way for all of `conditions` to hold, within what is `given`."""
        branches: list[tuple[tuple[Condition, ...], Situation | None]] = [(tuple(conditions), given or {})]
        while branches:
            self.steps -= 1
            if self.steps < 0:
                raise TooIntricateError
            goals, situation = branches.pop()
            if situation is None:
                continue
            if not goals:
                yield situation
                continue
            rest = goals[1:]
            match goals[0]:
                case Less() as comparison:
                    branches.append((rest, _narrowed(situation, comparison, holds=True)))
                case Not(Less() as comparison):
                    branches.append((rest, _narrowed(situation, comparison, holds=False)))
                case Not(Not(inner)):
                    branches.append(((inner, *rest), situation))
                case All(parts):
                    branches.append(((*parts, *rest), situation))
                case Not(All(parts)):
                    branches += [((Not(part), *rest), situation) for part in parts]


def _narrowed(situation: Situation, comparison: Less, holds: bool) -> Situation | None:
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
            return situation if (limit > 0) == holds else None
    low, high = situation.get(measure, Span())
    if (weight > 0) == holds:
        high = min(high, (bound, -holds))
    else:
        low = max(low, (bound, +holds))
    return {**situation, measure: Span(low, high)} if low <= high else None
