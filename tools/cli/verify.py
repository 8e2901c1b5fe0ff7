"""`crenel verify`: whether the game meets stated goals."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from ..lab.report.findings import Findings
from . import options
from .adaptation_findings import adaptation_tables
from .goal_findings import fields_of, played, plots_of, summary, table_of
from .lab import Lab, lab_command
from .output import note

GoalsFile = Annotated[Path, Argument(metavar="GOALS.toml", help="What must be true of the game.")]
MostMatches = Annotated[
    int | None,
    options.matches("The cap for each goal, in place of its own.", least=20),
]


@lab_command
def verify(
    lab: Lab,
    goals_file: GoalsFile,
    matches: MostMatches = None,
    seed: options.Seed = options.FIRST_SEED,
    strict: Annotated[bool, options.flag("--strict", "Stop at the first check that fails.")] = False,
    adapt: Annotated[bool, options.flag("--adapt", "Also check with generals that have adapted to the rules.")] = False,
) -> Findings:
    """Check stated goals, and exit 0 only if all are shown to be met.

    A check is met when its whole interval is inside the range, and fails when all of it is outside. Until then it is
    open, and gets more matches, up to a cap: 10,000 by default.
    """
    from ..lab.balance.adapting import adapt_generals
    from ..lab.balance.goal_file import read_goals
    from ..lab.balance.verification import verify_goals
    from ..lab.experiments.plans import scenarios_in

    rules = lab.rules(*scenarios_in(goals_file))
    goals = read_goals(goals_file, rules, matches).goals
    adaptations = adapt_generals(rules, goals, seed, lab.quiet_runner, note) if adapt else []
    found = verify_goals(rules, goals, seed, lab.runner, adaptations, until_failure=strict)
    passed = found.having("met") == found.checks
    return Findings(
        title=f"{goals_file.name}: {played(found)}",
        answer=summary(found),
        fields={"passed": passed, **fields_of(found)},
        tables=[table_of("Checks", found), *adaptation_tables(found)],
        notes=found.notes,
        plots=plots_of(found.checks),
        met=passed,
    )
