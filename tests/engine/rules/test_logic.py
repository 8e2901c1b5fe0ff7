from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crenel.engine.rules.condition_warnings import condition_warnings
from crenel.engine.rules.conditions import All, Less, Not, parse_condition
from crenel.engine.rules.logic import SenseRange, Solver

COMPARISONS = st.builds(
    "{} {} {}".format,
    st.sampled_from(["a", "b", "-a", "2 * b - 2"]),
    st.sampled_from(["<", "<=", ">", ">=", "==", "!="]),
    st.sampled_from([-2, 0, 2]),
)
PAIRS = st.builds(
    "{} {} {}".format,
    st.sampled_from(["a", "b", "c", "2 * a", "1 - b"]),
    st.sampled_from(["<", "<=", ">", ">=", "==", "!="]),
    st.sampled_from(["a", "b", "c", "b / 2", "c + 1", "-a", "0", "1", "0.5"]),
)
RANGES = st.sampled_from([SenseRange(), SenseRange(0), SenseRange(0, 1), SenseRange(0, 1, whole=True), SenseRange(-1)])


def conditions_of(comparisons):
    joints = st.sampled_from(["and", "or", "and not"])
    return st.recursive(comparisons, lambda inner: st.builds("({} {} {})".format, inner, joints, inner), max_leaves=6)


def holds(condition, readings):
    match condition:
        case Less(left, right):
            less, more = (term.scale * readings.get(term.sense, 0) + term.offset for term in (left, right))
            return less < more
        case Not(inner):
            return not holds(inner, readings)
        case All(parts):
            return all(holds(part, readings) for part in parts)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(conditions_of(COMPARISONS), min_size=1, max_size=3))
def test_the_solver_agrees_with_trying_every_reading(texts):
    conditions = [parse_condition(text, "ab", {}) for text in texts]
    grid = product([half / 2 for half in range(-5, 6)], repeat=2)
    possible = any(holds(All(tuple(conditions)), {"a": a, "b": b}) for a, b in grid)
    assert Solver(dict.fromkeys("ab", SenseRange()), steps=10**6).can_hold(conditions) == possible


@settings(derandomize=True, deadline=None, max_examples=200)
@given(conditions_of(PAIRS), st.fixed_dictionaries(dict.fromkeys("abc", RANGES)))
def test_no_reading_within_the_ranges_belies_a_warning(text, ranges):
    values = ([value for value in (-2, -1, 0, 0.25, 0.5, 1, 3) if value in ranges[sense]] for sense in "abc")
    readings = [dict(zip("abc", reading, strict=True)) for reading in product(*values)]
    for message in condition_warnings(text, ranges, {}):
        part = parse_condition(message.split("`")[1], "abc", {})
        assert {holds(part, reading) for reading in readings} == {"always true" in message}


SENSES = {"share": SenseRange(0, 1), "flag": SenseRange(0, 1, whole=True), "any": SenseRange()}
SENSES |= dict.fromkeys(["us", "them"], SenseRange(0, whole=True))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("share < 30", ["`share < 30` is always true, since share is from 0 to 1"]),
        ("flag and not share > 2 * half", ["`share > 2 * half` is always false, since share is from 0 to 1"]),
        ("0.2 < share < 80", ["`share < 80` is always true, since share is from 0 to 1"]),
        ("flag == 0.5", ["`flag == 0.5` is always false, since flag is 0 or 1"]),
        ("us > 0 and us < 1", ["`us > 0 and us < 1` is always false, since us is 0 or more, and whole"]),
        (
            "share > us + 1",
            ["`share > us + 1` is always false, since share is from 0 to 1 and us is 0 or more, and whole"],
        ),
        ("flag and (share > 0.2 or share < 0.5)", ["`share > 0.2 or share < 0.5` is always true"]),
        ("us < them and them < any and any < us", ["`us < them and them < any and (any < us)` is always false"]),
        ("share < 1 or share >= 1 and flag", []),
        ("share <= 0", []),
        ("any < 0", []),
        ("us / 10 == 0.5", []),
        ("us > them or us < 2 * them", []),  # both may be 0
        ("any > 3 * share - 3 and any < 2 * share - 2", []),
        ("false", []),
        ("off and flag", []),
    ],
)
def test_the_smallest_constant_part_is_named(text, expected):
    assert list(condition_warnings(text, SENSES, {"half": 0.5, "off": 0})) == expected
