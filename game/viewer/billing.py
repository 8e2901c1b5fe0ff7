"""Which match to put on."""

from dataclasses import dataclass, replace

from ..lineup import line_up, seating_complaint
from ..rulebook import Rulebook
from ..spec import MatchSpec


@dataclass(frozen=True)
class Billing(MatchSpec):
    """A match as the menu and the screens pass it round."""

    def rehearse(self, rules: Rulebook) -> None:
        """Play a moment of the scenario unseen, so that a first start compiles now and not in a frozen window."""
        with replace(self, units=None).start(rules) as match:
            match.step(1)
            match.frame()

    def rematch(self) -> "Billing":
        return replace(self, seed=self.seed + 1)

    def seating(self, rules: Rulebook) -> tuple[str, list[str]]:
        """The map and the generals, with the scenario's for what is left out."""
        lineup = line_up(
            rules.for_scenario(self.scenario), self.scenario, self.map, self.generals, self.units, self.armies, None
        )
        return lineup.map, lineup.generals

    def maps(self, rules: Rulebook) -> list[str]:
        """The maps on which these generals can play the scenario."""
        scenario, (_, generals) = rules.scenarios[self.scenario], self.seating(rules)
        return [name for name in rules.maps if not seating_complaint(rules, scenario, name, generals)]
