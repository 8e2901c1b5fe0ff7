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


def scenarios_in(path: Path) -> list[str]:
    """Those that a plan or a goals file names. The rules must have their mods before the file can be checked."""
    values = read_layer(path).values
    goals, tables = values.get("goals"), values.get("scenarios")
    parts = [values, *goals] if isinstance(goals, list) else [values]
    named = [part.get("scenario") for part in parts if isinstance(part, dict)]
    return [name for name in (*named, *(tables if isinstance(tables, dict) else ())) if isinstance(name, str)]


def unknown_names(key: Key, what: str, names: Iterable[str] | None, known: Collection[str]) -> Faults:
    return ((key, unknown(what, name, known)) for name in names or () if name not in known)
