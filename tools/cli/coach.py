"""`crenel coach`: evolve a stronger general."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from . import options
from .output import print_json, say


def coach(
    plan_file: Annotated[Path, Argument(metavar="PLAN.toml", help="Which general to start from, and what to vary.")],
    output: Annotated[Path, Option("--output", "-o", metavar="MOD.toml", help="The mod to write the general to.")],
    jobs: options.Jobs = None,
    mods: options.Mods = None,
    settings: options.Settings = None,
    plugins: options.Plugins = None,
    as_json: options.Json = False,
) -> None:
    """Evolve a general's values against a field of opponents. The mod is rewritten after each generation."""
    from ...engine.errors import InputError
    from ...engine.rules import write_mod
    from ..lab import coaching

    rules = options.rules_from(mods, settings, plugins)
    plan = coaching.read_plan(plan_file, rules)
    if output.exists() and output.samefile(plan_file):
        raise InputError(f"{output}: this is the plan; write the general to another file")
    rates = []
    for generation in coaching.coach(rules, plan, options.runner_from(jobs)):
        remark = f"Written by `crenel coach` from {plan_file.name}, after {generation.number} generations."
        write_mod(output, {"generals": {plan.name: generation.general}}, remark)
        rates.append(generation.win_rate)
        if not as_json:
            say(f"Generation {generation.number} of {plan.generations}: candidates won {generation.win_rate:.0%}")
    if as_json:
        print_json({"general": plan.name, "win_rates": rates})
    else:
        say(f"Try it: crenel batch --mod {output} --generals {plan.name},{plan.opponents[0]}", "bold")
