"""The base class of every TOML table."""

from collections.abc import Iterator
from typing import TypeAlias

from pydantic import BaseModel, ConfigDict

Key: TypeAlias = tuple[str | int, ...]
"""A place in the tree of rules, such as `("maps", "ford", "objects", 0, "at")`."""

Faults: TypeAlias = Iterator[tuple[Key, str]]
"""What is wrong, and at which key."""

Warnings: TypeAlias = Iterator[tuple[list[Key], str]]
"""What is valid but probably a mistake, with the keys that cause it. It is reported at the last one edited."""


class Rule(BaseModel):
    """A read-only table of settings. Unknown keys, `nan`, `inf` and values of the wrong type are errors."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False, defer_build=True)


def faults_under(key: Key, faults: Faults) -> Faults:
    """The faults of a table that lies at `key`, with their whole keys."""
    return (((*key, *rest), message) for rest, message in faults)
