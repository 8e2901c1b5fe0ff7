"""The schema of the rules, with the tables, senses and brains that plug-ins add."""

from dataclasses import replace
from functools import cache, reduce
from operator import or_
from typing import Annotated, Any, get_args

from pydantic import Field, create_model

from ...engine.errors import InputError
from ...engine.rules import Problem, RuleTree
from ...engine.rules.layers import lookup
from ..generals.brain import SENSES
from ..model.kinds import BuildingRule, UnitRule
from .plugin_loading import Plugins
from .rulebook import BRAINS, Rulebook


@cache
def rulebook_with(plugins: Plugins) -> type[Rulebook]:
    if not plugins.names:
        return Rulebook
    tables: Any = {
        key: (table | None, Field(None, description=table.__doc__ or "From a plug-in."))
        for key, table in plugins.components.items()
    }
    brains = [create_model(brain.__name__, __base__=brain) for brain in (*BRAINS, *plugins.brains)]
    names = [name for brain in brains for name in get_args(brain.model_fields["brain"].annotation)]
    if len(set(names)) < len(brains):
        raise InputError(f"each brain needs a `Literal` name of its own, but they are: {', '.join(names)}")
    for brain in brains:
        brain.senses = {**SENSES, **{name: sense.__doc__ or "" for name, sense in plugins.senses.items()}}
    entries = {
        "units": create_model("UnitRule", __base__=UnitRule, **tables),
        "buildings": create_model("BuildingRule", __base__=BuildingRule, **tables),
        "generals": Annotated[reduce(or_, brains), Field(discriminator="brain")],
    }
    families: Any = {family: (dict[str, entry], Rulebook.model_fields[family]) for family, entry in entries.items()}
    extended = create_model("Rulebook", __base__=Rulebook, **families)
    extended.plugins = plugins
    return extended


def with_plugin_hint(problem: Problem, tree: RuleTree) -> Problem:
    """An unknown table or brain that is like no known one may be that of a plug-in which the user has not named."""
    match problem.key:
        case ("units" | "buildings", _, _):
            is_pluggable = isinstance(lookup(tree.values, problem.key), dict)
        case key:
            is_pluggable = key[::2] == ("generals", "brain")
    if is_pluggable and problem.message.startswith("unknown") and "did you mean" not in problem.message:
        return replace(problem, message=f"{problem.message}. If a plug-in adds it, name that with --plugin")
    return problem
