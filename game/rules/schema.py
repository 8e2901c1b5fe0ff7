"""The schema of the rules, built from what mechanics and plug-ins declare."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache, reduce
from operator import or_
from typing import Annotated, Any, TypeVar, get_args

from pydantic import Field, create_model

from ...engine.errors import InputError
from ...engine.rules import Problem, RuleTree
from ...engine.rules.layers import lookup
from ..generals.brain import BEHAVIORS, SENSES, GeneralRule
from ..model.kinds import BuildingRule, UnitRule
from ..model.rules import MatchRule
from ..model.scenarios import ScenarioRule
from ..systems.behavior import refuse_clashes
from ..systems.plugin import NewKey
from ..systems.registry import Registry, refuse_taken
from .plugin_loading import Plugins
from .tables import RuleTables

_T = TypeVar("_T", bound=RuleTables)
_DIRECTIVES = ("extends", "abstract", "remove", "format", "mod")


@cache
def with_mechanics(base: type[_T], plugins: Plugins) -> type[_T]:
    registry, keys = plugins.registry, plugins.registry.new_keys
    refuse_clashes(registry)
    unit_keys = {name: key for name, key in keys["units"].items() if name != "health"}  # a unit's is required
    families: Any = dict
    annotations = {
        "rules": _extended(MatchRule, keys["rules"]),
        "units": families[str, _extended(UnitRule, unit_keys)],
        "buildings": families[str, _extended(BuildingRule, keys["buildings"])],
        "scenarios": families[str, _extended(ScenarioRule, keys["scenarios"])],
        "generals": families[str, Annotated[reduce(or_, _brains(registry)), Field(discriminator="brain")]],
    }
    model = _extended(base, keys["top"], **{name: (one, base.model_fields[name]) for name, one in annotations.items()})
    model.plugins, model.registry = plugins, registry
    return model


def _extended(base: Any, keys: Mapping[str, NewKey], **replaced: Any) -> Any:
    refuse_taken("key", keys, {*base.model_fields, *dir(base), *_DIRECTIVES})
    added: Any = {name: (annotation, field) for name, annotation, field in keys.values()}
    return create_model(base.__name__, __base__=base, __doc__=base.__doc__, **replaced, **added)


def _brains(registry: Registry) -> list[Any]:
    brains: list[Any] = registry.brains
    if strays := [brain.__name__ for brain in brains if not issubclass(brain, GeneralRule)]:
        raise InputError(f"{strays[0]} must be a subclass of GeneralRule")
    names = [name for brain in brains for name in get_args(brain.model_fields["brain"].annotation)]
    if len(set(names)) < len(brains):
        raise InputError(f"each brain needs a `Literal` name of its own, but they are: {', '.join(names)}")
    refuse_taken("sense", registry.senses, {*SENSES, *BEHAVIORS})
    if registry.senses:
        brains = [create_model(brain.__name__, __base__=brain) for brain in brains]
        for brain in brains:
            brain.senses = {**SENSES, **{name: sense.__doc__ or "" for name, sense in registry.senses.items()}}
    return brains


def with_plugin_hint(problem: Problem, tree: RuleTree) -> Problem:
    """An unknown table or brain that is like no known one may be that of a plug-in which the user has not named."""
    match problem.key:
        case ("units" | "buildings", _, _) | ("rules", _):
            is_pluggable = isinstance(lookup(tree.values, problem.key), dict)
        case key:
            is_pluggable = key[::2] == ("generals", "brain")
    if is_pluggable and problem.message.startswith("unknown") and "did you mean" not in problem.message:
        return replace(problem, message=f"{problem.message}. If a plug-in adds it, name that with --plugin")
    return problem
