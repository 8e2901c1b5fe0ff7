"""Senses are named numbers. A kernel fills them in by name, and a brain reads them by position."""

from collections.abc import Mapping
from functools import cache
from typing import Any, get_args, get_type_hints

import numpy as np

from ..ecs import Array


@cache
def describe_senses(declared: type) -> Mapping[str, str]:
    """Each field of a record of `Annotated[float, "meaning"]`, in order, with its meaning."""
    return {name: get_args(hint)[1] for name, hint in get_type_hints(declared, include_extras=True).items()}


def by_position(records: Any) -> Array:
    """The same memory as an array of sense records, indexed [record, sense]."""
    return records.view(np.float64).reshape(len(records), len(records.dtype))
