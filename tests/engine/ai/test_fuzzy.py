import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from crenel.engine.ai.fuzzy import FuzzyMachineRule, SetRule, compile_fuzzy, infer

SENSES, STATES = ["heat", "damp"], ["cool", "dry"]
SETS = {
    "heat": {
        "high": {"least": 30, "fade": 10},
        "mild": {"least": 18, "most": 22, "fade": 4},
        "freezing": {"most": 0, "fade": 0},
    }
}


def machine(*rules, **more):
    return FuzzyMachineRule.model_validate(
        {"sets": SETS, "rules": {f"rule{n}": rule for n, rule in enumerate(rules)}} | more
    )


def step(rule, heat=0.0, damp=0.0, before=(0.0, 0.0)):
    program, activations = compile_fuzzy(rule, SENSES, STATES), np.array(before, float)
    leading = infer(program, np.array([heat, damp], float), activations, np.zeros(len(program.steps)))
    assert leading == activations.argmax()
    return activations.tolist()


@pytest.mark.parametrize(
    ("when", "heat", "truth"),
    [
        *(("heat is high", heat, truth) for heat, truth in [(15, 0), (20, 0), (24, 0.4), (30, 1), (99, 1)]),
        *(("heat is mild", heat, truth) for heat, truth in [(14, 0), (17, 0.75), (20, 1), (25, 0.25)]),
        ("heat is freezing", 0, 1),
        ("heat is freezing", 0.001, 0),
        ("heat is not high", 24, 0.6),
        ("not heat is high", 24, 0.6),
        ("heat is high and heat is mild", 24, 0.4),
        ("heat is (high or mild)", 24, 0.5),
        ("heat is very(high)", 24, 0.16),
        ("somewhat(heat is mild)", 25, 0.5),
        ("heat", 0.3, 0.3),
        ("heat", 7, 1),
        ("heat", -7, 0),
    ],
)
def test_how_true_a_premise_is(when, heat, truth):
    assert step(machine({"when": when, "then": {"cool": 1}}), heat) == pytest.approx([truth, 0])


def test_rules_that_disagree_are_averaged_by_strength():
    rule = machine({"when": "heat is high", "then": {"cool": 1}, "weight": 3}, {"when": "damp", "then": {"cool": 0.2}})
    assert step(rule, heat=30, damp=1)[0] == pytest.approx(0.8)


def test_all_rules_read_the_activations_from_before():
    swap = machine({"when": "cool", "then": {"dry": 1}}, {"when": "dry", "then": {"cool": 1}})
    assert step(swap, before=[0.25, 0.75]) == [0.75, 0.25]


def test_inertia_carries_a_share_over():
    assert step(machine({"when": "damp", "then": {"dry": 1}}, inertia=0.75), damp=1, before=[1, 0]) == [0.75, 0.25]


@settings(derandomize=True, deadline=None)
@given(st.floats(-1e9, 1e9), st.floats(-2, 2), st.tuples(*[st.floats(0, 1)] * 2), st.floats(0, 100))
def test_activations_stay_from_0_to_1(heat, damp, before, weight):
    rule = machine(
        {"when": "heat is not mild or very(dry)", "then": {"cool": 1, "dry": 0.3}, "weight": weight},
        {"when": "somewhat(damp) and not cool", "then": {"cool": 1, "dry": 1}},
        inertia=0.5,
    )
    assert all(0 <= level <= 1 for level in step(rule, heat, damp, before))


@pytest.mark.parametrize(
    ("when", "complaint"),
    [
        ("haet is high", "did you mean 'heat'"),
        ("heat is hihg", "did you mean 'high'"),
        ("damp is high", "unknown set of damp 'high'; none is defined"),
        ("vrey(cool)", "did you mean 'very'"),
        ("heat > 3", "`heat > 3` is not allowed"),
        ("heat is (damp is high)", "is not allowed"),
        ("heat is very high", "as in `heat is very(high)"),
        ("not " * 60 + "cool", "levels of nesting"),
    ],
)
def test_a_bad_premise_is_explained(when, complaint):
    ((key, message),) = machine({"when": when, "then": {"cool": 1}}).machine_faults(SENSES, STATES)
    assert key == ("rules", "rule0", "when")
    assert complaint in message


def test_unknown_states_and_senses_are_named_where_they_stand():
    rule = machine({"when": "damp", "then": {"col": 1}}, sets={"dapm": {}})
    faults = dict(rule.machine_faults(SENSES, STATES))
    assert "did you mean 'damp'" in faults["sets", "dapm"]
    assert "did you mean 'cool'" in faults["rules", "rule0", "then", "col"]


def test_a_set_cannot_end_before_it_begins():
    with pytest.raises(ValidationError, match="must not be more than most"):
        SetRule(least=2, most=1, fade=0)
