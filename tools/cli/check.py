"""`crenel check`: every mistake in some mods, without playing."""

from typing import TYPE_CHECKING, Annotated, Any

from typer import Exit

from ...engine.words import counted
from . import options
from .layers import RuleOptions
from .options import argument, flag
from .output import print_json, say

if TYPE_CHECKING:
    from ...engine.rules import Problem


def check(
    layers: RuleOptions,
    names: Annotated[
        list[str] | None, argument("[MOD]...", "Names or paths, laid over the base game in order, after any `--mod`.")
    ] = None,
    strict: Annotated[bool, flag("--strict", "Exit 1 also when there is a warning.")] = False,
    as_json: options.Json = False,
) -> None:
    """Report every error and warning in some mods, each with its file and line."""
    from ...engine.rules import RulesError
    from ...game import Match

    try:
        rules = layers.with_mods(*names or ()).rules(most_warnings=None)
    except RulesError as error:
        if as_json:
            print_json({"errors": list(map(_fields, error.problems)), "warnings": [], "unchecked": error.unchecked})
        raise
    if rules.plugins.names:  # a kernel's mistakes show only when it is compiled
        for scenario in rules.scenarios:
            with Match(rules, scenario) as match:
                match.step()
    if as_json:
        print_json({"errors": [], "warnings": list(map(_fields, rules.warnings)), "unchecked": []})
    else:
        checked = ", ".join(["the base game", *(mod.label for mod in rules.mods)])
        warnings = counted(len(rules.warnings), "warning") if rules.warnings else "no warnings"
        say(f"No errors and {warnings} in {checked}.")
    if strict and rules.warnings:
        raise Exit(1)


def _fields(problem: "Problem") -> dict[str, Any]:
    from ...engine.rules import dotted

    return {"file": problem.file, "line": problem.line, "key": dotted(problem.key), "message": problem.message}
