"""The source of chance for random mods, and the values that they choose among."""

from functools import cache
from random import Random
from typing import Any, TypeAlias, TypeVar

from ...game import Rulebook, load_rules

Table: TypeAlias = dict[str, Any]
_T = TypeVar("_T")

DISTANCES = 1, 40, 300, 10_000
AMOUNTS = 0.001, 1, 50, 1e9
INTERVALS = 0.01, 1, 86_400


@cache
def base_rules() -> Rulebook:
    return load_rules()


class Dice(Random):
    def one(self, *choices: _T) -> _T:
        return self.choice(choices)

    def chance(self, share: float) -> bool:
        return self.random() < share

    def some_of(self, **keys: object) -> Table:
        return {key: value for key, value in keys.items() if self.chance(0.4)}
