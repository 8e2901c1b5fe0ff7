from random import Random

import pytest

from crenel.tools.bench import verdicts


@pytest.mark.parametrize("name", verdicts.CASES, ids=" / ".join)
def test_a_false_verdict_is_rare(name):
    slow = name[0].startswith(("duel:", "verify", "tournament"))
    assert verdicts.false_rate(verdicts.CASES[name], runs=8 if slow else 100) <= (0.25 if slow else 0.08)


def test_the_same_simulations_do_print_true_verdicts():
    random = Random(1)
    assert verdicts._batch("strongest", "ab", {"a": 9}, random)
    assert verdicts._matrix("dominant", {"archer": 30}, random)
    assert verdicts._tournament("leader", {"fsm": 30}, random)
    assert verdicts._sweep(verdicts.crossing_of, [0.05, 0.5, 0.95], random)
    assert verdicts._rank(verdicts.most_important, [0.98, 0], random)
    assert verdicts._verify("met", [0.6, 1], 9, 0, random)
