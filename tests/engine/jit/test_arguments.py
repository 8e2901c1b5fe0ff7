from typing import NamedTuple

import numpy as np
import pytest
from numba import types
from numba.core.datamodel import default_manager, models

from crenel.engine.ecs import Array, Int8, Record, World, blank, kernel
from crenel.engine.errors import InputError
from crenel.engine.jit.arguments import check_layout


class Odd(Record):
    small: Int8
    large: float


class Parts(NamedTuple):
    table: Array
    record: Odd
    pair: tuple[int, float]
    out: Array


@kernel
def report(parts: Parts, number: float) -> None:
    table, out = parts.table, parts.out
    out[0], out[1], out[2], out[3] = table.shape[0], table.shape[1], table.size, table[2, 1]
    out[4], out[5], (out[6], out[7]), out[8] = parts.record.small, parts.record.large, parts.pair, number


def test_a_kernel_finds_each_kind_of_value_in_its_slot():
    records, world = blank(Odd, 2), World(10, 1)
    records[1] = -3, 2.5
    world.provide(Parts, Parts(np.arange(24).reshape(4, 6)[1:, ::3], records[1], (-7, 0.25), out := np.zeros(9)))
    world.call(report, 9)
    world.close()
    assert out.tolist() == [3, 2, 6, 21, -3, 2.5, -7, 0.25, 9]


@pytest.mark.parametrize(
    "change",
    [
        lambda members: members[::-1],
        lambda members: [*members[:-2], members[-1], members[-2]],
        lambda members: [(name, types.int32 if name == "nitems" else kind) for name, kind in members],
    ],
)
def test_a_numba_with_another_layout_of_arrays_is_refused(monkeypatch, change):
    def other_model(manager, kind):
        usual = models.ArrayModel(manager, kind)
        return models.StructModel(manager, kind, change(list(zip(usual._fields, usual._members, strict=True))))

    check_layout.__wrapped__()
    manager = default_manager.copy()
    manager.register(types.Array, other_model)
    monkeypatch.setattr("crenel.engine.jit.arguments.default_manager", manager)
    with pytest.raises(InputError, match="lays out arrays or records in a way that Crenel does not know"):
        check_layout.__wrapped__()


NESTED = """
class Inner(NamedTuple):
    low: Array
    high: Array
class Outer(NamedTuple):
    inner: Inner
    out: Array
@helper
def spread(inner):
    low, high = inner
    return high[0] - low[0]
@kernel
def run(outer: Outer, swaps: int) -> None:
    chosen = Inner(outer.inner.high, outer.inner.low) if swaps else outer.inner
    outer.out[0], outer.out[1] = spread(outer.inner), spread(chosen)
    outer.out[2] = outer[0][1][0]
"""


@pytest.mark.parametrize("module", ["crenel.planted", "plugin"])
def test_a_named_tuple_can_be_read_unpacked_and_mixed_with_one_that_a_kernel_makes(load, module):
    made, world = load(NESTED, module), World(10, 1)
    world.provide(made.Outer, made.Outer(made.Inner(np.array([2]), np.array([7])), out := np.zeros(3)))
    world.call(made.run, 0)
    assert out.tolist() == [5, 5, 7]
    world.call(made.run, 1)
    world.close()
    assert out.tolist() == [5, -5, 7]
