from itertools import product

from hypothesis import given, settings
from hypothesis import strategies as st

from crenel.engine.rules.conditions import All, Less, Not, parse_condition
from crenel.engine.rules.logic import Solver

COMPARISONS = st.builds(
    "{} {} {}".format,
    st.sampled_from(["a", "b", "-a", "2 * b - 2"]),
    st.sampled_from(["<", "<=", ">", ">=", "==", "!="]),
    st.sampled_from([-2, 0, 2]),
)
CONDITIONS = st.recursive(
    COMPARISONS,
    lambda inner: st.builds("({} {} {})".format, inner, st.sampled_from(["and", "or", "and not"]), inner),
    max_leaves=6,
)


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
@given(st.lists(CONDITIONS, min_size=1, max_size=3))
def test_the_solver_agrees_with_trying_every_reading(texts):
    conditions = [parse_condition(text, "ab", {}) for text in texts]
    grid = product([half / 2 for half in range(-5, 6)], repeat=2)
    possible = any(holds(All(tuple(conditions)), {"a": a, "b": b}) for a, b in grid)
    assert Solver(steps=10**6).can_hold(conditions) == possible
