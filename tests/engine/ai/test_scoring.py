import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from crenel.engine.ai.scoring import NO_CHOICE, best, line_up, terms, weight_faults

TRIPLES = st.tuples(*[st.integers(-5, 5)] * 3)


@settings(derandomize=True, deadline=None)
@given(TRIPLES, st.lists(st.tuples(TRIPLES, st.booleans()), max_size=8))
def test_the_first_of_the_highest_allowed_scores_wins(weights, rows):
    scores = {number: np.dot(weights, features) for number, (features, allowed) in enumerate(rows) if allowed}
    chosen = best(np.array(weights), np.array([row[0] for row in rows]), np.array([row[1] for row in rows]))
    assert chosen == max(scores, key=scores.get, default=NO_CHOICE)


def test_a_feature_without_a_weight_counts_for_nothing():
    assert line_up({"holes": -2}, ["height", "holes"]).tolist() == [0, -2]


def test_terms_come_weightiest_first_whatever_their_sign():
    assert terms({"a": 1, "b": -3, "c": 9}, {"a": 2, "b": 1, "c": 0}) == [("b", -3), ("a", 2)]


def test_a_misspelled_feature_is_named():
    ((key, message),) = weight_faults({"hols": 1, "height": 1}, ["height", "holes"])
    assert key == ("hols",)
    assert "did you mean 'holes'" in message
