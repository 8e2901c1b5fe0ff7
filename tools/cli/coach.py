"""`crenel coach`: evolve a stronger general."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from ...engine.io.shell import command_line
from . import options
from .layers import RuleOptions
from .output import note, print_json, say, wrote


def coach(
    layers: RuleOptions,
    plan_file: Annotated[Path, Argument(metavar="PLAN.toml", help="Which general to start from, and what to vary.")],
    output: Annotated[Path, options.output("MOD.toml", "The mod to write the general to.")],
    jobs: options.Jobs = None,
    as_json: options.Json = False,
) -> None:
    """Evolve a general's values against a field of opponents. The mod is rewritten after each generation."""
    from ...engine.rules import write_mod
    from ..lab.experiments import coaching, plans

    rules = layers.rules(*plans.scenarios_in(plan_file))
    plan = coaching.CoachingPlan.read(plan_file, rules)
    rates = []
    for generation in coaching.coach(rules, plan, options.runner_from(jobs)):
        remark = f"Written by `crenel coach` from {plan_file.name}, after {generation.number} generations."
        write_mod(output, {"generals": {plan.name: generation.general}}, remark)
        rates.append(generation.win_rate)
        note(f"Generation {generation.number} of {plan.generations}: candidates won {generation.win_rate:.0%}")
    files = wrote(output)
    if as_json:
        print_json({"general": plan.name, "win_rates": rates, "files": files})
    else:
        words = ["crenel", "batch", "--mod", output, "--generals", f"{plan.name},{plan.opponents[0]}"]
        say(f"Try it: {command_line(words)}", "bold")
