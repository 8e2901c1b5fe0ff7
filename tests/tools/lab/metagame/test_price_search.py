"""Buyers whose score at each cost is known."""

from random import Random

import pytest

from crenel.tools.cli.price_findings import of_price
from crenel.tools.lab.metagame.price_search import PriceSearch
from crenel.tools.lab.metagame.pricing import FairPrice


def fair_at(fair):
    return lambda cost: 1 / (1 + (cost / fair) ** 4)


def searched(score, seed=0, is_bought=lambda cost: True, matches=40):
    random = Random(seed)

    def play(probe, matches):
        for _ in range(matches // 2):
            probe.score.add_round(sum(2 * (random.random() < score(probe.cost)) for _ in range(2)), 4)
        probe.matches += matches
        probe.bought += matches * is_bought(probe.cost)

    (search := PriceSearch(200, matches, play)).run()
    return search


def answer(search, now=200):
    cost, replays = search.crossing, {probe.cost: "" for probe in search.probes}
    found = FairPrice(
        "ox", True, None, now, cost, cost and {"gold": cost}, *search.ends, search.probes, replays, (1, 2), []
    )
    return of_price(found, "").answer


@pytest.mark.parametrize("fair", [15, 130, 200, 3000])
def test_the_interval_holds_the_fair_cost(fair):
    searches = [searched(fair_at(fair), seed) for seed in range(20)]
    assert sum(low.cost < fair < high.cost for low, high in (search.ends for search in searches)) >= 19
    assert [search.crossing for search in searches] == pytest.approx([fair] * 20, rel=0.1)


@pytest.mark.parametrize(
    ("now", "verdict"),
    [
        (150, "At 150 now, it is too cheap."),
        (300, "At 300 now, it is not shown to be too cheap or too dear."),
        (600, "At 600 now, it is too dear."),
        (None, "It has no price now."),
    ],
)
def test_the_price_now_is_judged_by_the_interval(now, verdict):
    said = answer(searched(fair_at(300)), now)
    assert said.startswith("A fair cost for ox is")
    assert said.endswith(verdict)


@pytest.mark.parametrize(
    ("score", "start"),
    [
        (lambda cost: 0.95, "No cost is fair: ox is a must at 12,800 gold"),
        (lambda cost: 0.05, "No cost is fair: ox is a waste at 6.25 gold"),
        (lambda cost: 0.5, "No cost from 6.25 to 12,800 gold is shown"),
        (lambda cost: max(fair_at(300)(cost), 0.5), "The interval is open above"),
        (lambda cost: min(fair_at(300)(cost), 0.5), "The interval is open below"),
    ],
)
def test_no_cost_is_named_unless_both_ends_are_shown(score, start):
    assert (search := searched(score)).crossing is None
    assert answer(search).startswith(start)


def test_with_few_matches_the_search_stays_near_the_fair_cost():
    assert all(50 <= probe.cost <= 800 for probe in searched(fair_at(200), matches=8).probes)


def test_a_good_that_the_buyer_cannot_afford_is_too_dear():
    said = answer(searched(lambda cost: 0.9 if cost < 500 else 0.5, is_bought=lambda cost: cost < 500), now=900)
    assert ("and hardly bought at 5" in said, said.endswith("too dear.")) == (True, True)


def test_a_good_that_is_hardly_bought_at_any_cost_is_not_called_too_dear():
    said = answer(searched(lambda cost: 0.5, is_bought=lambda cost: False))
    assert ("price is not the cause" in said, "too dear" in said) == (True, False)
