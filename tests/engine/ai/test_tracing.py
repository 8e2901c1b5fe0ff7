import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crenel.engine.ai.machine import NO_TRANSITION, compile_machines
from crenel.engine.ai.machine_rules import MachineRule
from crenel.engine.ai.tally import next_tallied_transition
from crenel.engine.ai.tracing import Cause, MachineTracer

SENSES = ["a", "b"]
STATES = ["one", "two", "three"]


def machine(rows, states=STATES):
    transitions = {name: dict(zip(("priority", "from", "to", "when"), row, strict=True)) for name, row in rows.items()}
    table = {"start": "one", "states": {name: {"do": "wait"} for name in states}, "params": {"p": 2}}
    return MachineRule.model_validate(table | {"transitions": transitions})


def traced(rule, readings):
    """Run a machine between two twins that nothing runs, on some readings of (a, b)."""
    rules = {"before": rule, "m": rule, "after": rule}
    compiled = compile_machines(rules, SENSES, ["wait"])
    tracer, state = MachineTracer(rules, compiled, SENSES), compiled.starts["m"]
    for reading in readings:
        transition = next_tallied_transition(tracer.tally.program, state, np.array(reading, float))
        state = state if transition == NO_TRANSITION else int(compiled.program.destinations[transition])
    traces = list(tracer.traces())
    assert all(trace.cause == Cause.NOT_RUN for name, _, trace in traces if name != "m")
    return {row: trace for name, row, trace in traces if name == "m"}


@pytest.mark.parametrize(
    ("when", "why"),
    [
        ("a > 5", "`a > 5` never held: a was 0 to 3."),
        ("a >= 0 and b > 2*p", "`b > 2*p` never held: b was 1 to 4 and p was 2."),
        ("a < 0 or not b", "`a < 0` never held: a was 0 to 3. `not b` never held: b was 1 to 4."),
        ("b and (a and\n  (false))", "`false` never held."),
        ("not (a or b)", "`not (a or b)` never held: a was 0 to 3 and b was 1 to 4."),
        ("0 < a < 1", "`0 < a < 1` never held: a was 0 to 3."),
        ("a > 0 and b > 3", "`b > 3` never held in the 2 tries when `a > 0` did: b was 1 to 2."),
        (
            "(a == 0 or a == 3) and b < 3 and a < 2",
            "`a < 2` never held in the 1 try when `(a == 0 or a == 3) and b < 3` did: a was 3.",
        ),
        ("0 * a > 1", "`0 * a > 1` never held."),  # a sense that cannot matter is not worked out
    ],
)
def test_the_part_that_failed_is_named_with_the_values_seen(when, why):
    trace = traced(machine({"go": (1, "one", "two", when)}), [(0, 4), (1, 2), (3, 1)])["go"]
    assert (trace.fired, trace.tries, trace.cause, trace.why) == (0, 3, Cause.NEVER_HELD, why)


def test_only_the_rows_that_took_its_turn_are_blamed():
    rows = {name: (2, "one", "one", f"a == {value}") for name, value in (("x", 1), ("y", 2), ("z", 3))}
    rule = machine({"low": (1, "one", "two", "b"), **rows})
    trace = traced(rule, [(1, 1), (2, 0), (3, 1), (3, 1)])["low"]
    assert (trace.cause, trace.why) == (Cause.OUTRANKED, "It held 3 times, but x or z comes first and fired each time.")
    assert traced(rule, [(1, 0)])["low"].cause == Cause.NEVER_HELD  # an earlier row fired, but took nothing from it
    assert traced(rule, [(1, 1), (0, 1)])["low"].cause is None


def test_a_state_that_was_entered_at_the_last_moment_is_not_called_unentered():
    rule = machine({"go": (1, "one", "two", "a"), "back": (1, ["two", "three"], "one", "b")})
    assert traced(rule, [(0, 1)])["back"].why == "State two or three was never entered."
    assert traced(rule, [(1, 1)])["back"].why == "State two was entered, but never for long enough to try a row."
    assert traced(rule, [(1, 1), (5, 0)])["back"].why == "`b` never held: b was 0."
    assert traced(rule, [])["back"].why == "Nothing ran its machine."


def test_a_row_from_every_other_state_of_a_machine_with_one():
    trace = traced(machine({"go": (1, "*", "one", "true")}, ["one"]), [(0, 0)])["go"]
    assert (trace.cause, trace.why) == (Cause.NOT_ENTERED, "Its machine has no other state to leave.")


terms = st.sampled_from(["a", "b", "p", "1", "2 * b", "3 - a"])
conditions = st.recursive(
    st.tuples(terms, st.sampled_from(["<", ">=", "==", "!="]), terms).map(" ".join) | st.sampled_from(SENSES),
    lambda inner: (
        inner.map("not ({})".format)
        | st.lists(inner.map("({})".format), min_size=2, max_size=3).map(" and ".join)
        | st.tuples(inner, inner).map(" or ".join)
    ),
    max_leaves=5,
)
rows = st.tuples(st.integers(1, 3), st.sampled_from([*STATES, "*", STATES[:2]]), st.sampled_from(STATES), conditions)
readings = st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1, max_size=8)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.dictionaries(st.sampled_from("vwxyz"), rows, min_size=1), readings)
def test_every_verdict_is_true_of_the_same_run_in_python(table, readings):
    def holds(text, values):
        return eval(text, dict(values))

    rule, state, entered, steps = machine(table), "one", {"one"}, []
    for a, b in readings:
        values = {"a": a, "b": b, "p": 2}
        winner = next((name for name in rule.leaving(state) if holds(rule.transitions[name].when, values)), None)
        steps.append((state, values, winner))
        entered.add(state := rule.transitions[winner].to if winner else state)
    for name, trace in traced(rule, readings).items():
        row = rule.transitions[name]
        tried = [(values, winner) for state, values, winner in steps if row.leaves(state)]
        winners = [winner for values, winner in tried if holds(row.when, values)]
        assert (trace.fired, trace.tries) == (winners.count(name), len(tried))
        if trace.fired:
            assert trace.cause is None
        elif winners:
            assert (trace.cause, set(trace.winners)) == (Cause.OUTRANKED, set(winners))
        elif tried:
            assert (trace.cause, bool(trace.parts)) == (Cause.NEVER_HELD, True)
        else:
            assert trace.cause == (Cause.NOT_TRIED if any(map(row.leaves, entered)) else Cause.NOT_ENTERED)
        for part in trace.parts:
            seen = [values for values, _ in tried if holds(part.given or "1", values)]
            assert len(seen) == part.tries > 0
            assert not any(holds(part.part, values) for values in seen)
            assert bool(part.given) == any(holds(part.part, values) for values, _ in tried)
            for word, ends in part.values.items():
                assert ends == (min(values[word] for values in seen), max(values[word] for values in seen))


def test_a_row_from_any_state_is_not_tried_in_a_final_one():
    table = machine({"end": (2, "one", "two", "a"), "any": (1, "*", "three", "b")}).model_dump(by_alias=True)
    table["states"]["two"]["final"] = True
    trace = traced(MachineRule.model_validate(table), [(0, 0), (1, 0), (0, 1), (0, 1)])["any"]
    assert trace == traced(MachineRule.model_validate(table), [(0, 0), (1, 0)])["any"]
    assert "`b` never held" in trace.why
