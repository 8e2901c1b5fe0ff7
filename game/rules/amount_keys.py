"""The keys that hold so much of each resource, where a plain number is gold."""

from typing import Any

from ...engine.rules import Key
from ...engine.rules.layers import lookup
from ...engine.rules.patches import EVERY
from ..model.prices import GOLD, by_resource

AMOUNT_KEYS: dict[Key, str] = {
    **{(family, EVERY, key): GOLD for family in ("units", "buildings") for key in ("cost", "upkeep")},
    ("upgrades", EVERY, "cost"): GOLD,
}


def value_at(values: dict[str, Any], key: Key) -> Any:
    """Like `lookup`, but a price has every resource, however it is written.

    >>> values = {"units": {"archer": {"cost": 200}}, "resources": {"stone": {}}}
    >>> [value_at(values, ("units", "archer", "cost", name)) for name in ("gold", "stone", "stoen")]
    [200, 0, None]
    """
    is_resource = len(key) == 4 and key[3] in (GOLD, *values.get("resources", ()))
    if is_resource and (key[0], EVERY, key[2]) in AMOUNT_KEYS and (amounts := lookup(values, key[:3])) is not None:
        return by_resource(amounts).get(str(key[3]), 0)
    return lookup(values, key)
