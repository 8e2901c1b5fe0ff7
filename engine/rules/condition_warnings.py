"""Warnings about one valid condition: parts of it that are always true, or always false."""

import ast
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import pairwise

from ..words import listed
from .conditions import Condition, Not, names_in, parse_syntax, read_syntax
from .logic import OutOfStepsError, SenseRange, Solver


def condition_warnings(
    text: str, ranges: Mapping[str, SenseRange], params: Mapping[str, float], steps: int = 2_000
) -> Iterator[str]:
    """Name the smallest parts that no reading of the senses can change. `ranges` has every sense.

    A part with no sense in it, such as `false` or a lone parameter, is a switch, and is meant to be constant.
    No warning is given for a condition that takes the solver more than `steps`.

    >>> list(condition_warnings("hot and fuel < 30", {"hot": SenseRange(), "fuel": SenseRange(0, 1)}, {}))
    ['`fuel < 30` is always true, since fuel is from 0 to 1']
    """
    senses = {name: ranges[name] for name in names_in(text) if name not in params}
    with suppress(OutOfStepsError):
        yield from _constant_parts(read_syntax(text), Solver(senses, steps), params)


def _constant_parts(node: ast.expr, solver: Solver, params: Mapping[str, float]) -> list[str]:
    ranges = solver.ranges
    if inner := [message for part in _parts(node) for message in _constant_parts(part, solver, params)]:
        return inner
    if not (senses := _senses_in(node, ranges)) or not all(_senses_in(part, ranges) for part in _parts(node)):
        return []
    condition = parse_syntax(node, ranges, params)
    if (truth := _constant_value(condition, solver)) is None:
        return []
    message = f"`{ast.unparse(node)}` is always {str(truth).lower()}"
    unbounded = Solver(dict.fromkeys(senses, SenseRange()), solver.steps)
    is_constant_anyway = _constant_value(condition, unbounded) is not None
    solver.steps = unbounded.steps
    if is_constant_anyway:
        return [message]
    reasons = [f"{sense} is {ranges[sense]}" for sense in senses if ranges[sense] != SenseRange()]
    return [f"{message}, since {listed(reasons)}"]


def _constant_value(condition: Condition, solver: Solver) -> bool | None:
    if not solver.can_hold([condition]):
        return False
    return None if solver.can_hold([Not(condition)]) else True


def _parts(node: ast.expr) -> list[ast.expr]:
    match node:
        case ast.BoolOp(_, parts):
            return parts
        case ast.UnaryOp(ast.Not(), inner):
            return [inner]
        case ast.Compare(first, operators, others) if others[1:]:
            sides = zip(pairwise([first, *others]), operators, strict=True)
            return [ast.Compare(left, [operator], [right]) for (left, right), operator in sides]
    return []


def _senses_in(node: ast.expr, ranges: Mapping[str, SenseRange]) -> list[str]:
    return sorted({part.id for part in ast.walk(node) if isinstance(part, ast.Name) and part.id in ranges})
