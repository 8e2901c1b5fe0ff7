"""The condition language: comparisons between senses, parameters and numbers, joined by `and`, `or` and `not`.

Text is parsed with `ast` against an allow-list, and never evaluated.
"""

import ast
import math
import re
import warnings
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

from ..errors import InputError, unknown

LONGEST = 1_000  # characters
DEEPEST = 50  # levels of nesting

_FORM = "compare senses, parameters and numbers, as in `a > 1.2 * b and not c`"
_TRUTHS = {"true": 1.0, "false": 0.0}
_SPELLINGS = {"&&": "and", "||": "or", "!": "not", "=>": ">=", "=<": "<=", "<>": "!="}
_OPERATOR = re.compile(r"&&|\|\||=[<>]|<>|[<>=!]=|[=!]|\b(?i:and|or|not|is)\b")


class ConditionError(InputError):
    """A condition that cannot be parsed."""


class _SpellingError(ConditionError):
    """The condition has an operator of another language, such as `&&`."""


class _NameError(ConditionError):
    """A name that is neither a sense nor a parameter."""


@dataclass(frozen=True)
class Term:
    """`scale * sense + offset`, or just the offset."""

    sense: str | None = None
    scale: float = 0.0
    offset: float = 0.0


@dataclass(frozen=True)
class Less:
    left: Term
    right: Term


@dataclass(frozen=True)
class Not:
    inner: "Condition"


@dataclass(frozen=True)
class All:
    parts: tuple["Condition", ...]


Condition: TypeAlias = Less | Not | All


def parse_condition(text: str, senses: Collection[str], params: Mapping[str, float]) -> Condition:
    """Parse `text`, with parameters replaced by their values. A lone sense holds when it is not 0.

    >>> parse_condition("heat > 2 * limit", ["heat"], {"limit": 20})
    Less(left=Term(sense=None, scale=0.0, offset=40.0), right=Term(sense='heat', scale=1.0, offset=0.0))
    """
    return parse_syntax(read_syntax(text), senses, params)


def parse_syntax(node: ast.expr, senses: Collection[str], params: Mapping[str, float]) -> Condition:
    """Parse what `read_syntax` gave, or a part of it."""
    return _ConditionParser(senses, params).condition(node)


def parse_term(text: str, senses: Collection[str]) -> Term:
    """Parse a number, or one sense that is scaled and shifted by numbers.

    >>> parse_term("0.5 * blow", ["blow"])
    Term(sense='blow', scale=0.5, offset=0.0)
    """
    return _ConditionParser(senses, {}).term(read_syntax(text, "write a number, or a sense times a number"))


def condition_faults(text: str, senses: Collection[str], params: Mapping[str, float]) -> Iterator[str]:
    """Say what is wrong with `text`, and read on past misspelled operators and unknown names."""
    try:
        parse_condition(text, senses, params)
    except _SpellingError as error:
        yield str(error)
        with suppress(ConditionError):
            yield from _name_faults(_OPERATOR.sub(lambda found: f" {_respelled(found[0])} ", text), senses, params)
    except _NameError:
        yield from _name_faults(text, senses, params)
    except ConditionError as error:
        yield str(error)


def _name_faults(text: str, senses: Collection[str], params: Mapping[str, float]) -> Iterator[str]:
    known = [*senses, *params]
    return (unknown("sense or parameter", name, known) for name in names_in(text) if name not in known)


def names_in(text: str) -> list[str]:
    """The senses and parameters of a valid condition, in the order written."""
    found = sorted((node.col_offset, node.id) for node in ast.walk(read_syntax(text)) if isinstance(node, ast.Name))
    return list(dict.fromkeys(name for _, name in found if name not in _TRUTHS))


