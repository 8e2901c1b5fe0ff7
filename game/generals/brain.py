"""What all generals have in common, whichever way they decide."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, ClassVar, NamedTuple, Self

import numpy as np
from pydantic import Field

from ...engine.ai.senses import describe_senses
from ...engine.ecs import Array
from ...engine.rules import Faults, Rule
from ..model.quantities import Factor, Interval, Seconds
from .investing_rules import MOST_BUILD_ROWS, BuildRowRule, InvestingRule
from .plans import Activations, TacticsRule
from .senses import GeneralSenses
from .site_senses import SiteReadings

BEHAVIORS = describe_senses(Activations)
SENSES = describe_senses(GeneralSenses)

_ONE_HOT = dict(zip(BEHAVIORS, np.eye(len(BEHAVIORS)), strict=True))


class Reason(NamedTuple):
    rule: str
    words: str  # a sentence for a spectator, with no period
    values: dict[str, float]


class Brain(ABC):
    """Turns senses into an activation from 0 to 1 for each of the behaviors. A snapshot copies it deeply."""

    graded: ClassVar[bool]
    """Whether an activation is a share of the army. If not, one behavior is on, and takes as many units as it needs."""

    state: str
    """A name for what it is doing. A change of it is a decision."""

    @abstractmethod
    def think(self, senses: Array, activations: Array) -> None:
        """Update `activations` and `state`. They are in the order of the rule's `senses`, and of BEHAVIORS."""

    @abstractmethod
    def reason(self, senses: Mapping[str, float]) -> Reason:
        """Why it came to the present state, given the senses that it has just thought about."""

    def workings(self) -> dict[str, float]:
        """Named numbers behind its last thought, for a spectator to see."""
        return {}

    def plan(self) -> list[str]:
        """The moves that it foresees, in words."""
        return []

    def resume(self, state: str) -> None:  # noqa: B027 - most brains work their state out anew each time
        """Take over from a brain that was in `state` when the rules were reloaded."""


class MinePickingBrain(Brain):
    """A brain that picks the mine for itself, in place of its tactics, and has one behavior on at a time."""

    graded = False

    @abstractmethod
    def pick_mine(self, senses: Array, readings: SiteReadings) -> int:
        """Return an open site or NO_SITE, or during a raid the same mine as before.

        It is called just before `think`, for as long as the general has a castle.
        """

    def switch_to(self, behavior: str, activations: Array) -> None:
        self.state = behavior
        activations[:] = _ONE_HOT[behavior]


def ignored_tactics(brain: type[Brain]) -> Faults:
    """The tactics that are not consulted for this kind of brain."""
    if brain.graded:
        for name in ("attack_ratio", "defense_ratio"):
            yield ("tactics", name), "this brain ignores it, since its activations are the shares of the army to send"
    else:
        yield ("tactics", "least_defense"), "this brain ignores it, since it is not graded; set defense_ratio"
    if issubclass(brain, MinePickingBrain):
        yield ("tactics", "persistence"), "this brain ignores it, since it picks its mines for itself"


class SquadsRule(Rule):
    take_mine: str = Field(description="The machine under `squads` for a squad that takes or holds a mine.")
    attack_enemy: str = Field(description="The one for a squad that hunts an enemy.")
    attack_castle: str = Field(description="The one for a squad that attacks a castle.")
    defend_castle: str = Field(description="The one for a squad that defends its castle.")
    advance: str = Field(description="The one for a squad that advances on the nearest enemy.")
    move: str = Field(description="The one for a squad that a program has sent to a point.")
    wave: str = Field(description="The one for the units that a scenario's row spawns with an order, whichever it is.")


class GeneralRule(Rule, ABC):
    senses: ClassVar[Mapping[str, str]] = SENSES
    """What its brain is told, in order: the built-in senses, those of plug-ins, and then the resources."""

    description: str = Field(default="", description="A line for lists and menus.")
    display_name: Annotated[str, Field(pattern=r"^[^\x00-\x1f\x7f-\x9f]{1,24}$")] | None = Field(
        default=None, description="What the window calls it, in place of its name in the rules."
    )
    portrait: str | None = Field(default=None, description="A square sprite, which the window shows beside its name.")
    think_interval: Interval = Field(description="Seconds between its decisions.")
    commitment: Seconds = Field(
        description="Seconds for which a squad holds to an order, unless it arrives, fights or must defend the castle."
    )
    resign: str | None = Field(
        default=None,
        description="A condition over its senses, on which it resigns. Generals that extend it inherit it. "
        "It replaces the scenario's.",
    )
    resign_after: Seconds = Field(description="Seconds for which that condition must have held at every decision.")
    tactics: TacticsRule = Field(description="How its activations become orders and purchases.")
    buy: dict[str, Factor] = Field(
        default={}, description="Factors on its own judgment of units, buildings and upgrades. 0 is never."
    )
    build_order: dict[str, BuildRowRule] = Field(
        default={}, max_length=MOST_BUILD_ROWS, description="What it buys ahead of its own judgment, as named rows."
    )
    investing: InvestingRule = Field(description="How it judges buildings, upgrades and workers.")
    plan: str | None = Field(
        default=None, description="Its battle plan, under `plans`. With none, an army that has no castle just advances."
    )
    squads: SquadsRule = Field(description="How its squads carry out each order.")

    def __deepcopy__(self, memo: object = None) -> Self:
        """It never changes, so the copies of a brain share it, with all that was compiled from it."""
        return self

    def add_resource_senses(self, resources: Iterable[str]) -> None:
        """Call it once the rules are validated, before anything is compiled from this table."""
        own: Any = vars(self)
        own["senses"] = {**self.senses, **dict.fromkeys(resources, "What its team has of this resource.")}

    @abstractmethod
    def build(self) -> Brain:
        """A brain for one match."""

    def senses_read(self) -> list[str]:
        """The senses that its brain decides by, for a spectator to see."""
        return []

    def _senses_among(self, names: Iterable[str]) -> list[str]:
        return [name for name in dict.fromkeys(names) if name in self.senses]

    def ignored_keys(self) -> Faults:
        """The keys in this table that have no effect on its kind of brain, each with the reason."""
        return iter(())

    def faults(self) -> Faults:
        """The mistakes in this table that its schema cannot find, such as an unknown sense."""
        return iter(())
