"""From a grid of tiles to smooth fields that say where each terrain lies, so that no grid shows."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np
from scipy import ndimage

from ..ecs import Array

_ROUNDING = 0.43  # tiles of blur at an outline; with more, a lone tile would vanish
_DEPTH_BLUR = 1.1  # tiles of blur from a shore to the depths
_MOST_SAMPLES = 500_000  # in a field; a larger map gets fewer for each tile
_RAMP = 3  # tiles over which a bridge climbs to its full height
_SWAY = 0.4  # tiles by which terrain that runs on past the edge may move sideways, for each tile that it goes out


class TerrainStyle(NamedTuple):
    """How one terrain looks."""

    color: int
    patches: int
    rim: int
    surface: Literal["land", "drifts", "water", "icy", "planks"]
    layer: int
    over: int | None  # the terrain that is drawn beneath it


class GroundPass(NamedTuple):
    """One pass of drawing the ground."""

    style: TerrainStyle
    field: Array | None  # [row, column] of the channels that ground.glsl describes; None covers the whole map
    runs: Array  # [run] of column, row, width and height, in tiles: all that the pass can touch


def extended(tiles: Array, margin: int) -> Array:
    """With `margin` more tiles on each side, where what lies at the edge winds on outward."""
    wider, sides = np.pad(tiles, margin), np.array(tiles.shape)[:, None]
    places = np.array(np.nonzero(np.pad(np.zeros(tiles.shape, bool), margin, constant_values=True)))
    row, column = spots = places - margin
    out = np.abs(spots - spots.clip(0, sides - 1)).max(axis=0)
    sway = _SWAY * out * (np.sin(0.43 * row + 0.31 * column) + np.sin(0.23 * row - 0.53 * column))
    wider[*places] = tiles[*np.rint(spots + sway).astype(int).clip(0, sides - 1)]
    return wider


def ground_passes(tiles: Array, styles: Sequence[TerrainStyle]) -> Iterator[GroundPass]:
    """The passes that draw `tiles`, whose values index `styles`, from the bottom up."""
    present = set(np.unique(tiles).tolist())
    present |= {under for index in present if (under := styles[index].over) is not None}
    order = sorted(present, key=lambda index: (styles[index].over is not None, styles[index].layer, index))
    ground = np.array([index if style.over is None else style.over for index, style in enumerate(styles)])[tiles]
    detail = int(np.clip(np.sqrt(_MOST_SAMPLES / tiles.size), 1, 4))
    yield GroundPass(styles[order[0]], None, np.array([[0, 0, *tiles.shape[::-1]]]))
    for position, index in enumerate(order):
        style, own = styles[index], (tiles == index) | (ground == index)
        if style.surface == "planks":
            channels = own, _, _ = _decks(own, (ground == style.over) & ~own)
        elif position == 0 and style.surface in ("land", "drifts"):
            continue
        elif style.over is None:
            # A terrain runs on beneath higher ones, or the lowest would show in the crack between two rounded edges.
            outline = _share(own, own | np.isin(ground, order[:position]), detail)
            channels = [outline, _blurred(own, detail, _DEPTH_BLUR), np.ones_like(outline)]
        else:
            below = own | (ground == style.over)
            outline = _blurred(below, detail, _ROUNDING)
            channels = [outline, outline * _blurred(own, detail, _DEPTH_BLUR), _share(own, below, detail)]
        yield GroundPass(style, (np.dstack(channels) * np.float32(255)).astype(np.uint8), _runs(own))


def _blurred(mask: Array, detail: int, tiles: float) -> Array:
    fine = mask.repeat(detail, 0).repeat(detail, 1).astype(np.float32)
    return ndimage.gaussian_filter(fine, tiles * detail, mode="nearest", truncate=3)


def _share(mask: Array, among: Array, detail: int) -> Array:
    """How much of the nearby tiles of `among` is in `mask`."""
    return np.minimum(_blurred(mask, detail, _ROUNDING) / (_blurred(among, detail, _ROUNDING) + 1e-3), 1)


def _decks(planks: Array, spanned: Array) -> tuple[Array, Array, Array]:
    """Where bridges are drawn, whether the one on or beside each tile leads up and down the map, and how high it is."""
    labels = np.zeros(planks.shape, np.intp)
    ndimage.label(planks, output=labels)
    beside_less_ends = [[0, -1, 0], [1, 0, 1], [0, -1, 0]]
    leaning: Array = ndimage.convolve(spanned.astype(int), beside_less_ends, mode="constant")
    decks, upright, rise = planks.copy(), np.zeros_like(planks), np.zeros(planks.shape, np.float32)
    for label, bounds in enumerate(ndimage.find_objects(labels), 1):
        bridge = labels[bounds] == label
        if bridge.mean() > 0.5:  # over a slanting river, its ends are squared off on the banks
            decks[bounds] |= ~spanned[bounds]
        upright[bounds] = is_upright = leaning[bounds][bridge].sum() > 0
        if leaning[bounds][bridge].any():  # a boardwalk, which spans nothing, lies flat
            _arch(*((rise.T, *bounds[::-1]) if is_upright else (rise, *bounds)))
    return decks, ndimage.maximum_filter(upright, size=3), rise


def _arch(rise: Array, rows: slice, columns: slice) -> None:
    """Raise a bridge that leads along the rows, from 0 at its ends to 1. The tiles beside it get the same heights."""
    from_start = np.arange(columns.stop - columns.start) + 0.5
    climbed = np.minimum(np.minimum(from_start, from_start[::-1]) / _RAMP, 1)
    rise[max(rows.start - 2, 0) : rows.stop + 2, columns] = np.sin(climbed * np.pi / 2)


def _runs(mask: Array) -> Array:
    """Horizontal runs that cover `mask` and one tile around it."""
    steps = np.diff(ndimage.maximum_filter(mask, size=3).astype(np.int8), prepend=0, append=0)
    (rows, starts), (_, ends) = np.nonzero(steps > 0), np.nonzero(steps < 0)
    return np.column_stack([starts, rows, ends - starts, np.ones_like(rows)])
