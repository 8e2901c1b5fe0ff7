import numpy as np
import pytest
import zstandard
from hypothesis import given, settings
from hypothesis import strategies as st

from crenel.engine.errors import InputError
from crenel.engine.record.series import SeriesLayout, pack, unpack

DOT = np.dtype([("id", "i4"), ("x", "f4"), ("lit", "?")])
moments = st.dictionaries(st.integers(0, 2**31 - 1) | st.integers(0, 5), st.tuples(st.floats(width=32), st.booleans()))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(moments, min_size=1, max_size=5))
def test_nothing_is_lost_as_records_come_and_go(series):
    arrays = [np.array([(number, *moment[number]) for number in sorted(moment)], DOT) for moment in series]
    packed, layout = pack(arrays), SeriesLayout.of(arrays)
    assert len(packed) == layout.size
    assert [array.tobytes() for array in unpack(packed, layout, DOT)] == [array.tobytes() for array in arrays]


def test_what_stands_still_takes_no_room_though_others_leave():
    first = np.zeros(1000, DOT)
    first["id"], first["x"] = range(1000), np.random.default_rng(1).random(1000)
    alone, twenty = (len(zstandard.compress(pack([first[gone:] for gone in range(count)]))) for count in (1, 20))
    assert twenty < 1.2 * alone


def test_records_may_since_have_gained_lost_and_widened_fields():
    arrays = [np.array([(7, 1.5, True)], DOT)]
    (later,) = unpack(pack(arrays), SeriesLayout.of(arrays), np.dtype([("y", "f4"), ("x", "f8"), ("id", "i8")]))
    assert later.tolist() == [(0, 1.5, 7)]


def test_narrow_records_cannot_unpack_to_any_size():
    layout = SeriesLayout({"lit": "b1"}, [100_000])
    with pytest.raises(InputError, match="past the limit"):
        unpack(bytes(layout.size), layout, np.dtype([("lit", "?"), ("wide", "f8", 1000)]))
