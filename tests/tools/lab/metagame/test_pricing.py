import pytest

from crenel.engine.errors import InputError
from crenel.game import MatchSpec
from crenel.game.model.prices import price_of, value_of
from crenel.game.systems.catalog import on_offer
from crenel.tools.lab.metagame import price_search
from crenel.tools.lab.metagame.pricing import buyer_matchup, fair_price, priced
from crenel.tools.lab.metagame.strategies import Strategy

CLASSIC = MatchSpec("classic", 1)


@pytest.fixture(scope="module")
def twins(base_rules):
    units = {unit: {"cost": 200, "health": 70} for unit in ("infantry", "cavalry", "archer")}
    return base_rules.amended("test", {"units": units | {"twin": {"extends": "archer"}}})


@pytest.fixture
def price(scripted, monkeypatch):
    """In a game where a unit is worth 4 gold for each point of its health."""
    monkeypatch.setattr(price_search, "_BISECTIONS", (1, 0))  # each cost takes three new rulebooks

    def found(rules, good, spent=1):
        def odds(rules, spec):
            lead = (4 * rules.units[good].health / value_of(rules, good)) ** 12
            return (lead if spec.generals[0].endswith("-buyer") else 1) / (1 + lead)

        return fair_price(rules, CLASSIC, good, "fsm", 40, scripted(odds, lambda *_: {"spent": {good: spent}}))

    return found


def test_a_copy_of_a_unit_gets_the_same_price_whatever_it_costs_now(twins, price):
    archer, twin = price(twins, "archer"), price(twins.amended("test", {"units": {"twin": {"cost": 900}}}), "twin")
    assert (archer.current, twin.current) == (200, 900)
    assert archer.cost == pytest.approx(twin.cost, rel=0.05) == pytest.approx(280, rel=0.05)


def test_a_good_that_is_never_bought_is_an_error(twins, price, monkeypatch):
    monkeypatch.setattr(price_search, "_LOWEST", 0)
    with pytest.raises(InputError, match="fsm never got to buy twin in classic"):
        price(twins, "twin", spent=0)


def test_an_heir_keeps_its_price(twins):
    rules = priced(twins, "classic", "archer", 50)
    assert (value_of(rules, "archer"), value_of(rules, "twin")) == (50, 200)


def test_a_price_in_several_resources_keeps_its_proportions(league):
    known = league.for_scenario("league")
    good = next(name for name in known.units if len(price_of(known, name)) > 1)
    doubled = priced(league, "league", good, 2 * value_of(known, good)).for_scenario("league")
    assert price_of(doubled, good) == {name: 2 * amount for name, amount in price_of(known, good).items()}


def test_the_buyer_buys_what_its_general_would_shun_and_its_rival_buys_none(twins):
    weak = twins.amended("test", {"units": {"twin": {"health": 1}}, "rules": {"time_limit": 90}})
    matchup = buyer_matchup(weak, CLASSIC, "twin", 200, Strategy("fsm"))
    series = matchup.series(2)
    for match in series.by_entrant(spec.play(matchup.rules) for spec in series):
        assert ["twin" in team.spent for team in match.teams] == [True, False]


def test_a_good_is_priced_for_a_faction_that_can_buy_it(league, scripted, monkeypatch):
    for name, value in {"_LOWEST": 0, "_HIGHEST": 0, "_LOOKS": 1}.items():
        monkeypatch.setattr(price_search, name, value)
    rules = league.amended("test", {"scenarios": {"league": {"factions": ["north"] * 4}}})
    known = rules.for_scenario("league")
    good = next(name for name in on_offer(known, "south") if name not in on_offer(known, "north"))
    runner = scripted(lambda *_: 0.5, lambda *_: {"spent": {good: 1}})
    assert fair_price(rules, MatchSpec("league", 1, alliances=[]), good, "fsm", 2, runner).faction == "south"
    assert {faction for spec in runner.specs for faction in spec.factions} == {"south"}


@pytest.mark.parametrize("good", ["castle", "mine"])
def test_what_comes_with_the_map_is_refused_before_any_match(base_rules, scripted, good):
    runner = scripted(lambda *_: 0.5)
    with pytest.raises(InputError, match=f"not for sale.*--set buildings.{good}.cost"):
        fair_price(base_rules, CLASSIC, good, "fsm", 2, runner)
    assert not runner.specs


@pytest.mark.parametrize(("good", "changes"), [("castle", {"cost": 1000}), ("tower", {})])
def test_a_castle_with_a_cost_and_a_tower_with_none_are_priced(base_rules, scripted, monkeypatch, good, changes):
    for name, value in {"_LOWEST": 0, "_HIGHEST": 0, "_LOOKS": 1}.items():
        monkeypatch.setattr(price_search, name, value)
    rules = base_rules.amended("test", {"buildings": {good: changes}})
    assert fair_price(rules, CLASSIC, good, "fsm", 2, scripted(lambda *_: 0.5, lambda *_: {"spent": {good: 1}})).probes
