"""Senses are named numbers. A kernel fills them in by name, and a brain reads them by position.

A sense's type gives its range: one of those below, or `Annotated[float, SenseRange(low, high)]`.
"""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Annotated, Any, TypeAlias, get_args, get_type_hints

import numpy as np

from ..ecs import Array
from ..rules.logic import SenseRange

ZeroOrOne: TypeAlias = Annotated[float, SenseRange(0, 1, whole=True)]
ZeroToOne: TypeAlias = Annotated[float, SenseRange(0, 1)]
ZeroOrMore: TypeAlias = Annotated[float, SenseRange(0)]
WholeNumber: TypeAlias = Annotated[float, SenseRange(0, whole=True)]


@cache
def describe_senses(declared: type) -> Mapping[str, str]:
    """Each field of a record of `Annotated[float, "meaning"]`, in order, with its meaning."""
    return {name: get_args(hint)[-1] for name, hint in get_type_hints(declared, include_extras=True).items()}


def sense_ranges(declared: type, added: Mapping[str, Callable[..., float]] | None = None) -> dict[str, SenseRange]:
    """The range of each field of such a record, and then of what each `added` function returns."""
    hints = get_type_hints(declared, include_extras=True) | {name: _returned(f) for name, f in (added or {}).items()}
    return {
        name: next((part for part in get_args(hint) if isinstance(part, SenseRange)), SenseRange())
        for name, hint in hints.items()
    }


def _returned(function: Callable[..., float]) -> object:
    try:
        return get_type_hints(function, include_extras=True).get("return")
    except NameError:  # an annotation names what is imported only for a type checker
        return function.__annotations__.get("return")


def by_position(records: Any) -> Array:
    """The same memory as an array of sense records, indexed [record, sense]."""
    return records.view(np.float64).reshape(len(records), len(records.dtype))
