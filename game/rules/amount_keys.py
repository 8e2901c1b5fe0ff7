"""The keys that hold so much of each resource, where a plain number is gold."""

from typing import Any

from ...engine.rules import Key, dotted
from ...engine.rules.layers import lookup
from ...engine.rules.patches import EVERY
from ..model.prices import GOLD, by_resource

AMOUNT_KEYS: dict[Key, str] = {
    **{(family, EVERY, key): GOLD for family in ("units", "buildings") for key in ("cost", "upkeep")},
    ("upgrades", EVERY, "cost"): GOLD,
}


def value_at(values: dict[str, Any], key: Key) -> Any:
    """Like `lookup`, with what tables leave unsaid: 0 of a resource, and 1 of a general's `buy`.

    >>> values = {"units": {"archer": {"cost": 200}}, "resources": {"stone": {}}}
    >>> [value_at(values, ("units", "archer", "cost", name)) for name in ("gold", "stone", "stoen")]
    [200, 0, None]
    """
    found, table = lookup(values, key), (*key[:1], EVERY, *key[2:3])
    if found is not None or len(key) != 4 or lookup(values, key[:2]) is None:
        return found
    if table == ("generals", EVERY, "buy"):
        return 1 if any(key[3] in values.get(family, ()) for family in ("units", "buildings", "upgrades")) else None
    is_amounts = table in AMOUNT_KEYS or (key[0] in ("units", "buildings") and key[2] == "income")
    is_resource = key[3] in (GOLD, *values.get("resources", ()))
    return by_resource(lookup(values, key[:3])).get(str(key[3]), 0) if is_amounts and is_resource else None


def part_hint(key: Key, value: object) -> str:
    """The end of a message, where one number was wanted and a price has several."""
    is_price = isinstance(value, dict) and (*key[:1], EVERY, *key[2:]) in AMOUNT_KEYS
    return f"; name one resource, as in {dotted((*key, GOLD))}" if is_price else ""
