"""Every number that a mod can set, with the range that its schema allows."""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from pydantic import BaseModel

_UNBOUNDED = 1e12  # stands in for a bound that a schema leaves out
_EPSILON = 1e-9  # inside a bound that is itself not allowed


class NumberKey(NamedTuple):
    key: tuple[str, ...]
    value: float
    low: float
    high: float
    whole: bool


def numbers(table: object, key: tuple[str, ...] = (), schema: Any = None) -> Iterator[NumberKey]:
    """Each number in a rulebook, or in a table of one, that a dotted key can name."""
    if isinstance(table, BaseModel):
        for name, field in _fields(type(table)).items():
            yield from numbers(getattr(table, name, None), (*key, name), field)
    elif isinstance(table, dict) and key[-1] != "overrides":
        inner = schema.get("additionalProperties")
        for name, value in table.items():
            yield from numbers(value, (*key, name), inner if isinstance(inner, dict) else {})
    elif isinstance(table, int | float) and not isinstance(table, bool) and "enum" not in schema:
        bounds = schema.get("anyOf", [schema])[0]
        low = bounds.get("minimum", bounds.get("exclusiveMinimum", -_UNBOUNDED) + _EPSILON)
        high = bounds.get("maximum", bounds.get("exclusiveMaximum", _UNBOUNDED) - _EPSILON)
        yield NumberKey(key, table, low, high, isinstance(table, int))


@cache
def _fields(model: type[BaseModel]) -> dict[str, Any]:
    return model.model_json_schema()["properties"]
