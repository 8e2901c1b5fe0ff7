"""Strategies as generals that a mod can hold."""

import re
from collections.abc import Mapping
from itertools import count
from typing import Any

from ....game import Rulebook
from .strategies import Strategy


def general_names(rules: Rulebook, labels: Mapping[Strategy, str]) -> dict[Strategy, str]:
    """A plain strategy keeps its general's name. Any other is named for its label, and takes no name that is in use."""
    names, taken = {}, {*rules.generals, *rules.tree.lineages["generals"]}
    for strategy, label in labels.items():
        stem = "-".join(re.findall(r"\w+", label))
        choices = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
        names[strategy] = strategy.general if strategy.is_plain else next(one for one in choices if one not in taken)
        taken.add(names[strategy])
    return names


def as_generals(names: Mapping[Strategy, str]) -> dict[str, Any]:
    """The tables of the mod. A faction is no part of a general, so it is only told in the description."""
    tables = {name: {"description": f"{one}."} | one.table for one, name in names.items() if not one.is_plain}
    return {"generals": tables}
