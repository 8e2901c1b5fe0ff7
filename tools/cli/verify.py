"""`crenel verify`: whether the game meets stated goals."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from ..lab.findings import Findings
from . import options
from .goal_findings import fields_of, played, plots_of, summary, table_of
from .lab import Lab, lab_command

GoalsFile = Annotated[Path, Argument(metavar="GOALS.toml", help="What must be true of the game.")]
MostMatches = Annotated[
    int | None,
    options.matches("The most for each goal, in place of its own.", least=20),
]


@lab_command
def verify(
    lab: Lab,
    goals_file: GoalsFile,
    matches: MostMatches = None,
    seed: options.Seed = options.FIRST_SEED,
    strict: Annotated[bool, options.flag("--strict", "Exit 1 also when a check stays open.")] = False,
) -> Findings:
    """Check stated goals, and exit 1 if one fails.

    A check is met when its whole interval is inside the range, and fails when all of it is outside. Until then it is
    open, and gets more matches.
    """
    from ..lab.goals import read_goals
    from ..lab.verification import verify_goals

    rules = lab.rules()
    found = verify_goals(rules, read_goals(goals_file, rules, matches).goals, seed, lab.runner)
    passed = not found.having("failed") and not (strict and found.having("open"))
    return Findings(
        title=f"{goals_file.name}: {played(found)}",
        answer=summary(found),
        fields={"passed": passed, **fields_of(found)},
        tables=[table_of("Checks", found)],
        plots=plots_of(found.checks),
        met=None if passed and found.having("open") else passed,
    )
