"""What TOML says about weapons."""

from collections.abc import Iterator, Sequence
from typing import Annotated, NamedTuple

from pydantic import Field

from ...engine.errors import unknown
from ...engine.rules import Faults, Key, Rule
from ..model.kinds import KindRule
from ..model.quantities import Amount, Distance, Factor, Interval
from ..model.rules import GameRules, once_per_rulebook

MOST_OTHER_WEAPONS = 7


class WeaponRule(Rule):
    """Lets it attack what it sees."""

    damage: Amount = Field(description="Hit points that a blow takes, on average, before defense.")
    range: Distance = Field(description="Pixels from its own edge to the target's edge within which it attacks.")
    reload: Interval = Field(description="Seconds between blows.")
    projectile: str | None = Field(default=None, description="What it looses. Without one, blows land at once.")
    type: str | None = Field(default=None, description="Its type of damage, which a victim may `resist`.")
    bonus: dict[str, Factor] = Field(
        default={},
        description="Factors on its damage, by the victim's tags. They multiply, but of the victim's own name and "
        "those of its ancestors only the nearest counts.",
    )
    targets: Annotated[list[str], Field(min_length=1)] | None = Field(
        default=None, description="It can hit only what has one of these tags. Without the key it can hit anything."
    )
    prefer: list[str] = Field(
        default=[], description="Tags of the enemies that it picks before nearer ones, the most wanted first."
    )
    least_range: Distance = Field(default=0, description="Pixels, edge to edge, within which it cannot attack.")
    splash: Distance = Field(
        default=0, description="Pixels from a blow to the edge of other enemies that it hurts too, less with distance."
    )
    friendly_fire: bool = Field(default=False, description="Whether its splash hurts its own side too.")

    @property
    def is_selective(self) -> bool:
        """Whether the nearest enemy may be the wrong target for it."""
        return bool(self.targets or self.prefer or self.least_range)


class OtherWeaponsRule(Rule):
    weapons: Annotated[dict[str, WeaponRule], Field(max_length=MOST_OTHER_WEAPONS)] = Field(
        default={}, description="More weapons beside `weapon`, by name. Each that can hit the target does so."
    )


class WeaponEntry(NamedTuple):
    kind: str
    key: Key  # within that unit or building
    rule: WeaponRule | None


def weapons_of(kind: KindRule) -> dict[Key, WeaponRule]:
    """Each of its weapons by its key, the main one first."""
    others = {("weapons", name): weapon for name, weapon in kind.weapons.items()}
    return {("weapon",): kind.weapon, **others} if kind.weapon else others


@once_per_rulebook
def weapon_entries(rules: GameRules) -> list[WeaponEntry]:
    """A weapon's number is its position here: a main weapon has the number of its kind, and all others come after."""
    kinds = rules.kinds.items()
    mains = [WeaponEntry(name, ("weapon",), kind.weapon) for name, kind in kinds]
    return mains + [
        WeaponEntry(name, ("weapons", key), rule) for name, kind in kinds for key, rule in kind.weapons.items()
    ]


def weapon_faults(rules: GameRules, kind: KindRule) -> Faults:
    if kind.weapon and kind.sight is None:
        yield ("weapon",), "needs sight to find its targets; add sight = N"
    if kind.weapons and not kind.weapon:
        yield ("weapons",), "are weapons beside the main one, and there is none; make one of them `weapon`"
    for key, weapon in weapons_of(kind).items():
        if weapon.least_range > weapon.range:
            yield (*key, "least_range"), f"is beyond its range of {weapon.range:g}, so it could never attack"
        for place, tag in _tags_named(weapon):
            if fault := tag_fault(rules, tag):
                yield (*key, *place), fault


def tag_fault(rules: GameRules, tag: str) -> str | None:
    """Like a roster, whatever names tags simply drops a unit or building that a mod has removed."""
    is_removed = any(rules.tree.removed((family, tag)) for family in ("units", "buildings"))
    return None if tag in all_tags(rules) or is_removed else unknown("unit, building or tag", tag, all_tags(rules))


def _tags_named(weapon: WeaponRule) -> Iterator[tuple[Key, str]]:
    yield from ((("bonus", tag), tag) for tag in weapon.bonus)
    lists: dict[str, Sequence[str]] = {"targets": weapon.targets or (), "prefer": weapon.prefer}
    yield from (((key, n), tag) for key, tags in lists.items() for n, tag in enumerate(tags))


@once_per_rulebook
def all_tags(rules: GameRules) -> set[str]:
    lineages = (line for family in ("units", "buildings") for line in rules.tree.lineages[family].values())
    return {name for line in lineages for name in line}.union(
        *(one.tags for one in (*rules.kinds.values(), *rules.statuses.values()))
    )
