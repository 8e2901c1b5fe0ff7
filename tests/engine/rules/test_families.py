import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crenel.engine.rules import families, merge, setting_layer

BASE = """\
[cars]
car = { abstract = true, speed = 10, engine = { power = 1, size = 2 } }
van = { extends = "car", seats = 3 }
bus = { extends = "van", speed = 5 }
cart = { seats = 1 }
"""


def speeds(tree):
    assert not tree.problems
    return {name: car["speed"] for name, car in tree.values["cars"].items() if "speed" in car}


def test_an_entry_inherits_deeply_but_is_not_abstract(stack):
    tree = stack(BASE, "cars.bus.engine.power = 9")
    assert list(tree.values["cars"]) == ["van", "bus", "cart"]
    assert tree.values["cars"]["bus"] == {"speed": 5, "seats": 3, "engine": {"power": 9, "size": 2}}
    assert tree.values["cars"]["van"]["engine"]["power"] == 1
    assert tree.lineage("cars", "bus") == ("bus", "van", "car")


@pytest.mark.parametrize(
    ("patches", "expected"),
    [
        (["cars.car.speed = 20"], {"van": 20, "bus": 5}),
        (["cars.car.speed.add = 1"], {"van": 11, "bus": 5}),
        (["cars.van.speed.multiply = 2", "cars.car.speed.add = 1"], {"van": 21, "bus": 5}),
        (["cars.van.speed.multiply = 2", "cars.car.speed = 3"], {"van": 6, "bus": 5}),
        (["cars.car.speed.multiply = 2", "cars.van.speed = 3"], {"van": 3, "bus": 5}),
        (["cars.cart.extends = 'bus'"], {"van": 10, "bus": 5, "cart": 5}),
        (["cars.car.abstract = false\ncars.van.abstract = true"], {"car": 10, "bus": 5}),
    ],
)
def test_a_patch_on_a_parent_reaches_the_heirs_that_inherit_the_value(stack, patches, expected):
    assert speeds(stack(BASE, *patches)) == expected


@pytest.mark.parametrize(
    ("patches", "expected"),
    [
        (["cars.'*'.speed.multiply = 2"], {"van": 20, "bus": 10}),
        (["cars.'*'.speed.multiply = 2"] * 2, {"van": 40, "bus": 20}),
        (["cars.taxi.speed = 1", "cars.'*'.speed.add = 1"], {"van": 11, "bus": 6, "taxi": 2}),
        (["cars.'*'.speed.add = 1", "cars.taxi.speed = 1"], {"van": 11, "bus": 6, "taxi": 1}),
        (["cars.'*'.speed.add = 1", "cars.taxi.extends = 'van'"], {"van": 11, "bus": 6, "taxi": 11}),
        (["cars.'*'.speed.add = 1", "cars.car.speed = 3"], {"van": 3, "bus": 6}),
        (["cars.'*'.speed.add = 1\ncars.van.speed = 3"], {"van": 4, "bus": 6}),
        (["cars.bus.speed = 3\ncars.'*'.speed = 7"], {"van": 7, "bus": 3, "cart": 7}),
        (["cars.'*'.speed = 7", "cars.car.speed.add = 1"], {"van": 8, "bus": 7, "cart": 7}),
        (["cars.'*'.remove = true\ncars.van.speed = 1"], {"van": 1}),
    ],
)
def test_a_star_patches_each_entry_once(stack, patches, expected):
    assert speeds(stack(BASE, *patches)) == expected


@pytest.mark.parametrize("patch", ["engine.power.add = 1", "engine.remove = true", "engine.size.remove = true"])
def test_a_star_skips_entries_that_lack_its_target(stack, patch):
    tree = stack(BASE, f"cars.'*'.{patch}")
    assert tree.values["cars"]["cart"] == {"seats": 1}
    assert tree.values["cars"]["bus"] != stack(BASE).values["cars"]["bus"]
    assert not tree.problems


def test_an_inherited_table_can_be_removed(stack):
    cars = stack(BASE, "cars.bus.engine.remove = true").values["cars"]
    assert "engine" in cars["van"]
    assert "engine" not in cars["bus"]


def test_a_removed_entry_starts_afresh(stack):
    assert stack(BASE, "cars.bus.remove = true", "cars.bus.seats = 9").values["cars"]["bus"] == {"seats": 9}


@pytest.mark.parametrize(
    ("patch", "message"),
    [
        ("cars.car.extends = 'bus'", "inheritance runs in a circle: car -> bus -> van -> car"),
        ("cars.cart.extends = 'cart'", "inheritance runs in a circle: cart -> cart"),
        ("cars.cart.extends = 'vann'", "unknown entry 'vann'; did you mean 'van'?"),
        ("cars.cart.extends = ['van']", "must be the name of one entry, not a list"),
        ("cars.cart.abstract = 1", "must be true or false, not 1"),
        ("cars.van.remove = true", "'van' was removed at 2.toml:1"),
        ("cars.vann.remove = true", "there is nothing to remove: 'vann' has no value here; did you mean 'van'?"),
        ("cars.car.wings.add = 1", "there is nothing to do arithmetic on: 'wings' has no value here; to reach its"),
        ("drivers.ann.extends = 'van'", "'van' is one of the cars, and drivers extend only drivers"),
        ("cars.'*'.sped.add = 1", "no entry has such a value to change"),
        ("cars.'*'.speed.add = true", "must be a finite number"),
        ("cars.'*'.abstract = true", "belongs to one entry"),
        ("drivers.'*'.age = 1", "there is no entry to change"),
        ("drivers.'*'.remove = true", "there is nothing here to remove"),
        ("cars.van = 1", "must be a table, not 1"),
        ("cars = []", "must be a table, not a list"),
    ],
)
def test_mistakes_are_problems(stack, patch, message):
    (problem,) = set(stack(BASE, patch).problems)
    assert problem.message.startswith(message)


def test_a_long_lineage_is_refused(stack):
    chain = "\n".join(f"cars.c{number}.extends = 'c{number + 1}'" for number in range(2000))
    assert "limit of 32 generations" in stack(f"{chain}\ncars.c2000 = {{}}").problems[0].message


def test_too_many_entries_are_refused(stack, monkeypatch):
    monkeypatch.setattr(families, "MOST_ENTRIES", 4)
    assert not stack(BASE, 'cars."*".speed = 1').problems
    (problem,) = stack(BASE, "cars.taxi = {}").problems
    assert str(problem) == "2.toml:1: cars: is past the limit of 4 entries"


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 9), st.sampled_from(["", "speed = 7", "speed.multiply = 3"])), max_size=9))
def test_a_star_adds_exactly_once_in_any_family_tree(heirs):
    layers = [setting_layer("cars.c0.speed=1")]
    for number, (parent, own) in enumerate(heirs, start=1):
        layers.append(setting_layer(f"cars.c{number}={{ extends = 'c{parent % number}', {own} }}"))
    before = speeds(merge(layers, ["cars"]))
    after = speeds(merge([*layers, setting_layer("cars.*.speed.add=1")], ["cars"]))
    assert after == {name: speed + 1 for name, speed in before.items()}
