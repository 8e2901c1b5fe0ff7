"""From merged layers to checked tables, with every error and warning of every scenario listed once."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache, partial
from typing import TypeVar

from ...engine.rules import Key, Problem, Repairs, RulesError, distinct, dotted, recover, validate
from .conflicts import ConflictFinder
from .economy_warnings import economy_warnings
from .references import INTERLOCKED, find_faults, find_unchecked
from .schema import with_mechanics, with_plugin_hint
from .sources import ALL_ELSE, OVERRIDES, Sources
from .tables import RuleTables
from .warnings import find_unused, find_warnings

MOST_VARIANTS = 64
"""Of scenarios with overrides. Each is a whole rulebook to check."""

_T = TypeVar("_T", bound=RuleTables)


def check_one(base: type[_T], sources: Sources, scenario: str | None) -> _T:
    """The rules as one scenario overrides them, or with None as they are."""
    tree = sources.merged(sources.layers_of(scenario)) if scenario else sources.tree
    model = with_mechanics(base, sources.plugins)
    try:
        rules, repairs, problems = validate(tree, model), Repairs(), []
    except RulesError as error:
        problems = [with_plugin_hint(problem, tree) for problem in error.problems]
        rules, repairs = recover(tree, model, sources.base_values, INTERLOCKED)
    if rules is None:
        raise RulesError(problems, ALL_ELSE)
    rules._tree = tree
    places = {problem.cause.key for problem in problems}
    own = (fault for fault in find_faults(rules, tree, repairs) if not _is_of_other_rules(fault[0], sources, scenario))
    faults = (tree.problem(*fault) for fault in own)
    problems += [fault for fault in faults if fault.cause.key not in places]
    if problems:
        raise RulesError(problems, map(dotted, find_unchecked(rules, tree, repairs)))
    return rules


def _is_of_other_rules(key: Key, sources: Sources, scenario: str | None) -> bool:
    """A scenario is checked under its own overrides alone, so it can name what only they have."""
    return key[0] == "scenarios" and len(key) > 1 and (key[1] if key[1] in sources.variants else None) != scenario


def check_all(base: type[_T], sources: Sources) -> dict[str | None, _T]:
    """The rules as they are, under None, and as each scenario that has overrides changes them."""
    if missing := sources.stack.order.missing_plugins(sources.plugins.names):  # their keys would all seem unknown
        raise RulesError([*sources.stack.order.problems, *missing], ALL_ELSE)
    if len(sources.variants) > MOST_VARIANTS:
        message = f"is past the limit of {MOST_VARIANTS} scenarios with overrides"
        raise RulesError([sources.tree.problem(("scenarios",), message)], ALL_ELSE)
    made: dict[str | None, _T] = {}
    found: dict[str | None, list[Problem]] = {}
    unchecked: list[str] = []
    for scenario in (None, *sources.variants):
        try:
            made[scenario] = check_one(base, sources, scenario)
        except RulesError as error:
            found[scenario] = error.problems
            unchecked += error.unchecked
    if problems := [*sources.stack.order.problems, *_across_scenarios(found)]:
        raise RulesError(problems, unchecked)
    return made


def all_warnings(base: type[_T], sources: Sources, rules: _T, variants: Mapping[str, _T]) -> list[Problem]:
    found: dict[str | None, list[Problem]] = {
        None: find_warnings(rules, rules.tree, sources.base_values, lambda: sources.base_values)
    }
    unused = find_unused(rules, rules.tree)
    for scenario, variant in variants.items():
        also_unused = find_unused(variant, variant.tree)
        # What any one scenario puts to use is not reported.
        causes = {problem.cause for problem in also_unused}
        unused = [problem for problem in unused if problem.cause in causes]
        own = find_warnings(variant, variant.tree, rules.tree.values, cache(partial(sources.base_values_of, scenario)))
        found[scenario] = [*own, *filter(_is_override, also_unused)]
    for scenario, group in found.items():
        found[scenario] = [one for one in group if not _is_of_other_rules(one.key, sources, scenario)]
    unused += economy_warnings(rules, variants)
    conflicts = ConflictFinder(sources, lambda fewer: check_one(base, fewer, None)).warnings()
    return distinct([*sources.stack.order.warnings, *conflicts, *unused, *_across_scenarios(found)])


def _is_override(problem: Problem) -> bool:
    return problem.cause.key[:3:2] == OVERRIDES[::2]


def _across_scenarios(found: dict[str | None, list[Problem]]) -> list[Problem]:
    """List each problem once, and name the scenario if only its overrides bring the problem about."""
    problems: list[Problem] = []
    places: set[tuple[object, ...]] = set()
    for scenario, group in found.items():
        fresh = [problem for problem in group if (problem.file, problem.line, problem.cause.key) not in places]
        places |= {(problem.file, problem.line, problem.cause.key) for problem in fresh}
        for problem in fresh:
            if _is_override(problem):
                problems.append(problem.cause)
            elif problem.key[:2] == ("scenarios", scenario):
                problems.append(problem)
            else:
                problems.append(replace(problem, message=f"in {scenario}, {problem.message}") if scenario else problem)
    return problems
