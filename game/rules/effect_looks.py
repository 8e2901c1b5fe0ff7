"""The looks of triggers, upgrades and projectiles, and the sprites and sounds that they name."""

from collections.abc import Iterator

from ...engine.errors import unknown
from ...engine.rules import Faults, Key
from ..model.viewer_rules.appearance import EffectLook
from .tables import RuleTables


def effect_looks(rules: RuleTables) -> dict[Key, EffectLook]:
    """Each, by its key."""
    entries = {
        (family, name): one for family in ("upgrades", "projectiles") for name, one in getattr(rules, family).items()
    }
    owners = entries | {
        (family, name, "triggers", row): trigger
        for family in ("units", "buildings", "statuses", "scenarios")
        for name, bearer in getattr(rules, family).items()
        for row, trigger in bearer.triggers.items()
    }
    return {(*key, "look"): owner.look for key, owner in owners.items() if owner.look}


def effect_references(rules: RuleTables) -> Iterator[tuple[Key, str, str]]:
    for key, look in effect_looks(rules).items():
        if look.sprite is not None:
            yield (*key, "sprite"), "sprites", look.sprite
    for name, upgrade in rules.upgrades.items():
        if upgrade.icon is not None:
            yield ("upgrades", name, "icon"), "sprites", upgrade.icon


def effect_faults(rules: RuleTables) -> Faults:
    sounds = rules.viewer.sounds.by_name
    for key, look in effect_looks(rules).items():
        if look.sound is not None and look.sound not in sounds:
            yield (*key, "sound"), f"{unknown('sound', look.sound, sounds)}. Add your own under viewer.sounds.custom"
