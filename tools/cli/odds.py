"""`crenel odds`: fit the chances of winning that the timeline shows."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from ...engine.io.shell import command_line
from . import options
from .layers import RuleOptions
from .output import print_findings, print_json, say, wrote

_USUAL_MATCHES = 600

_Plan = Annotated[Path | None, Argument(metavar="[PLAN.toml]", help="Other scenarios, maps and generals to play.")]
_Matches = Annotated[int, options.matches("To fit to. As many again test the fit.", least=10, most=5_000)]


def odds(
    layers: RuleOptions,
    output: Annotated[Path, options.output("MOD.toml", "The mod to write the weights to.")],
    plan_file: _Plan = None,
    matches: _Matches = _USUAL_MATCHES,
    seed: options.Seed = options.FIRST_SEED,
    jobs: options.Jobs = None,
    as_json: options.Json = False,
) -> None:
    """Fit the model of each team's chance of winning, and test it on fresh seeds and unseen maps."""
    from ...engine.rules import write_mod
    from ...game.story.odds import weight_tables
    from ..lab.experiments import forecasting, plans
    from ..lab.report import calibration

    plan_file = plan_file or forecasting.USUAL_PLAN
    rules = layers.rules(*plans.scenarios_in(plan_file))
    plan = forecasting.OddsPlan.read(plan_file, rules)
    data = forecasting.play(rules, plan, matches, seed, options.runner_from(jobs))
    weights = forecasting.fit(data.fitting, [sample.evidence for sample in data.fitting])
    # The weights hold only with the settings that they were fitted under, so those go with them.
    tables = rules.viewer.story.odds.model_dump() | weight_tables(weights)
    remark = f"Fitted by `crenel odds` to {matches} matches from seed {seed}."
    write_mod(output, {"viewer": {"story": {"odds": tables}}}, remark)
    findings = calibration.findings(data, weights)
    files = wrote(output)
    if as_json:
        print_json({"odds": tables, **findings.fields, "files": files})
    else:
        print_findings(findings)
        say(f"Try it: {command_line(['crenel', 'watch', '--mod', output])}", "bold")
