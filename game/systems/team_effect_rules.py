"""The keys by which a trigger affects a whole team."""

from typing import Annotated

from pydantic import Field

from ...engine.errors import unknown
from ...engine.rules import Faults, Key
from ...engine.rules.conditions import names_in
from ..model.frame import LONGEST_SAYING, is_one_line
from ..model.prices import GOLD
from ..model.rules import GameRules
from ..model.viewer_rules.appearance import EffectLook
from .trigger_rows import Quantity, TriggerRule


class TeamTriggerRule(TriggerRule):
    pay: dict[str, Quantity] = Field(
        default={},
        description="What the team gains of `gold` or of a resource: a number, or a sense times a number. Less than 0"
        " takes away, but gold stops at 0.",
    )
    say: Annotated[str, Field(min_length=1, max_length=LONGEST_SAYING)] | None = Field(
        default=None, description="A line that spectators are shown, at most once a second for each team."
    )
    win: bool = Field(default=False, description="The team wins. If several do in one tick, they draw.")
    lose: bool = Field(default=False, description="The team is out, even if it also wins in that tick.")
    look: EffectLook | None = Field(default=None, description="A sprite and a sound that play where it fires.")

    @property
    def has_team_effects(self) -> bool:
        return bool(self.pay or self.say or self.win or self.lose)

    @property
    def only_makes(self) -> bool:
        """Whether it has nothing to do but pay and speak when there is no room for the units that it makes."""
        return not (self.win or self.lose)

    def checks(self, resource: str) -> bool:
        """Whether its `when` asks how much of a resource the team has."""
        return resource in names_in(self.when)

    def amounts(self) -> dict[Key, float | str]:
        return super().amounts() | {("pay", name): value for name, value in self.pay.items()}


def team_faults(rules: GameRules, trigger: TeamTriggerRule) -> Faults:
    for name in trigger.pay:
        if name != GOLD and name not in rules.resources:
            yield ("pay", name), unknown("resource", name, [GOLD, *rules.resources])
    if trigger.say and not is_one_line(trigger.say):
        yield ("say",), "must be one line of text; take out its line breaks, tabs and control characters"
    if trigger.win and trigger.lose:
        yield ("lose",), "a team cannot both win and lose; keep one of the two"
