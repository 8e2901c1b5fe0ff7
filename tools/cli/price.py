"""`crenel price`: the cost at which a unit, building or upgrade is neither a must nor a waste."""

from typing import Annotated

from ..lab.report.findings import Findings
from . import options
from .lab import Lab, lab_command
from .metagame_options import RivalOptions, Steps
from .wording import number

_Faction = Annotated[
    str | None, options.option("--factions NAME", "Of both sides. By default, one that can buy it.", options.MATCH)
]


@lab_command
def price(
    lab: Lab,
    rivals: RivalOptions,
    good: Annotated[str, options.argument("UNIT", "A unit, a building or an upgrade.")],
    scenario: options.Scenario = options.HEADLESS_SCENARIO,
    factions: _Faction = None,
    matches: Annotated[int, options.matches("At each cost, and up to 8 times that if in doubt.", 2, 100_000)] = 40,
) -> Findings:
    """Find the cost at which a unit, building or upgrade is neither a must nor a waste, in whole matches.

    That is where a general that is made to buy it scores 50% against the same general that may not.
    """
    from ..lab.metagame.pricing import fair_price
    from .price_findings import of_price

    rules, first, general = rivals.prepare(scenario, factions, lab)
    steps = Steps(lab.runner)
    found = fair_price(
        rules, first, good, general, matches, steps.runner, lambda at: steps.tell(f"At {number(at)} gold")
    )
    return of_price(found, f"{general}, {scenario} on {first.map or rules.scenarios[scenario].map}")
