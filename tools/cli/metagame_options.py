"""What `meta`, `army` and `price` share: their options, and how they show progress."""

from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Annotated

from . import options
from .groups import Group
from .layers import RuleOptions
from .options import MATCH
from .output import note, progress_bar

if TYPE_CHECKING:
    from ...game import MatchSpec, Rulebook
    from ..lab.run.runner import Runner

Searches = Annotated[int, options.option("--searches N", "How often to search for a best response.", min=1, max=100)]

_General = Annotated[str | None, options.option("--general NAME", "Who plays. By default, the champion.", MATCH)]
_Alliances = Annotated[
    str | None, options.option("--alliances 1+3,2+4", "Two of one size, each led by one rival, or `none`.", MATCH)
]


@dataclass(kw_only=True)
class RivalOptions(Group):
    """For whole matches between two variants of a general."""

    seed: options.Seed = options.FIRST_SEED
    map_name: options.Map = None
    general: _General = None
    alliances: _Alliances = None

    def prepare(self, scenario: str, factions: str | None, layers: RuleOptions) -> tuple["Rulebook", "MatchSpec", str]:
        """The rules, the first match and the general."""
        from ...game import MatchSpec
        from ..lab.metagame.strategies import strongest_general

        rules, map_name = layers.rules_and_map(self.map_name, scenario)
        teams = {"factions": options.factions_from(factions), "alliances": options.alliances_from(self.alliances)}
        first = replace(MatchSpec(scenario, self.seed, map_name), **teams)
        return rules, first, strongest_general(rules, scenario, self.general)


class Steps:
    """Each step of a long search is noted once. The bars of `runner` leave no trace, since a step has many."""

    def __init__(self, runner: "Runner") -> None:
        self._step = ""
        self.runner = replace(runner, progress=partial(progress_bar, transient=True))

    def tell(self, step: str) -> None:
        if step != self._step:
            note(step)
        self._step = step
