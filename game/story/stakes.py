"""What decides a match, and so what can truly be said of who is ahead in it."""

from typing import NamedTuple

from ...engine.rules.conditions import ConditionError, Less, Not, parse_condition
from ...engine.words import spoken
from ..generals.scenario_rows import ScenarioTriggerRule
from ..match.stage import Stage


class Stakes(NamedTuple):
    by_trigger: bool
    """Whether a trigger can end it. Strength then tells neither who leads nor anyone's chance to win."""
    score: str | None = None
    """The resource of which every such trigger asks for more, if there is one."""

    @property
    def measure(self) -> str:
        """What a lead is in."""
        return spoken(self.score).lower() if self.score else "strength"

    @property
    def qualifier(self) -> str:
        """What must follow a word such as "behind" to keep it true."""
        return f" {'on' if self.score else 'in'} {self.measure}" * self.by_trigger


def stakes_of(stage: Stage) -> Stakes:
    rules = stage.rules
    bearers = (*rules.kinds.values(), *rules.statuses.values())
    if any(row.win or row.lose for bearer in bearers for row in bearer.triggers.values()):
        return Stakes(by_trigger=True)
    rows = rules.scenarios[stage.scenario].triggers.values()
    scores = {_score_of(row, list(rules.resources)) for row in rows if row.win or row.lose}
    return Stakes(bool(scores), scores.pop() if len(scores) == 1 else None)


def _score_of(row: ScenarioTriggerRule, resources: list[str]) -> str | None:
    """The resource, if every team wins by having enough of it, or loses by having too little."""
    if row.teams is not None or not isinstance(row.when, str):
        return None
    try:
        condition, is_good = parse_condition(row.when, resources, {}), row.win
    except ConditionError:  # it reads something else
        return None
    while isinstance(condition, Not):
        condition, is_good = condition.inner, not is_good
    if not isinstance(condition, Less):
        return None
    low, high = condition.left, condition.right
    if bool(low.sense) == bool(high.sense) or (high.scale > low.scale) != is_good:
        return None
    return low.sense or high.sense
