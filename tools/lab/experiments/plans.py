"""A plan: a TOML file of work for the lab, whose names must be found in the rules."""

from abc import abstractmethod
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Self

from ....engine.errors import unknown
from ....engine.rules import Faults, Key, Rule, RulesError, merge, read_layer, validate
from ....game import Rulebook


class LabPlan(Rule):
    @abstractmethod
    def faults(self, rules: Rulebook) -> Faults:
        """What it asks that these rules cannot give."""

    @classmethod
    def read(cls, path: Path, rules: Rulebook) -> Self:
        """Raises an error that lists every mistake with its line."""
        tree = merge([read_layer(path)])
        plan = validate(tree, cls)
        if problems := [tree.problem(*fault) for fault in plan.faults(rules)]:
            raise RulesError(problems)
        return plan


def unknown_names(key: Key, what: str, names: Iterable[str] | None, known: Collection[str]) -> Faults:
    return ((key, unknown(what, name, known)) for name in names or () if name not in known)
