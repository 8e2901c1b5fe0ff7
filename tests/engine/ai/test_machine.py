import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crenel.engine.ai.machine import NO_TRANSITION, compile_machines, next_transition
from crenel.engine.ai.machine_rules import MachineRule
from crenel.engine.rules.conditions import ConditionError, parse_condition

SENSES = ["a", "b"]


def machine(**rows):
    states = {name: {"do": "wait"} for name in ("one", "two", "three")}
    transitions = {name: dict(zip(("priority", "from", "to", "when"), row, strict=True)) for name, row in rows.items()}
    return MachineRule.model_validate(
        {"start": "one", "states": states, "transitions": transitions, "params": {"p": 2}}
    )


def fired(rule, state, a=0, b=0):
    compiled = compile_machines({"other": machine(), "m": rule}, SENSES, ["wait"])
    number = next_transition(compiled.program, compiled.states.index(("m", state)), np.array([a, b], float))
    return None if number == NO_TRANSITION else compiled.transitions[number][1]


terms = st.sampled_from(["a", "b", "p", "1", "-a", "2 * b", "a * p - 1", "b / 2 + p", "3 - a", "-p", "(a + 1) * 2"])
signs = st.sampled_from(["<", "<=", ">", ">=", "==", "!="])
comparisons = st.tuples(terms, signs, terms).map(" ".join) | st.tuples(terms, signs, terms, signs, terms).map(" ".join)
conditions = st.recursive(
    comparisons | terms,
    lambda inner: (
        inner.map("not ({})".format)
        | st.tuples(inner, st.sampled_from(["and", "or"]), inner).map(lambda parts: "({}) {} {}".format(*parts))
    ),
    max_leaves=6,
)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(conditions, st.integers(-2, 3), st.integers(-2, 3))
def test_a_condition_means_what_it_means_in_python(text, a, b):
    expected = "go" if eval(text, {"a": a, "b": b, "p": 2}) else None
    assert fired(machine(go=(1, "one", "two", text)), "one", a, b) == expected


def test_the_highest_priority_fires_and_then_the_first_written():
    rule = machine(low=(1, "one", "two", "true"), twin=(1, "one", "three", "true"), high=(2, "one", "three", "a"))
    assert fired(rule, "one", a=1) == "high"
    assert fired(rule, "one") == "low"


def test_any_state_means_every_other_state():
    rule = machine(alarm=(1, "*", "three", "true"))
    assert [fired(rule, state) for state in ("one", "two", "three")] == ["alarm", "alarm", None]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("__import__('os').getcwd()", "is not allowed"),
        ("a.real > 1", "is not allowed"),
        ("a in b", "is not allowed"),
        ("'text'", "is not allowed"),
        ("aa > 1", "did you mean 'a'"),
        ("a = 1", "cannot read"),
        ("", "cannot read"),
        ("a * b > 1", "only numbers may scale"),
        ("1 / a > 1", "only numbers may scale"),
        ("a / 0 > 1", "divides by zero"),
        ("a > 1e999", "too large"),
        ("a or " * 300 + "a", "limit of 1,000"),
        ("not " * 60 + "a", "limit of 50"),
    ],
)
def test_a_bad_condition_names_its_cause(text, cause):
    with pytest.raises(ConditionError, match=cause):
        parse_condition(text, SENSES, {})


def test_faults_name_the_key():
    faults = dict(machine(go=(1, ["one", "tow"], "four", "c")).machine_faults(["a", "p"], ["wait"]))
    assert faults.keys() == {("params", "p"), *(("transitions", "go", key) for key in ("from", "to", "when"))}
