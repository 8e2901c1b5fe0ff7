"""What TOML says about statuses, and about the triggers of units, buildings and statuses."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Annotated, Any, Literal, NamedTuple, TypeAlias

from pydantic import Field

from ...engine.ecs import dtype_of
from ...engine.rules import Key, Rule
from ..model.quantities import Amount, Factor, Interval, PositiveDistance
from ..model.rules import GameRules, once_per_rulebook
from ..model.viewer_rules.appearance import StatusLook
from .team_effect_rules import TeamTriggerRule
from .trigger_rows import MOST_AMOUNT, MOST_TRIGGERS, Quantity

MOST_STATUSES = 1_000
MOST_STACKS = 1_000
MOST_HELD = 16
"""Different statuses on one bearer at once, beside those that upgrades give."""
NEARBY = ("friends", "enemies", "all")

_FIXED_AT_BIRTH = {("cost",), ("radius",)}  # these belong to a kind: its price and its paths

_Points: TypeAlias = Amount | str
_Boost: TypeAlias = Annotated[float, Field(ge=-MOST_AMOUNT, le=MOST_AMOUNT)]


class UnitTriggerRule(TeamTriggerRule):
    """When something happens to its bearer, or at intervals, it does something to someone."""

    on: Literal["spawn", "hit", "hurt", "kill", "death", "capture", "tick"] | None = Field(
        default=None,
        description="The event at which it is tried. A row has this or `every`. With `tick`, its damage, healing, push "
        "and pay are for each second.",
    )
    to: Literal["self", "other", "target", "friends", "enemies", "all"] = Field(
        default="self",
        description="Whom it affects: its bearer, the event's other party, the enemy that its bearer attacks or else "
        "sees, or others within `radius`.",
    )
    radius: PositiveDistance | str | None = Field(
        default=None, description="Pixels from its bearer's center to the edge of those whom it reaches."
    )
    units_only: bool = Field(
        default=False, description="Whether its `radius` passes over buildings and ends at units' centers, like splash."
    )
    through_rock: bool | None = Field(
        default=None,
        description="Whether its `radius` reaches those behind rock. Without this, only a row for `friends` that "
        "does no damage does.",
    )
    adds_up: bool = Field(
        default=True,
        description="If false, then of the rows of its name that reach someone in a tick only the strongest counts.",
    )
    only: Annotated[list[str], Field(min_length=1)] | None = Field(
        default=None, description="It affects only what has one of these tags."
    )
    most: Annotated[int, Field(ge=1, le=100)] | None = Field(
        default=None, description="Within `radius`, it affects only this many, the nearest."
    )
    damage: _Points = Field(default=0.0, description="Hit points that it takes.")
    type: str | None = Field(
        default=None, description="A type for its damage, which then counts defense, spread and resistance."
    )
    heal: _Points = Field(default=0.0, description="Hit points that it gives back.")
    apply: str | None = Field(default=None, description="A status that it gives.")
    cure: str | None = Field(default=None, description="A status that it takes away, with all its stacks.")
    become: str | None = Field(default=None, description="The kind into which it turns a unit.")
    push: Quantity = Field(
        default=0.0,
        description="Pixels by which it moves a unit away from its bearer, or its bearer from the other party.",
    )

    @property
    def passes_rock(self) -> bool:
        return self.to == "friends" and not self.damage if self.through_rock is None else self.through_rock

    @property
    def only_makes(self) -> bool:
        return super().only_makes and not (self.damage or self.heal or self.push or self.apply or self.cure)

    def amounts(self) -> dict[Key, float | str]:
        own = {"damage": self.damage, "heal": self.heal, "push": self.push, "radius": self.radius or 0.0}
        return {(key,): value for key, value in own.items()} | super().amounts()


class TriggersRule(Rule):
    triggers: Annotated[dict[str, UnitTriggerRule], Field(max_length=MOST_TRIGGERS)] = Field(
        default={}, description="What it does by itself, as named rows."
    )


class StatusRule(TriggersRule):
    """A condition that a trigger puts on a unit or building."""

    seconds: Interval | None = Field(default=None, description="How long it lasts. Without this it stays.")
    stacks: Annotated[int, Field(ge=1, le=MOST_STACKS)] = Field(
        default=1, description="Applying it again renews its time, and adds a stack up to this many."
    )
    scale: dict[str, Factor | dict[str, Factor | dict[str, Factor | dict[str, Factor]]]] = Field(
        default={}, description="Factors on its bearer's numbers, such as `speed` or `weapon.damage`, for each stack."
    )
    boost: dict[str, _Boost | dict[str, _Boost | dict[str, _Boost | dict[str, _Boost]]]] = Field(
        default={}, description="What is added to its bearer's numbers for each stack, before any `scale`."
    )
    tags: list[str] = Field(default=[], description="Tags that its bearer gains.")
    stun: bool = Field(default=False, description="Whether its bearer can neither walk nor attack.")
    hide: bool = Field(default=False, description="Whether enemies' sight misses its bearer.")
    look: StatusLook = Field(default=StatusLook(), description="How the window shows it. It changes no match.")

    @property
    def changes_stats(self) -> bool:
        return bool(self.scale or self.boost or self.tags or self.stun or self.hide)


class TriggerEntry(NamedTuple):
    key: Key  # family, entry, "triggers" and row
    rule: UnitTriggerRule


class Stat(NamedTuple):
    """A number that a status can change, with its place in the stat tables."""

    table: type[Rule]
    field: str


@once_per_rulebook
def trigger_entries(rules: GameRules) -> list[TriggerEntry]:
    """The rows that units, buildings and statuses have written."""
    return [
        TriggerEntry((family, name, "triggers", row), trigger)
        for family in ("units", "buildings", "statuses")
        for name, bearer in getattr(rules, family).items()
        for row, trigger in bearer.triggers.items()
    ]


@once_per_rulebook
def ending_rows(rules: GameRules) -> dict[str, int]:
    """The name of each row that wins or loses, with a number from 1."""
    owners = (*rules.kinds.values(), *rules.statuses.values(), *rules.scenarios.values())
    names = dict.fromkeys(name for one in owners for name, row in one.triggers.items() if row.win or row.lose)
    return {name: number for number, name in enumerate(names, 1)}


def upgrade_statuses(rules: GameRules) -> set[str]:
    """These do not count toward `MOST_HELD`."""
    return {upgrade.apply for upgrade in rules.upgrades.values() if upgrade.apply}


@once_per_rulebook
def changed_bonuses(rules: GameRules) -> dict[Key, list[str]]:
    """For the key of a weapon in its owner, the tags whose `bonus` some status changes."""
    found = defaultdict[Key, list[str]](list)
    tables = (table for status in rules.statuses.values() for table in (status.scale, status.boost))
    for key in dict.fromkeys(key for table in tables for key, _ in flattened(table) if key[-2:-1] == ("bonus",)):
        found[key[:-2]].append(str(key[-1]))
    return dict(found)


@once_per_rulebook
def changeable_stats(rules: GameRules) -> dict[Key, Stat]:
    """By its key in a unit or building, each fractional number of any mechanic's stat table."""
    return {
        key: Stat(table, field)
        for table, place in rules.registry.stat_tables
        for field in dtype_of(table).names or ()
        if dtype_of(table)[field].kind == "f" and (key := (place, field) if place else (field,)) not in _FIXED_AT_BIRTH
    }


@cache
def bounds_of(stat: Stat) -> tuple[float, float]:
    """The least and the most that TOML may set it to."""
    schema = stat.table.model_json_schema()["properties"][stat.field]
    number = next((one for one in schema.get("anyOf", ()) if one.get("type") == "number"), schema)
    low, high = (number.get(f"{end}imum", number.get(f"exclusive{end.title()}imum")) for end in ("min", "max"))
    return -MOST_AMOUNT if low is None else low, MOST_AMOUNT if high is None else high


def flattened(table: Mapping[str, Any], within: Key = ()) -> Iterator[tuple[Key, float]]:
    """The numbers of a `scale` or `boost`, each with its whole key."""
    for name, value in table.items():
        yield from flattened(value, (*within, name)) if isinstance(value, dict) else [((*within, name), value)]
