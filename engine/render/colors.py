"""A color is one 32-bit number with red in its lowest byte, so that an array of them goes to the GPU as it is."""

from typing import Any

import numpy as np

CLEAR = 0x00000000
BLACK = 0xFF000000
WHITE = 0xFFFFFFFF


def color(code: str) -> int:
    """The opaque color that `#rrggbb` names."""
    return int.from_bytes(bytes.fromhex(code[1:]) + b"\xff", "little")


def channels(packed: int) -> tuple[int, int, int, int]:
    red, green, blue, alpha = int(packed).to_bytes(4, "little")
    return red, green, blue, alpha


def faded(packed: Any, opacity: Any) -> Any:
    """The same color with an opacity from 0 to 1. Either argument may be an array."""
    return (packed & 0x00FFFFFF) | np.uint32(opacity * 255) << 24


def mixed(first: int, second: int, share: float) -> int:
    """The color that is `share` of the way from `first` to `second`. What is not a number counts as 0."""
    share = min(share, 1) if share > 0 else 0
    pairs = zip(channels(first), channels(second), strict=True)
    return int.from_bytes(bytes(round(a + (b - a) * share) for a, b in pairs), "little")
