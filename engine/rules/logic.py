"""Which conditions can hold together, given the range of each sense. No two senses are taken to be tied."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from .conditions import All, Condition, Less, Not

_ROUNDING = 1e-9


@dataclass(frozen=True)
class SenseRange:
    """The values that a sense can take, with both ends.

    >>> print(SenseRange(0, 1), SenseRange(0, 1, whole=True), SenseRange(-1), sep="; ")
    from 0 to 1; 0 or 1; -1 or more
    """

    low: float = -math.inf
    high: float = math.inf
    whole: bool = False

    def __post_init__(self) -> None:
        if not self.low <= self.high:
            raise ValueError(f"a SenseRange goes from its lowest value to its highest, not {self.low} to {self.high}")

    def __contains__(self, value: float) -> bool:
        return self.low <= value <= self.high and not (self.whole and value % 1)

    def __str__(self) -> str:
        if self.whole and self.high == self.low + 1 < math.inf:
            return f"{self.low:g} or {self.high:g}"
        if self.low == -math.inf:
            ends = "any number" if self.high == math.inf else f"{self.high:g} or less"
        else:
            ends = f"{self.low:g} or more" if self.high == math.inf else f"from {self.low:g} to {self.high:g}"
        return f"{ends}, and whole" if self.whole else ends


class Limit(NamedTuple):
    """What a sum stays under. Of two limits, the lesser is the tighter."""

    number: float
    inclusive: bool


WeightedSum: TypeAlias = tuple[tuple[str, float], ...]
"""Senses in order, each with its weight. The first weight is 1 or -1."""
Constraints: TypeAlias = Mapping[WeightedSum, Limit]


class OutOfStepsError(Exception):
    """The solver has used up its steps."""


@dataclass
class Solver:
    ranges: Mapping[str, SenseRange]  # of every sense
    steps: int  # left for all its searches together

    def can_hold(self, conditions: Iterable[Condition], given: Constraints | None = None) -> bool:
        return next(self.solutions(conditions, given), None) is not None

    def solutions(self, conditions: Iterable[Condition], given: Constraints | None = None) -> Iterator[Constraints]:
        """Yield each way for all of `conditions` to hold, within what is `given`."""
        branches: list[tuple[tuple[Condition, ...], Constraints | None]] = [(tuple(conditions), given or {})]
        while branches:
            self._spend(1)
            goals, constraints = branches.pop()
            if constraints is None:
                continue
            if not goals:
                yield constraints
                continue
            rest = goals[1:]
            match goals[0]:
                case Less() as comparison:
                    branches.append((rest, self._narrowed(constraints, comparison, inclusive=False)))
                case Not(Less(left, right)):
                    branches.append((rest, self._narrowed(constraints, Less(right, left), inclusive=True)))
                case Not(Not(inner)):
                    branches.append(((inner, *rest), constraints))
                case All(parts):
                    branches.append(((*parts, *rest), constraints))
                case Not(All(parts)):
                    branches += [((Not(part), *rest), constraints) for part in parts]

    def _spend(self, steps: int) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise OutOfStepsError

    def _narrowed(self, constraints: Constraints, comparison: Less, inclusive: bool) -> Constraints | None:
        """Add what a comparison says, as `<` or as `<=`. None is a contradiction."""
        left, right, narrowed = comparison.left, comparison.right, dict(constraints)
        terms = [(term.sense, sign * term.scale) for term, sign in ((left, 1), (right, -1)) if term.sense]
        is_sound = self._add(narrowed, terms, Limit(right.offset - left.offset, inclusive))
        return narrowed if is_sound and self._is_possible(narrowed, [sense for sense, _ in terms]) else None

    def _add(self, constraints: dict[WeightedSum, Limit], terms: Iterable[tuple[str, float]], limit: Limit) -> bool:
        """Put a limit on a sum. It returns False if the senses cancel out and leave something untrue."""
        weights: dict[str, float] = {}
        for sense, weight in terms:
            weights[sense] = weights.get(sense, 0.0) + weight
        if not (left := sorted(pair for pair in weights.items() if pair[1])):
            return limit > (0, False)
        size = abs(left[0][1])
        number, inclusive = limit.number / size, limit.inclusive
        if len(left) == 1 and self.ranges[left[0][0]].whole and math.isfinite(number):
            number, inclusive = math.floor(number + _ROUNDING) if inclusive else math.ceil(number) - 1, True
        total, limit = tuple((sense, weight / size) for sense, weight in left), Limit(number, inclusive)
        constraints[total] = min(constraints.get(total, limit), limit)
        return True

    def _is_possible(self, constraints: Constraints, senses: list[str]) -> bool:
        """Fourier-Motzkin elimination of these senses, and of all that are compared with them."""
        left, done = dict(constraints), set[str]()
        for sense in senses:  # the list grows
            if sense in done:
                continue
            done.add(sense)
            span = self.ranges[sense]
            for sign, end in ((1.0, span.high), (-1.0, -span.low)):
                if end < math.inf:
                    self._add(left, [(sense, sign)], Limit(end, True))
            above: list[tuple[list[tuple[str, float]], Limit]] = []
            below: list[tuple[list[tuple[str, float]], Limit]] = []
            for total in [total for total in left if sense in (total[0][0], total[-1][0])]:
                weight, (number, inclusive) = dict(total)[sense], left.pop(total)
                others = [(other, share / abs(weight)) for other, share in total if other != sense] if weight else []
                senses += [other for other, _ in others]
                if weight:  # it may have been too small for a float
                    (above if weight > 0 else below).append((others, Limit(number / abs(weight), inclusive)))
            self._spend(len(above) * len(below))
            for upper, high in above:
                for lower, low in below:
                    limit = Limit(high.number + low.number, high.inclusive and low.inclusive)
                    if not math.isnan(limit.number) and not self._add(left, upper + lower, limit):
                        return False
        return True
