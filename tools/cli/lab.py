"""What the commands of the balance lab share: their options, their runner, and the ways in which they answer.

A command takes a `Lab` and then its own options, plays through `lab.runner`, and returns `Findings`:

    @lab_command
    def draws(lab: Lab, scenario: options.Scenario, map_name: options.Map = None) -> Findings:
        rules, map_name = lab.rules(map_name)
        played = play_batch(rules, MatchSpec(scenario, 1, map_name), 100, lab.runner)
        return Findings(title=scenario, answer=f"{played.draws} draws in 100.", fields={"draws": played.draws})

It gets every field of `Lab` as an option. The CSV rows, the map of deaths and the commands that replay outliers all
come from what passes through `lab.runner.play`, whichever rules are passed with it, so they cost a command no code.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import TYPE_CHECKING, Any, Concatenate

import typer

from ..lab.findings import Findings
from . import options
from .output import print_findings, print_json

if TYPE_CHECKING:
    from ...game import Rulebook
    from ..lab.runner import Runner


@dataclass(kw_only=True)
class Lab:
    mods: options.Mods = None
    settings: options.Settings = None
    plugins: options.Plugins = None
    jobs: options.Jobs = None
    as_json: options.Json = False

    def rules(self, map_name: str | None = None, *more_mods: str) -> tuple["Rulebook", str | None]:
        """The rules asked for, and the map's name in them. `more_mods` go after `--mod` and before `--set`."""
        return options.rules_and_map([*(self.mods or ()), *more_mods], self.settings, self.plugins, map_name)

    @cached_property
    def runner(self) -> "Runner":
        return options.runner_from(self.jobs)


def lab_command(find: Callable[Concatenate[Lab, ...], Findings]) -> Callable[..., None]:
    shared = inspect.signature(Lab).parameters
    _, *own = inspect.signature(find).parameters.values()

    @wraps(find)
    def command(**given: Any) -> None:
        lab = Lab(**{name: given.pop(name) for name in shared})
        findings = find(lab, **given)
        print_json(findings.fields) if lab.as_json else print_findings(findings)
        if findings.met is False:
            raise typer.Exit(1)

    parameters = [*own, *shared.values()]
    # Typer reads a command's options from these two.
    vars(command)["__signature__"] = inspect.Signature(parameters)
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return command
