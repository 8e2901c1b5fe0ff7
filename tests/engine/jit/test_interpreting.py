import copy
from typing import NamedTuple

import numpy as np
import pytest

from crenel.engine.ecs import Array, Float32, Int8, Kernel, Record, Rows, blank, random_signed
from crenel.engine.jit.interpreting import interpret


class Narrow(Record):
    small: Int8
    single: Float32
    flag: bool


class Data(NamedTuple):
    rows: Rows[Narrow]
    octets: Array
    out: Array


def mix(data: Data, one: Narrow, seed: int) -> tuple[int, float]:
    rows, octets, out = data
    for i, row in enumerate(rows):
        out[i, 0], out[i, 1] = row.small * 1000, row.single * 0.1
        out[i][2], out[i][3] = row.flag + one.flag, octets[i] * 300 + out.shape[1]
        out[i, 4] = random_signed(seed, row.small, i, octets[row.flag + 0])
        octets[i] -= 200
        row.small = row.small * 3
        one.single += 0.1
    rows[0] = rows[1]
    return one.small, one.single


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(-2, 3))
def test_interpreted_code_widens_and_wraps_numbers_as_compiled_code_does(seed):
    rng, rows = np.random.default_rng(abs(seed)), blank(Narrow, 50)
    rows["small"], rows["single"], rows["flag"] = rng.integers(-128, 128, 50), rng.random(50), rng.random(50) < 0.7
    first = Data(rows, rng.integers(0, 256, 50, np.uint8), np.zeros((50, 5)))
    second = copy.deepcopy(first)
    assert interpret(mix, first, first.rows[7], seed=seed) == Kernel(mix)(second, second.rows[7], seed=seed)
    assert [part.tobytes() for part in first] == [part.tobytes() for part in second]


@pytest.mark.parametrize("index", [-1, np.int64(-1), 3])
@pytest.mark.parametrize(
    "access", [lambda a, i: a[0][i], lambda a, i: a[i], lambda a, i: a[0, i], lambda a, i: a.__setitem__(i, 1)]
)
def test_interpreted_code_checks_both_ends_of_an_array(access, index):
    with pytest.raises(IndexError):
        interpret(lambda a: access(a, index), np.zeros((3, 3)))
