"""Each reason that a general gives for its next soldier, and the cases in which it would be false."""

import random

import pytest

from crenel.game.generals.buying import Edges

PLAIN = {"scouts": 0, "haste": 0, "variety": 0, "caprice": 0}
TWINS = {"twin": {"extends": "archer"}}
MINE = [{"kind": "mine", "at": [30, 35]}]


@pytest.fixture
def choice(arena):
    """What team 1 picks of `among`, with armies of its own and of the enemy."""

    def choose(among, own=None, enemy=None, tactics=None, gold=1000, keep=None, units=None, **tables):
        weights = among if isinstance(among, dict) else dict.fromkeys(among, 1)
        buy = dict.fromkeys(["infantry", "archer", "cavalry", "twin"], 0) | weights
        mod = {
            "generals": {"idle": {"buy": buy, "tactics": PLAIN | (tactics or {})}},
            "buildings": {"keep": {"production": {"seconds": 1000}} | (keep or {})},
            "units": TWINS | (units or {}),
            "rules": {"starting_gold": gold, **tables.pop("rules", {})},
        }
        choose.field = field = arena(mod=mod, **tables)
        for team, army in ((1, own), (2, enemy)):
            for kind, count in (army or {}).items():
                field.spawn(kind, team, (50 * team - 45, 20), count, passive=True)
        field.run(1.1)
        return field.standing(1).saving_for, field.standing(1).why

    return choose


def test_a_counter_is_to_an_army_only_if_it_knows_of_one(choice):
    assert choice(["archer", "cavalry"], enemy={"infantry": 5}) == (
        "archer",
        "this does better than cavalry against the enemy's known army",
    )
    assert "knows of no enemy army" in choice(["archer", "cavalry"])[1]


def test_it_races_for_mines_only_while_its_army_is_small_and_the_map_has_some(choice):
    both, racer = ["archer", "cavalry"], {"scouts": 3}
    assert choice(both, tactics=racer, objects=MINE) == (
        "cavalry",
        "it races for mines, and this is faster than archer",
    )
    assert choice(both, tactics=racer)[1].startswith("it wants scouts")
    assert choice(both, {"archer": 4}, tactics=racer | {"haste": 50}, objects=MINE)[1].startswith("it likes speed")
    assert "faster" not in choice(["archer", "twin"], tactics=racer, objects=MINE)[1]


def test_variety_is_the_reason_only_for_what_it_has_fewer_of(choice):
    varied = {"variety": 100}
    assert choice(["archer", "twin"], {"archer": 5}, tactics=varied) == (
        "twin",
        "it likes variety, and had fewer of these than of archer",
    )
    # The weight lessens its dislike of having many, which is then the greatest term.
    assert choice({"archer": 1, "twin": 4}, {"archer": 4, "twin": 6}, tactics=varied) == (
        "twin",
        "its buy weights favor this over archer",
    )


def test_between_equals_it_owns_up_to_chance_or_a_tie(choice):
    assert choice(["archer", "twin"], tactics={"caprice": 1})[1].startswith("chance tipped")
    assert choice(["archer", "twin"]) == ("archer", "it rated this and twin alike")


def test_the_price_is_the_reason_only_if_it_tells_them_apart(choice):
    dear, both = {"twin": {"extends": "archer", "cost": 5000}}, {"archer": 1, "twin": 9}
    assert choice(both, units=dear) == ("archer", "it could not soon afford twin")
    assert choice(both, units=dear, gold=0) == (
        "archer",
        "it could afford no soldier soon, and this costs less than twin",
    )
    assert choice(both, gold=0) == ("twin", "its buy weights favor this over archer")
    assert choice(["archer"]) == ("archer", "it had no other choice of soldier")


@pytest.mark.parametrize(
    ("archer", "keep", "lacks"),
    [
        ({}, {"housing": 0}, "housing"),
        ({"upkeep": 500}, {}, "the means for its upkeep"),
        ({}, {"production": {"seconds": 1, "units": ["cavalry"]}}, "a producer"),
        ({"requires": ["tower"]}, {}, "a requirement"),
        ({"limit": 0}, {}, "room under its limit"),
    ],
)
def test_it_says_what_it_lacks_and_nothing_else(choice, archer, keep, lacks):
    assert choice(["archer"], units={"archer": archer}, keep=keep) == (
        None,
        f"each soldier that it would buy lacked {lacks}",
    )


def test_several_lacks_are_all_named_and_none_while_another_soldier_is_open(choice):
    units = {"archer": {"upkeep": 500}}
    assert choice(["archer", "cavalry"], units=units, keep={"housing": 0})[1].endswith("for its upkeep or housing")
    assert choice(["archer", "cavalry"], units=units) == ("cavalry", "it had no other choice of soldier")
    assert choice([]) == (None, "no soldier that it would buy is for sale")


def test_the_army_limit_counts_the_soldier_that_is_being_made(choice):
    assert choice(["archer"], {"archer": 2}, rules={"army_limit": 3}) == (None, "its army has reached the limit of 3")
    assert choice(["archer"], {"archer": 2}, rules={"army_limit": 4})[0] == "archer"


@pytest.mark.parametrize("seed", range(12))
def test_whatever_it_weighs_the_reason_holds_for_the_soldier_that_it_wants(choice, seed):
    dice, kinds = random.Random(seed), ["infantry", "archer", "cavalry", "twin"]
    weights = {kind: dice.choice([0.5, 1, 1, 2]) for kind in kinds}
    own, enemy = ({kind: dice.randint(1, 6) for kind in dice.sample(kinds, 2)} for _ in range(2))
    tactics = {name: dice.choice([0, 1, 3]) for name in ("haste", "variety", "caprice")}
    pick, why = choice(weights, own, enemy, tactics, gold=0, seed=seed)
    rules, other = choice.field.match.rules, next(kind for kind in kinds if kind in why)
    assert list(rules.units)[choice.field.team(1).wanted] == pick != other
    edges = dict(zip(rules.units, choice.field.world[Edges][1], strict=True))
    claims = {
        "does better": edges[pick] > edges[other],
        "faster": rules.units[pick].speed > rules.units[other].speed and tactics["haste"],
        "fewer": own.get(pick, 0) < own.get(other, 0) and tactics["variety"],
        "weights": weights[pick] > weights[other],
        "chance": tactics["caprice"],
        "alike": edges[pick] == edges[other] and weights[pick] == weights[other],
    }
    assert [bool(holds) for words, holds in claims.items() if words in why] == [True]
