"""Keys that hold a table of amounts, or a plain number for one of them."""

from random import Random

import pytest

from crenel.engine.rules import merge, values_layer
from crenel.engine.rules.syntax import parse

BASE = """
goods.plain.price = 200
goods.both.price = { gold = 400, stone = 50 }
goods.rock.price = { stone = 10 }
goods.heir = { extends = "plain", price.stone = 5 }
goods.free = {}
"""


def merged(*layers):
    layers = [values_layer("test", parse(layer) if isinstance(layer, str) else layer) for layer in layers]
    return merge(layers, ["goods"], amounts={("goods", "*", "price"): "gold"})


def prices(*texts):
    tree = merged(BASE, *texts)
    assert not tree.problems
    return {name: good.get("price") for name, good in tree.values["goods"].items()}


@pytest.mark.parametrize(
    ("text", "name", "price"),
    [
        ("", "heir", {"gold": 200, "stone": 5}),
        ("goods.plain.price.stone = 50", "plain", {"gold": 200, "stone": 50}),
        ("goods.plain.price = { gold = 0, stone = 50 }", "plain", {"gold": 0, "stone": 50}),
        ("goods.plain.price.gold = { add = 1 }", "heir", {"gold": 201, "stone": 5}),
        ("goods.plain.price = { multiply = 2 }", "heir", {"gold": 400, "stone": 5}),
        ("goods.heir.price.gold.remove = true", "heir", {"stone": 5}),
        ("goods.both.price = { multiply = 1.1 }", "both", {"gold": 440, "stone": 55}),
        ("goods.both.price = { add = 5 }", "both", {"gold": 405, "stone": 50}),
        ("goods.rock.price = { add = 5 }", "rock", {"gold": 5, "stone": 10}),
        ("goods.both.price = 7", "both", 7),
        ("goods.'*'.price = 7", "heir", 7),
        ("goods.'*'.price.stone = { multiply = 2 }", "plain", 200),
        ("goods.'*'.price.stone = { multiply = 2 }", "heir", {"gold": 200, "stone": 10}),
        ("goods.'*'.price = { add = 5 }\ngoods.pebble.extends = 'rock'", "pebble", {"gold": 5, "stone": 10}),
    ],
)
def test_an_edit(text, name, price):
    assert prices(text)[name] == price


def test_a_factor_for_all_scales_each_amount_once():
    assert prices("goods.'*'.price = { multiply = 2 }") == {
        "plain": 400,
        "both": {"gold": 800, "stone": 100},
        "rock": {"stone": 20},
        "heir": {"gold": 400, "stone": 10},
        "free": None,
    }


def test_a_bad_factor_is_an_error():
    assert "must be a finite number" in merged(BASE, "goods.both.price = { multiply = 'x' }").problems[0].message


def test_a_parents_number_that_is_part_of_its_heirs_table_is_in_use():
    tree = merged(BASE, "goods.a = { abstract = true, price = 5 }\ngoods.b = { extends = 'a', price.stone = 1 }")
    assert not list(tree.overridden())


@pytest.mark.parametrize("seed", range(50))
def test_a_plain_number_acts_as_its_table_does(seed):
    random = Random(seed)
    edits = [{"multiply": 3}, {"add": 7}, {"stone": 2}, {"gold": 11}, {"gold": {"multiply": 2}}]
    layers = [{"goods": {random.choice("ab*"): {"price": random.choice(edits)}}} for _ in range(5)]

    def outcome(first):
        goods = merged({"goods": {"a": {"price": first}, "b": {"extends": "a"}}}, *layers).values["goods"]
        return [price if isinstance(price := good["price"], dict) else {"gold": price} for good in goods.values()]

    assert outcome(100) == outcome({"gold": 100})
