"""`crenel odds`: fit the chances of winning that the timeline shows."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from . import options
from .output import print_findings, print_json, say

_USUAL_MATCHES = 600
_MARK = "Fitted by `crenel"

_Plan = Annotated[Path | None, Argument(metavar="[PLAN.toml]", help="Other scenarios, maps and generals to play.")]
_Matches = Annotated[
    int, Option("--matches", "-n", min=10, max=5_000, metavar="N", help="To fit to. As many again test the fit.")
]


def odds(
    output: Annotated[Path, Option("--output", "-o", metavar="MOD.toml", help="The mod to write the weights to.")],
    plan_file: _Plan = None,
    matches: _Matches = _USUAL_MATCHES,
    seed: options.Seed = options.FIRST_SEED,
    jobs: options.Jobs = None,
    mods: options.Mods = None,
    settings: options.Settings = None,
    plugins: options.Plugins = None,
    as_json: options.Json = False,
) -> None:
    """Fit the model of each team's chance of winning, and test it on fresh seeds and unseen maps."""
    from ...engine.files import check_replaceable
    from ...engine.rules import write_mod
    from ...game.story.odds import weight_tables
    from ..lab import calibration, forecasting

    rules = options.rules_from(mods, settings, plugins)
    plan = forecasting.read_plan(plan_file or forecasting.USUAL_PLAN, rules)
    check_replaceable(output, _MARK)
    trials = forecasting.play(rules, plan, matches, seed, options.runner_from(jobs))
    weights = forecasting.fit(trials.fitting, [course.evidence for course in trials.fitting])
    # The weights hold only with the settings that they were fitted under, so those go with them.
    tables = rules.viewer.story.odds.model_dump() | weight_tables(weights)
    write_mod(output, {"viewer": {"story": {"odds": tables}}}, f"{_MARK} odds` to {matches} matches from seed {seed}.")
    findings = calibration.findings(trials, weights)
    if as_json:
        print_json({"odds": tables, **findings.fields})
    else:
        print_findings(findings)
        say(f"Try it: crenel watch --mod {output}", "bold")