@lru_cache(maxsize=4096)
def read_syntax(text: str, form: str = _FORM, equals: str = "==") -> ast.expr:
    """Parse one expression, or say what `form` it should have, and that `equals` is its word for `=`."""
    if len(text) > LONGEST:
        raise ConditionError(f"is past the limit of {LONGEST:,} characters for a condition")
    try:
        with warnings.catch_warnings(action="ignore"):  # Python has remarks of its own to make, as on `1or a`
            root = ast.parse(" ".join(text.split()), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        spellings = {old: _respelled(old, equals) for old in _OPERATOR.findall(text)}
        if advice := ", ".join(f"`{new}` for `{old}`" for old, new in spellings.items() if new != old):
            raise _SpellingError(f"cannot read the condition {text!r}; write {advice}") from error
        raise ConditionError(f"cannot read the condition {text!r}; {form}") from error
    _check_depth(root, 0)
    return root


def _check_depth(node: ast.AST, depth: int) -> None:
    """Parts that are not allowed count too, since quoting one in a message goes to the bottom of it."""
    if isinstance(node, ast.expr) and depth > DEEPEST:
        raise ConditionError(f"is past the limit of {DEEPEST} levels of nesting for a condition")
    for child in ast.iter_child_nodes(node):
        _check_depth(child, depth + 1)


def _respelled(operator: str, equals: str = "==") -> str:
    return equals if operator == "=" else _SPELLINGS.get(operator, operator.lower())


def _differs(left: Term, right: Term) -> Condition:
    return Not(All((Not(Less(left, right)), Not(Less(right, left)))))


_COMPARISONS = {
    ast.Lt: Less,
    ast.Gt: lambda left, right: Less(right, left),
    ast.LtE: lambda left, right: Not(Less(right, left)),
    ast.GtE: lambda left, right: Not(Less(left, right)),
    ast.NotEq: _differs,
    ast.Eq: lambda left, right: Not(_differs(left, right)),
}


@dataclass(frozen=True)
class _ConditionParser:
    senses: Collection[str]
    params: Mapping[str, float]

    def condition(self, node: ast.expr) -> Condition:
        match node:
            case ast.BoolOp(ast.And(), parts):
                return All(tuple(self.condition(part) for part in parts))
            case ast.BoolOp(ast.Or(), parts):
                return Not(All(tuple(Not(self.condition(part)) for part in parts)))
            case ast.UnaryOp(ast.Not(), inner):
                return Not(self.condition(inner))
            case ast.Compare():
                parts = tuple(self.comparisons(node))
                return parts[0] if len(parts) == 1 else All(parts)
            case _:
                return _differs(self.term(node), Term())

    def comparisons(self, node: ast.Compare) -> Iterator[Condition]:
        terms = [self.term(side) for side in (node.left, *node.comparators)]
        for operator, left, right in zip(node.ops, terms, terms[1:], strict=False):
            if type(operator) not in _COMPARISONS:
                raise ConditionError(f"`{ast.unparse(node)}` is not allowed; use <, <=, >, >=, == or !=")
            yield _COMPARISONS[type(operator)](left, right)

    def term(self, node: ast.expr) -> Term:
        match node:
            case ast.Constant(int() | float() as number):
                term = Term(offset=float(number) if abs(number) < 1e300 else math.inf)
            case ast.Name(name):
                term = self.named(name)
            case ast.UnaryOp(ast.USub(), inner):
                term = _scaled(self.term(inner), -1.0)
            case ast.BinOp(left, ast.Add() | ast.Sub() | ast.Mult() | ast.Div(), right):
                term = _combine(node, self.term(left), self.term(right))
            case _:
                raise ConditionError(f"`{ast.unparse(node)}` is not allowed; {_FORM}")
        if not math.isfinite(term.scale + term.offset):
            raise ConditionError("holds a number that is too large")
        return term

    def named(self, name: str) -> Term:
        if name in self.senses and name not in self.params:
            return Term(name, 1.0)
        constants = {**_TRUTHS, **self.params}
        if name not in constants:
            raise _NameError(unknown("sense or parameter", name, [*self.senses, *self.params]))
        return Term(offset=float(constants[name]))


def _scaled(term: Term, factor: float) -> Term:
    return Term(term.sense, term.scale * factor + 0.0, term.offset * factor + 0.0)


def _combine(node: ast.BinOp, left: Term, right: Term) -> Term:
    if right.sense and (left.sense or isinstance(node.op, ast.Div)):
        raise ConditionError(f"`{ast.unparse(node)}`: only numbers may scale and shift a sense; take a sense out")
    match node.op:
        case ast.Mult():
            return _scaled(right, left.offset) if right.sense else _scaled(left, right.offset)
        case ast.Div():
            if right.offset == 0:
                raise ConditionError(f"`{ast.unparse(node)}` divides by zero")
            return Term(left.sense, left.scale / right.offset, left.offset / right.offset)
        case ast.Sub():
            right = _scaled(right, -1.0)
    return Term(left.sense or right.sense, left.scale + right.scale, left.offset + right.offset)
